"""The server's own protocol: `[command, arguments]` in, `[verdict, payload]` out, a line each.

The verdict is `ok`, `refused` with a failure, or `fault` with a message.
"""

import json
import sys
import traceback
from typing import Any

from . import NAME, VERSION, limits
from .deployment import Deployment
from .evaluation import Evaluation
from .failure import Failure
from .loader import load
from .runtime import Runtime

# Commands are served one at a time, so none may wait for long.
LONGEST_WAIT_SECONDS = 0.5


class Service:
    def __init__(self) -> None:
        self._runtime: Runtime | None = None

    def execute(self, command: str, arguments: dict[str, Any]) -> Any:
        if command == "about":
            return {"name": NAME, "version": VERSION, "limits": limits.PUBLISHED}
        if command in ("open", "close"):
            if self._runtime:
                self._runtime.close()
            self._runtime = None
            if command == "open":
                self._runtime = Runtime(arguments["state_dir"], Deployment(arguments))
            return None
        if self._runtime is None:
            raise RuntimeError("no state folder is open")
        if command in ("state", "binding", "audit", "decide", "cancel"):
            evaluation = self._runtime.evaluations.get(arguments["evaluation"])
            return _on_evaluation(evaluation, command, arguments) if evaluation else None
        return _on_runtime(self._runtime, command, arguments)


def _on_runtime(runtime: Runtime, command: str, arguments: dict[str, Any]) -> Any:
    match command:
        case "install":
            package = load(arguments["path"])
            runtime.catalog.install(package)
            return package.summary()
        case "packages":
            return [package.summary() for package in runtime.catalog.packages()]
        case "default":
            runtime.catalog.set_default(arguments["objective"], arguments["package"])
        case "start":
            return runtime.start(arguments)
        case "resume":
            runtime.resume()
        case "agent":
            # No operation writes to the persistent Mind, so it stays empty (Harness §8).
            return {"id": runtime.catalog.agent, "mind": []}
        case _:
            raise RuntimeError(f"unknown command `{command}`")
    return None


def _on_evaluation(evaluation: Evaluation, command: str, arguments: dict[str, Any]) -> Any:
    match command:
        case "state":
            return evaluation.settle(min(arguments["timeout_ms"] / 1000, LONGEST_WAIT_SECONDS))
        case "binding":
            return evaluation.plan["binding"]
        case "audit":
            return evaluation.audit()
        case "decide":
            evaluation.decide(arguments["approval"], arguments["allow"])
        case "cancel":
            evaluation.cancel()
    return None


def serve() -> None:
    service = Service()
    for line in sys.stdin.buffer:
        try:
            reply = ["ok", service.execute(*json.loads(line))]
        except Failure as failure:
            reply = ["refused", failure.report()]
        except Exception as error:
            traceback.print_exc()
            reply = ["fault", f"{type(error).__name__}: {error}"]
        print(json.dumps(reply), flush=True)
    service.execute("close", {})
