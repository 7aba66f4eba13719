"""Authorizes, journals and delivers tool calls (Harness §6.2 and §7)."""

from typing import Any

from . import limits
from .deployment import Deployment, Tool
from .evaluation import Evaluation
from .failure import Failure, Span, Stopped, over_limit
from .mcp import Targets
from .schema import satisfies


class ToolGate:
    def __init__(self, evaluation: Evaluation, deployment: Deployment) -> None:
        self._evaluation = evaluation
        self._deployment = deployment
        self._targets = Targets(deployment, evaluation.line)
        # A replay counts the journalled calls again, so a restart refills no budget.
        self._calls = 0

    def authorize(self, name: str, span: Span) -> Tool:
        if name not in self._scope():
            raise Failure("denied-capability", "revoked", f"`{name}` is no longer allowed", span)
        return self._deployment.tools[name]

    def call(self, name: str, arguments: Any, span: Span) -> Any:
        if self._calls >= limits.TOOL_EFFECTS:
            raise over_limit("tool calls", limits.TOOL_EFFECTS, span)
        self._calls += 1
        work_id = f"{self._evaluation.id}/call/{self._calls}"
        result = self._evaluation.recall("result", work_id)
        if result is None:
            fresh = self._perform(self.authorize(name, span), arguments, work_id, span)
            result = self._evaluation.record("result", work_id, self._deployment.redact(fresh))
        if "error" in result:
            raise Failure("tool", "tool-failed", f"{name}: {result['error']}", span)
        return result["value"]

    def _scope(self) -> list[str]:
        return self._deployment.scope(self._evaluation.plan["ceiling"])

    def _perform(self, tool: Tool, arguments: Any, work_id: str, span: Span) -> dict[str, Any]:
        evaluation = self._evaluation
        if evaluation.recall("intent", work_id) and not tool.idempotent:
            evaluation.record("doubt", work_id, tool.name)
            raise Stopped
        if not satisfies(arguments, tool.input_schema):
            return {"error": "the arguments do not fit the tool's schema"}
        # A question that was asked before a restart stands, whatever the new configuration says.
        gated = tool.needs_approval or evaluation.recall("approval", work_id)
        if gated and not evaluation.await_decision(work_id, tool.name):
            raise Failure("denied-capability", "not-approved", f"`{tool.name}` was refused", span)
        # The handshake precedes the intent, so a crash during it leaves nothing in doubt.
        if problem := self._targets.greet(tool.target):
            return {"error": problem}
        intent = {
            "work_id": work_id,
            "tool": tool.name,
            "principal": self._deployment.principal,
            "scope": self._scope(),
        }
        evaluation.record("intent", work_id, intent)
        result = self._targets.call(tool, arguments, work_id)
        if "value" in result and not satisfies(result["value"], tool.output_schema):
            return {"error": "the result does not fit the tool's schema"}
        return result
