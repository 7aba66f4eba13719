"""The form of an Agent Graph's actors and of the knowledge that they steward (§16.2, §16.3)."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from .fields import (
    Description,
    Distinct,
    FilledDistinct,
    FilledPart,
    Id,
    Name,
    Note,
    Part,
    Tag,
    Text,
)

Mode = Literal["event", "continuous", "periodic", "on-demand", "custom"]


class Selector(FilledPart):
    roles: FilledDistinct[Name] | None = None
    capabilities: FilledDistinct[Annotated[Text, Field(max_length=160)]] | None = None
    tags: FilledDistinct[Tag] | None = None
    description: Note | None = None


class Cardinality(FilledPart):
    min: NonNegativeInt = 0
    max: PositiveInt | None = None


class Actor(Part):
    id: Id
    kind: Literal["agent", "human", "group", "service", "mixed"]
    name: Name | None = None
    description: Description
    selector: Selector | None = None
    cardinality: Cardinality | None = None
    responsibilities: Distinct[Annotated[Text, Field(max_length=500)]] | None = None


class Freshness(Part):
    mode: Mode
    description: Note
    max_age_ms: PositiveInt | None = None

    @model_validator(mode="after")
    def _period_is_given(self) -> Self:
        if self.mode == "periodic" and self.max_age_ms is None:
            raise ValueError("a periodic freshness needs maxAgeMs")
        return self


class Locator(Part):
    type: Literal["rac", "okf", "mcp-resource", "artifact", "manual", "custom"]
    description: Note


class Module(Part):
    id: Id
    kind: Literal[
        "intent",
        "requirement",
        "decision",
        "status",
        "evidence",
        "feedback",
        "risk",
        "context",
        "artifact",
        "tacit",
        "custom",
    ]
    name: Name | None = None
    description: Description
    stewards: FilledDistinct[Id]
    audience: Distinct[Id] = Field(default_factory=list)
    durability: (
        Literal["turn", "session", "workflow", "project", "organization", "public"] | None
    ) = None
    sensitivity: Literal["public", "internal", "restricted"] | None = None
    freshness: Freshness | None = None
    locator: Locator | None = None
