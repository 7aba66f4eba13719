"""Memory records (§7.1)."""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..container import Row
from ..documents import ClosedDocument, Document, Refusal, Timestamp, canonical, digest


class RecordFields(Document):
    """What every record has, wherever it is kept."""

    id: str = Field(min_length=1)
    title: str
    summary: str
    source_type: str
    repo_label: str
    project_label: str
    timestamp: Timestamp
    impact: Literal["positive", "neutral", "negative"]
    xp_awarded: int | float = Field(ge=0)
    tags: list[str]


class MemoryRecord(RecordFields, ClosedDocument):
    """A record as a cartridge stores it."""

    portable: bool
    codebase_fingerprint: Annotated[str, Field(pattern="^cbf1_[0-9a-f]{40}$")] | None
    repo_id: None
    artifact_fingerprint: str = Field(pattern="^[0-9a-f]{10}$")
    zone: Literal["rom", "save"]
    markdown_path: str = ""
    foreign: bool = False
    embedding_engine: str | None = None
    origin: Literal["native", "imported"] = "native"
    imported_from: str | None = None
    package_slug: str | None = None
    similarity: int | float | None = None

    @model_validator(mode="after")
    def _is_in_one_tier(self) -> Self:
        if not self.portable == (self.zone == "rom") == (self.codebase_fingerprint is None):
            raise ValueError("portable, the zone and the codebase fingerprint disagree")
        return self


def artifact_fingerprint(record: Mapping[str, Any]) -> str:
    """The content address of §7.3, for a record in its JSON form."""
    texts = ("title", "summary", "sourceType", "projectLabel")
    fields = {
        **{key: record[key].strip().lower() for key in texts},
        **{key: record.get(key) for key in ("repoId", "timestamp", "impact", "xpAwarded")},
        "tags": sorted(tag.lower() for tag in record["tags"]),
    }
    return hashlib.sha1(canonical(fields), usedforsecurity=False).hexdigest()[:10]


def read_record(row: Row) -> MemoryRecord:
    stored = str(row["payload"]).encode()
    record = MemoryRecord.parse(stored)
    if stored != canonical(record.to_json()):
        raise Refusal(f"the record {record.id} is not stored as canonical JSON")
    if record.artifact_fingerprint != artifact_fingerprint(record.to_json()):
        raise Refusal(f"the record {record.id} has the fingerprint of other content")
    columns = ("id", "zone", "artifact_fingerprint", "codebase_fingerprint")
    if row["oid"] != digest(stored) or any(row[name] != getattr(record, name) for name in columns):
        raise Refusal(f"the row of the record {record.id} disagrees with its payload")
    return record
