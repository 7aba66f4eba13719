"""A memory record as a host holds it, and as it enters a cartridge (§7.1, §7.4)."""

from typing import Any, Literal

from pydantic import Field

from ..contents.records import MemoryRecord, artifact_fingerprint
from ..documents import Document, Timestamp, canonical

Record = dict[str, Any]
"""A record in its JSON form, so that the fields which this host does not know are kept."""


class HeldRecord(Document):
    """It may still name its repository, and need not have a tier."""

    id: str = Field(min_length=1)
    title: str
    summary: str
    source_type: str
    portable: bool | None = None
    codebase_fingerprint: str | None = None
    repo_id: str | None = None
    repo_label: str
    project_label: str
    timestamp: Timestamp
    impact: Literal["positive", "neutral", "negative"]
    xp_awarded: int | float = Field(ge=0)
    tags: list[str]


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
