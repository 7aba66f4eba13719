"""Reads type syntax and `(types ...)` (Yao Core §5.2 and §5.3)."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from . import limits
from .failure import bad_entry, over_limit
from .shapes import clauses, leading, operands, pairs, plain_name, symbol
from .syntax import Form
from .typesystem import RUNTIME, RUNTIME_FIELDS, Definitions, Type

SCALARS = ("Nil", "Bool", "Int", "Float", "String", "Bytes", "Json")
ARITIES = {"List": 1, "Map": 1, "Option": 1, "Result": 2}
RESERVED = (*SCALARS, *ARITIES, "Ref", "Program", "Record")
# Runtime Profile §3
OBJECT_KINDS = (
    *("Agent", "Objective", "Evaluation", "Context", "Evidence", "Outcome", "Thread"),
    *("HarnessBinding", "CapabilitySet", "Principal", "ExecutionTarget", "Program"),
)


def object_kind(form: Form) -> Type:
    if symbol(form) not in OBJECT_KINDS:
        raise bad_entry("unknown-kind", f"unknown object kind `{form.text}`", form.span)
    return Type(form.text)


class TypeTable:
    def __init__(self, forms: Sequence[Form]) -> None:
        self.definitions = Definitions({RUNTIME.name: RUNTIME_FIELDS}, {})
        # Names come first, so that a declaration may use a later one.
        self._declared: dict[str, Form] = {}
        for form in forms:
            if form.head not in ("record", "union"):
                raise bad_entry("bad-declaration", "expected `record` or `union`", form.span)
            name = plain_name(leading(form)[0])
            if name in self._declared or name in RESERVED:
                raise bad_entry("duplicate-name", f"the type `{name}` already exists", form.span)
            self._declared[name] = form
        for name, form in self._declared.items():
            self._define(name, form)
        try:
            TopologicalSorter({name: self._uses(name) for name in self._declared}).prepare()
        except CycleError as cycle:
            name = cycle.args[1][0]
            span = self._declared[name].span
            raise bad_entry("recursive-type", f"`{name}` contains itself", span) from None

    def read(self, form: Form) -> Type:
        if form.kind == "atom" and (form.text in SCALARS or form.text in self._declared):
            return Type(form.text)
        if form.head is not None and form.head in ARITIES:
            return Type(form.head, tuple(map(self.read, operands(form, ARITIES[form.head]))))
        if form.head == "Ref":
            return Type("Ref", (object_kind(operands(form, 1)[0]),))
        if form.head == "Program":
            raise bad_entry("unsupported", "Program Values are not supported", form.span)
        raise bad_entry("unknown-type", f"unknown type `{form.head or form.text}`", form.span)

    def _define(self, name: str, form: Form) -> None:
        members = form.rest[1:]
        if form.head == "record":
            self.definitions.records[name] = self._fields(members)
        elif members:
            cases = {case: self._fields(part.rest) for case, part in clauses(members).items()}
            self.definitions.unions[name] = cases
        else:
            raise bad_entry("empty-union", "a union needs a variant", form.span)

    def _fields(self, forms: Sequence[Form]) -> dict[str, Type]:
        if len(forms) > limits.FIELDS:
            raise over_limit("fields", limits.FIELDS, forms[limits.FIELDS].span)
        return {name: self.read(form) for name, form in pairs(forms).items()}

    def _uses(self, name: str) -> list[str]:
        records, unions = self.definitions
        groups = [records[name]] if name in records else list(unions[name].values())
        pending = [field for group in groups for field in group.values()]
        names = []
        while pending:
            field = pending.pop()
            if field.name != "Ref":
                names.append(field.name)
                pending.extend(field.args)
        return names
