"""Exporting a cartridge, and changing one."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host.memory.record import check_record
from acx_host.signing import Signer
from acx_host.writing import save_zone
from acx_host.writing.agent import Agent, Claim
from acx_host.writing.export import export
from acx_host.writing.scrub import Blocked

from . import adapter, may_refuse
from .memory import codebase_fingerprint


def _agent(agent: acx.Agent) -> Agent:
    return Agent(
        publisher_id=agent["publisher_id"],
        artifact_id=agent["artifact_id"],
        artifact_version=agent["artifact_version"],
        knowledge=agent.get("knowledge", {}),
        skills=agent.get("skills", {}),
        records=[check_record(record) for record in agent.get("records", [])],
        claims=[
            Claim(claim["task_type"], claim["stack"], claim["domain"], claim.get("from_record"))
            for claim in agent.get("claims", [])
        ],
    )


@adapter.on("acx/export")
@may_refuse
def export_agent(params: acx.ExportParams) -> acx.ExportResult:
    try:
        export(
            _agent(params["agent"]),
            Signer(params["signing_key_pem"]),
            params["signed_at"],
            params["include_field_learned"],
            Path(params["out"]),
        )
    except Blocked as blocked:
        leaks: list[acx.Leak] = [
            {"file": leak.file, "byte_offset": leak.byte_offset, "rule_id": leak.rule_id}
            for leak in blocked.leaks
        ]
        return {"accepted": False, "reasons": [str(blocked)], "leaks": leaks}
    return {"accepted": True}


@adapter.on("acx/strip")
@may_refuse
def strip(params: acx.StripParams) -> acx.StripResult:
    save_zone.strip(Path(params["cartridge"]).read_bytes(), Path(params["out"]))
    return {"accepted": True}


@adapter.on("acx/learn")
@may_refuse
def learn(params: acx.LearnParams) -> acx.LearnResult:
    save_zone.learn(
        Path(params["cartridge"]),
        check_record(params["record"]),
        codebase_fingerprint(params["codebase"]),
    )
    return {"accepted": True}


@adapter.on("acx/reindex")
@may_refuse
def reindex(params: acx.ReindexParams) -> acx.ReindexResult:
    save_zone.reindex(Path(params["cartridge"]))
    return {"accepted": True}
