"""Translates the adapter protocol into the commands of `server.py`, and its replies back."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from harnesscheck.adapter import Adapter

Server = subprocess.Popen[bytes]

# For each method: the server's command, and how its payload becomes the result.
METHODS: dict[str, tuple[str, Callable[[Any], dict[str, Any]]]] = {
    "harness/configure": ("open", lambda _: {}),
    "harness/recover": ("resume", lambda _: {}),
    "harness/close": ("close", lambda _: {}),
    "harness/install": ("install", lambda package: {"status": "installed", "package": package}),
    "harness/list": ("packages", lambda packages: {"packages": packages}),
    "harness/set_default": ("default", lambda _: {"status": "set"}),
    "harness/start": ("start", lambda identity: {"status": "started", "evaluation": identity}),
    "harness/await": ("state", lambda state: state or {"state": "unknown"}),
    "harness/approve": ("decide", lambda _: {}),
    "harness/cancel": ("cancel", lambda _: {}),
    "harness/binding": ("binding", lambda binding: {"binding": binding}),
    "harness/mind": ("agent", lambda agent: {"agent": agent["id"], "content": agent["mind"]}),
    "harness/audit": ("audit", lambda audit: audit or {}),
}


def ask(server: Server, command: str, translate: Callable[[Any], Any], params: object) -> Any:
    assert server.stdin and server.stdout
    server.stdin.write(json.dumps([command, params]).encode() + b"\n")
    server.stdin.flush()
    reply = server.stdout.readline()
    if not reply:
        raise EOFError("the server has exited")
    verdict, payload = json.loads(reply)
    if verdict == "fault":
        raise RuntimeError(payload)
    if verdict == "refused":
        return {"status": "refused", "failure": payload}
    return translate(payload)


def introduce(about: dict[str, Any]) -> Adapter:
    return Adapter(
        about["name"],
        about["version"],
        {"harness": {"limits": about["limits"]}},
        environment={"storage": "append-only files"},
    )


def main() -> None:
    script = os.path.join(os.path.dirname(os.path.realpath(__file__)), "server.py")
    # `-S` skips site packages, which shortens every restart.
    words = [sys.executable, "-S", script]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        adapter: Adapter = ask(server, "about", introduce, {})
        # The types of `on` need each method's name as a literal.
        on: Callable[..., Any] = adapter.on
        for method, (command, translate) in METHODS.items():
            on(method)(partial(ask, server, command, translate))
        adapter.serve()


if __name__ == "__main__":
    main()
