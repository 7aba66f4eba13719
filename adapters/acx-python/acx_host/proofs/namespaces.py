"""A registrar's judgement of a claim to a namespace (§4.3)."""

import re
from base64 import b64decode
from contextlib import suppress
from datetime import datetime
from typing import Any

import jwt
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key

from ..documents import Refusal

_LABEL = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
_GITHUB = "https://token.actions.githubusercontent.com"


def prove_by_dns(
    publisher_id: str, domain: str, challenge: str, signature: str, records: dict[str, list[str]]
) -> None:
    domain = _dns_name(domain)
    if not re.fullmatch(rf"({_LABEL}\.)+(com|org|net)", domain):
        raise Refusal(f"{domain!r} is not a domain under com, org or net")
    _require_within(publisher_id, ".".join(reversed(domain.split("."))))
    name = f"_acx-challenge.{domain}"
    for text in (text for owner in records if _dns_name(owner) == name for text in records[owner]):
        with suppress(ValueError, InvalidSignature, UnsupportedAlgorithm):
            key = load_der_public_key(b64decode(text, validate=True))
            if isinstance(key, Ed25519PublicKey):
                key.verify(b64decode(signature, validate=True), challenge.encode())
                return
    raise Refusal(f"no key at {name} signed the challenge")


def prove_by_github(publisher_id: str, token: str, audience: str, keys: Any, now: datetime) -> None:
    try:
        claims = jwt.decode(
            token,
            jwt.PyJWKSet(keys["keys"])[jwt.get_unverified_header(token)["kid"]],
            algorithms=["RS256"],
            audience=audience,
            issuer=_GITHUB,
            # PyJWT would judge the times by the clock.
            options={
                "require": ["exp", "sub"],
                "verify_exp": False,
                "verify_nbf": False,
                "verify_iat": False,
            },
        )
        is_current = claims.get("nbf", 0) <= now.timestamp() < claims["exp"]
    except (jwt.PyJWTError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise Refusal(f"the id-token does not verify: {error!r}") from error
    if not is_current:
        raise Refusal("the id-token is not current")
    subject = re.match(r"repo:([A-Za-z0-9-]+)/[^:/]+(:|\Z)", claims["sub"])
    if not subject:
        raise Refusal("the id-token's subject is not a repository")
    _require_within(publisher_id, f"io.github.{subject[1].lower()}")


def domain_of(publisher_id: str) -> str:
    return ".".join(reversed(publisher_id.split(".")))


def _dns_name(name: str) -> str:
    return name.lower().removesuffix(".")


def _require_within(publisher_id: str, namespace: str) -> None:
    if not re.fullmatch(rf"{re.escape(namespace)}(\.{_LABEL})*", publisher_id):
        raise Refusal(f"the proof is for {namespace}, which does not hold {publisher_id!r}")
