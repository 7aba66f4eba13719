"""Admits a program that a model wrote, and gives it an identity (Yao Core §11 and §12)."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from . import limits
from .admission import check_program, check_tools, type_table
from .checker import Rules
from .envelope import OWNERS, read_envelope
from .failure import Failure, bad_entry
from .ir import Node, restore_node
from .linker import Linked, Linker, check_bound
from .syntax import Form, parse
from .typesystem import Definitions, Type, assignable, restore_definitions


class Program(NamedTuple):
    root: Node
    definitions: Definitions
    owner: str
    # The tools and the effects of its `requires`, if it names them.
    tools: list[str] | None
    effects: list[str] | None

    @property
    def hash(self) -> str:
        content = json.dumps([_canonical(self.root), *self[1:]], sort_keys=True)
        return "sha256:" + hashlib.sha256(content.encode()).hexdigest()


def restore_program(stored: Any) -> Program:
    root, definitions, *declarations = stored
    return Program._make([restore_node(root), restore_definitions(definitions), *declarations])


def read_candidate(text: str) -> Form | None:
    """The one `eval` or `infer` that `text` consists of, if it does."""
    source = text.encode()
    try:
        forms = parse(source, None) if len(source) <= limits.SOURCE_BYTES else []
    except Failure:
        return None
    return forms[0] if len(forms) == 1 and forms[0].head in OWNERS else None


def admit_program(
    candidate: Form,
    promised: Type,
    inherited: Definitions,
    exports: Mapping[str, Linked],
    rules: Rules,
) -> Program:
    """Checks all but authority, which is the runtime's to know."""
    envelope = read_envelope(candidate, None)
    table = type_table(envelope, inherited)
    root = check_program(candidate, envelope, Linker(table, rules, {}, exports))
    if envelope.declares_tools:
        check_tools(root, envelope)
    result, bound = promised.args
    if not assignable(root.type, result):
        raise bad_entry("type-mismatch", f"expected {result}, found {root.type}", root.span)
    check_bound(root, bound.args)
    tools = sorted(envelope.tools) if envelope.declares_tools else None
    effects = None if envelope.effects is None else sorted(map(str, envelope.effects))
    return Program(root, table.definitions, envelope.owner, tools, effects)


def _canonical(node: Node) -> list[Any]:
    """A node without its spans, its source text and the order of its keys."""
    children = [_canonical(child) for child in node.children]
    if node.op == "object":
        return [node.op, node.type, dict(zip(node.detail, children, strict=True))]
    detail = node.detail["captures"] if node.op == "infer" else node.detail
    # These details are maps whose order says which child is whose.
    if node.op == "call":
        detail = [detail["tool"], list(detail["arguments"].items())]
    elif node.op == "match":
        detail = list(detail.items())
    return [node.op, node.type, children, detail]
