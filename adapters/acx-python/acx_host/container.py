"""The SQLite container, and the digest of its ROM zone (§3)."""

import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from .documents import Refusal, Tampered, canonical, digest

Row = dict[str, Any]

PORTABLE_PATH = re.compile(r"(rom|save)(/[A-Za-z0-9][A-Za-z0-9._-]{0,127})+")
_LARGEST_FILE = 256 << 20
_COLUMNS = {
    "cartridge": "key value",
    "sqlar": "name mode mtime sz data",
    "memory": "id zone artifact_fingerprint codebase_fingerprint payload oid created_at",
    "objects": "oid kind source_ref canon zone sz",
    "signatures": "sig_id target manifest_hash envelope keyid alg created_at",
    "attestations": "att_id type subject_oid media_type document status_url created_at",
}
_UNSIGNED_KEYS = {
    "cartridge:acx.cal_skillset",
    "cartridge:acx.lance_schema",
    "cartridge:acx.package_spec",
    "cartridge:acx.rom_manifest_hash",
    "cartridge:acx.save_codebase_fingerprint",
    "cartridge:acx.vec0_format",
}


@contextmanager
def open_snapshot(content: bytes) -> Iterator[sqlite3.Connection]:
    """Opens a copy in memory, so that what is verified cannot change before it is used."""
    if content[68:72] != b"ACX1" or content[60] != 1:
        raise Refusal("the file is not a cartridge of major version 1")
    # SQLite cannot deserialize a database whose header asks for a write-ahead log.
    without_wal = content[:18] + b"\1\1" + content[20:]
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(without_wal)
            for table, columns in _COLUMNS.items():
                if not set(columns.split()) <= set(_columns(database, table)):
                    raise Refusal(f"the table {table} is absent, or lacks a column")
            yield database
    except (sqlite3.Error, UnicodeError) as error:
        raise Refusal(f"the database cannot be read: {error}") from error


def read_rows(database: sqlite3.Connection, table: str) -> list[Row]:
    """Gives no rows for an absent table, unless §3.2 requires it."""
    if table not in _COLUMNS and not _columns(database, table):
        return []
    cursor = database.execute(f"SELECT * FROM {table}")
    return [dict(zip((c[0] for c in cursor.description), row, strict=True)) for row in cursor]


def _columns(database: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def read_files(database: sqlite3.Connection) -> dict[str, bytes]:
    """The names are not yet checked: see `check_structure`."""
    return {
        str(name): _inflate(str(name), size, data or b"")
        for name, size, data in database.execute("SELECT name, sz, CAST(data AS BLOB) FROM sqlar")
    }


def _inflate(name: str, size: object, data: bytes) -> bytes:
    if len(data) == size:
        return data
    if isinstance(size, int) and 0 <= size <= _LARGEST_FILE:
        for window_bits in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
            with suppress(zlib.error):
                content = zlib.decompressobj(window_bits).decompress(data, size + 1)
                if len(content) == size:
                    return content
    fault = Tampered if name.startswith("rom/") else Refusal
    raise fault(f"{name} does not inflate to {size!r} bytes")


def compute_rom_digest(database: sqlite3.Connection, files: dict[str, bytes]) -> str:
    """Hashes the ROM manifest, after checking each of its entries against the present content."""
    contents = files | _rom_rows(database)
    manifest = []
    # The byte order of UTF-8 is the order of its code points.
    for ref, oid, canon, size in database.execute(
        "SELECT source_ref, oid, canon, sz FROM objects WHERE zone = 'rom'"
        " ORDER BY kind COLLATE BINARY, source_ref COLLATE BINARY"
    ):
        if ref not in contents or digest(contents[ref]) != oid:
            raise Tampered(f"{ref} is missing, or is not what the ROM manifest lists")
        manifest.append({"sourceRef": ref, "oid": oid, "canon": canon, "sz": size})
    return digest(canonical(manifest))


def _rom_rows(database: sqlite3.Connection) -> dict[str, bytes]:
    contents = {
        f"cartridge:{key}": canonical({"key": str(key), "value": value})
        for key, value in database.execute("SELECT key, CAST(value AS TEXT) FROM cartridge")
    }
    for row in read_rows(database, "memory"):
        if row["zone"] == "rom":
            contents[f"memory:{row['id']}"] = str(row["payload"]).encode()
    for row in read_rows(database, "capabilities"):
        contents[f"capability:{row.get('id')}"] = str(row.get("json")).encode()
    return contents


def check_structure(database: sqlite3.Connection, files: dict[str, bytes]) -> None:
    """The faults that do not make a cartridge tampered, so they are looked for after those."""
    if _columns(database, "sqlar") != _COLUMNS["sqlar"].split():
        raise Refusal("sqlar does not have the columns of a stock SQLite Archive")
    # A trigger is unsigned, and would run when the SAVE zone is written.
    if database.execute("SELECT 1 FROM sqlite_schema WHERE type IN ('trigger', 'view')").fetchone():
        raise Refusal("the database has a trigger or a view")
    for name in files:
        if not PORTABLE_PATH.fullmatch(name):
            raise Refusal(f"{name!r} is not a portable path")
    rom = {name for name in files if name.startswith("rom/")} | _rom_rows(database).keys()
    listed = {row["source_ref"] for row in read_rows(database, "objects") if row["zone"] == "rom"}
    if unlisted := rom - listed - _UNSIGNED_KEYS:
        raise Refusal(f"the ROM manifest omits {', '.join(sorted(unlisted))}")
    if outside := listed - rom:
        raise Refusal(f"the ROM manifest lists {', '.join(sorted(outside))}")
