"""A write-once map, kept as an append-only file of JSON lines."""

import json
import os
from typing import Any


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path
        self._entries: dict[str, dict[str, Any]] = {}
        if not os.path.exists(path):
            return
        with open(path, "r+b") as file:
            content = file.read()
            # A line that a crash cut short was never acknowledged.
            whole = content.rfind(b"\n") + 1
            file.truncate(whole)
        for line in content[:whole].splitlines():
            self._index(line)

    def section(self, kind: str) -> dict[str, Any]:
        """The entries of one kind, oldest first."""
        return self._entries.setdefault(kind, {})

    def put(self, kind: str, key: str, value: Any) -> Any:
        """Stores `value` unless the key is taken, and returns what a replay would read."""
        if key not in self.section(kind):
            line = json.dumps([kind, key, value], allow_nan=False).encode()
            with open(self._path, "ab") as file:
                file.write(line + b"\n")
                file.flush()
                os.fsync(file.fileno())
            self._index(line)
        return self.section(kind)[key]

    def _index(self, line: bytes) -> None:
        kind, key, value = json.loads(line)
        self.section(kind)[key] = value
