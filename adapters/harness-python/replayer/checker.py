"""Resolves names and checks types, turning forms into nodes (Yao Core §6 to §9)."""

import math
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from . import limits
from .declarations import TypeTable
from .envelope import INFER_DECLARATIONS, split
from .failure import Failure, Span, bad_entry, over_limit
from .ir import Node, effects
from .shapes import (
    CONSTANTS,
    INTEGER,
    NUMBER,
    clauses,
    key,
    leading,
    operands,
    pairs,
    plain_name,
    symbol,
)
from .syntax import Form, canonical
from .typesystem import (
    BOOL,
    FLOAT,
    INT,
    JSON,
    NIL,
    STRING,
    Type,
    assignable,
    common_type,
    record_fields,
)
from .values import INT_MAX, INT_MIN

Scope = ChainMap[str, Type]
# Operators beyond the core, by name.
Rules = Mapping[str, Callable[["Checker", Form, Scope], Node]]


class Checker:
    def __init__(self, table: TypeTable, extensions: Rules) -> None:
        self.table = table
        self.nodes = 0
        self._depth = 0
        self._rules: dict[str, Callable[[Form, Scope], Node]] = {
            "list": self._list,
            "dict": self._dict,
            "record": self._record,
            "variant": self._variant,
            "some": self._some,
            "none": self._none,
            "get": self._get,
            "seq": self._seq,
            "bind": self._bind,
            "if": self._if,
            "match": self._match,
            "fallback": self._fallback,
            "map": self._map,
            "call": self._call,
            "infer": self._infer,
            **dict.fromkeys(("ok", "err"), self._result),
            **dict.fromkeys(("decode", "is"), self._shape),
            **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge"), self._comparison),
            **dict.fromkeys(("and", "or", "not"), self._logic),
            **dict.fromkeys(("add", "sub", "mul", "div"), self._arithmetic),
            **{name: partial(rule, self) for name, rule in extensions.items()},
        }

    def has_operator(self, name: str) -> bool:
        return name in self._rules

    def count(self, nodes: int, span: Span) -> None:
        self.nodes += nodes
        if self.nodes > limits.TYPED_NODES:
            raise over_limit("expressions", limits.TYPED_NODES, span)

    def check(self, form: Form, scope: Scope) -> Node:
        self.count(1, form.span)
        if self._depth >= limits.EXPRESSION_DEPTH:
            raise over_limit("nested expressions", limits.EXPRESSION_DEPTH, form.span)
        if form.kind != "list":
            return _literal(form) or self._reference(form, scope)
        rule = self._rules.get(form.head or "")
        if rule is None:
            message = f"unknown operator `{form.head}`" if form.head else "expected an operator"
            raise bad_entry("unknown-operator", message, form.span)
        self._depth += 1
        node = rule(form, scope)
        self._depth -= 1
        return node

    def inference(
        self, form: Form, declarations: dict[str, Form], body: Form, outer: Scope, inner: Scope
    ) -> Node:
        """Checks a model-owned body in `inner`, to which it adds what is captured from `outer`."""
        captures: list[str] = []
        for name in declarations["captures"].rest if "captures" in declarations else ():
            if symbol(name) not in outer or name.text in captures:
                raise bad_entry("bad-capture", f"`{name.text}` is unbound or repeated", name.span)
            captures.append(name.text)
            inner[name.text] = outer[name.text]
        checked = self.check(body, inner)
        declared = "returns" in declarations
        result = checked.type
        if declared:
            result = self.table.read(operands(declarations["returns"], 1)[0])
        detail = {"source": canonical(form), "captures": captures, "declared": declared}
        return Node("infer", result, form.span, (checked,), detail)

    def pure(self, form: Form, scope: Scope, expected: Type = JSON) -> Node:
        node = self.check(form, scope.new_child())
        for effect in effects(node):
            raise bad_entry("impure-operand", "bind this effect to a name first", effect.span)
        if not assignable(node.type, expected):
            raise bad_entry("type-mismatch", f"expected {expected}, found {node.type}", form.span)
        return node

    def _reference(self, form: Form, scope: Scope) -> Node:
        name, *path = symbol(form).split(".")
        if name not in scope:
            raise bad_entry("unbound-name", f"`{name}` is not bound", form.span)
        result = scope[name]
        for field in path:
            result = self._field(result, field, form.span)
        return Node("name", result, form.span, (), [name, *path])

    def _field(self, owner: Type, name: str, span: Span) -> Type:
        if owner.name == "Map":
            return owner.args[0]
        fields = record_fields(owner, self.table.definitions) or {}
        if name not in fields:
            raise bad_entry("unknown-field", f"{owner} has no field `{name}`", span)
        return fields[name]

    def _get(self, form: Form, scope: Scope) -> Node:
        source, field = operands(form, 2)
        owner = self.pure(source, scope)
        result = self._field(owner.type, key(field), form.span)
        return Node("get", result, form.span, (owner,), field.text)

    def _list(self, form: Form, scope: Scope) -> Node:
        items = tuple(self.pure(item, scope) for item in form.rest)
        element = common_type([item.type for item in items], form.span)
        return Node("list", Type("List", (element,)), form.span, items)

    def _dict(self, form: Form, scope: Scope) -> Node:
        entries = pairs(form.rest)
        if len(entries) > limits.FIELDS:
            raise over_limit("fields", limits.FIELDS, form.span)
        items = tuple(self.pure(item, scope) for item in entries.values())
        element = _dict_element(dict(zip(entries, items, strict=True)), form.span)
        return Node("object", Type("Map", (element,)), form.span, items, list(entries))

    def _record(self, form: Form, scope: Scope) -> Node:
        name, _ = leading(form)
        fields = self.table.definitions.records.get(symbol(name))
        if fields is None:
            raise bad_entry("unknown-type", f"`{name.text}` is not a record", name.span)
        given = _exact_fields(form, fields)
        items = tuple(self.pure(item, scope, fields[field]) for field, item in given.items())
        return Node("object", Type(name.text), form.span, items, list(given))

    def _variant(self, form: Form, scope: Scope) -> Node:
        union, case, fields = self._case(leading(form)[0])
        given = _exact_fields(form, fields)
        items = tuple(self.pure(item, scope, fields[field]) for field, item in given.items())
        return Node("variant", union, form.span, items, {"case": case, "fields": list(given)})

    def _case(self, name: Form) -> tuple[Type, str, dict[str, Type]]:
        union, _, case = symbol(name).partition(".")
        fields = self.table.definitions.unions.get(union, {}).get(case)
        if fields is None:
            raise bad_entry("unknown-variant", f"unknown variant `{name.text}`", name.span)
        return Type(union), case, fields

    def _some(self, form: Form, scope: Scope) -> Node:
        item = self.pure(operands(form, 1)[0], scope)
        return Node("tagged", Type("Option", (item.type,)), form.span, (item,), "some")

    def _none(self, form: Form, scope: Scope) -> Node:
        absent = self.table.read(operands(form, 1)[0])
        return Node("literal", Type("Option", (absent,)), form.span, (), {"case": "none"})

    def _result(self, form: Form, scope: Scope) -> Node:
        value, other = operands(form, 2)
        item, absent = self.pure(value, scope), self.table.read(other)
        sides = (item.type, absent) if form.head == "ok" else (absent, item.type)
        return Node("tagged", Type("Result", sides), form.span, (item,), form.head)

    def _shape(self, form: Form, scope: Scope) -> Node:
        named, value = operands(form, 2)
        target, item = self.table.read(named), self.pure(value, scope)
        if form.head == "decode":
            return Node("decode", target, form.span, (item,))
        return Node("is", BOOL, form.span, (item,), target)

    def _comparison(self, form: Form, scope: Scope) -> Node:
        sides = tuple(self.pure(side, scope) for side in operands(form, 2))
        shared = common_type([side.type for side in sides], form.span)
        if form.head not in ("eq", "ne") and shared not in (INT, FLOAT, STRING):
            raise bad_entry("type-mismatch", f"{shared} has no order", form.span)
        return Node("compare", BOOL, form.span, sides, form.head)

    def _logic(self, form: Form, scope: Scope) -> Node:
        forms = operands(form, 1) if form.head == "not" else form.rest
        items = tuple(self.pure(item, scope, BOOL) for item in forms)
        return Node(form.items[0].text, BOOL, form.span, items)

    def _arithmetic(self, form: Form, scope: Scope) -> Node:
        leading(form)
        forms = operands(form, 2) if form.head in ("sub", "div") else form.rest
        items = tuple(self.pure(item, scope, FLOAT) for item in forms)
        whole = form.head != "div" and all(item.type == INT for item in items)
        return Node("arithmetic", INT if whole else FLOAT, form.span, items, form.head)

    def _seq(self, form: Form, scope: Scope) -> Node:
        leading(form)
        steps = tuple(self.check(step, scope) for step in form.rest)
        return Node("seq", steps[-1].type, form.span, steps)

    def _bind(self, form: Form, scope: Scope) -> Node:
        name, value = operands(form, 2)
        item = self.check(value, scope)
        return Node("bind", NIL, form.span, (item,), _introduce(name, item.type, scope))

    def _branches(self, forms: Sequence[Form], scope: Scope, span: Span) -> tuple[Type, list[Node]]:
        branches = [self.check(branch, scope.new_child()) for branch in forms]
        return common_type([branch.type for branch in branches], span), branches

    def _if(self, form: Form, scope: Scope) -> Node:
        condition = self.pure(operands(form, 3)[0], scope, BOOL)
        result, branches = self._branches(form.rest[1:], scope, form.span)
        return Node("if", result, form.span, (condition, *branches))

    def _fallback(self, form: Form, scope: Scope) -> Node:
        result, branches = self._branches(operands(form, 2), scope, form.span)
        return Node("fallback", result, form.span, tuple(branches))

    def _match(self, form: Form, scope: Scope) -> Node:
        value, arms = leading(form)
        subject = self.pure(value, scope)
        cases = self.table.definitions.unions.get(subject.type.name)
        if cases is None:
            raise bad_entry("type-mismatch", f"{subject.type} is not a union", value.span)
        patterns: dict[str, dict[str, str]] = {}
        bodies = []
        for arm in arms:
            if len(arm.items) != 2 or arm.items[0].head != "case":
                raise bad_entry("bad-case", "expected `((case ...) BODY)`", arm.span)
            pattern, body = arm.items
            union, case, fields = self._case(leading(pattern)[0])
            if union != subject.type or case in patterns:
                raise bad_entry("bad-case", "this case is foreign or repeated", pattern.span)
            inner = scope.new_child()
            patterns[case] = {
                field: _introduce(name, fields[field], inner)
                for field, name in _exact_fields(pattern, fields).items()
            }
            bodies.append(self.check(body, inner))
        if missing := cases.keys() - patterns.keys():
            raise bad_entry("inexhaustive", f"no case for `{min(missing)}`", form.span)
        result = common_type([body.type for body in bodies], form.span)
        return Node("match", result, form.span, (subject, *bodies), patterns)

    def _map(self, form: Form, scope: Scope) -> Node:
        collection, name, body = operands(form, 3)
        source = self.pure(collection, scope)
        if source.type.name != "List":
            raise bad_entry("type-mismatch", f"{source.type} is not a list", collection.span)
        if source.op == "list" and len(source.children) > limits.MAP_ELEMENTS:
            raise over_limit("elements in a map", limits.MAP_ELEMENTS, form.span)
        inner = scope.new_child()
        element = _introduce(name, source.type.args[0], inner)
        each = self.check(body, inner)
        return Node("map", Type("List", (each.type,)), form.span, (source, each), element)

    def _call(self, form: Form, scope: Scope) -> Node:
        tool, rest = leading(form)
        arguments = clauses(rest)
        items = tuple(self.pure(item, scope) for arg in arguments.values() for item in arg.rest)
        counts = {name: len(argument.rest) for name, argument in arguments.items()}
        return Node("call", JSON, form.span, items, {"tool": symbol(tool), "arguments": counts})

    def _infer(self, form: Form, scope: Scope) -> Node:
        declarations, body = split(form, INFER_DECLARATIONS)
        return self.inference(form, declarations, body, scope, Scope())


