"""The DBOS workflows: an Evaluation, a `par` branch, and a check that was asked for later."""

import traceback
from typing import Any

from dbos import DBOS

from replayer import limits
from replayer.failure import Failure
from replayer.ir import restore_node
from replayer.typesystem import restore_definitions

from . import engine, verification
from .evaluation import Evaluation
from .execution import Branch, BranchEnd, Execution, Frame
from .worker import Worker

# DBOS stores a workflow's arguments, and the worker holds secrets, so it cannot be one.
_worker: Worker


def bind(worker: Worker) -> None:
    global _worker
    _worker = worker


@DBOS.workflow()
def evaluate(plan: dict[str, Any]) -> None:
    evaluation = Evaluation(_worker, plan)
    evaluation.records.put("plan", "", plan)
    ending = _run_entry(evaluation)
    stored = engine.step("end", lambda: evaluation.end_program(ending))
    if stored["state"] == "completed" and plan["verifiers"]:
        verification.check_required(evaluation, stored)


@DBOS.workflow()
def run_branch(evaluation_id: str, branch: Branch) -> BranchEnd:
    evaluation = _find(evaluation_id)
    execution = Execution(evaluation, branch.frame, run_branch)
    try:
        value = execution.run(branch.body, dict(branch.names))
        end, audit = BranchEnd(value, None, execution.steps), {"value": value}
    except Failure as failure:
        end, audit = BranchEnd(None, failure, execution.steps), {"failure": failure.kind}
    evaluation.records.put("branch", engine.current_workflow(), {"name": branch.name, **audit})
    return end


@DBOS.workflow()
def verify(evaluation_id: str, verifier: str) -> None:
    verification.check(_find(evaluation_id), verifier, engine.current_workflow(), lambda: None)


def _find(evaluation_id: str) -> Evaluation:
    evaluation = Evaluation.find(_worker, evaluation_id)
    assert evaluation, "an Evaluation stores its plan before it starts other workflows"
    return evaluation


def _run_entry(evaluation: Evaluation) -> dict[str, Any]:
    plan = evaluation.plan
    program = restore_node(plan["program"])
    frame = Frame(restore_definitions(plan["definitions"]), plan["ceiling"], limits.STEPS, 0)
    execution = Execution(evaluation, frame, run_branch)
    names = {"runtime": plan["runtime"]}
    try:
        if plan["owner"] == "model":
            captures = {name: names[name] for name in program.detail["captures"]}
            return {"state": "completed", "value": execution.converse(program, captures, None)}
        return {"state": "completed", "value": execution.run(program, names)}
    except Failure as failure:
        return {"state": "failed", "failure": failure.report()}
    except Exception as error:
        # Cancelling an Evaluation makes the wait for its branches raise.
        evaluation.release_if_ended()
        traceback.print_exc()
        fault = Failure("internal", "internal", type(error).__name__)
        return {"state": "failed", "failure": fault.report()}
