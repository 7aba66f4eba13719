"""Translates the adapter protocol into the commands of `server.py`, and its replies back."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any


def introduce(about: dict[str, Any]) -> dict[str, Any]:
    return {
        "protocol_version": 1,
        "implementation": {"name": about["name"], "version": about["version"]},
        "families": {"harness": {"features": [], "limits": about["limits"]}},
        "environment": {"storage": "append-only files"},
    }


# For each method: the server's command, and how its payload becomes the result.
METHODS: dict[str, tuple[str, Callable[[Any], dict[str, Any]]]] = {
    "initialize": ("about", introduce),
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


def answer(request: dict[str, Any], server: "subprocess.Popen[bytes]") -> dict[str, Any]:
    if request.get("method") not in METHODS:
        return {"error": {"code": -32601, "message": "unsupported method"}}
    command, translate = METHODS[request["method"]]
    assert server.stdin and server.stdout
    server.stdin.write(json.dumps([command, request.get("params") or {}]).encode() + b"\n")
    server.stdin.flush()
    reply = server.stdout.readline()
    if not reply:
        sys.exit("the server has exited")
    verdict, payload = json.loads(reply)
    if verdict == "fault":
        return {"error": {"code": -32603, "message": payload}}
    if verdict == "refused":
        return {"result": {"status": "refused", "failure": payload}}
    return {"result": translate(payload)}


def main() -> None:
    script = os.path.join(os.path.dirname(os.path.realpath(__file__)), "server.py")
    # `-S` skips site packages, which shortens every restart.
    command = [sys.executable, "-S", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for line in sys.stdin.buffer:
            try:
                request = json.loads(line)
            except ValueError:
                request = None
            if isinstance(request, dict):
                response = {"id": request.get("id"), **answer(request, server)}
            else:
                response = {"id": None, "error": {"code": -32700, "message": "not a request"}}
            print(json.dumps({"jsonrpc": "2.0", **response}), flush=True)


if __name__ == "__main__":
    main()
