"""Sends a call under a fence, and takes the first answer to that delivery (Yao Semantics §5).

A delivery is closed once: by its own answer, by a result from outside, or by the next delivery.
"""

import os
from collections.abc import Callable
from typing import Any

from replayer.failure import Failure

from . import engine
from .clients import Reply
from .evaluation import Evaluation


def require_target(evaluation: Evaluation, target: str) -> None:
    """Leaves the workflow to another worker, if it is no longer ours or only that can go on."""
    worker = evaluation.worker
    evaluation.release_if_lost()
    if worker.deployment.is_shared and target not in worker.deployment.targets:
        engine.hand_over(worker.store.id, target)


def deliver(
    evaluation: Evaluation,
    target: str,
    tool: str,
    arguments: Any,
    work_id: str,
    check_wanted: Callable[[], None],
) -> Reply:
    """`check_wanted` raises once the answer is of no use."""
    worker, records = evaluation.worker, evaluation.records
    fence = records.number(f"fences of {work_id}", os.urandom(8).hex())
    for earlier in range(1, fence):
        closed = records.put("completion", f"{work_id}@{earlier}", {"by": "delivery"})
        if closed["by"] == "outside":
            records.put("completion", f"{work_id}@{fence}", closed)
            return {"value": closed["value"]}

    key = f"{work_id}@{fence}"
    request = worker.clients.call(target, tool, arguments, work_id, fence)
    request.add_done_callback(lambda _: worker.store.notify())

    def look() -> Any:
        check_wanted()
        if request.done():
            return records.put("completion", key, {"by": "answer"})
        return records.get("completion", key)

    try:
        closed = worker.store.wait(look)
    finally:
        request.cancel()
    if closed["by"] == "delivery":
        raise engine.Released
    if closed["by"] == "outside":
        return {"value": closed["value"]}
    return dict(worker.deployment.redact(request.result()))


def complete(evaluation: Evaluation, work_id: str, fence: int, result: Any) -> None:
    records = evaluation.records
    is_latest = 0 < fence == len(records.section(f"fences of {work_id}"))
    if is_latest and not evaluation.ending():
        value = evaluation.worker.deployment.redact(result)
        completion = {"by": "outside", "value": value, "id": os.urandom(8).hex()}
        if records.put("completion", f"{work_id}@{fence}", completion) == completion:
            return
    raise Failure("stale", "not-pending", "no such delivery waits for a result")
