"""Checks functions, and copies each body into its applications (Yao Core §9.3)."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from . import limits
from .checker import Checker, Rules, Scope
from .declarations import TypeTable
from .failure import bad_entry, over_limit
from .functions import Function
from .ir import Node, effect_of, effects, restore_node
from .shapes import pairs
from .syntax import Form
from .typesystem import RUNTIME, Type, assignable, covers, restore_type


class Linked(NamedTuple):
    parameters: dict[str, Type]
    returns: Type
    body: Node
    # The number of nodes in `body`, with those of the functions that it applies.
    size: int


def restore_linked(stored: Any) -> Linked:
    parameters, returns, body, size = stored
    types = {name: restore_type(parameter) for name, parameter in parameters.items()}
    return Linked(types, restore_type(returns), restore_node(body), size)


def check_bound(node: Node, bound: Collection[Type]) -> None:
    for effect in effects(node):
        if not covers(bound, atom := effect_of(effect)):
            raise bad_entry("undeclared-effect", f"`effects` lacks `{atom}`", effect.span)


class Linker:
    def __init__(
        self,
        table: TypeTable,
        rules: Rules,
        declared: Mapping[str, Function],
        linked: Mapping[str, Linked],
    ) -> None:
        self._table = table
        self._rules = rules
        self._declared = declared
        self._linked = dict(linked)
        self._under_way: set[str] = set()

    def checker(self) -> Checker:
        applications = dict.fromkeys([*self._declared, *self._linked], self._apply)
        return Checker(self._table, {**self._rules, **applications})

    def link(self, name: str) -> Linked:
        if name not in self._linked:
            self._under_way.add(name)
            self._linked[name] = self._check(name, self._declared[name])
            self._under_way.remove(name)
        return self._linked[name]

    def _check(self, name: str, function: Function) -> Linked:
        span = function.form.span
        if Checker(self._table, self._rules).has_operator(name):
            raise bad_entry("duplicate-name", f"`{name}` is an operator", span)
        parameters = {key: self._table.read(form) for key, form in function.parameters.items()}
        returns = self._table.read(function.returns)
        checker = self.checker()
        body = checker.check(function.body, Scope({"runtime": RUNTIME, **parameters}))
        if not assignable(body.type, returns):
            raise bad_entry("type-mismatch", f"expected {returns}, found {body.type}", body.span)
        if function.effects is not None:
            check_bound(body, function.effects)
        if _call_depth(body) >= limits.CALL_DEPTH:
            raise over_limit("nested applications", limits.CALL_DEPTH, span)
        return Linked(parameters, returns, body, checker.nodes)

    def _apply(self, checker: Checker, form: Form, scope: Scope) -> Node:
        name = form.items[0].text
        if name in self._under_way:
            raise bad_entry("recursive-function", f"`{name}` applies itself", form.span)
        if len(self._under_way) >= limits.CALL_DEPTH:
            raise over_limit("nested applications", limits.CALL_DEPTH, form.span)
        function = self.link(name)
        given = pairs(form.rest)
        if wrong := given.keys() ^ function.parameters.keys():
            raise bad_entry("wrong-arguments", f"`{min(wrong)}` is missing or unknown", form.span)
        arguments = [checker.pure(given[key], scope, function.parameters[key]) for key in given]
        checker.count(function.size, form.span)
        return Node("apply", function.returns, form.span, (*arguments, function.body), list(given))


def _call_depth(node: Node) -> int:
    depths = [_call_depth(child) for child in node.children]
    if node.op == "apply":
        depths[-1] += 1
    return max(depths, default=0)
