"""Parsing and hashing that all documents share."""

import hashlib
import json
from typing import Any, Self

import rfc8785
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Refusal(Exception):
    """The input breaks a rule of the specification."""


class Tampered(Refusal):
    """The ROM is not the one that was signed (§4.5)."""


class Document(BaseModel):
    """A JSON object with camel-case keys. Unknown keys are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, strict=True, frozen=True)

    @classmethod
    def parse(cls, text: bytes | str) -> Self:
        try:
            value = json.loads(text, object_pairs_hook=_without_repeated_keys)
            return cls.model_validate(value)
        except ValueError as error:
            raise Refusal(f"not a valid {cls.__name__}: {error}") from error

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_unset=True)


class ClosedDocument(Document):
    """A document that may have no unknown key."""

    model_config = ConfigDict(extra="forbid")


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("an object has a key twice")
    return members


def digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(value)
