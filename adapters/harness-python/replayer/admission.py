"""Validates a program before it runs (Yao Core §8 and §13)."""

from collections.abc import Sequence
from typing import NamedTuple

from . import limits
from .checker import Rules, Scope
from .declarations import TypeTable, object_kind
from .envelope import Envelope
from .failure import bad_entry, over_limit
from .functions import read_functions
from .ir import Node, effects
from .linker import Linked, Linker, check_bound
from .syntax import Form
from .typesystem import RUNTIME, Definitions


class Admitted(NamedTuple):
    program: Node
    definitions: Definitions
    exports: dict[str, Linked]


def admit(root: Form, envelope: Envelope, functions: Sequence[Form], rules: Rules) -> Admitted:
    """Admits an Entry Program with the functions of its package."""
    table = type_table(envelope, None)
    declared = read_functions(functions)
    linker = Linker(table, rules, declared, {})
    linked = {name: linker.link(name) for name in declared}
    program = check_program(root, envelope, linker)
    for node in (program, *(function.body for function in linked.values())):
        check_tools(node, envelope)
    exports = {name: function for name, function in linked.items() if declared[name].exported}
    return Admitted(program, table.definitions, exports)


def type_table(envelope: Envelope, inherited: Definitions | None) -> TypeTable:
    types = envelope.declarations.get("types")
    return TypeTable(types.rest if types else (), inherited)


def check_program(root: Form, envelope: Envelope, linker: Linker) -> Node:
    for kind in envelope.objects:
        object_kind(kind)
    checker = linker.checker()
    scope = Scope({"runtime": RUNTIME})
    if envelope.owner == "model":
        program = checker.inference(root, envelope.declarations, envelope.body, scope, scope)
        body = program.children[0]
    else:
        program = body = checker.check(envelope.body, scope)
    if envelope.effects is not None:
        check_bound(body, envelope.effects)
    if _certain(body, "call") > limits.TOOL_EFFECTS:
        raise over_limit("tool calls", limits.TOOL_EFFECTS, body.span)
    if _certain(body, "infer") > limits.INFERENCES:
        raise over_limit("inferences", limits.INFERENCES, body.span)
    return program


def check_tools(node: Node, envelope: Envelope) -> None:
    for effect in effects(node):
        if effect.op == "call" and (tool := effect.detail["tool"]) not in envelope.tools:
            raise bad_entry("undeclared-tool", f"`requires` lacks `{tool}`", effect.span)


def _certain(node: Node, op: str) -> int:
    """How many effects of one kind every successful run of `node` performs."""
    if node.op in ("call", "infer"):
        return int(node.op == op)
    if node.op in ("if", "match"):
        return min(_certain(branch, op) for branch in node.children[1:])
    if node.op in ("seq", "bind", "apply", "par"):
        return sum(_certain(child, op) for child in node.children)
    return 0
