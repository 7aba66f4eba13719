"""The JSON-RPC adapter for the `kapso-check` profile: one message a line, on stdin and stdout."""

import json
import sys
import traceback
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kapso_check import VERSION, api
from kapso_check.errors import KapsoError
from kapso_check.machine import Machine
from kapso_check.manifest import KINDS, MODULES

Json = dict[str, Any]


def machine_of(params: Json) -> Machine:
    """Decode a request's machine. A null config key has its default."""
    machine = params["machine"]
    config = machine.get("config") or {}
    known = {k: config[k] for k in ("store", "page_warning_lines") if config.get(k) is not None}
    return Machine(Path(machine["cwd"]), machine["env"], Path(machine["bundled"]), **known)


def raised(error: KapsoError) -> Json:
    """Encode a refusal."""
    name = type(error).__name__
    return {"class": name, "message": str(error), "file": error.file, "line": error.line}


def initialize(_params: Json) -> Json:
    """Answer `initialize`."""
    return {
        "protocol_version": 1,
        "implementation": {"name": "kapso-python", "version": VERSION},
        "families": {"kapso": {}},
    }


def check(params: Json) -> Json:
    """Answer `kapso/check`."""
    try:
        report = api.check(params["reference"], machine_of(params))
    except KapsoError as error:
        return {"exit_code": 1, "error": raised(error)}
    return {
        "exit_code": report.exit_code,
        "summary": report.summary,
        "findings": [asdict(finding) for finding in report.findings.ordered()],
    }


def load(params: Json) -> Json:
    """Answer `kapso/load`."""
    try:
        harness = api.load(params["reference"], machine_of(params))
    except KapsoError as error:
        return {"error": raised(error)}
    manifest = harness.manifest
    return {
        "harness": {
            "name": manifest.name,
            "version": manifest.version,
            "hash": harness.hash,
            "source": harness.source,
            "path": str(harness.path),
            "label": harness.label(),
            "modules": {m: {kind: manifest.names(m, kind) for kind in KINDS} for m in MODULES},
            "has_content": sorted(filter(harness.has_content, MODULES)),
            "missing": harness.missing_for(MODULES),
            "missing_for": harness.missing_for(params["missing_for"]),
        }
    }


def update(params: Json) -> Json:
    """Answer `kapso/update`."""
    try:
        api.update(params["reference"], machine_of(params))
    except KapsoError as error:
        return {"error": raised(error)}
    return {}


METHODS: dict[str, Callable[[Json], Json]] = {
    "initialize": initialize,
    "kapso/check": check,
    "kapso/load": load,
    "kapso/update": update,
}


def rpc_error(request_id: object, code: int, message: str) -> Json:
    """Build a JSON-RPC error response, less its version."""
    return {"id": request_id, "error": {"code": code, "message": message}}


def respond(line: bytes) -> Json:
    """Answer one line of input. A crash is a JSON-RPC error."""
    try:
        request = json.loads(line)
    except ValueError as error:
        return rpc_error(None, -32700, str(error))
    if not isinstance(request, dict) or not isinstance(request.get("method"), str):
        return rpc_error(None, -32600, "not a request")
    request_id, method = request.get("id"), request["method"]
    if method not in METHODS:
        return rpc_error(request_id, -32601, f"{method} is not implemented")
    try:
        return {"id": request_id, "result": METHODS[method](request.get("params") or {})}
    except Exception as error:
        traceback.print_exc()
        return rpc_error(request_id, -32603, repr(error))


def main() -> None:
    """Serve until stdin closes."""
    for line in sys.stdin.buffer:
        if line.strip():
            response = json.dumps({"jsonrpc": "2.0", **respond(line)}, ensure_ascii=False)
            # A file name that is not UTF-8 holds surrogates, which have no encoding.
            sys.stdout.buffer.write(response.encode(errors="replace") + b"\n")
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
