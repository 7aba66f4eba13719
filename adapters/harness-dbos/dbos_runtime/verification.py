"""Calls Verifiers and records what they find (Harness §9 and §13)."""

import os
from collections.abc import Callable
from typing import Any

from replayer.failure import Failure

from . import deliveries, engine
from .evaluation import Evaluation
from .records import runtime_outcome
from .worker import Worker

VERDICTS = ("pass", "fail", "indeterminate")


def require_known(worker: Worker, name: str) -> dict[str, str]:
    verifier = worker.verifiers.get(name)
    deployment = worker.deployment
    if verifier is None or not (deployment.is_shared or verifier["target"] in deployment.targets):
        raise Failure("verification", "unknown-verifier", f"there is no Verifier `{name}`")
    return dict(verifier)


def check_required(evaluation: Evaluation, completed: dict[str, Any]) -> None:
    try:
        statuses = {
            name: check(evaluation, name, f"{evaluation.id}/check-{n}", evaluation.release_if_ended)
            for n, name in enumerate(evaluation.plan["verifiers"])
        }
        for name, status in statuses.items():
            if status != "pass":
                raise Failure("verification", "not-passed", f"`{name}` gave `{status}`")
        ending = completed
    except Failure as failure:
        ending = {"state": "failed", "failure": failure.report()}
    evaluation.records.put("end", "evaluation", ending)


def check(evaluation: Evaluation, name: str, work_id: str, check_wanted: Callable[[], None]) -> str:
    """The status of the result that it adds."""
    entry = engine.step("verify", lambda: _ask(evaluation, name, work_id, check_wanted))
    return str(evaluation.records.put("result", work_id, entry)["result"]["status"])


def invalidate(evaluation: Evaluation, result_id: str, reason: str) -> None:
    earlier = evaluation.records.get("result", result_id)
    if earlier is None or "invalidates" in earlier:
        raise Failure("verification", "unknown-result", "there is no such result to withdraw")
    identity = f"{evaluation.id}/withdrawal-{os.urandom(8).hex()}"
    changes = {
        "verifier_result_id": identity,
        "status": "invalidated",
        "output": {"reason": reason},
    }
    entry = earlier | {"result": earlier["result"] | changes, "invalidates": result_id}
    evaluation.records.put("result", identity, entry)


def _ask(
    evaluation: Evaluation, name: str, work_id: str, check_wanted: Callable[[], None]
) -> dict[str, Any]:
    check_wanted()
    verifier = require_known(evaluation.worker, name)
    target = verifier["target"]
    deliveries.require_target(evaluation, target)
    outcome = runtime_outcome(evaluation, evaluation.records.get("end", "program"))
    submission = {
        "binding": evaluation.plan["binding"],
        "outcome": outcome,
        "evidence": list(evaluation.records.section("evidence").values()),
    }
    reply = deliveries.deliver(evaluation, target, name, submission, work_id, check_wanted)
    answer = reply.get("value")
    if not isinstance(answer, dict) or answer.get("status") not in VERDICTS:
        answer = {"status": "error", "output": reply}
    result = {
        "verifier_result_id": work_id,
        "verifier": name,
        "verifier_version": verifier["version"],
        "checked_property": verifier["property"],
        "evidence_refs": outcome["evidence_refs"],
        "status": answer["status"],
        "output": answer.get("output"),
        "asserted_at_node": work_id,
    }
    return {"result": result, "outcome_id": outcome["outcome_id"], "environment": target}
