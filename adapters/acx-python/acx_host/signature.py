"""Ed25519 keys, DSSE envelopes and in-toto Statements (§4.2)."""

from base64 import b64decode
from contextlib import suppress
from typing import Any, Literal

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import Field

from .documents import Document, Refusal, Tampered, digest


class Signature(Document):
    keyid: str | None = None
    sig: str


class Envelope(Document):
    payload_type: Literal["application/vnd.in-toto+json"]
    payload: str
    signatures: list[Signature]


class Subject(Document):
    name: str | None = None
    digest: dict[str, str]


class Statement(Document):
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: list[Subject] = Field(min_length=1)
    predicate_type: str
    predicate: dict[str, Any]

    @property
    def subject_digest(self) -> str:
        return f"sha256:{self.subject[0].digest.get('sha256')}"


def load_public_key(pem: str) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(pem.encode())
    except (ValueError, UnsupportedAlgorithm) as error:
        raise Refusal("the key is not a public key in SPKI PEM") from error
    if not isinstance(key, Ed25519PublicKey):
        raise Refusal("the key is not Ed25519")
    return key


def key_id(key: Ed25519PublicKey) -> str:
    der = key.public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return digest(der).replace("sha256:", "ed25519:")


def pre_authentication_encoding(payload_type: str, payload: bytes) -> bytes:
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def verify_envelope(envelope: Envelope, key: Ed25519PublicKey) -> bytes:
    """Gives the payload if any one signature is by this key."""
    payload = decode_base64(envelope.payload)
    message = pre_authentication_encoding(envelope.payload_type, payload)
    if not any(signs(key, signature.sig, message) for signature in envelope.signatures):
        raise Tampered("no signature in the envelope verifies")
    return payload


def signs(key: Ed25519PublicKey, signature_base64: str, message: bytes) -> bool:
    with suppress(InvalidSignature, Refusal):
        key.verify(decode_base64(signature_base64), message)
        return True
    return False


def decode_base64(text: str) -> bytes:
    """Reads either alphabet, with or without padding."""
    try:
        return b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    except ValueError as error:
        raise Refusal(f"not base64: {error}") from error
