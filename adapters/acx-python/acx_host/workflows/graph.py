"""The form of an Agent Graph, with its routes, loops and convergence points (§16.4 to §16.7)."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from .actors import Actor, Mode, Module
from .artifact import Artifact
from .fields import (
    Description,
    Digest,
    Distinct,
    Filled,
    FilledDistinct,
    Id,
    Note,
    Part,
    PublisherId,
    Version,
)

EventName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$")]


class EventTrigger(Part):
    type: Literal["event"]
    events: FilledDistinct[EventName]
    description: Note | None = None


class IntervalTrigger(Part):
    type: Literal["interval"]
    every_ms: PositiveInt
    description: Note | None = None


class ManualTrigger(Part):
    type: Literal["manual"]
    description: Note | None = None


class Cadence(Part):
    mode: Mode
    description: Note
    interval_ms: PositiveInt | None = None

    @model_validator(mode="after")
    def _period_is_given(self) -> Self:
        if self.mode == "periodic" and self.interval_ms is None:
            raise ValueError("a periodic cadence needs intervalMs")
        return self


class Expectation(Part):
    via: Id
    within_ms: PositiveInt | None = None
    description: Note | None = None


class Route(Part):
    id: Id
    source: Id = Field(alias="from")
    to: FilledDistinct[Id]
    intent: Literal[
        "inform",
        "direct",
        "request",
        "report",
        "advise",
        "review",
        "approve",
        "escalate",
        "coordinate",
        "observe",
        "custom",
    ]
    obligation: Literal["must", "should", "may"]
    purpose: Description = Field(min_length=10)
    carries: FilledDistinct[Id]
    triggers: FilledDistinct[EventTrigger | IntervalTrigger | ManualTrigger]
    returns: FilledDistinct[Id] = Field(default_factory=list)
    expects: Expectation | None = None
    relationship: str | None = Field(None, pattern="^[a-z][a-z0-9._-]{0,63}$")
    authority: (
        Literal["informational", "advisory", "delegated", "approval", "escalation"] | None
    ) = None
    success: Note | None = None
    cadence: Cadence | None = None
    delivery: Literal["broadcast", "one", "owner", "custom"] | None = None
    acknowledgement: Literal["required", "optional", "none"] | None = None
    medium: str | None = Field(None, min_length=1, max_length=200)
    weight: float | None = Field(None, ge=0, le=1)


class WorkflowRef(Part):
    publisher_id: PublisherId | None = None
    id: Id
    version: Version | None = None
    digest: Digest | None = None


class ActorBinding(Part):
    actor: Id
    participants: FilledDistinct[Id]


class Loop(Part):
    id: Id
    kind: Literal["acx-workflow", "external", "informal"]
    description: Description
    workflow_ref: WorkflowRef | None = None
    actor_bindings: list[ActorBinding] = Field(default_factory=list)
    imports: FilledDistinct[Id] = Field(default_factory=list)
    exports: FilledDistinct[Id] = Field(default_factory=list)


class Input(Part):
    loop: Id
    knowledge: FilledDistinct[Id]


class MergePolicy(Part):
    mode: Literal["steward-synthesis", "consensus", "vote", "priority", "latest", "custom"]
    description: Description


class ConvergenceLimits(Part):
    max_wait_ms: PositiveInt
    max_rounds: PositiveInt


class Convergence(Part):
    id: Id
    description: Description
    inputs: list[Input]
    steward: Id
    contributors: Distinct[Id] = Field(default_factory=list)
    policy: MergePolicy
    outputs: FilledDistinct[Id]
    trigger: Note
    failure_mode: Note | None = None
    limits: ConvergenceLimits

    @property
    def input_modules(self) -> set[str]:
        return {module for source in self.inputs for module in source.knowledge}


class GraphLimits(Part):
    max_propagation_hops: PositiveInt
    max_fanout: PositiveInt


class Graph(Artifact):
    artifact_type = "agent-graph"

    schema_version: Literal["acx.agent-graph/1"]
    actors: Filled[Actor]
    knowledge: Filled[Module]
    routes: Filled[Route]
    loops: list[Loop] = Field(default_factory=list)
    convergence: list[Convergence] = Field(default_factory=list)
    limits: GraphLimits
