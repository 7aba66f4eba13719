"""Write-once records in PostgreSQL, for what is read or written from outside a workflow."""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psycopg

T = TypeVar("T")

# `value` is text, since `jsonb` refuses U+0000 and reorders keys.
TABLES = """
CREATE TABLE IF NOT EXISTS harness_records (
    scope text, kind text, key text, value text NOT NULL, position bigserial,
    PRIMARY KEY (scope, kind, key)
);
CREATE TABLE IF NOT EXISTS harness_leases (
    store text, worker text, expires timestamptz NOT NULL, PRIMARY KEY (store, worker)
)
"""
POLL_SECONDS = 0.1


def store_id(state_dir: str) -> str:
    """A random name that the folder keeps, so a new folder at an old path has no old state."""
    os.makedirs(state_dir, exist_ok=True)
    path = os.path.join(state_dir, "store-id")
    with suppress(FileExistsError):
        os.symlink("h" + os.urandom(12).hex(), path)
    return os.readlink(path)


class Store:
    def __init__(self, database_url: str, identity: str, is_shared: bool) -> None:
        self.id = identity
        self.connection = psycopg.connect(database_url, autocommit=True)
        # Only another process can write without waking this one.
        self._poll_seconds = POLL_SECONDS if is_shared else None
        self._changed = threading.Condition()
        self._changes = 0
        self._locks: dict[str, threading.Lock] = {}

    def scope(self, name: str) -> "Records":
        return Records(self, f"{self.id}/{name}")

    def notify(self) -> None:
        with self._changed:
            self._changes += 1
            self._changed.notify_all()

    def wait(self, look: Callable[[], T | None]) -> T:
        """Calls `look` after each change, until it finds something."""
        while True:
            seen = self._changes
            if (found := look()) is not None:
                return found
            self.pause(seen, None)

    @property
    def changes(self) -> int:
        return self._changes

    def pause(self, seen: int, seconds: float | None) -> None:
        """Waits until there may have been more than `seen` changes, for at most `seconds`."""
        bounds = [bound for bound in (seconds, self._poll_seconds) if bound is not None]
        with self._changed:
            self._changed.wait_for(lambda: self._changes != seen, min(bounds, default=None))

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Excludes other threads and processes. A process that dies gives it up."""
        key = [f"{self.id}/{name}"]
        take = "SELECT 1 WHERE pg_try_advisory_lock(hashtextextended(%s, 0))"
        with self._locks.setdefault(name, threading.Lock()):
            # A blocking request would hold up every thread that shares the connection.
            while not self.connection.execute(take, key).fetchone():
                time.sleep(0.01)
            try:
                yield
            finally:
                self.connection.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", key)


class Records:
    def __init__(self, store: Store, scope: str) -> None:
        self._store = store
        self._scope = scope

    def get(self, kind: str, key: str) -> Any:
        query = "SELECT value FROM harness_records WHERE scope = %s AND kind = %s AND key = %s"
        row = self._store.connection.execute(query, [self._scope, kind, key]).fetchone()
        return json.loads(row[0]) if row else None

    def section(self, kind: str) -> dict[str, Any]:
        """The entries of one kind, oldest first."""
        return self.sections(kind)[0]

    def sections(self, *kinds: str) -> list[dict[str, Any]]:
        """Several sections, as they were at one moment."""
        query = """SELECT kind, key, value FROM harness_records
            WHERE scope = %s AND kind = ANY(%s) ORDER BY position"""
        found: dict[str, dict[str, Any]] = {kind: {} for kind in kinds}
        for kind, key, value in self._store.connection.execute(query, [self._scope, list(kinds)]):
            found[kind][key] = json.loads(value)
        return list(found.values())

    def put(self, kind: str, key: str, value: Any) -> Any:
        """Stores `value` unless the key is taken, and returns what the key holds."""
        text = json.dumps(value, allow_nan=False)
        query = "INSERT INTO harness_records VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING"
        if not self._store.connection.execute(query, [self._scope, kind, key, text]).rowcount:
            return self.get(kind, key)
        self._store.notify()
        return json.loads(text)

    def number(self, kind: str, claimant: str) -> int:
        """Gives each claimant its own number, from 1 with no gaps, and the same one each time."""
        taken = self.section(kind)
        for number, holder in taken.items():
            if holder == claimant:
                return int(number)
        free = len(taken) + 1
        while self.put(kind, str(free), claimant) != claimant:
            free += 1
        return free
