"""The status ledger (§17.5)."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ..documents import ClosedDocument, Refusal, Timestamp
from .layout import Coordinate, read_inside

_EMPTY = '{"schemaVersion":"acx.registry-status/1","updatedAt":"1970-01-01T00:00:00Z","entries":[]}'


class StatusEntry(ClosedDocument):
    artifact: Coordinate
    status: Literal["deprecated", "withdrawn", "superseded"]
    reason: str = Field(min_length=10, max_length=1000)
    recorded_at: Timestamp
    successor: Coordinate | None = None
    advisory: str | None = Field(None, pattern=r"^https://[^\s/]\S*$")


class Ledger(ClosedDocument):
    schema_version: Literal["acx.registry-status/1"]
    updated_at: Timestamp
    entries: list[StatusEntry]

    def status_of(self, artifact: Coordinate) -> dict[str, Any]:
        for entry in self.entries:
            if entry.artifact == artifact:
                return entry.model_dump(by_alias=True, exclude={"artifact"})
        return {"status": "active"} | dict.fromkeys(
            ["reason", "recordedAt", "successor", "advisory"]
        )


def read_ledger(folder: Path) -> Ledger:
    if not os.path.lexists(folder / "status.json"):
        return Ledger.parse(_EMPTY)
    ledger = Ledger.parse(read_inside(folder, "status.json"))
    if len({entry.artifact for entry in ledger.entries}) != len(ledger.entries):
        raise Refusal("the ledger has two entries for one artifact")
    for entry in ledger.entries:
        if entry.status == "superseded" and entry.successor in (None, entry.artifact):
            raise Refusal(f"{entry.artifact.path} is superseded by no other artifact")
    return ledger
