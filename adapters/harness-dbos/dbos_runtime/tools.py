"""Authorizes and delivers one tool call (Harness §6.2 and §7)."""

from typing import Any

from replayer import limits
from replayer.deployment import Tool
from replayer.failure import Failure, Span
from replayer.schema import satisfies

from . import approvals, deliveries, engine
from .evaluation import Evaluation


class ToolCall:
    def __init__(
        self, evaluation: Evaluation, ceiling: list[str], work_id: str, name: str, span: Span
    ) -> None:
        self._evaluation = evaluation
        self._ceiling = ceiling
        self._work_id = work_id
        self._name = name
        self._span = span

    def perform(self, arguments: Any) -> Any:
        # The second step begins only if DBOS took the first one's result from this worker.
        engine.step("admit call", lambda: self._admit(arguments))
        return engine.step("call", lambda: self._send(arguments))

    def _admit(self, arguments: Any) -> None:
        evaluation = self._evaluation
        evaluation.spend("tool calls", limits.TOOL_EFFECTS, self._work_id, self._span)
        tool = evaluation.authorize(self._name, self._ceiling, self._span)
        if not satisfies(arguments, tool.input_schema):
            raise self._failed("the arguments do not fit the tool's schema")
        self._require_approval(tool)

    def _require_approval(self, tool: Tool) -> None:
        evaluation = self._evaluation
        # A question that was asked before a restart stands, whatever the new configuration says.
        is_gated = tool.needs_approval or evaluation.records.get("approval", self._work_id)
        if is_gated and not approvals.await_decision(evaluation, self._work_id, tool.name):
            message = f"`{tool.name}` was refused"
            raise Failure("denied-capability", "not-approved", message, self._span)

    def _send(self, arguments: Any) -> Any:
        evaluation, worker = self._evaluation, self._evaluation.worker
        evaluation.release_if_ended()
        # This step runs again after a crash, perhaps under another configuration.
        tool = evaluation.authorize(self._name, self._ceiling, self._span)
        if tool.needs_approval:
            self._require_approval(tool)
            evaluation.authorize(self._name, self._ceiling, self._span)
        deliveries.require_target(evaluation, tool.target)
        audit = {
            "work_id": self._work_id,
            "tool": tool.name,
            "principal": worker.deployment.principal,
            "scope": worker.scope(self._ceiling),
        }
        evaluation.records.put("effect", self._work_id, audit)
        reply = deliveries.deliver(
            evaluation,
            tool.target,
            tool.name,
            arguments,
            self._work_id,
            evaluation.release_if_ended,
        )
        if "error" in reply:
            raise self._failed(reply["error"])
        if not satisfies(reply["value"], tool.output_schema):
            raise self._failed("the result does not fit the tool's schema")
        return reply["value"]

    def _failed(self, reason: str) -> Failure:
        return Failure("tool", "tool-failed", f"{self._name}: {reason}", self._span)
