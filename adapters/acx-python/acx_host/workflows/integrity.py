"""The integrity block of a document, and what its Statement binds (§14.5, §16.8)."""

from typing import Any

from pydantic import Field

from ..documents import Refusal, Tampered, Timestamp
from ..signature import Envelope, Statement, key_id, load_public_key, verify_envelope
from .fields import Digest, Part, PublisherId
from .graph import Graph
from .workflow import Workflow


class CleanSignature(Part):
    keyid: str
    sig: str


class CleanEnvelope(Part):
    payload_type: str
    payload: str
    signatures: list[CleanSignature] = Field(min_length=1, max_length=1)


class Integrity(Part):
    schema_version: str
    digest: Digest
    publisher_id: PublisherId
    keyid: str
    public_key_pem: str
    signed_at: Timestamp
    envelope: CleanEnvelope


def verify_signature(block: object, digest: str) -> tuple[Integrity, Statement]:
    """Needs no valid document, so an edit that also breaks the structure is still tampering."""
    try:
        integrity = Integrity.from_json(block)
        key = load_public_key(integrity.public_key_pem)
        payload = verify_envelope(Envelope.from_json(integrity.envelope.to_json()), key)
        statement = Statement.parse(payload)
    except Refusal as refusal:
        raise Tampered(str(refusal)) from refusal
    if {integrity.keyid, integrity.envelope.signatures[0].keyid} != {key_id(key)}:
        raise Tampered("the keyid is not that of the public key")
    if {integrity.digest, statement.subject_digest} != {digest}:
        raise Tampered("the content is not the one that was signed")
    return integrity, statement


def verify_statement(body: Workflow | Graph, integrity: Integrity, statement: Statement) -> None:
    if integrity.schema_version != signature_version(body):
        raise Tampered(f"the integrity block is not an {signature_version(body)}")
    if [subject.name for subject in statement.subject] != [subject_name(body)]:
        raise Tampered(f"the Statement's only subject is not {subject_name(body)}")
    if statement.predicate_type != predicate_type(body):
        raise Tampered(f"the Statement's predicate is not a {predicate_type(body)}")
    bound = predicate(body, integrity.digest, integrity.publisher_id, integrity.signed_at)
    if wrong := [name for name, value in bound.items() if statement.predicate.get(name) != value]:
        raise Tampered(f"the Statement does not bind the document's {', '.join(wrong)}")


def signature_version(body: Workflow | Graph) -> str:
    return f"acx.{body.artifact_type}-signature/1"


def subject_name(body: Workflow | Graph) -> str:
    if body.version is None:
        raise Refusal("a signed document needs a version")
    return f"urn:acx:{body.artifact_type}:{body.id}@{body.version}"


def predicate_type(body: Workflow | Graph) -> str:
    return f"https://acx.dev/attestation/{body.artifact_type}/v1"


def predicate(
    body: Workflow | Graph, digest: str, publisher_id: str, signed_at: str
) -> dict[str, Any]:
    if isinstance(body, Workflow):
        prefix = "workflow"
        counts = {"participants": len(body.participants), "nodes": len(body.nodes)}
    else:
        prefix = "agentGraph"
        counts = {
            "actors": len(body.actors),
            "knowledgeModules": len(body.knowledge),
            "routes": len(body.routes),
            "loops": len(body.loops),
            "convergencePoints": len(body.convergence),
        }
    return {
        "acxSchemaVersion": body.schema_version,
        f"{prefix}Id": body.id,
        f"{prefix}Version": body.version,
        f"{prefix}Digest": digest,
        "publisherId": publisher_id,
        "signedAt": signed_at,
        **counts,
    }
