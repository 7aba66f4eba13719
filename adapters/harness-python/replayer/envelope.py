"""The declarations around a program's body (Yao Core §4 and §9.2, HNS §9.2)."""

from collections.abc import Sequence
from typing import NamedTuple

from .failure import bad_entry
from .shapes import clauses, read_effect, symbol
from .syntax import Form
from .typesystem import Type

OWNERS = {"eval": "runtime", "infer": "model"}
ROOT_DECLARATIONS = ("requires", "types")
INFER_DECLARATIONS = ("captures", "returns")


class Envelope(NamedTuple):
    owner: str
    tools: frozenset[str]
    declares_tools: bool
    effects: frozenset[Type] | None
    objects: tuple[Form, ...]
    declarations: dict[str, Form]
    body: Form


def split(form: Form, order: Sequence[str]) -> tuple[dict[str, Form], Form]:
    """Separates the body from declarations, each of which may come once and in `order`."""
    if not form.rest or form.rest[-1].head in ROOT_DECLARATIONS + INFER_DECLARATIONS:
        raise bad_entry("missing-body", f"`{form.head}` must end with a body", form.span)
    declarations: dict[str, Form] = {}
    remaining = list(order)
    for item in form.rest[:-1]:
        if item.head is None or item.head not in remaining:
            message = f"expected one body, after at most one each of: {', '.join(order)}"
            raise bad_entry("bad-declaration", message, item.span)
        remaining = remaining[remaining.index(item.head) + 1 :]
        declarations[item.head] = item
    return declarations, form.rest[-1]


def read_envelope(root: Form, manifest_tools: Sequence[str] | None) -> Envelope:
    """A program that a model wrote has no manifest, and need not declare its tools."""
    owner = OWNERS[root.items[0].text]
    order = ROOT_DECLARATIONS + (INFER_DECLARATIONS if owner == "model" else ())
    declarations, body = split(root, order)
    requires = clauses(declarations["requires"].rest) if "requires" in declarations else {}
    for name, clause in requires.items():
        if clause.head not in ("tools", "effects", "objects"):
            raise bad_entry("bad-declaration", f"unknown requirement `{name}`", clause.span)
    if owner == "model" and "tools" not in requires and manifest_tools is not None:
        raise bad_entry("missing-tools", "an `infer` entry must declare its tools", root.span)

    # An `eval` entry that declares no tools has none.
    tools = requires["tools"].rest if "tools" in requires else ()
    for tool in tools:
        name = symbol(tool)
        if manifest_tools is not None and name not in manifest_tools:
            raise bad_entry("undeclared-tool", f"the manifest lacks `{name}`", tool.span)
    return Envelope(
        owner,
        frozenset(tool.text for tool in tools),
        "tools" in requires,
        frozenset(map(read_effect, requires["effects"].rest)) if "effects" in requires else None,
        requires["objects"].rest if "objects" in requires else (),
        declarations,
        body,
    )
