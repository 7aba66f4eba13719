"""The manifest artifact (HNS §6)."""

from collections.abc import Sequence
from typing import NamedTuple

from .failure import Span, bad_package
from .syntax import Form


class Manifest(NamedTuple):
    id: str
    version: str
    title: str
    entry: str | None
    tools: list[str]
    skills: list[str]
    span: Span


def read_manifest(form: Form) -> Manifest:
    fields = _known(form, ("id", "version", "title", "entry", "capabilities"))
    for name in ("id", "version", "title"):
        if name not in fields:
            raise bad_package("missing-field", f"the manifest lacks `{name}`", form.span)
    scalars = {name: _scalar(field) for name, field in fields.items() if name != "capabilities"}
    for name in ("id", "version", "entry"):
        if scalars.get(name) == "":
            raise bad_package("empty-field", f"`{name}` is empty", fields[name].span)
    lists = _known(fields["capabilities"], ("tools", "skills")) if "capabilities" in fields else {}
    return Manifest(
        scalars["id"],
        scalars["version"],
        scalars["title"],
        scalars.get("entry"),
        _names(lists.get("tools")),
        _names(lists.get("skills")),
        fields.get("entry", form).span,
    )


def _known(form: Form, names: Sequence[str]) -> dict[str, Form]:
    """Drops unknown fields, whose handling HNS §16 leaves open."""
    fields: dict[str, Form] = {}
    for field in form.rest:
        if field.head is None:
            raise bad_package("bad-field", "expected `(NAME ...)`", field.span)
        if field.head in fields:
            raise bad_package("duplicate-field", f"`{field.head}` appears twice", field.span)
        if field.head in names:
            fields[field.head] = field
    return fields


def _scalar(field: Form) -> str:
    if len(field.rest) != 1 or field.rest[0].kind == "list":
        raise bad_package("bad-field", f"`{field.head}` takes one atom or string", field.span)
    return field.rest[0].text


def _names(field: Form | None) -> list[str]:
    names = field.rest if field else ()
    for name in names:
        if name.kind != "atom":
            raise bad_package("bad-capability", "a capability is named by an atom", name.span)
    return sorted({name.text for name in names})
