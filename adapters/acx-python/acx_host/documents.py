"""Parsing and hashing that all documents share."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Self

import rfc8785
from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

REVERSE_DNS = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9][a-z0-9-]*)+"
PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z0-9 ]{0,32}PRIVATE KEY", re.IGNORECASE)

_NUMBER = "(?:0|[1-9][0-9]*)"
_PRERELEASE = f"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
SEMVER = (
    rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_PRERELEASE}(?:\.{_PRERELEASE})*)?"
    r"(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"
)
_TIME = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d):(\d\d)((?:\.\d+)?(?:Z|[+-]\d\d:\d\d))")


class Refusal(Exception):
    """The input breaks a rule of the specification."""


class Tampered(Refusal):
    """The ROM is not the one that was signed (§4.5)."""


class Document(BaseModel):
    """A JSON object with camel-case keys. Unknown keys are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, strict=True, frozen=True)

    @classmethod
    def parse(cls, text: bytes | str) -> Self:
        return cls.from_json(parse_json(text))

    @classmethod
    def from_json(cls, value: object) -> Self:
        try:
            return cls.model_validate(value)
        except ValueError as error:
            raise Refusal(f"not a valid {cls.__name__}: {error}") from error

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True)


class ClosedDocument(Document):
    """A document that may have no unknown key."""

    model_config = ConfigDict(extra="forbid")


def parse_json(text: bytes | str) -> Any:
    """Reads I-JSON, which is all that RFC 8785 has a form for."""
    try:
        value = json.loads(text, object_pairs_hook=_without_repeated_keys)
        # Fails on a lone surrogate, and on a number that is not finite.
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise Refusal(f"not valid JSON: {error}") from error
    return value


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("an object has a key twice")
    return members


def digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def canonical(value: Any) -> bytes:
    try:
        return rfc8785.dumps(value)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the value has no canonical form: {error}") from error


def parse_time(text: str) -> datetime:
    """Reads RFC 3339. A leap second counts as the second before it."""
    if match := _TIME.fullmatch(text.upper()):
        minute, second, rest = match.groups()
        with suppress(ValueError):
            return datetime.fromisoformat(f"{minute}:{second.replace('60', '59')}{rest}")
    raise Refusal(f"{text!r} is not a time of RFC 3339")


def _checked_time(text: str) -> str:
    try:
        parse_time(text)
    except Refusal as refusal:
        raise ValueError(str(refusal)) from refusal
    return text


Timestamp = Annotated[str, AfterValidator(_checked_time)]
