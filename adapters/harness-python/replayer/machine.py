"""The deterministic evaluator. It does no I/O of its own (Yao Semantics §4)."""

import math
import operator
from collections.abc import Callable
from itertools import islice
from typing import Any

from . import limits
from .failure import Failure, Span, over_limit
from .ir import Node
from .typesystem import INT, JSON, Definitions, Type, assignable, restore_type
from .values import INT_MAX, INT_MIN, conforms, equal, mismatch_path

Bindings = dict[str, Any]
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": equal,
    "ne": lambda left, right: not equal(left, right),
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
}


class Machine:
    def __init__(
        self,
        definitions: Definitions,
        call: Callable[[str, Any, Span], Any],
        infer: Callable[[Node, Bindings], Any],
    ) -> None:
        self._definitions = definitions
        self._call = call
        self._infer = infer
        self.steps = 0
        self.step_limit = limits.STEPS

    def run(self, node: Node, names: Bindings) -> Any:
        self.steps += 1
        if self.steps > self.step_limit:
            raise over_limit("steps", limits.STEPS, node.span)
        children = node.children
        match node.op:
            case "literal":
                return node.detail
            case "name":
                value = names[node.detail[0]]
                for field in node.detail[1:]:
                    value = _select(value, field, node.span)
                return value
            case "seq":
                return [self.run(step, names) for step in children][-1]
            case "bind":
                names[node.detail] = self.run(children[0], names)
                return None
            case "and":
                return all(self._scoped(child, names) for child in children)
            case "or":
                return any(self._scoped(child, names) for child in children)
            case "if":
                return self._scoped(children[1 if self._scoped(children[0], names) else 2], names)
            case "match":
                return self._match(node, names)
            case "fallback":
                return self._fallback(node, names)
            case "map":
                return self._map(node, names)
            case "apply":
                given = [self._scoped(child, names) for child in children[:-1]]
                parameters = dict(zip(node.detail, given, strict=True))
                return self.run(children[-1], parameters | {"runtime": names["runtime"]})
            case "infer":
                captures = {name: names[name] for name in node.detail["captures"]}
                return self._infer(node, captures)
        return self._apply(node, [self._scoped(child, names) for child in children])

    def _scoped(self, node: Node, names: Bindings) -> Any:
        return self.run(node, dict(names))

    def _match(self, node: Node, names: Bindings) -> Any:
        subject = self._scoped(node.children[0], names)
        pattern = node.detail[subject["case"]]
        body = node.children[1 + list(node.detail).index(subject["case"])]
        bound = {name: subject["fields"][field] for field, name in pattern.items()}
        return self.run(body, names | bound)

    def _fallback(self, node: Node, names: Bindings) -> Any:
        try:
            return self._scoped(node.children[0], names)
        except Failure as failure:
            if not failure.catchable:
                raise
        return self._scoped(node.children[1], names)

    def _map(self, node: Node, names: Bindings) -> Any:
        items = self._scoped(node.children[0], names)
        if len(items) > limits.MAP_ELEMENTS:
            raise over_limit("elements in a map", limits.MAP_ELEMENTS, node.span)
        return [self.run(node.children[1], names | {node.detail: item}) for item in items]

    def _apply(self, node: Node, values: list[Any]) -> Any:
        match node.op:
            case "list":
                return values
            case "object":
                return dict(zip(node.detail, values, strict=True))
            case "variant":
                fields = dict(zip(node.detail["fields"], values, strict=True))
                return {"case": node.detail["case"], "fields": fields}
            case "tagged":
                return {"case": node.detail, "value": values[0]}
            case "get":
                return _select(values[0], node.detail, node.span)
            case "not":
                return not values[0]
            case "compare":
                return OPERATORS[node.detail](*values)
            case "arithmetic":
                return _calculate(node, values)
            case "decode":
                if not conforms(values[0], node.type, self._definitions):
                    path = mismatch_path(values[0], node.type, self._definitions)
                    message = f"the value is not {node.type}, at ${path}"
                    raise Failure("value", "decode", message, node.span)
                return values[0]
            case "to-json":
                return values[0]
            case "is":
                return self._is(values[0], node.children[0].type, restore_type(node.detail))
            case "call":
                remaining = iter(values)
                arguments = {
                    name: next(remaining) if count == 1 else list(islice(remaining, count))
                    for name, count in node.detail["arguments"].items()
                }
                return self._call(node.detail["tool"], arguments, node.span)
        raise Failure("internal", "corrupt-program", f"unknown node `{node.op}`", node.span)

    def _is(self, value: Any, known: Type, asked: Type) -> bool:
        if assignable(known, asked):
            return True
        # Values carry no type names, so only the static type tells two records apart.
        return _may_hide(known, asked) and conforms(value, asked, self._definitions)


def _may_hide(known: Type, asked: Type) -> bool:
    if known == JSON or assignable(known, asked):
        return True
    return known.name == asked.name and all(map(_may_hide, known.args, asked.args))


def _select(owner: dict[str, Any], field: str, span: Span) -> Any:
    if field not in owner:
        raise Failure("value", "missing-key", f"the map has no key `{field}`", span)
    return owner[field]


def _calculate(node: Node, values: list[Any]) -> Any:
    whole = node.type == INT
    total, *rest = values if whole else map(float, values)
    for value in rest:
        if node.detail == "div" and value == 0:
            raise Failure("value", "division-by-zero", "division by zero", node.span)
        total = OPERATORS[node.detail](total, value)
        if not (INT_MIN <= total <= INT_MAX if whole else math.isfinite(total)):
            raise Failure("value", "overflow", f"the result does not fit {node.type}", node.span)
    return total
