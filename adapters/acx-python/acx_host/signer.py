"""Who signed a cartridge's ROM, and how far that signer is trusted (§4.2, §4.5)."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from .container import Row
from .documents import Document, Refusal, Tampered, Timestamp, parse_time
from .signature import Envelope, Statement, key_id, load_public_key, signs, verify_envelope
from .trust import PublisherId, Registry, Trust, judge_signer

PREDICATE_TYPE = "https://acx.dev/attestation/cartridge/v1"
LEGACY_SIGNATURE = "save/signature.json"

_Hash = Annotated[str, Field(pattern="^(sha256:)?[0-9a-f]{64}$")]


class Predicate(Document):
    acx_schema_version: Literal["0.1", "1.0"]
    publisher_id: PublisherId
    rom_digest: str
    manifest_hash: _Hash
    checksum_hash: _Hash
    signed_at: Timestamp


class LegacySignature(Document):
    public_key_pem: str
    package_hash: _Hash
    signature: str


@dataclass(frozen=True)
class Signer:
    trust: Trust
    keyid: str
    publisher_id: str | None = None
    signed_at: str | None = None


def verify_signature(
    row: Row,
    rom_digest: str,
    registry: Registry | None,
    now: datetime | None,
    local_keyid: str | None,
) -> Signer:
    keyid, payload = _open_envelope(row, registry)
    statement = Statement.parse(payload)
    if statement.subject_digest != rom_digest:
        raise Tampered(f"the signed Statement is not about the ROM {rom_digest}")
    if statement.predicate_type != PREDICATE_TYPE:
        raise Refusal(f"the Statement has the predicateType {statement.predicate_type}")
    predicate = Predicate.from_json(statement.predicate)
    if predicate.rom_digest != rom_digest or not rom_digest.endswith(predicate.manifest_hash):
        raise Refusal("the predicate has the digest of another ROM")
    signed_at = parse_time(predicate.signed_at)
    trust = judge_signer(keyid, predicate.publisher_id, signed_at, registry, now, local_keyid)
    return Signer(trust, keyid, predicate.publisher_id, predicate.signed_at)


def _open_envelope(row: Row, registry: Registry | None) -> tuple[str, bytes]:
    """Tries the registry's keys that the hints name, and then the key in the cartridge."""
    try:
        envelope = Envelope.parse(str(row["envelope"]))
    except Refusal as refusal:
        raise Tampered(str(refusal)) from refusal
    hints = {row["keyid"], *(signature.keyid for signature in envelope.signatures)}
    pems = [key.public_key_pem for key in registry.keys if key.keyid in hints] if registry else []
    if embedded := row.get("public_key_pem"):
        pems.append(str(embedded))
    if not pems:
        raise Refusal("the signer's key is in neither the cartridge nor the trust registry")
    for pem in pems:
        with suppress(Refusal):
            key = load_public_key(pem)
            return key_id(key), verify_envelope(envelope, key)
    raise Tampered("no signature in the envelope verifies")


def verify_legacy_signature(content: bytes, rom_digest: str) -> Signer:
    legacy = LegacySignature.parse(content)
    key, digits = load_public_key(legacy.public_key_pem), rom_digest.removeprefix("sha256:")
    if not (legacy.package_hash.endswith(digits) and signs(key, legacy.signature, digits.encode())):
        raise Tampered(f"{LEGACY_SIGNATURE} does not sign the ROM {rom_digest}")
    return Signer("legacy", key_id(key))
