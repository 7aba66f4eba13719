"""The conditions on a workflow's edges (§14.3)."""

import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from .fields import Filled, Id, Part

_UNSET = object()
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


class Condition(Part):
    var: str = Field("", pattern="^[a-z][a-z0-9._-]{0,255}$")
    op: Literal["eq", "ne", "lt", "le", "gt", "ge", "in"] = "eq"
    value: Any = None
    all: "Filled[Condition] | None" = None
    any: "Filled[Condition] | None" = None
    negated: "Condition | None" = Field(None, alias="not")
    rac_available: Id | None = None
    always: bool = True

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        keys, comparison = self.model_fields_set, {"var", "op", "value"}
        if keys != comparison and (len(keys) != 1 or keys & comparison or not self.always):
            raise ValueError("a condition has exactly one of six shapes")
        return self

    def holds(self, variables: Mapping[str, Any], available: Collection[str]) -> bool:
        if self.all:
            return all(part.holds(variables, available) for part in self.all)
        if self.any:
            return any(part.holds(variables, available) for part in self.any)
        if self.negated:
            return not self.negated.holds(variables, available)
        if self.rac_available:
            return self.rac_available in available
        return not self.var or _compare(_look_up(variables, self.var), self.op, self.value)

    def with_parts(self) -> Iterator["Condition"]:
        yield self
        for part in self.all or self.any or ([self.negated] if self.negated else []):
            yield from part.with_parts()


def _look_up(scope: object, path: str) -> object:
    """A name may have dots of its own, so the longest one that starts the path is taken."""
    if not isinstance(scope, Mapping):
        return _UNSET
    if path in scope:
        return scope[path]
    name = max((key for key in scope if path.startswith(f"{key}.")), key=len, default=None)
    return _UNSET if name is None else _look_up(scope[name], path[len(name) + 1 :])


def _compare(left: object, op: str, right: object) -> bool:
    if op in _ORDERS:
        kinds = {type(left), type(right)}
        return (kinds <= {int, float} or kinds == {str}) and _ORDERS[op](left, right)
    if op == "in":
        return isinstance(right, list) and any(_equal(left, item) for item in right)
    return _equal(left, right) == (op == "eq")


def _equal(left: object, right: object) -> bool:
    """Equality of JSON values. Python's own takes true for 1."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_equal(left[key], right[key]) for key in left)
    return isinstance(left, bool) == isinstance(right, bool) and left == right
