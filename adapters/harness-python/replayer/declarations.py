"""Reads type syntax and `(types ...)` (Yao Core §5.2 and §5.3)."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from . import limits
from .failure import bad_entry, over_limit
from .shapes import clauses, leading, operands, pairs, plain_name, read_effect, symbol
from .syntax import Form
from .typesystem import CANDIDATES, RUNTIME, RUNTIME_FIELDS, Definitions, Type, effect_set
from .views import VIEWS

SCALARS = ("Nil", "Bool", "Int", "Float", "String", "Bytes", "Json", *CANDIDATES)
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
    def __init__(self, forms: Sequence[Form], inherited: Definitions | None = None) -> None:
        """A Program Value inherits its caller's types, and may declare them again unchanged."""
        inherited = inherited or Definitions({RUNTIME.name: RUNTIME_FIELDS}, {})
        self.definitions = Definitions(dict(inherited.records), dict(inherited.unions))
        self._inherited = inherited.records.keys() | inherited.unions.keys()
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
            before = inherited.records.get(name), inherited.unions.get(name)
            after = self.definitions.records.get(name), self.definitions.unions.get(name)
            if name in self._inherited and before != after:
                raise bad_entry("duplicate-name", f"the caller has another `{name}`", form.span)
        try:
            TopologicalSorter({name: self._uses(name) for name in self._declared}).prepare()
        except CycleError as cycle:
            name = cycle.args[1][0]
            span = self._declared[name].span
            raise bad_entry("recursive-type", f"`{name}` contains itself", span) from None

    def read(self, form: Form) -> Type:
        if form.kind == "atom":
            if any(form.text in names for names in (SCALARS, self._declared, self._inherited)):
                return Type(form.text)
            if form.text in VIEWS:
                return VIEWS[form.text]
        if form.head is not None and form.head in ARITIES:
            return Type(form.head, tuple(map(self.read, operands(form, ARITIES[form.head]))))
        if form.head == "Ref":
            return Type("Ref", (object_kind(operands(form, 1)[0]),))
        if form.head == "Program":
            result, bound = operands(form, 2)
            if bound.head != "effects":
                raise bad_entry("bad-type", "expected `(effects ...)`", bound.span)
            effects = effect_set("effects", map(read_effect, bound.rest))
            return Type("Program", (self.read(result), effects))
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
            if field.name not in ("Ref", "effects"):
                names.append(field.name)
                pending.extend(field.args)
        return names
