"""Yao's types and their assignability (Yao Core §5)."""

from collections.abc import Iterable, Mapping, Sequence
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

# Runtime Profile §6 and §8
EVIDENCE_CANDIDATE = Type("EvidenceCandidate")
OUTCOME_CANDIDATE = Type("OutcomeCandidate")
CONTEXT_TRANSACTION = Type("ContextTransaction")
CANDIDATES = (EVIDENCE_CANDIDATE.name, OUTCOME_CANDIDATE.name, CONTEXT_TRANSACTION.name)
SEALED = ("Ref", "Program", *CANDIDATES)
STRUCTURAL = "(record)"


def structural(fields: Mapping[str, Type]) -> Type:
    """A record with no name (§5.1). The dot keeps a field's name apart from those of types."""
    return Type(STRUCTURAL, tuple(Type("." + name, (fields[name],)) for name in sorted(fields)))


def record_fields(owner: Type, definitions: Definitions) -> dict[str, Type] | None:
    if owner.name == STRUCTURAL:
        return {field.name[1:]: field.args[0] for field in owner.args}
    return definitions.records.get(owner.name)


def effect_set(name: str, members: Iterable[Type]) -> Type:
    """An effect is held as a `Type`, since a Program's type contains effects."""
    return Type(name, tuple(sorted(set(members))))


def covers(bound: Iterable[Type], effect: Type) -> bool:
    if effect.name != "program":
        return effect in bound
    programs = [allowed.args for allowed in bound if allowed.name == "program"]
    return any(all(covers(allowed, inner) for inner in effect.args) for allowed in programs)


def reference(kind: str) -> Type:
    return Type("Ref", (Type(kind),))


# Runtime Profile §4
RUNTIME_FIELDS = {
    "agent": reference("Agent"),
    "evaluation": reference("Evaluation"),
    "context": reference("Context"),
    "objective": Type("Option", (reference("Objective"),)),
    "harness": Type("Option", (reference("HarnessBinding"),)),
    "capabilities": reference("CapabilitySet"),
    "principal": Type("Option", (reference("Principal"),)),
    "execution_target": Type("Option", (reference("ExecutionTarget"),)),
}


def assignable(source: Type, target: Type) -> bool:
    if source == NEVER or target == JSON or (source, target) == (INT, FLOAT):
        return True
    if source.name != target.name or len(source.args) != len(target.args):
        return False
    if source.name == "Program":
        (result, effects), (wanted, bound) = source.args, target.args
        return assignable(result, wanted) and all(covers(bound.args, one) for one in effects.args)
    return all(map(assignable, source.args, target.args))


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
