"""Yao's types and their assignability (Yao Core §5)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .failure import Span, bad_entry


class Type(NamedTuple):
    name: str
    args: tuple["Type", ...] = ()

    def __str__(self) -> str:
        return f"({self.name} {' '.join(map(str, self.args))})" if self.args else self.name


class Definitions(NamedTuple):
    records: dict[str, dict[str, Type]]
    unions: dict[str, dict[str, dict[str, Type]]]


NIL = Type("Nil")
BOOL = Type("Bool")
INT = Type("Int")
FLOAT = Type("Float")
STRING = Type("String")
JSON = Type("Json")
# Source cannot spell these two. The first is the element type of an empty collection.
NEVER = Type("(nothing)")
RUNTIME = Type("(runtime)")


def _reference(kind: str) -> Type:
    return Type("Ref", (Type(kind),))


# Runtime Profile §4
RUNTIME_FIELDS = {
    "agent": _reference("Agent"),
    "evaluation": _reference("Evaluation"),
    "context": _reference("Context"),
    "objective": Type("Option", (_reference("Objective"),)),
    "harness": Type("Option", (_reference("HarnessBinding"),)),
    "capabilities": _reference("CapabilitySet"),
    "principal": Type("Option", (_reference("Principal"),)),
    "execution_target": Type("Option", (_reference("ExecutionTarget"),)),
}


def assignable(source: Type, target: Type) -> bool:
    if source == NEVER or target == JSON or (source, target) == (INT, FLOAT):
        return True
    return source.name == target.name and all(map(assignable, source.args, target.args))


def common_type(types: Sequence[Type], span: Span) -> Type:
    """The result is `Json` only if one of `types` already is (§5.4)."""
    if not types:
        return NEVER
    for candidate in types:
        if all(assignable(other, candidate) for other in types):
            return candidate
    names = ", ".join(dict.fromkeys(map(str, types)))
    raise bad_entry("no-common-type", f"no common type among {names}", span)


def restore_type(stored: Any) -> Type:
    return Type(stored[0], tuple(map(restore_type, stored[1])))


def restore_definitions(stored: Any) -> Definitions:
    def fields(entries: dict[str, Any]) -> dict[str, Type]:
        return {name: restore_type(entry) for name, entry in entries.items()}

    records, unions = stored
    return Definitions(
        {name: fields(entries) for name, entries in records.items()},
        {
            name: {case: fields(entries) for case, entries in cases.items()}
            for name, cases in unions.items()
        },
    )
