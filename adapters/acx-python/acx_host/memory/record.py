"""A memory record as a host holds it, and as it enters a cartridge (§7.1, §7.4)."""

from typing import Any

from ..contents.records import MemoryRecord, RecordFields, artifact_fingerprint
from ..documents import canonical

Record = dict[str, Any]
"""A record in its JSON form, so that the fields which this host does not know are kept."""


class HeldRecord(RecordFields):
    """It may still name its repository, and need not have a tier."""

    portable: bool | None = None
    codebase_fingerprint: str | None = None
    repo_id: str | None = None


def check_record(value: Any) -> Record:
    HeldRecord.from_json(value)
    canonical(value)
    return dict(value)


def with_fingerprint(record: Record) -> Record:
    return record | {"artifactFingerprint": artifact_fingerprint(record)}


def in_tier(record: Record, codebase_fingerprint: str | None) -> MemoryRecord:
    """Gives the stored form, which is transferable if it has no codebase."""
    tier = {
        "portable": codebase_fingerprint is None,
        "zone": "rom" if codebase_fingerprint is None else "save",
        "codebaseFingerprint": codebase_fingerprint,
        "repoId": None,
    }
    return MemoryRecord.from_json(with_fingerprint(record | tier))
