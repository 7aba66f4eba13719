"""Calls that wait for a decision (Harness §6.2)."""

from itertools import accumulate
from typing import Any

from . import engine
from .evaluation import Evaluation


def pending(evaluation: Evaluation) -> dict[str, Any]:
    asked, decided = evaluation.records.sections("approval", "decision")
    return {work_id: question for work_id, question in asked.items() if work_id not in decided}


def await_decision(evaluation: Evaluation, work_id: str, tool: str) -> bool:
    question = {"tool": tool, "workflow": engine.current_workflow()}
    evaluation.records.put("approval", work_id, question)
    return bool(evaluation.wait(lambda: evaluation.records.get("decision", work_id)))


def decide(evaluation: Evaluation, work_id: str, allow: bool) -> None:
    with evaluation.worker.store.lock(evaluation.id):
        question = pending(evaluation).get(work_id)
        if question is None or evaluation.ending():
            return
        # The worker that asked may be dead. Until the decision is stored, the workflow and those
        # that wait for it have no call in flight, so they can be moved before a lease runs out.
        if evaluation.worker.deployment.is_shared:
            waiting = _with_ancestors(question["workflow"])
            engine.take_over([workflow for workflow in waiting if not engine.is_ours(workflow)])
        evaluation.records.put("decision", work_id, allow)


def _with_ancestors(workflow_id: str) -> list[str]:
    """A branch's id is its parent's, a slash, and a name."""
    return list(accumulate(workflow_id.split("/"), lambda parent, name: f"{parent}/{name}"))
