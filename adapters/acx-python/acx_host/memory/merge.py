"""The two-key merge (§7.3), and the import that uses it (§7.4)."""

from ..cartridge import Cartridge
from ..documents import canonical, parse_time
from .record import Record, with_fingerprint

_TEXTS = ("title", "summary", "sourceType", "repoLabel", "projectLabel")
_BEST_TO_WORST = ["positive", "neutral", "negative"]


def merge(records: list[Record]) -> list[Record]:
    """The order of the records has no effect on the result."""
    return _merge_by("artifactFingerprint", _merge_by("id", records))


def import_memory(
    cartridge: Cartridge, native: list[Record], own_codebase: str
) -> tuple[list[Record], list[Record]]:
    """Gives the host's own records, and those that it holds apart."""
    transferable = [record.to_json() for record in cartridge.records if record.portable]
    quarantined = [
        record.to_json()
        | {"foreign": record.foreign or record.codebase_fingerprint != own_codebase}
        for record in cartridge.records
        if not record.portable
    ]
    return merge(native + transferable), quarantined


def _merge_by(key: str, records: list[Record]) -> list[Record]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record[key], []).append(record)
    return [with_fingerprint(_resolve(group)) for _, group in sorted(groups.items())]


def _resolve(group: list[Record]) -> Record:
    if all(record == group[0] for record in group):
        return group[0]
    merged: Record = {}
    # A field-learned record comes last, so that a merge never makes its text transferable.
    for record in sorted(group, key=lambda r: (r.get("portable") is False, canonical(r))):
        merged |= record
    tags = {tag.lower(): tag for tag in sorted(tag for r in group for tag in r["tags"])}
    return merged | {
        **{key: max((r[key] for r in group), key=lambda t: (len(t), t)) for key in _TEXTS},
        "id": min(r["id"] for r in group),
        "impact": max((r["impact"] for r in group), key=_BEST_TO_WORST.index),
        "xpAwarded": max(r["xpAwarded"] for r in group),
        "tags": sorted(tags.values()),
        "timestamp": max((r["timestamp"] for r in group), key=lambda t: (parse_time(t), t)),
    }
