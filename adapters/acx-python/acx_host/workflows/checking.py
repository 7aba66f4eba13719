"""Validating a workflow or an Agent Graph, and verifying its signature."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..documents import PRIVATE_KEY, Refusal, canonical, digest, parse_json, parse_time
from ..trust import Registry, Trust, judge_signer
from .graph import Graph
from .graph_rules import check_graph, check_pins
from .integrity import verify_signature, verify_statement
from .secrets import check_for_secrets
from .workflow import Workflow
from .workflow_rules import check_workflow


@dataclass(frozen=True)
class CheckedDocument:
    """`publisher_id` and `trust` are None for an unsigned draft."""

    body: Workflow | Graph
    digest: str
    publisher_id: str | None = None
    trust: Trust | None = None


def check_document(
    content: bytes,
    publish: bool = False,
    registry: Registry | None = None,
    now: datetime | None = None,
) -> CheckedDocument:
    value = read_object(content)
    unsigned = without_integrity(value)
    live_digest = digest(canonical(unsigned))
    if "integrity" not in value:
        if publish:
            raise Refusal("a published document needs a signature")
        return CheckedDocument(check_body(unsigned, None, publish), live_digest)
    integrity, statement = verify_signature(value["integrity"], live_digest)
    body = check_body(unsigned, integrity.publisher_id, publish)
    if PRIVATE_KEY.search(canonical([value["integrity"], statement.predicate])):
        raise Refusal("the integrity block holds a private key")
    verify_statement(body, integrity, statement)
    signed_at = parse_time(integrity.signed_at)
    trust = judge_signer(integrity.keyid, integrity.publisher_id, signed_at, registry, now)
    return CheckedDocument(body, live_digest, integrity.publisher_id, trust)


def check_body(
    unsigned: dict[str, Any], publisher_id: str | None, publish: bool
) -> Workflow | Graph:
    if PRIVATE_KEY.search(canonical(unsigned)):
        raise Refusal("the document holds a private key")
    body: Workflow | Graph
    if unsigned.get("schemaVersion") == "acx.agent-graph/1":
        body = Graph.from_json(unsigned)
        check_graph(body)
        # §16.8 and §16.9 let only a publishable graph have a signature.
        if publish or publisher_id:
            body.check_discovery()
            check_pins(body)
            check_for_secrets(unsigned)
    else:
        body = Workflow.from_json(unsigned)
        check_workflow(body)
        if publish:
            body.check_discovery()
    body.check_lineage(publisher_id)
    return body


def read_object(content: bytes) -> dict[str, Any]:
    if not isinstance(parse_json(content), dict):
        raise Refusal("the document is not a JSON object")
    value: dict[str, Any] = json.loads(content, parse_int=_number, parse_float=_number)
    return value


def without_integrity(value: dict[str, Any]) -> dict[str, Any]:
    return {key: member for key, member in value.items() if key != "integrity"}


def _number(text: str) -> int | float:
    """RFC 8785 reads every number as a double, so 1.0 is the integer 1."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
