"""The values of which workflows and Agent Graphs are made."""

from collections.abc import Iterable
from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from ..documents import REVERSE_DNS, SEMVER, ClosedDocument, Refusal

T = TypeVar("T")


def _without_repeats(items: list[T]) -> list[T]:
    if any(item in items[:position] for position, item in enumerate(items)):
        raise ValueError("an item is repeated")
    return items


Filled = Annotated[list[T], Field(min_length=1)]
Distinct = Annotated[list[T], AfterValidator(_without_repeats)]
FilledDistinct = Annotated[list[T], Field(min_length=1), AfterValidator(_without_repeats)]

Id = Annotated[str, Field(pattern="^[a-z][a-z0-9._-]{0,127}$")]
Tag = Annotated[str, Field(pattern="^[a-z0-9][a-z0-9._-]{0,63}$")]
Digest = Annotated[str, Field(pattern="^sha256:[0-9a-f]{64}$")]
Version = Annotated[str, Field(pattern=f"^{SEMVER}$")]
Namespace = Annotated[str, Field(pattern=f"^{REVERSE_DNS}$")]
PublisherId = Annotated[str, Field(pattern=f"^{REVERSE_DNS}([./][a-z0-9][a-z0-9._-]*)*$")]
Uri = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$")]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[Text, Field(max_length=120)]
Note = Annotated[Text, Field(max_length=1000)]
Description = Annotated[Text, Field(max_length=2000)]


class Part(ClosedDocument):
    """An object in which None stands for an absent key, and never for JSON's null."""

    @field_validator("*", mode="before")
    @classmethod
    def _is_not_null(cls, value: object, info: ValidationInfo) -> object:
        if value is None and info.field_name not in ("init", "value"):
            raise ValueError("null is not allowed")
        return value


class FilledPart(Part):
    """An object with at least one key, although each is optional."""

    def model_post_init(self, _context: object) -> None:
        if not self.model_fields_set:
            raise ValueError("the object is empty")


def require_unique(kind: str, names: Iterable[str]) -> set[str]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise Refusal(f"the {kind} {name} appears twice")
        seen.add(name)
    return seen


def require_known(kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    if unknown := set(names).difference(known):
        raise Refusal(f"there is no {kind} {min(unknown)}")
