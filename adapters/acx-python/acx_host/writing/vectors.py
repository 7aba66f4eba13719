"""The table of vectors, which is always made anew with this host's engine (§3.5, §7.6)."""

import struct

import apsw

from ..contents.records import MemoryRecord
from ..memory.embedding import DIMENSION, embed

VEC0_FORMAT = 1


def rebuild_vectors(database: apsw.Connection, records: list[MemoryRecord]) -> None:
    database.execute(
        "DROP TABLE IF EXISTS vectors;"
        "CREATE VIRTUAL TABLE vectors USING vec0(memory_id TEXT PRIMARY KEY,"
        f" zone TEXT partition key, embedding float[{DIMENSION}] distance_metric=cosine,"
        " +artifact_fingerprint TEXT)"
    )
    for record in records:
        vector = struct.pack(f"{DIMENSION}f", *embed(record.title, record.summary))
        database.execute(
            "INSERT INTO vectors VALUES (?, ?, ?, ?)",
            (record.id, record.zone, vector, record.artifact_fingerprint),
        )
    database.pragma("user_version", database.pragma("user_version") & ~0xFF00 | VEC0_FORMAT << 8)
