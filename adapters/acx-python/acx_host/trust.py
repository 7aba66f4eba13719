"""The trust registry (§4.4), and the verdict that a signer earns from it (§4.5)."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from .documents import (
    PRIVATE_KEY,
    REVERSE_DNS,
    ClosedDocument,
    Refusal,
    Timestamp,
    canonical,
    parse_json,
    parse_time,
)
from .signature import key_id, load_public_key

Trust = Literal["legacy", "portable", "trusted", "local"]
PublisherId = Annotated[str, Field(pattern=f"^{REVERSE_DNS}(?:/[a-z0-9][a-z0-9._-]*)*$")]

GITHUB_ISSUER = "https://token.actions.githubusercontent.com"


class DnsProof(ClosedDocument):
    method: Literal["dns-txt"]
    txt_record: str
    verified_at: Timestamp

    def namespace(self) -> str | None:
        match = re.fullmatch(r"_acx-challenge\.(.+\.(?:com|org|net))\.?", self.txt_record.lower())
        return ".".join(reversed(match[1].split("."))) if match else None


class GithubProof(ClosedDocument):
    method: Literal["github-oidc"]
    oidc_subject: str
    oidc_issuer: str
    verified_at: Timestamp

    def namespace(self) -> str | None:
        match = re.match(r"repo:([A-Za-z0-9-]+)/.", self.oidc_subject)
        is_github = self.oidc_issuer == GITHUB_ISSUER
        return f"io.github.{match[1].lower()}" if match and is_github else None


class RegisteredKey(ClosedDocument):
    keyid: str
    publisher_id: PublisherId
    algorithm: Literal["ed25519"]
    public_key_pem: str
    status: Literal["active", "revoked", "expired"]
    not_before: Timestamp
    not_after: Timestamp
    # §4.5 gives a verdict to a key whose proof is unverified, so a bad proof is not refused.
    namespace_proof: DnsProof | GithubProof | dict[str, Any] | None = Field(
        default=None, union_mode="left_to_right"
    )
    rotated_from: str | None = None
    rotated_to: str | None = None
    revoked_at: Timestamp | None = None
    revocation_reason: Literal["key-compromise", "superseded", "retired"] | None = None

    @model_validator(mode="after")
    def _is_under_its_own_id(self) -> Self:
        if key_id(load_public_key(self.public_key_pem)) != self.keyid:
            raise ValueError(f"{self.keyid} is the id of another key")
        return self

    def is_valid(self, signed_at: datetime, now: datetime) -> bool:
        start, end = parse_time(self.not_before), parse_time(self.not_after)
        return (
            self.status == "active"
            and self.revocation_reason != "key-compromise"
            and (self.revoked_at is None or signed_at < parse_time(self.revoked_at))
            and all(start <= time <= end for time in (signed_at, now))
        )

    def is_proven(self) -> bool:
        proof = self.namespace_proof
        namespace = proof.namespace() if isinstance(proof, DnsProof | GithubProof) else None
        return namespace is not None and is_within(self.publisher_id, namespace)


class Registry(ClosedDocument):
    schema_version: Literal["acx.trust-registry/1"]
    registry_id: str | None = None
    updated_at: Timestamp | None = None
    keys: list[RegisteredKey]


def is_within(publisher_id: str, namespace: str) -> bool:
    return publisher_id == namespace or publisher_id.startswith((f"{namespace}.", f"{namespace}/"))


def read_registry(path: Path) -> Registry:
    try:
        value = parse_json(path.read_bytes())
    except OSError as error:
        raise Refusal(f"the trust registry cannot be read: {error}") from error
    if PRIVATE_KEY.search(canonical(value)):
        raise Refusal("the trust registry holds a private key")
    return Registry.from_json(value)


def judge_signer(
    keyid: str,
    publisher_id: str,
    signed_at: datetime,
    registry: Registry | None = None,
    now: datetime | None = None,
    local_keyid: str | None = None,
) -> Trust:
    """`keyid` is computed from the key that verified the signature, and is not the hint."""
    entries = [entry for entry in registry.keys if entry.keyid == keyid] if registry else []
    is_valid = all(entry.is_valid(signed_at, now or datetime.now(UTC)) for entry in entries)
    if is_valid and any(e.publisher_id == publisher_id and e.is_proven() for e in entries):
        return "local" if keyid == local_keyid else "trusted"
    return "portable"
