"""Validates an Entry Program at activation (Yao Core §8 and §13)."""

from . import limits
from .checker import Checker, Scope
from .declarations import TypeTable, object_kind
from .envelope import Envelope
from .failure import bad_entry, over_limit
from .ir import Node, effects
from .syntax import Form
from .typesystem import RUNTIME, Definitions


def admit(root: Form, envelope: Envelope) -> tuple[Node, Definitions]:
    for kind in envelope.objects:
        object_kind(kind)
    declarations = envelope.declarations
    table = TypeTable(declarations["types"].rest if "types" in declarations else ())
    checker = Checker(table)
    scope = Scope({"runtime": RUNTIME})
    if envelope.owner == "model":
        program = checker.inference(root, declarations, envelope.body, scope, scope)
        body = program.children[0]
    else:
        program = body = checker.check(envelope.body, scope)

    for effect in effects(body):
        atom = "infer"
        if effect.op == "call":
            tool = effect.detail["tool"]
            atom = f"(tool {tool})"
            if tool not in envelope.tools:
                raise bad_entry("undeclared-tool", f"`requires` lacks `{tool}`", effect.span)
        if envelope.effects is not None and atom not in envelope.effects:
            raise bad_entry("undeclared-effect", f"`effects` lacks `{atom}`", effect.span)
    if _certain(body, "call") > limits.TOOL_EFFECTS:
        raise over_limit("tool calls", limits.TOOL_EFFECTS, body.span)
    if _certain(body, "infer") > limits.INFERENCES:
        raise over_limit("inferences", limits.INFERENCES, body.span)
    return program, table.definitions


def _certain(node: Node, op: str) -> int:
    """How many effects of one kind every successful run of `node` performs."""
    if node.op in ("call", "infer"):
        return int(node.op == op)
    if node.op in ("if", "match"):
        return min(_certain(branch, op) for branch in node.children[1:])
    if node.op in ("seq", "bind"):
        return sum(_certain(child, op) for child in node.children)
    return 0
