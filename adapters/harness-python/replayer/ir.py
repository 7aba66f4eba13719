"""The validated representation, which is what a restart replays (Yao Semantics §3)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .failure import Span
from .typesystem import Type, restore_type

EFFECT_OPS = ("call", "infer", "host", "run")


class Node(NamedTuple):
    op: str
    type: Type
    span: Span
    children: tuple["Node", ...] = ()
    # Plain JSON, whose shape depends on `op`.
    detail: Any = None


def restore_node(stored: Any) -> Node:
    op, result, span, children, detail = stored
    return Node(op, restore_type(result), Span(*span), tuple(map(restore_node, children)), detail)


def effects(node: Node) -> Iterator[Node]:
    """Every effect at or below `node`, taken or not (Yao Core §8.1)."""
    if node.op in EFFECT_OPS:
        yield node
    for child in node.children:
        yield from effects(child)


def effect_of(node: Node) -> Type:
    """The atom of Yao Core §8.1 for a node that `effects` gave."""
    match node.op:
        case "call":
            return Type("tool", (Type(node.detail["tool"]),))
        case "host":
            return Type("host", (Type(node.detail["operation"]),))
        case "run":
            return Type("program", node.children[0].type.args[1].args)
    return Type("infer")


def named_tools(node: Node) -> dict[str, Span]:
    """The tools that `node` names, each with its first call."""
    calls = [effect for effect in effects(node) if effect.op == "call"]
    return {call.detail["tool"]: call.span for call in reversed(calls)}
