"""The rounds of one inference. It does no I/O of its own (Harness §6.3, Yao Semantics §6)."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from . import limits, prompt
from .deployment import Tool
from .failure import Failure, Span, over_limit
from .ir import Node
from .programs import read_candidate
from .typesystem import STRING, Definitions
from .values import conforms, parse_json

# Takes a round's number and its messages. Gives `{"text", "calls"}` or `{"error", "transient"}`.
Ask = Callable[[int, list[Any]], Any]
Call = Callable[[str, Any, Span], Any]


def make_opening(
    plan: dict[str, Any],
    node: Node,
    captures: dict[str, Any],
    definitions: Definitions,
    nested: bool,
    tools: Sequence[Tool],
) -> dict[str, Any]:
    """The inputs of an inference, which a runtime stores so that a restart cannot change them."""
    return {
        "nested": nested,
        "messages": prompt.opening(plan, node, captures, definitions, nested),
        "tools": [_offer(tool) for tool in tools],
    }


def offered_names(opening: dict[str, Any]) -> list[str]:
    return [tool["function"]["name"] for tool in opening["tools"]]


def converse(
    opening: dict[str, Any], node: Node, definitions: Definitions, ask: Ask, call: Call
) -> str:
    """The model's final text."""
    messages = list(opening["messages"])
    # An entry's text feeds no typed program, so prose will do unless it promised more.
    strict = opening["nested"] or (node.detail["declared"] and node.type != STRING)
    retried = False
    for number in range(1, limits.MODEL_ROUNDS + 1):
        last = number == limits.MODEL_ROUNDS
        answer = ask(number, messages)
        if "error" in answer:
            if retried or last or not answer["transient"]:
                raise Failure("inference", "provider", answer["error"], node.span)
            retried = True
        elif answer["calls"]:
            # With no round left, nobody would read the results.
            if not last:
                messages += _serve(answer, offered_names(opening), call, node.span)
        elif not strict or _decodes(answer["text"], node, definitions):
            return str(answer["text"])
        elif retried or last:
            raise Failure("inference", "decode", f"the answer is not {node.type}", node.span)
        else:
            retried = True
            messages.append({"role": "assistant", "content": answer["text"]})
            messages.append({"role": "user", "content": prompt.RETRY})
    raise over_limit("model rounds", limits.MODEL_ROUNDS, node.span)


def _decodes(text: str, node: Node, definitions: Definitions) -> bool:
    if node.type.name == "Program":
        return read_candidate(text) is not None
    try:
        return conforms(parse_json(text), node.type, definitions)
    except ValueError:
        return False


def _serve(answer: Any, offered: list[str], call: Call, span: Span) -> list[dict[str, Any]]:
    requests = [
        {
            "id": request["id"],
            "type": "function",
            "function": {"name": request["name"], "arguments": request["arguments"]},
        }
        for request in answer["calls"]
    ]
    messages = [{"role": "assistant", "content": answer["text"] or None, "tool_calls": requests}]
    for request in answer["calls"]:
        content = json.dumps(_use(request, offered, call, span), ensure_ascii=False)
        messages.append({"role": "tool", "tool_call_id": request["id"], "content": content})
    return messages


def _use(request: dict[str, str], offered: list[str], call: Call, span: Span) -> Any:
    """The model hears of its own mistakes and of a tool's errors, and may go on."""
    if request["name"] not in offered:
        return {"error": "that tool is not offered"}
    try:
        arguments = parse_json(request["arguments"] or "{}")
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        return {"error": "the arguments are not a JSON object"}
    try:
        return call(request["name"], arguments, span)
    except Failure as failure:
        if failure.kind != "tool":
            raise
        return {"error": failure.message}


def _offer(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
    return {"type": "function", "function": function}
