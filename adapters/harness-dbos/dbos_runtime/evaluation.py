"""One Evaluation's records, which its workflows and requests from outside share.

plan                    the Binding and the admitted program
end                     `program`: how the program ended; `evaluation`: the verdict after it
approval, decision      by work id: the call that waits, and whether it was allowed
effect                  by work id: the audit of a call
fences of WORK_ID       the deliveries of a call
completion              by work id and fence: how that delivery was closed
inference, branch       by id: their audit
program, admission      a Program Value by hash, and its producer
evidence, outcome       by id: what the program committed
result                  by id: what a Verifier found
budget of NAME          who has used it
"""

from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Any, TypeVar

from replayer.deployment import Tool
from replayer.failure import Failure, Span, over_limit

from . import engine
from .worker import Worker

T = TypeVar("T")


class Evaluation:
    def __init__(self, worker: Worker, plan: dict[str, Any]) -> None:
        self.id: str = plan["binding"]["evaluation"]
        self.worker = worker
        self.plan = plan
        self.records = worker.store.scope(self.id)

    @classmethod
    def find(cls, worker: Worker, identity: str) -> "Evaluation | None":
        plan = worker.store.scope(identity).get("plan", "")
        return cls(worker, plan) if plan else None

    def ending(self) -> dict[str, Any] | None:
        """The final state, without its verification."""
        ends: dict[str, dict[str, Any]] = self.records.section("end")
        program = ends.get("program")
        if program and program["state"] == "completed" and self.plan["verifiers"]:
            return ends.get("evaluation")
        return program

    def end_program(self, ending: dict[str, Any]) -> dict[str, Any]:
        """The first end counts. Under the lock, no Evidence can be added beside it."""
        with self.worker.store.lock(self.id):
            return dict(self.records.put("end", "program", ending))

    def cancel(self) -> None:
        if self.ending() is None:
            if self.end_program({"state": "cancelled"})["state"] == "completed":
                self.records.put("end", "evaluation", {"state": "cancelled"})
            engine.cancel(self.id)

    def release_if_ended(self) -> None:
        if self.ending():
            raise engine.Released

    def release_if_lost(self) -> None:
        """DBOS fences a step's result, but would let a replaced worker begin the step."""
        if self.worker.deployment.is_shared and not engine.is_ours(engine.current_workflow()):
            raise engine.Released

    def wait(self, look: Callable[[], T | None]) -> T:
        """Waits inside a step, unless the Evaluation ends first."""

        def look_while_running() -> T | None:
            self.release_if_ended()
            return look()

        return self.worker.store.wait(look_while_running)

    def reply(self, request: Future[T]) -> T:
        request.add_done_callback(lambda _: self.worker.store.notify())
        try:
            return self.wait(lambda: request.result() if request.done() else None)
        finally:
            request.cancel()

    def authorize(self, name: str, ceiling: Collection[str], span: Span) -> Tool:
        if name not in self.worker.scope(ceiling):
            raise Failure("denied-capability", "not-allowed", f"`{name}` is not allowed", span)
        return self.worker.deployment.tools[name]

    def spend(self, what: str, limit: int, spender: str, span: Span) -> None:
        """Branches run side by side, so a budget is in the store (Yao Semantics §11)."""
        if self.records.number(f"budget of {what}", spender) > limit:
            raise over_limit(what, limit, span)

    def audit(self) -> dict[str, Any]:
        sections = self.records.sections("effect", "inference", "branch", "admission")
        names = ("effects", "inferences", "branches", "programs")
        return {name: list(found.values()) for name, found in zip(names, sections, strict=True)}
