"""Journals the model-owned loop (Harness §6.3 and §6.4, Yao Semantics §6)."""

from typing import Any

from . import limits, provider
from .conversation import converse, make_opening, offered_names
from .deployment import Deployment
from .effects import ToolGate
from .evaluation import Evaluation
from .failure import over_limit
from .ir import Node, named_tools
from .typesystem import Definitions
from .values import parse_json


class Inferences:
    def __init__(
        self,
        evaluation: Evaluation,
        deployment: Deployment,
        definitions: Definitions,
        gate: ToolGate,
    ) -> None:
        self._evaluation = evaluation
        self._deployment = deployment
        self._definitions = definitions
        self._gate = gate
        self._count = 0

    def nested(self, node: Node, captures: dict[str, Any]) -> Any:
        if self._count >= limits.INFERENCES:
            raise over_limit("inferences", limits.INFERENCES, node.span)
        self._count += 1
        return parse_json(self._converse(node, captures, nested=True))

    def root(self, node: Node, captures: dict[str, Any]) -> str:
        return self._converse(node, captures, nested=False)

    def _converse(self, node: Node, captures: dict[str, Any], nested: bool) -> str:
        step = f"{self._evaluation.id}/infer/{self._count}"
        opening = self._open(step, node, captures, nested)

        def ask(number: int, messages: list[Any]) -> Any:
            if answer := self._evaluation.recall("answer", f"{step}/{number}"):
                return answer
            # The offer is frozen, so a revoked tool ends the inference instead of vanishing.
            for name in offered_names(opening):
                self._gate.authorize(name, node.span)
            line = self._evaluation.line
            fresh = provider.complete(self._deployment, line, messages, opening["tools"])
            fresh = self._deployment.redact(fresh)
            return self._evaluation.record("answer", f"{step}/{number}", fresh)

        return converse(opening, node, self._definitions, ask, self._gate.call)

    def _open(self, step: str, node: Node, captures: dict[str, Any], nested: bool) -> Any:
        if opening := self._evaluation.recall("inference", step):
            return opening
        plan = self._evaluation.plan
        tools = [self._gate.authorize(name, span) for name, span in named_tools(node).items()]
        opening = make_opening(plan, node, captures, self._definitions, nested, tools)
        return self._evaluation.record("inference", step, opening)
