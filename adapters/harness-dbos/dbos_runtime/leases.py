"""Finds silent workers and takes over their workflows. DBOS alone does not watch its workers."""

import threading
import time
import traceback
from collections.abc import Callable

from . import engine
from .store import Store

# All times are the database's, so the workers' clocks need not agree.
RENEW = """INSERT INTO harness_leases VALUES (%s, %s, now() + make_interval(secs => %s))
    ON CONFLICT (store, worker) DO UPDATE SET expires = excluded.expires"""
EXPIRED = "SELECT worker FROM harness_leases WHERE store = %s AND worker <> %s AND expires < now()"
RENEWALS_PER_LEASE = 5
LONGEST_PAUSE_SECONDS = 1.0


class Lease:
    def __init__(self, store: Store, worker: str, seconds: float) -> None:
        """Renews the lease from now on."""
        self._store = store
        self.worker = worker
        self._seconds = seconds
        self._renew()
        self._repeat(self._renew)

    def watch_others(self) -> None:
        self._repeat(self._take_over)

    def _renew(self) -> None:
        self._store.connection.execute(RENEW, [self._store.id, self.worker, self._seconds])

    def _abandoned(self) -> list[str]:
        rows = self._store.connection.execute(EXPIRED, [self._store.id, self.worker]).fetchall()
        return engine.pending_of([worker for (worker,) in rows]) if rows else []

    def _take_over(self) -> None:
        if self._abandoned():
            # Without the lock, a second worker could take the work from the first.
            with self._store.lock("takeover"):
                engine.take_over(self._abandoned())

    def _repeat(self, action: Callable[[], None]) -> None:
        def loop() -> None:
            while True:
                time.sleep(min(self._seconds / RENEWALS_PER_LEASE, LONGEST_PAUSE_SECONDS))
                try:
                    action()
                except Exception:
                    traceback.print_exc()

        threading.Thread(target=loop, daemon=True).start()
