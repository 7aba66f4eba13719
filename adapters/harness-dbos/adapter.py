"""Translates the adapter protocol into the commands of `server.py`, and its replies back.

Usage: adapter.py SOCKET, where a running `server.py` listens.
"""

import json
import socket
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from dbos_runtime import FEATURES, LIMITS, NAME, VERSION
from harnesscheck.adapter import Adapter
from harnesscheck.protocol import harness

META_KEYS = {
    "work_id": "harnesscheck/workId",
    "target": "harnesscheck/target",
    "fence": "harnesscheck/fence",
}
ACCEPTED = {"status": "accepted"}
# For each method: the server's command, and how its payload becomes the result.
METHODS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "harness/recover": ("resume", lambda _: {}),
    "harness/authorize": ("authorize", lambda _: {}),
    "harness/install": ("install", lambda package: {"status": "installed", "package": package}),
    "harness/list": ("packages", lambda packages: {"packages": packages}),
    "harness/set_default": ("default", lambda _: {"status": "set"}),
    "harness/start": ("start", lambda identity: {"status": "started", "evaluation": identity}),
    "harness/await": ("state", lambda state: state or {"state": "unknown"}),
    "harness/approve": ("decide", lambda _: {}),
    "harness/cancel": ("cancel", lambda _: {}),
    "harness/binding": ("binding", lambda binding: {"binding": binding}),
    "harness/mind": ("mind", lambda mind: mind),
    "harness/audit": ("audit", lambda audit: audit or {}),
    "harness/records": ("records", lambda records: records),
    "harness/verify": ("verify", lambda _: ACCEPTED),
    "harness/invalidate": ("invalidate", lambda _: ACCEPTED),
    "harness/complete": ("complete", lambda _: ACCEPTED),
}


class Client:
    """The server starts a runtime process for each connection, which ends when that closes."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._socket: socket.socket | None = None

    def configure(self, params: harness.ConfigureParams) -> Any:
        self.close({})
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(self._path)
        settings = {**params, "meta_keys": META_KEYS}
        return self.ask("open", lambda pid: {"kill": {"pids": [pid]}}, settings)

    def close(self, _: harness.CloseParams) -> harness.CloseResult:
        if self._socket:
            with self._socket as connection:
                self._socket = None
                connection.shutdown(socket.SHUT_WR)
                # This returns once the process has ended.
                connection.recv(1)
        return {}

    def ask(self, command: str, translate: Callable[[Any], Any], params: object) -> Any:
        if self._socket is None:
            raise RuntimeError("no state folder is open")
        self._socket.sendall(json.dumps([command, params]).encode() + b"\n")
        with self._socket.makefile("rb") as replies:
            reply = replies.readline()
        if not reply:
            raise EOFError("the runtime has exited")
        verdict, payload = json.loads(reply)
        if verdict == "fault":
            raise RuntimeError(payload)
        if verdict == "refused":
            return {"status": "refused", "failure": payload}
        return translate(payload)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    client = Client(sys.argv[1])
    adapter = Adapter(
        NAME,
        VERSION,
        {"harness": {"features": FEATURES, "limits": LIMITS}},
        environment={"storage": "DBOS on PostgreSQL"},
    )
    adapter.on("harness/configure")(client.configure)
    adapter.on("harness/close")(client.close)
    # The types of `on` need each method's name as a literal.
    on: Callable[..., Any] = adapter.on
    for method, (command, translate) in METHODS.items():
        on(method)(partial(client.ask, command, translate))
    adapter.serve()


if __name__ == "__main__":
    main()
