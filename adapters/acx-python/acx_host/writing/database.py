"""Writing the rows of a cartridge (§3.2). It uses APSW, since sqlite3 may lack extensions."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
import sqlite_vec  # type: ignore[import-untyped]

from ..cartridge import load_cartridge
from ..contents.records import MemoryRecord
from ..documents import Refusal, canonical, digest

JCS = "jcs-rfc8785"
SAVE_CODEBASE = "acx.save_codebase_fingerprint"

_REGULAR_FILE = 0o100644


@contextmanager
def write_cartridge(path: Path, content: bytes = b"") -> Iterator[apsw.Connection]:
    """Opens a copy of `content`, which replaces `path` only if it verifies afterwards."""
    try:
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft.acx")
            draft.write_bytes(content)
            with closing(apsw.Connection(str(draft))) as database:
                database.enable_load_extension(True)
                database.load_extension(sqlite_vec.loadable_path())
                database.enable_load_extension(False)
                database.execute("PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF")
                database.config(apsw.SQLITE_DBCONFIG_ENABLE_TRIGGER, 0)
                with database:
                    yield database
                    _update_save_flag(database)
                database.execute("VACUUM")
            load_cartridge(draft.read_bytes())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except (apsw.Error, OSError) as error:
        raise Refusal(f"the cartridge cannot be written: {error}") from error


def _update_save_flag(database: apsw.Connection) -> None:
    has_save = database.execute(
        "SELECT EXISTS (SELECT 1 FROM memory WHERE zone = 'save')"
        " OR EXISTS (SELECT 1 FROM sqlar WHERE name GLOB 'save/*')"
    ).get
    database.pragma("user_version", database.pragma("user_version") & ~1 | has_save)


def add_object(
    database: apsw.Connection, kind: str, ref: str, content: bytes, *, size: int | None = None
) -> None:
    """Lists something of the ROM zone."""
    if other := database.execute(
        "SELECT source_ref FROM objects WHERE oid = ?", (digest(content),)
    ).get:
        raise Refusal(f"{ref} has the bytes of {other}, and the manifest can list only one")
    canon = "raw" if kind in ("sqlar", "skill") else JCS
    database.execute(
        "INSERT INTO objects VALUES (?, ?, ?, ?, 'rom', ?)",
        (digest(content), kind, ref, canon, len(content) if size is None else size),
    )


def set_unsigned_key(database: apsw.Connection, key: str, value: str) -> None:
    database.execute("INSERT OR REPLACE INTO cartridge VALUES (?, ?)", (key, value))


def add_signed_key(database: apsw.Connection, key: str, value: str) -> None:
    database.execute("INSERT INTO cartridge VALUES (?, ?)", (key, value))
    hashed = canonical({"key": key, "value": value})
    add_object(database, "cartridge", f"cartridge:{key}", hashed, size=len(value.encode()))


def add_file(database: apsw.Connection, name: str, content: bytes, mtime: int) -> None:
    stored = min(content, zlib.compress(content), key=len)
    database.execute(
        "INSERT INTO sqlar VALUES (?, ?, ?, ?, ?)",
        (name, _REGULAR_FILE, mtime, len(content), stored),
    )
    is_skill = name.startswith("rom/skills/") and name.endswith("/SKILL.md")
    add_object(database, "skill" if is_skill else "sqlar", name, content)


def add_record(database: apsw.Connection, record: MemoryRecord) -> None:
    payload = canonical(record.to_json())
    fingerprints = (record.artifact_fingerprint, record.codebase_fingerprint)
    database.execute(
        "INSERT INTO memory VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            record.id,
            record.zone,
            *fingerprints,
            payload.decode(),
            digest(payload),
            record.timestamp,
        ),
    )
    database.execute(
        "INSERT INTO objects VALUES (?, 'memory', ?, ?, ?, ?)",
        (digest(payload), f"memory:{record.id}", JCS, record.zone, len(payload)),
    )
