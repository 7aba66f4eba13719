"""Grammar checks on the forms of an Entry Program."""

import re
from collections.abc import Sequence

from .failure import bad_entry
from .syntax import Form, canonical
from .typesystem import Type, effect_set

INTEGER = re.compile(r"[+-]?[0-9]+")
NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
CONSTANTS = {"true": True, "false": False, "nil": None}


def operands(form: Form, count: int) -> tuple[Form, ...]:
    if len(form.rest) != count:
        raise bad_entry("arity", f"`{form.head}` takes {count} operand(s)", form.span)
    return form.rest


def leading(form: Form) -> tuple[Form, tuple[Form, ...]]:
    if not form.rest:
        raise bad_entry("arity", f"`{form.head}` needs an operand", form.span)
    return form.rest[0], form.rest[1:]


def symbol(form: Form) -> str:
    if form.kind != "atom" or form.text in CONSTANTS or NUMBER.fullmatch(form.text):
        raise bad_entry("expected-name", "expected a name", form.span)
    if form.text.startswith("$"):
        raise bad_entry("dollar-name", f"write `{form.text[1:]}`, without the `$`", form.span)
    return form.text


def plain_name(form: Form) -> str:
    if "." in symbol(form):
        raise bad_entry("dotted-name", "a declared name cannot hold a dot", form.span)
    return form.text


def key(form: Form) -> str:
    return form.text if form.kind == "string" else symbol(form)


def clauses(forms: Sequence[Form]) -> dict[str, Form]:
    """Indexes `(KEY ...)` forms by key, in source order."""
    found: dict[str, Form] = {}
    for form in forms:
        if not form.items:
            raise bad_entry("expected-clause", "expected `(NAME ...)`", form.span)
        name = key(form.items[0])
        if name in found:
            raise bad_entry("duplicate-name", f"`{name}` appears twice", form.span)
        found[name] = form
    return found


def pairs(forms: Sequence[Form]) -> dict[str, Form]:
    """Indexes the values of `(KEY VALUE)` forms by key, in source order."""
    return {name: operands(form, 1)[0] for name, form in clauses(forms).items()}


def named_clauses(form: Form, required: Sequence[str], optional: Sequence[str]) -> dict[str, Form]:
    """Indexes the clauses of `form`, which must have each required one and no unknown one."""
    found = clauses(form.rest)
    for name, clause in found.items():
        if name not in (*required, *optional):
            raise bad_entry("unknown-clause", f"`{form.head}` has no `{name}`", clause.span)
    for name in required:
        if name not in found:
            raise bad_entry("missing-clause", f"`{form.head}` lacks `{name}`", form.span)
    return found


def read_effect(form: Form) -> Type:
    if form.head in ("tool", "host"):
        return Type(form.items[0].text, (Type(symbol(operands(form, 1)[0])),))
    if form.head == "program":
        return effect_set("program", map(read_effect, form.rest))
    if canonical(form) != "infer":
        raise bad_entry("unknown-effect", "unknown effect", form.span)
    return Type("infer")
