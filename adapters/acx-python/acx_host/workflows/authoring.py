"""Signing a document (§14.5, §16.8) and remixing one (§17.3)."""

import json
from datetime import datetime
from typing import Any

from ..documents import Refusal, canonical, digest
from ..signing import Signer
from .checking import check_body, check_document, read_object, without_integrity
from .integrity import Integrity, predicate, predicate_type, signature_version, subject_name


def sign_document(content: bytes, publisher_id: str, signer: Signer, signed_at: datetime) -> bytes:
    unsigned = without_integrity(read_object(content))
    body = check_body(unsigned, publisher_id, publish=False)
    body_digest, time = digest(canonical(unsigned)), signed_at.isoformat()
    bound = predicate(body, body_digest, publisher_id, time)
    block = {
        "schemaVersion": signature_version(body),
        "digest": body_digest,
        "publisherId": publisher_id,
        "keyid": signer.keyid,
        "publicKeyPem": signer.public_key_pem,
        "signedAt": time,
        "envelope": signer.sign_statement(
            subject_name(body), body_digest, predicate_type(body), bound
        ),
    }
    return _serialise({"integrity": Integrity.from_json(block).to_json(), **unsigned})


def remix(content: bytes, new_id: str, version: str) -> bytes:
    """The source is the draft's only parent, since its digest already pins its own lineage."""
    source = check_document(content)
    if source.publisher_id is None:
        raise Refusal("an unsigned document has no coordinate to descend from")
    if (new_id, version) == (source.body.id, source.body.version):
        raise Refusal("a remix needs a new id or version")
    parent = {
        "artifactType": source.body.artifact_type,
        "publisherId": source.publisher_id,
        "id": source.body.id,
        "version": source.body.version,
        "digest": source.digest,
        "relation": "remix",
    }
    draft = without_integrity(read_object(content))
    draft.update(id=new_id, version=version, lineage={"parents": [parent]})
    check_body(draft, None, publish=False)
    return _serialise(draft)


def _serialise(value: dict[str, Any]) -> bytes:
    return json.dumps(value, indent="\t").encode() + b"\n"
