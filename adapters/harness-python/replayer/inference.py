"""The model-owned loop (Harness §6.3 and §6.4, Yao Semantics §6)."""

import json
from typing import Any

from . import limits, prompt, provider
from .deployment import Deployment, Tool
from .effects import ToolGate
from .evaluation import Evaluation
from .failure import Failure, Span, over_limit
from .ir import Node, named_tools
from .typesystem import STRING, Definitions
from .values import conforms, parse_json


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
        offered = [tool["function"]["name"] for tool in opening["tools"]]
        messages = list(opening["messages"])
        # An entry's text feeds no typed program, so prose will do unless it promised more.
        strict = nested or (node.detail["declared"] and node.type != STRING)
        retried = False
        for number in range(1, limits.MODEL_ROUNDS + 1):
            last = number == limits.MODEL_ROUNDS
            answer = self._evaluation.recall("answer", f"{step}/{number}")
            if answer is None:
                # The offer is frozen, so a revoked tool ends the inference instead of vanishing.
                for name in offered:
                    self._gate.authorize(name, node.span)
                line = self._evaluation.line
                fresh = provider.complete(self._deployment, line, messages, opening["tools"])
                fresh = self._deployment.redact(fresh)
                answer = self._evaluation.record("answer", f"{step}/{number}", fresh)

            if "error" in answer:
                if retried or last or not answer["transient"]:
                    raise Failure("inference", "provider", answer["error"], node.span)
                retried = True
            elif answer["calls"]:
                # With no round left, nobody would read the results.
                if not last:
                    messages += self._serve(answer, offered, node.span)
            elif not strict or self._decodes(answer["text"], node):
                return str(answer["text"])
            elif retried or last:
                raise Failure("inference", "decode", f"the answer is not {node.type}", node.span)
            else:
                retried = True
                messages.append({"role": "assistant", "content": answer["text"]})
                messages.append({"role": "user", "content": prompt.RETRY})
        raise over_limit("model rounds", limits.MODEL_ROUNDS, node.span)

    def _open(self, step: str, node: Node, captures: dict[str, Any], nested: bool) -> Any:
        if opening := self._evaluation.recall("inference", step):
            return opening
        plan = self._evaluation.plan
        tools = [self._gate.authorize(name, span) for name, span in named_tools(node).items()]
        opening = {
            "nested": nested,
            "messages": prompt.opening(plan, node, captures, self._definitions, nested),
            "tools": [_offer(tool) for tool in tools],
        }
        return self._evaluation.record("inference", step, opening)

    def _decodes(self, text: str, node: Node) -> bool:
        try:
            return conforms(parse_json(text), node.type, self._definitions)
        except ValueError:
            return False

    def _serve(self, answer: Any, offered: list[str], span: Span) -> list[dict[str, Any]]:
        requests = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": call["arguments"]},
            }
            for call in answer["calls"]
        ]
        messages = [
            {"role": "assistant", "content": answer["text"] or None, "tool_calls": requests}
        ]
        for call in answer["calls"]:
            content = json.dumps(self._use(call, offered, span), ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
        return messages

    def _use(self, call: dict[str, str], offered: list[str], span: Span) -> Any:
        """The model hears of its own mistakes and of a tool's errors, and may go on."""
        if call["name"] not in offered:
            return {"error": "that tool is not offered"}
        try:
            arguments = parse_json(call["arguments"] or "{}")
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            return {"error": "the arguments are not a JSON object"}
        try:
            return self._gate.call(call["name"], arguments, span)
        except Failure as failure:
            if failure.kind != "tool":
                raise
            return {"error": failure.message}


def _offer(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}
