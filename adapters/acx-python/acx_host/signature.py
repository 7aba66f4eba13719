"""The DSSE envelope of a cartridge, and the Statement in it (§4.2)."""

from base64 import b64decode
from contextlib import suppress
from typing import Literal

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from pydantic import Field

from .documents import Document, Refusal, Tampered


class Signature(Document):
    sig: str


class Envelope(Document):
    payload_type: Literal["application/vnd.in-toto+json"]
    payload: str
    signatures: list[Signature]


class Subject(Document):
    digest: dict[str, str]


class Predicate(Document):
    publisher_id: str
    rom_digest: str


class Statement(Document):
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: list[Subject] = Field(min_length=1)
    predicate_type: Literal["https://acx.dev/attestation/cartridge/v1"]
    predicate: Predicate


def verify_envelope(text: str, public_key_pem: str, rom_digest: str) -> None:
    envelope = Envelope.parse(text)
    try:
        payload = _signed_payload(envelope, public_key_pem)
    except (ValueError, UnsupportedAlgorithm) as error:
        raise Refusal(f"the envelope or its key is malformed: {error}") from error
    statement = Statement.parse(payload)
    subject = f"sha256:{statement.subject[0].digest.get('sha256')}"
    if subject != rom_digest or statement.predicate.rom_digest != rom_digest:
        raise Tampered(f"the signed Statement is not about the ROM {rom_digest}")


def _signed_payload(envelope: Envelope, public_key_pem: str) -> bytes:
    key = load_pem_public_key(public_key_pem.encode())
    if not isinstance(key, Ed25519PublicKey):
        raise Refusal("the signer's key is not Ed25519")
    kind, payload = envelope.payload_type.encode(), _decode(envelope.payload)
    encoding = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
    for signature in envelope.signatures:
        with suppress(InvalidSignature, ValueError):
            key.verify(_decode(signature.sig), encoding)
            return payload
    raise Tampered("no signature in the envelope verifies")


def _decode(text: str) -> bytes:
    """Reads either base64 alphabet, with or without padding."""
    return b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
