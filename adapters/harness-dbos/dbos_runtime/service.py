"""A runtime process's own protocol: `[command, arguments]` in, `[verdict, payload]` out.

Each is one line. The verdict is `ok`, `refused` with a failure, or `fault` with a message.
"""

import json
import os
import socket
import traceback
from typing import Any

from replayer.failure import Failure

from . import approvals, deliveries, engine, mind, records, verification
from .evaluation import Evaluation
from .runtime import Runtime

# Commands are served one at a time, so none may wait for long.
LONGEST_WAIT_SECONDS = 0.5
# The class with which each of these refuses an unknown Evaluation. The others give null.
REFUSALS = {"complete": "stale", "verify": "verification", "invalidate": "verification"}


def serve(connection: socket.socket, database_url: str) -> None:
    runtime: Runtime | None = None
    for line in connection.makefile("rb"):
        try:
            command, arguments = json.loads(line)
            if runtime:
                reply = ["ok", _execute(runtime, command, arguments)]
            elif command == "open":
                runtime = Runtime(database_url, arguments)
                reply = ["ok", os.getpid()]
            else:
                reply = ["fault", "no state folder is open"]
        except Failure as failure:
            reply = ["refused", failure.report()]
        except Exception as error:
            traceback.print_exc()
            reply = ["fault", f"{type(error).__name__}: {error}"]
        connection.sendall(json.dumps(reply).encode() + b"\n")


def _execute(runtime: Runtime, command: str, arguments: dict[str, Any]) -> Any:
    if "evaluation" not in arguments:
        return _on_runtime(runtime, command, arguments)
    evaluation = Evaluation.find(runtime.worker, arguments["evaluation"])
    if command == "records":
        return records.export(evaluation)
    if evaluation:
        return _on_evaluation(runtime, evaluation, command, arguments)
    if command in REFUSALS:
        raise Failure(REFUSALS[command], "unknown-evaluation", "there is no such Evaluation")
    return None


def _on_runtime(runtime: Runtime, command: str, arguments: dict[str, Any]) -> Any:
    match command:
        case "install":
            return runtime.install(arguments["path"])
        case "packages":
            return [package.summary() for package in runtime.catalog.packages()]
        case "default":
            runtime.catalog.set_default(arguments["objective"], arguments["package"])
        case "start":
            return runtime.start(arguments)
        case "resume":
            engine.poll_soon()
        case "authorize":
            runtime.worker.authorize(arguments["authority"])
        case "mind":
            return {"agent": runtime.catalog.agent, **mind.describe(runtime.worker.store)}
        case _:
            raise RuntimeError(f"unknown command `{command}`")
    return None


def _on_evaluation(
    runtime: Runtime, evaluation: Evaluation, command: str, arguments: dict[str, Any]
) -> Any:
    match command:
        case "state":
            seconds = min(arguments["timeout_ms"] / 1000, LONGEST_WAIT_SECONDS)
            return runtime.settle(evaluation, seconds)
        case "binding":
            return evaluation.plan["binding"]
        case "audit":
            return evaluation.audit()
        case "decide":
            approvals.decide(evaluation, arguments["approval"], arguments["allow"])
        case "cancel":
            evaluation.cancel()
        case "verify":
            runtime.verify(evaluation, arguments["verifier"])
        case "invalidate":
            verification.invalidate(
                evaluation, arguments["verifier_result_id"], arguments["reason"]
            )
        case "complete":
            work_id, fence = arguments["work_id"], arguments["fence"]
            deliveries.complete(evaluation, work_id, fence, arguments["result"])
        case _:
            raise RuntimeError(f"unknown command `{command}`")
    return None
