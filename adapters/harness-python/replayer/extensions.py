"""Checks the optional forms of Yao Core: the JSON adapters, `par` and `run` (§6.1, §10, §11)."""

from . import limits
from .checker import Checker, Rules, Scope
from .failure import Span, bad_entry, over_limit
from .ir import Node
from .shapes import operands, pairs, plain_name
from .syntax import Form
from .typesystem import JSON, SEALED, Definitions, Type, structural


def _from_json(checker: Checker, form: Form, scope: Scope) -> Node:
    named, value = operands(form, 2)
    target = checker.table.read(named)
    _require_data(target, checker.table.definitions, form.span)
    return Node("decode", target, form.span, (_data(checker, value, scope),))


def _to_json(checker: Checker, form: Form, scope: Scope) -> Node:
    return Node("to-json", JSON, form.span, (_data(checker, operands(form, 1)[0], scope),))


def _json_object(checker: Checker, form: Form, scope: Scope) -> Node:
    entries = pairs(form.rest)
    if len(entries) > limits.FIELDS:
        raise over_limit("fields", limits.FIELDS, form.span)
    items = tuple(_data(checker, item, scope) for item in entries.values())
    return Node("object", Type("Map", (JSON,)), form.span, items, list(entries))


def _data(checker: Checker, form: Form, scope: Scope) -> Node:
    node = checker.pure(form, scope)
    _require_data(node.type, checker.table.definitions, form.span)
    return node


def _require_data(root: Type, definitions: Definitions, span: Span) -> None:
    pending, seen = [root], set()
    while pending:
        part = pending.pop()
        if part.name in SEALED:
            raise bad_entry("sealed-type", f"{part} has no form in plain JSON", span)
        if part not in seen:
            seen.add(part)
            pending += [*part.args, *definitions.records.get(part.name, {}).values()]
            for fields in definitions.unions.get(part.name, {}).values():
                pending += fields.values()


def _par(checker: Checker, form: Form, scope: Scope) -> Node:
    if len(form.rest) < 2:
        raise bad_entry("arity", "`par` needs two branches", form.span)
    if len(form.rest) > limits.PAR_BRANCHES:
        raise over_limit("branches", limits.PAR_BRANCHES, form.span)
    branches: dict[str, Node] = {}
    for branch in form.rest:
        if branch.head != "branch":
            raise bad_entry("bad-branch", "expected `(branch NAME EXPR)`", branch.span)
        name, body = operands(branch, 2)
        if plain_name(name) in branches:
            raise bad_entry("duplicate-name", f"`{name.text}` appears twice", branch.span)
        branches[name.text] = checker.check(body, scope.new_child())
    joined = structural({name: body.type for name, body in branches.items()})
    return Node("par", joined, form.span, tuple(branches.values()), list(branches))


def _run(checker: Checker, form: Form, scope: Scope) -> Node:
    program = checker.pure(operands(form, 1)[0], scope)
    if program.type.name != "Program":
        raise bad_entry("type-mismatch", f"{program.type} is not a Program", form.span)
    return Node("run", program.type.args[0], form.span, (program,))


RULES: Rules = {
    "from-json": _from_json,
    "to-json": _to_json,
    "json-object": _json_object,
    "par": _par,
    "run": _run,
}