def _literal(form: Form) -> Node | None:
    text = form.text
    if form.kind == "string":
        return Node("literal", STRING, form.span, (), text)
    if text in CONSTANTS:
        return Node("literal", NIL if text == "nil" else BOOL, form.span, (), CONSTANTS[text])
    if not NUMBER.fullmatch(text):
        return None
    if not INTEGER.fullmatch(text):
        if math.isfinite(float(text)):
            return Node("literal", FLOAT, form.span, (), float(text))
    # Python refuses to convert thousands of digits, so the length is checked first.
    elif len(text) < 100 and INT_MIN <= int(text) <= INT_MAX:
        return Node("literal", INT, form.span, (), int(text))
    raise bad_entry("bad-number", "this number is out of range", form.span)


def _dict_element(entries: dict[str, Node], span: Span) -> Type:
    try:
        return common_type([item.type for item in entries.values()], span)
    except Failure as failure:
        first = next(iter(entries.values())).type
        name = next(name for name, item in entries.items() if not assignable(item.type, first))
        hint = f"`{name}` differs from the first key, so use a named record or a Json value"
        raise bad_entry(failure.code, f"{failure.message}: {hint}", span) from None


def _introduce(name: Form, bound: Type, scope: Scope) -> str:
    if plain_name(name) in scope.maps[0] or name.text == "runtime":
        raise bad_entry("rebound-name", f"`{name.text}` is already bound", name.span)
    scope[name.text] = bound
    return name.text


def _exact_fields(form: Form, declared: dict[str, Type]) -> dict[str, Form]:
    given = pairs(form.rest[1:])
    if wrong := given.keys() ^ declared.keys():
        raise bad_entry("wrong-fields", f"`{min(wrong)}` is missing or unknown", form.span)
    return given
