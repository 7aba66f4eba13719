"""The SQLite container, and the digest of its ROM zone (§3)."""

import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from .documents import Refusal, Tampered, canonical, digest

_PORTABLE_PATH = re.compile(r"(rom|save)(/[A-Za-z0-9][A-Za-z0-9._-]{0,127})+")
_LARGEST_FILE = 256 << 20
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
            yield database
    except sqlite3.Error as error:
        raise Refusal(f"the database cannot be read: {error}") from error


def read_files(database: sqlite3.Connection) -> dict[str, bytes]:
    files = {}
    for name, size, data in database.execute("SELECT name, sz, CAST(data AS BLOB) FROM sqlar"):
        if not isinstance(name, str) or not _PORTABLE_PATH.fullmatch(name):
            raise Refusal(f"{name!r} is not a portable path")
        if not isinstance(size, int) or not 0 <= size <= _LARGEST_FILE:
            raise Refusal(f"{name} has the size {size!r}")
        files[name] = _inflate(name, size, data or b"")
    return files


def _inflate(name: str, size: int, data: bytes) -> bytes:
    if len(data) == size:
        return data
    for window_bits in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with suppress(zlib.error):
            content = zlib.decompressobj(window_bits).decompress(data, size + 1)
            if len(content) == size:
                return content
    raise Refusal(f"{name} does not inflate to {size} bytes")


def compute_rom_digest(database: sqlite3.Connection, files: dict[str, bytes]) -> str:
    """Hashes the ROM manifest, after checking that it lists exactly the ROM's present content."""
    contents = _rom_contents(database, files)
    manifest = []
    # The byte order of UTF-8 is the order of its code points.
    for ref, oid, canon, size in database.execute(
        "SELECT source_ref, oid, canon, sz FROM objects WHERE zone = 'rom'"
        " ORDER BY kind COLLATE BINARY, source_ref COLLATE BINARY"
    ):
        if ref not in contents or digest(contents.pop(ref)) != oid:
            raise Tampered(f"{ref} is missing, or is not what the ROM manifest lists")
        if not isinstance(canon, str) or not isinstance(size, int):
            raise Refusal(f"{ref} has a malformed row in objects")
        manifest.append({"sourceRef": ref, "oid": oid, "canon": canon, "sz": size})
    if unlisted := contents.keys() - _UNSIGNED_KEYS:
        raise Refusal(f"the ROM manifest omits {', '.join(sorted(unlisted))}")
    return digest(canonical(manifest))


def _rom_contents(database: sqlite3.Connection, files: dict[str, bytes]) -> dict[str, bytes]:
    contents = {name: data for name, data in files.items() if name.startswith("rom/")}
    for key, value in database.execute("SELECT key, CAST(value AS TEXT) FROM cartridge"):
        contents[f"cartridge:{key}"] = canonical({"key": str(key), "value": value})
    contents.update(
        database.execute(
            "SELECT 'memory:' || id, CAST(payload AS BLOB) FROM memory WHERE zone = 'rom'"
            " UNION ALL SELECT 'capability:' || id, CAST(json AS BLOB) FROM capabilities"
        )
    )
    return contents
