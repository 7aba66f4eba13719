"""How the runtime uses DBOS: its launch, its steps, and moving a workflow between workers."""

import contextvars
import threading
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

from dbos import DBOS, SetWorkflowID, WorkflowHandle

from replayer.failure import Failure

from . import VERSION

T = TypeVar("T")

# DBOS puts a recovered or resumed workflow on this queue, and polls it once a second.
RECOVERY_QUEUE = "_dbos_internal_queue"
TARGET_POLL_SECONDS = 0.2
RESULT_POLL_SECONDS = 0.05


class Released(BaseException):
    """Ends an execution with no result. DBOS would store an `Exception` as the step's result."""


def launch(database_url: str, application: str, worker: str, targets: Iterable[str]) -> None:
    """DBOS recovers the unfinished workflows of this application and worker, and no others."""
    DBOS(
        config={
            "name": application,
            "system_database_url": database_url,
            "executor_id": worker,
            "application_version": f"{application}-{VERSION}",
            "run_migrations": False,
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )
    queues = [f"{application}/{target}" for target in targets]
    DBOS.listen_queues([RECOVERY_QUEUE, *queues])
    DBOS.launch()
    for queue in queues:
        DBOS.register_queue(queue, polling_interval_sec=TARGET_POLL_SECONDS)


def start(workflow_id: str, workflow: Callable[..., object], *arguments: Any) -> None:
    with SetWorkflowID(workflow_id):
        DBOS.start_workflow(workflow, *arguments)


def result(workflow_id: str) -> Any:
    handle: WorkflowHandle[Any] = DBOS.retrieve_workflow(workflow_id, existing_workflow=False)
    return handle.get_result(polling_interval_sec=RESULT_POLL_SECONDS)


def step(name: str, action: Callable[[], T]) -> T:
    """Runs `action` until DBOS has stored its result or its failure, and replays that after."""

    def attempt() -> T | Failure:
        try:
            return action()
        except Failure as failure:
            return failure

    result = DBOS.run_step({"name": name}, attempt)
    if isinstance(result, Failure):
        raise result
    return result


def current_workflow() -> str:
    assert DBOS.workflow_id is not None
    return DBOS.workflow_id


def is_ours(workflow_id: str) -> bool:
    status = _outside_workflow(lambda: DBOS.get_workflow_status(workflow_id))
    return bool(status and status.status == "PENDING" and status.executor_id == DBOS.executor_id)


def take_over(workflow_ids: list[str]) -> None:
    """From now on DBOS refuses every step's result from the earlier owners."""
    if workflow_ids:
        DBOS.resume_workflows(workflow_ids)
        poll_now()


def pending_of(workers: list[str]) -> list[str]:
    found = DBOS.list_workflows(
        executor_id=workers, status="PENDING", load_input=False, load_output=False
    )
    return [workflow.workflow_id for workflow in found]


def hand_over(application: str, target: str) -> NoReturn:
    """Queues the running workflow for any worker that reaches `target`."""
    workflow_id, queue = current_workflow(), f"{application}/{target}"
    _outside_workflow(lambda: DBOS.resume_workflow(workflow_id, queue_name=queue))
    raise Released


def cancel(workflow_id: str) -> None:
    DBOS.cancel_workflow(workflow_id, cancel_children=True)


def poll_now() -> None:
    DBOS.wake_queue(RECOVERY_QUEUE)


def poll_soon() -> None:
    """DBOS queues what it recovers from a thread, which may not have finished."""
    poll_now()
    for seconds in (0.05, 0.2):
        threading.Timer(seconds, poll_now).start()


def _outside_workflow(action: Callable[[], T]) -> T:
    # DBOS finds the running workflow in a context variable, and lets none resume itself.
    return contextvars.Context().run(action)
