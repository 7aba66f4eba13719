"""Calls that wait for a decision (Harness §6.2)."""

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
        # The worker that asked may be dead. Until the decision is stored, the workflow has no
        # call in flight, so it can be moved without waiting for a lease to run out.
        if evaluation.worker.deployment.is_shared and not engine.is_ours(question["workflow"]):
            engine.take_over([question["workflow"]])
        evaluation.records.put("decision", work_id, allow)
