"""Signing a Statement into a DSSE envelope (§4.2)."""

from base64 import b64encode
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_pem_private_key,
)

from .documents import Refusal, canonical
from .signature import key_id, pre_authentication_encoding

_PAYLOAD_TYPE = "application/vnd.in-toto+json"


class Signer:
    def __init__(self, private_key_pem: str) -> None:
        try:
            key = load_pem_private_key(private_key_pem.encode(), password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            raise Refusal(f"the signing key cannot be read: {error}") from error
        if not isinstance(key, Ed25519PrivateKey):
            raise Refusal("the signing key is not Ed25519")
        self.key = key
        public, spki = key.public_key(), PublicFormat.SubjectPublicKeyInfo
        self.public_key_pem = public.public_bytes(Encoding.PEM, spki).decode()
        self.keyid = key_id(public)

    def sign_statement(
        self, subject: str, subject_digest: str, predicate_type: str, predicate: dict[str, Any]
    ) -> dict[str, Any]:
        """Returns the envelope of a Statement about one subject."""
        statement = {
            "_type": "https://in-toto.io/Statement/v1",
            "subject": [
                {"name": subject, "digest": {"sha256": subject_digest.removeprefix("sha256:")}}
            ],
            "predicateType": predicate_type,
            "predicate": predicate,
        }
        payload = canonical(statement)
        signature = self.key.sign(pre_authentication_encoding(_PAYLOAD_TYPE, payload))
        return {
            "payloadType": _PAYLOAD_TYPE,
            "payload": b64encode(payload).decode(),
            "signatures": [{"keyid": self.keyid, "sig": b64encode(signature).decode()}],
        }
