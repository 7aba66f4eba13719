"""One Evaluation's durable record, shared by its worker and by requests from outside.

The journal has these sections. A step is an effect's position in the deterministic run.

    evaluation   `plan` and, once there is one, `outcome`
    inference    by step: the opening messages and the offered tools
    answer       by step and round: what the model said
    approval     by work id: the tool that waits
    decision     by work id: whether the call was allowed
    intent       by work id: written before a call leaves
    result       by work id: what came back
    doubt        by work id: a non-idempotent call with an intent and no result
"""

import threading
from typing import Any

from .failure import Stopped
from .journal import Journal
from .transport import Line


class Evaluation:
    def __init__(self, identity: str, journal: Journal) -> None:
        self.id = identity
        self.plan: dict[str, Any] = journal.section("evaluation")["plan"]
        self.line = Line()
        self._journal = journal
        self._changed = threading.Condition()
        self._closed = False

    @property
    def ended(self) -> bool:
        return self.recall("evaluation", "outcome") is not None

    def recall(self, kind: str, key: str) -> Any:
        with self._changed:
            return self._journal.section(kind).get(key)

    def record(self, kind: str, key: str, value: Any) -> Any:
        """The fence: a worker that was cancelled or closed can commit nothing more."""
        with self._changed:
            if self._closed or self.ended:
                raise Stopped
            stored = self._journal.put(kind, key, value)
            self._changed.notify_all()
            return stored

    def await_decision(self, work_id: str, tool: str) -> bool:
        with self._changed:
            self.record("approval", work_id, tool)
            decisions = self._journal.section("decision")
            self._changed.wait_for(lambda: work_id in decisions or self._closed or self.ended)
            if work_id not in decisions:
                raise Stopped
            return bool(decisions[work_id])

    def decide(self, approval: str, allow: bool) -> None:
        with self._changed:
            if self._state().get("approval") == approval:
                self.record("decision", approval, allow)

    def cancel(self) -> None:
        with self._changed:
            if not self.ended:
                self.record("evaluation", "outcome", {"state": "cancelled"})
                self.line.cut()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.line.cut()
            self._changed.notify_all()

    def settle(self, seconds: float) -> dict[str, Any]:
        with self._changed:
            self._changed.wait_for(lambda: self._state()["state"] != "running", seconds)
            return self._state()

    def audit(self) -> dict[str, Any]:
        with self._changed:
            steps = self._journal.section("inference")
            nested = [step for step, opening in steps.items() if opening["nested"]]
            return {
                "effects": list(self._journal.section("intent").values()),
                "inferences": [{"id": step, "parent": self.id} for step in nested],
            }

    def _state(self) -> dict[str, Any]:
        if self.ended:
            return dict(self.recall("evaluation", "outcome"))
        if self._journal.section("doubt"):
            return {"state": "waiting", "reason": "reconciliation"}
        for work_id, tool in self._journal.section("approval").items():
            if self.recall("decision", work_id) is None:
                return {"state": "waiting", "reason": "approval", "approval": work_id, "tool": tool}
        return {"state": "running"}
