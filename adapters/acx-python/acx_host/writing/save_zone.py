"""The operations that change a cartridge outside its ROM zone."""

from pathlib import Path

from ..cartridge import load_cartridge
from ..container import open_snapshot
from ..documents import Refusal
from ..memory.record import Record, in_tier
from .database import SAVE_CODEBASE, add_record, set_unsigned_key, write_cartridge
from .vectors import rebuild_vectors

_LANCE_DATASET = "save/vectors/memories.lance/*"


def strip(content: bytes, out: Path) -> None:
    """§3.4. Only the copy is verified, so a fault in the SAVE zone is no obstacle."""
    with open_snapshot(content), write_cartridge(out, content) as database:
        database.execute(
            "DELETE FROM memory WHERE zone = 'save';"
            "DELETE FROM sqlar WHERE name GLOB 'save/*';"
            "DELETE FROM objects WHERE zone = 'save'"
        )
        if database.table_exists("main", "vectors"):
            database.execute("DELETE FROM vectors WHERE zone = 'save'")
        database.execute("UPDATE cartridge SET value = '' WHERE key = ?", (SAVE_CODEBASE,))


def learn(path: Path, record: Record, codebase_fingerprint: str) -> None:
    cartridge = load_cartridge(path.read_bytes())
    learned = in_tier(record, codebase_fingerprint)
    if learned in cartridge.records:
        return
    if any(known.id == learned.id for known in cartridge.records):
        raise Refusal(f"the cartridge has another record with the id {learned.id}")
    with write_cartridge(path, cartridge.content) as database:
        add_record(database, learned)
        set_unsigned_key(database, SAVE_CODEBASE, codebase_fingerprint)
        rebuild_vectors(database, [*cartridge.records, learned])


def reindex(path: Path) -> None:
    cartridge = load_cartridge(path.read_bytes())
    with write_cartridge(path, cartridge.content) as database:
        rebuild_vectors(database, cartridge.records)
        database.execute("DELETE FROM sqlar WHERE name GLOB ?", (_LANCE_DATASET,))
        database.execute("DELETE FROM objects WHERE source_ref GLOB ?", (_LANCE_DATASET,))
