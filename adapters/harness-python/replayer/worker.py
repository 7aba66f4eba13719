"""Runs an Evaluation from its root. Journalled effects answer at once, which is all of recovery."""

import traceback
from contextlib import suppress
from typing import Any

from .deployment import Deployment
from .effects import ToolGate
from .evaluation import Evaluation
from .failure import Failure, Stopped
from .inference import Inferences
from .ir import restore_node
from .machine import Machine
from .typesystem import restore_definitions


def work(evaluation: Evaluation, deployment: Deployment) -> None:
    with suppress(Stopped):
        evaluation.record("evaluation", "outcome", _outcome(evaluation, deployment))


def _outcome(evaluation: Evaluation, deployment: Deployment) -> dict[str, Any]:
    try:
        value = _evaluate(evaluation, deployment)
    except Stopped:
        raise
    except Failure as failure:
        return {"state": "failed", "failure": failure.report()}
    except Exception as error:
        traceback.print_exc()
        fault = Failure("internal", "internal", type(error).__name__)
        return {"state": "failed", "failure": fault.report()}
    # There are no Verifiers here (Harness §5.4).
    return {"state": "completed", "value": value, "verification": "unverified"}


def _evaluate(evaluation: Evaluation, deployment: Deployment) -> Any:
    plan = evaluation.plan
    program = restore_node(plan["program"])
    definitions = restore_definitions(plan["definitions"])
    gate = ToolGate(evaluation, deployment)
    inferences = Inferences(evaluation, deployment, definitions, gate)
    names = {"runtime": plan["runtime"]}
    if plan["owner"] == "model":
        return inferences.root(program, {name: names[name] for name in program.detail["captures"]})
    return Machine(definitions, gate.call, inferences.nested).run(program, names)
