"""An agent as its author holds it, and what of it may leave in a cartridge (§7.4, §7.5)."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from ..container import PORTABLE_PATH
from ..contents.records import MemoryRecord
from ..documents import Refusal
from ..memory.record import Record, in_tier
from .scrub import Gate

_TRANSFERABLE, _FIELD_LEARNED = "portable-core", "field-learned"
_REPOSITORY_FIELDS = ("repoId", "repoLabel", "projectLabel")
_SET_ON_EXPORT = (*_REPOSITORY_FIELDS, "artifactFingerprint", "codebaseFingerprint")


@dataclass(frozen=True)
class Claim:
    task_type: str
    stack: list[str]
    domain: str
    from_record: str | None = None


@dataclass(frozen=True)
class Agent:
    publisher_id: str
    artifact_id: str
    artifact_version: str
    knowledge: dict[str, str]
    skills: dict[str, str]
    records: list[Record]
    claims: list[Claim]


@dataclass(frozen=True)
class Shareable:
    files: dict[str, bytes]
    records: list[MemoryRecord]
    claims: list[Claim]


def select_shareable(agent: Agent, include_field_learned: bool) -> Shareable:
    _check_records(agent.records)
    names = {record.get(key) or "" for record in agent.records for key in _REPOSITORY_FIELDS}
    gate = Gate({name.strip() for name in names} - {"", _TRANSFERABLE, _FIELD_LEARNED})
    gate.check("identity", f"{agent.artifact_id} {agent.artifact_version}")

    files = {}
    for folder, texts in (("knowledge", agent.knowledge), ("skills", agent.skills)):
        for path, text in texts.items():
            name = f"rom/{folder}/{path}"
            gate.check(f"the name {name}", name)
            files[name] = gate.scrub(name, text).encode()
    scrubbed = [
        (record, _scrub_record(gate, f"records/{index}", record))
        for index, record in enumerate(agent.records)
        if record["portable"] or include_field_learned
    ]
    # §6.1: a claim that rests on a field-learned record is left out.
    field_learned = {record["id"] for record in agent.records if not record["portable"]}
    claims = [claim for claim in agent.claims if claim.from_record not in field_learned]
    for claim in claims:
        gate.check("claims", " ".join([claim.task_type, *claim.stack]))
    gate.block_if_matched()

    for name in files:
        if not PORTABLE_PATH.fullmatch(name):
            raise Refusal(f"{name!r} is not a portable path")
        if any(str(folder) in files for folder in PurePosixPath(name).parents):
            raise Refusal(f"{name} cannot be extracted, since its folder is also a file")
    return Shareable(files, [_relabel(record | texts) for record, texts in scrubbed], claims)


def _check_records(records: list[Record]) -> None:
    if len({record["id"] for record in records}) != len(records):
        raise Refusal("two records have one id")
    for record in records:
        if record.get("portable") is None:
            raise Refusal(f"the record {record['id']} has no tier")


def _scrub_record(gate: Gate, place: str, record: Record) -> Record:
    return {
        key: _scrub_value(gate, f"{place}/{key}", value)
        for key, value in record.items()
        if key not in _SET_ON_EXPORT
    }


def _scrub_value(gate: Gate, place: str, value: Any) -> Any:
    if isinstance(value, list):
        return [_scrub_value(gate, f"{place}/{index}", item) for index, item in enumerate(value)]
    return gate.scrub(place, value) if isinstance(value, str) else value


def _relabel(record: Record) -> MemoryRecord:
    if record["portable"]:
        return in_tier(record | {"repoLabel": _TRANSFERABLE, "projectLabel": _TRANSFERABLE}, None)
    if not record.get("codebaseFingerprint"):
        raise Refusal(f"the field-learned record {record['id']} has no codebase fingerprint")
    marks = {"repoLabel": _FIELD_LEARNED, "projectLabel": _FIELD_LEARNED, "foreign": True}
    return in_tier(record | marks, record["codebaseFingerprint"])
