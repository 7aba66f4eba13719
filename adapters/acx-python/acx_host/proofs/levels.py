"""The level that a cartridge's credentials prove, and the capabilities that they verify (§10)."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from cryptography.exceptions import InvalidSignature

from ..cartridge import Cartridge
from ..contents.capabilities import Capability
from ..documents import Refusal, canonical, parse_json, parse_time
from ..signature import decode_base64, load_public_key
from .credential import Credential, Evidence, StatusEntry
from .multibase import decode_multibase
from .namespaces import domain_of

_SHA256_MULTIHASH = b"\x12\x20"
_LONGEST_STATUS_LIST = 16 << 20


@dataclass(frozen=True)
class Issuers:
    keys: Mapping[str, str]
    status_lists: Mapping[str, str]


@dataclass(frozen=True)
class ProvenLevel:
    level: int
    tier: str
    verified: list[Capability]


def prove_level(cartridge: Cartridge, issuers: Issuers, now: datetime) -> ProvenLevel:
    """Gives the highest level that is proven, and refuses if there is none."""
    proven, reasons = [], []
    for attestation in cartridge.attestations:
        try:
            proven.append(_prove(attestation.document, cartridge, issuers, now))
        except Refusal as refusal:
            reasons.append(str(refusal))
    if not proven:
        raise Refusal("; ".join(reasons) or "the cartridge has no level credential")
    best = max((each.credential_subject.result for each in proven), key=lambda each: each.level)
    ids = {credential.id for credential in proven}
    verified = [
        capability
        for capability in cartridge.capabilities
        if capability.proficiency.verified
        and any(e.kind == "level-attestation" and e.ref in ids for e in capability.evidence_refs)
    ]
    return ProvenLevel(best.level, best.tier, verified)


def _prove(text: bytes, cartridge: Cartridge, issuers: Issuers, now: datetime) -> Credential:
    credential = Credential.parse(text)
    _check_proof(credential, text, issuers.keys)
    subject = credential.credential_subject
    publisher_did = f"did:web:{domain_of(cartridge.signer.publisher_id or '')}"
    controllers = (re.split("[/?#]", subject.id)[0], subject.controller, publisher_did)
    if credential.issuer.id in controllers:
        raise Refusal("the credential's issuer controls its subject")
    if subject.result.rom_digest != cartridge.rom_digest:
        raise Refusal("the credential is about another ROM")
    until = parse_time(credential.valid_until) if credential.valid_until else now
    if not parse_time(credential.valid_from) <= now <= until:
        raise Refusal("the credential is not valid now")
    subject.result.check_rating()
    for evidence in credential.evidence:
        _check_evidence(evidence)
    _check_status(credential.credential_status, issuers.status_lists)
    return credential


def _check_proof(credential: Credential, text: bytes, keys: Mapping[str, str]) -> None:
    proof = credential.proof
    method = proof.verification_method
    if method not in keys or method.partition("#")[0] != credential.issuer.id:
        raise Refusal(f"{method} is not a trusted key of {credential.issuer.id}")
    if proof.cryptosuite != "eddsa-jcs-2022":
        raise Refusal(f"this host cannot verify {proof.cryptosuite}")
    unsecured = parse_json(text)
    options = unsecured.pop("proof")
    del options["proofValue"]
    if options.get("@context", credential.context) != credential.context:
        raise Refusal("the proof has other contexts than its credential")
    hashes = b"".join(sha256(canonical(part)).digest() for part in (options, unsecured))
    try:
        load_public_key(keys[method]).verify(decode_multibase(proof.proof_value), hashes)
    except InvalidSignature as error:
        raise Refusal("the credential's proof does not verify") from error


def _check_evidence(evidence: Evidence) -> None:
    if re.fullmatch("sha256:[0-9a-f]{64}", evidence.digest):
        multihash = _SHA256_MULTIHASH + bytes.fromhex(evidence.digest.removeprefix("sha256:"))
    else:
        multihash = decode_multibase(evidence.digest)
    if len(multihash) != 34 or not multihash.startswith(_SHA256_MULTIHASH):
        raise Refusal(f"the digest of {evidence.id} is not a SHA-256")
    if isinstance(evidence.envelope, str):
        return
    if not evidence.envelope.signatures:
        raise Refusal(f"the envelope of {evidence.id} is not signed")
    payload = decode_base64(evidence.envelope.payload)
    if multihash != _SHA256_MULTIHASH + sha256(payload).digest():
        raise Refusal(f"the envelope of {evidence.id} holds another trajectory")


def _check_status(entry: StatusEntry, status_lists: Mapping[str, str]) -> None:
    url = entry.status_list_credential
    if url not in status_lists:
        raise Refusal(f"the status list {url} is not known")
    gzip = zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        bits = gzip.decompress(decode_multibase(status_lists[url]), _LONGEST_STATUS_LIST)
    except zlib.error as error:
        raise Refusal(f"the status list {url} is malformed") from error
    byte, bit = divmod(int(entry.status_list_index), 8)
    if not gzip.eof or byte >= len(bits):
        raise Refusal(f"the status list {url} has no entry for the credential")
    if bits[byte] & (0x80 >> bit):
        raise Refusal("the credential is revoked")
