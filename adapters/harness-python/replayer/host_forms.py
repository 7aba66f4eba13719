"""Checks the forms of the Runtime Profile (§5 to §8).

A `host` node has one child, which is the operation's whole argument.
"""

from typing import Any

from .checker import Checker, Rules, Scope
from .failure import Span, bad_entry
from .ir import Node
from .shapes import INTEGER, key, leading, named_clauses, operands, symbol
from .syntax import Form, canonical
from .typesystem import (
    CONTEXT_TRANSACTION,
    EVIDENCE_CANDIDATE,
    JSON,
    OUTCOME_CANDIDATE,
    STRING,
    Type,
    assignable,
    record_fields,
    reference,
)
from .views import CONTEXT_RECEIPT, OBJECTIVE_RECEIPT, VIEWS

STATUSES = ("succeeded", "failed", "blocked")
# For each operation with one operand: the types of that operand and of the result.
COMMITS = {
    "evidence.commit": (EVIDENCE_CANDIDATE, reference("Evidence")),
    "outcome.commit": (OUTCOME_CANDIDATE, reference("Outcome")),
    "context.propose": (CONTEXT_TRANSACTION, CONTEXT_RECEIPT),
}
# For each proposal: its clauses beside `objective`, and the optional ones that list Evidence.
PROPOSALS: dict[str, tuple[dict[str, Type], tuple[str, ...]]] = {
    "objective.report": ({"progress": JSON}, ("evidence",)),
    "objective.propose-wait": ({"condition": JSON, "reason": STRING}, ()),
    "objective.propose-completion": ({"outcome": reference("Outcome")}, ()),
}


def _evidence(checker: Checker, form: Form, scope: Scope) -> Node:
    parts = named_clauses(form, ("kind", "value"), ("refs",))
    fields = {
        "kind": _operand(checker, parts["kind"], scope, STRING),
        "value": _operand(checker, parts["value"], scope, JSON),
        "refs": _evidence_list(checker, parts.get("refs"), scope, form.span),
    }
    return _object(EVIDENCE_CANDIDATE, fields, form.span)


def _outcome(checker: Checker, form: Form, scope: Scope) -> Node:
    parts = named_clauses(form, ("status", "value"), ("evidence",))
    status = operands(parts["status"], 1)[0]
    if symbol(status) not in STATUSES:
        raise bad_entry("bad-status", f"expected one of: {', '.join(STATUSES)}", status.span)
    fields = {
        "status": Node("literal", STRING, status.span, (), status.text),
        "value": _operand(checker, parts["value"], scope, JSON),
        "evidence": _evidence_list(checker, parts.get("evidence"), scope, form.span),
    }
    return _object(OUTCOME_CANDIDATE, fields, form.span)


def _context_transaction(checker: Checker, form: Form, scope: Scope) -> Node:
    parts = named_clauses(form, ("context", "transaction"), ())
    source = operands(parts["transaction"], 1)[0]
    fields = {
        "context": _operand(checker, parts["context"], scope, reference("Context")),
        "transaction": Node("literal", JSON, source.span, (), _read_transaction(source)),
    }
    return _object(CONTEXT_TRANSACTION, fields, form.span)


def _read_transaction(form: Form) -> dict[str, Any]:
    if form.head != "context-tx":
        raise bad_entry("bad-transaction", "expected `(context-tx ...)`", form.span)
    bases, changes = [], []
    for part in form.rest:
        if part.head == "base-version":
            bases.append(canonical(operands(part, 1)[0]))
        elif part.head in ("create", "revise"):
            frame, content = leading(part)
            changes.append([part.head, key(frame), " ".join(map(canonical, content))])
        elif part.head != "reason":
            raise bad_entry("bad-transaction", "unknown part of a transaction", part.span)
    if len(bases) != 1 or len(bases[0]) > 18 or not INTEGER.fullmatch(bases[0]):
        raise bad_entry("bad-transaction", "expected one `(base-version INT)`", form.span)
    return {"base": int(bases[0]), "changes": changes}


def _commit(checker: Checker, form: Form, scope: Scope) -> Node:
    operation = form.items[0].text
    candidate, result = COMMITS[operation]
    argument = _operand(checker, form, scope, candidate)
    return Node("host", result, form.span, (argument,), {"operation": operation})


def _proposal(checker: Checker, form: Form, scope: Scope) -> Node:
    operation = form.items[0].text
    own, lists = PROPOSALS[operation]
    required = {"objective": reference("Objective"), **own}
    parts = named_clauses(form, tuple(required), lists)
    fields = {name: _operand(checker, parts[name], scope, required[name]) for name in required}
    fields |= {name: _evidence_list(checker, parts.get(name), scope, form.span) for name in lists}
    argument = _object(JSON, fields, form.span)
    return Node("host", OBJECTIVE_RECEIPT, form.span, (argument,), {"operation": operation})


def _view(checker: Checker, form: Form, scope: Scope) -> Node:
    source, returns = operands(form, 2)
    subject = _unwrapped(checker.pure(source, scope))
    kind = subject.type.args[0].name if subject.type.name == "Ref" else None
    if f"{kind}View" not in VIEWS:
        raise bad_entry("type-mismatch", f"{subject.type} has no view", source.span)
    if returns.head != "returns":
        raise bad_entry("missing-clause", "expected `(returns TYPE)`", returns.span)
    result = checker.table.read(operands(returns, 1)[0])
    definitions = checker.table.definitions
    shown = record_fields(VIEWS[f"{kind}View"], definitions) or {}
    asked = shown if result == JSON else record_fields(result, definitions)
    is_projection = asked is not None and all(
        name in shown and assignable(shown[name], field) for name, field in asked.items()
    )
    named = canonical(returns.rest[0])
    if not is_projection or (named in VIEWS and named != f"{kind}View"):
        raise bad_entry("bad-view", f"{named} is no view of {subject.type}", returns.span)
    detail = {"operation": f"view.{kind}", "fields": list(asked or ())}
    return Node("host", result, form.span, (subject,), detail)


def _operand(checker: Checker, clause: Form, scope: Scope, expected: Type) -> Node:
    node = checker.pure(operands(clause, 1)[0], scope)
    if expected.name == "Ref":
        node = _unwrapped(node)
    if not assignable(node.type, expected):
        raise bad_entry("type-mismatch", f"expected {expected}, found {node.type}", node.span)
    return node


def _unwrapped(node: Node) -> Node:
    """An Option stands for the reference inside it. If it is `none`, the expression fails."""
    if node.type.name == "Option" and node.type.args[0].name == "Ref":
        return Node("get", node.type.args[0], node.span, (node,), "value")
    return node


def _evidence_list(checker: Checker, clause: Form | None, scope: Scope, span: Span) -> Node:
    element = reference("Evidence")
    items = tuple(checker.pure(item, scope, element) for item in (clause.rest if clause else ()))
    return Node("list", Type("List", (element,)), span, items)


def _object(result: Type, fields: dict[str, Node], span: Span) -> Node:
    return Node("object", result, span, tuple(fields.values()), list(fields))


RULES: Rules = {
    "evidence": _evidence,
    "outcome": _outcome,
    "context-transaction": _context_transaction,
    "host.view": _view,
    **dict.fromkeys(COMMITS, _commit),
    **dict.fromkeys(PROPOSALS, _proposal),
}
