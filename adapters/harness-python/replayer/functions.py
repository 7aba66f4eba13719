"""The clauses of a package's functions (HNS §9.4)."""

from collections.abc import Sequence
from typing import NamedTuple

from . import limits
from .failure import bad_entry, over_limit
from .shapes import leading, named_clauses, operands, pairs, plain_name, read_effect, symbol
from .syntax import Form, canonical
from .typesystem import Type


class Function(NamedTuple):
    form: Form
    exported: bool
    parameters: dict[str, Form]
    returns: Form
    effects: frozenset[Type] | None
    body: Form


def read_functions(forms: Sequence[Form]) -> dict[str, Function]:
    if len(forms) > limits.FUNCTIONS:
        raise over_limit("functions", limits.FUNCTIONS, forms[limits.FUNCTIONS].span)
    functions: dict[str, Function] = {}
    for form in forms:
        name = symbol(leading(form)[0])
        if name in functions:
            raise bad_entry("duplicate-name", f"the function `{name}` already exists", form.span)
        functions[name] = _read(form)
    return functions


def interfaces(forms: Sequence[Form]) -> list[str]:
    """What a model may see: each exported function, without its body."""
    exported = [function.form for function in read_functions(forms).values() if function.exported]
    return [
        canonical(form._replace(items=tuple(item for item in form.items if item.head != "body")))
        for form in exported
    ]


def _read(form: Form) -> Function:
    # From its name on, a function is a head with clauses.
    parts = named_clauses(
        form._replace(items=form.rest),
        ("params", "returns", "body"),
        ("visibility", "description", "effects"),
    )
    visibility = symbol(operands(parts["visibility"], 1)[0]) if "visibility" in parts else None
    if visibility not in (None, "internal", "exported"):
        raise bad_entry("bad-function", "unknown visibility", parts["visibility"].span)
    description = operands(parts["description"], 1)[0] if "description" in parts else None
    if description and description.kind != "string":
        raise bad_entry("bad-function", "a description is a string", description.span)
    described = description is not None and description.text.strip()
    if visibility == "exported" and not (described and "effects" in parts):
        raise bad_entry("bad-function", "an export needs a description and `effects`", form.span)
    parameters = pairs(parts["params"].rest)
    for parameter in parts["params"].rest:
        if plain_name(parameter.items[0]) == "runtime":
            raise bad_entry("rebound-name", "a parameter cannot be `runtime`", parameter.span)
    return Function(
        form,
        visibility == "exported",
        parameters,
        operands(parts["returns"], 1)[0],
        frozenset(map(read_effect, parts["effects"].rest)) if "effects" in parts else None,
        operands(parts["body"], 1)[0],
    )
