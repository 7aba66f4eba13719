"""Memory records."""

from pathlib import Path
from typing import cast

from harnesscheck.protocol import acx

from acx_host.cartridge import load_cartridge
from acx_host.contents.records import artifact_fingerprint
from acx_host.memory.codebase import fingerprint_codebase
from acx_host.memory.embedding import embed
from acx_host.memory.merge import import_memory, merge
from acx_host.memory.record import check_record

from . import adapter, may_refuse


def codebase_fingerprint(codebase: acx.Codebase) -> str:
    return fingerprint_codebase(codebase["salt"], codebase.get("origin"), codebase["root_commit"])


@adapter.on("acx/import")
@may_refuse
def import_cartridge(params: acx.ImportParams) -> acx.ImportResult:
    native, quarantined = import_memory(
        load_cartridge(Path(params["cartridge"]).read_bytes()),
        [check_record(record) for record in params["native"]],
        codebase_fingerprint(params["codebase"]),
    )
    return {
        "accepted": True,
        "native": cast(list[acx.Record], native),
        "quarantined": cast(list[acx.Record], quarantined),
    }


@adapter.on("acx/merge")
@may_refuse
def merge_records(params: acx.MergeParams) -> acx.MergeResult:
    records = merge([check_record(r) for r in params["existing"] + params["incoming"]])
    return {"accepted": True, "records": cast(list[acx.Record], records)}


@adapter.on("acx/fingerprint_record")
@may_refuse
def fingerprint_record(params: acx.FingerprintRecordParams) -> acx.FingerprintRecordResult:
    fingerprint = artifact_fingerprint(check_record(params["record"]))
    return {"accepted": True, "fingerprint": fingerprint}


@adapter.on("acx/fingerprint_codebase")
@may_refuse
def fingerprint_repository(params: acx.FingerprintCodebaseParams) -> acx.FingerprintCodebaseResult:
    return {"accepted": True, "fingerprint": codebase_fingerprint(params)}


@adapter.on("acx/embed")
def embed_record(params: acx.EmbedParams) -> acx.EmbedResult:
    record = params["record"]
    return {"accepted": True, "vector": embed(record["title"], record["summary"])}
