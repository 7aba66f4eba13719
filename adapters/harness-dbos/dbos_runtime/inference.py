"""One inference, with a step for its inputs and for each answer (Yao Semantics §6)."""

from typing import Any

from replayer import limits
from replayer.conversation import Call, converse, make_opening, offered_names
from replayer.ir import Node, named_tools
from replayer.typesystem import Definitions

from . import engine
from .evaluation import Evaluation


def infer(
    evaluation: Evaluation,
    ceiling: list[str],
    definitions: Definitions,
    node: Node,
    captures: dict[str, Any],
    call: Call,
    nested_id: str | None,
) -> str:
    """The model's final text. A model-owned entry has no `nested_id`."""

    def open_inference() -> dict[str, Any]:
        named = named_tools(node).items()
        tools = [evaluation.authorize(name, ceiling, span) for name, span in named]
        if nested_id:
            evaluation.spend("inferences", limits.INFERENCES, nested_id, node.span)
            audit = {"id": nested_id, "parent": evaluation.id}
            evaluation.records.put("inference", nested_id, audit)
        return make_opening(evaluation.plan, node, captures, definitions, bool(nested_id), tools)

    opening = engine.step("open inference", open_inference)

    def request(messages: list[Any]) -> Any:
        evaluation.release_if_ended()
        evaluation.release_if_lost()
        # The offer is frozen, so a revoked tool ends the inference instead of vanishing.
        for name in offered_names(opening):
            evaluation.authorize(name, ceiling, node.span)
        answer = evaluation.reply(evaluation.worker.clients.ask(messages, opening["tools"]))
        return evaluation.worker.deployment.redact(answer)

    def ask(_round: int, messages: list[Any]) -> Any:
        return engine.step("ask", lambda: request(messages))

    return converse(opening, node, definitions, ask, call)
