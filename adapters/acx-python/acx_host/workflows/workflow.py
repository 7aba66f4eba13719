"""The form of a workflow (§14.2 to §14.4)."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from .artifact import Artifact
from .conditions import Condition
from .fields import Description, Digest, Distinct, Filled, FilledPart, Id, Part, Text

Tier = Literal["intern", "junior", "mid", "senior", "staff", "principal", "distinguished", "legend"]


class MinLevel(FilledPart):
    career_tier: Tier = "intern"
    acx_level: NonNegativeInt = 0


class WantedCapability(Part):
    task_type: Text
    stack: Distinct[Text] = Field(default_factory=list)


class Slot(FilledPart):
    role: Text | None = None
    min_level: MinLevel | None = None
    capabilities: Filled[WantedCapability] = Field(default_factory=list)


class Participant(Part):
    alias: Id
    required: bool = True


class PinnedParticipant(Participant):
    bind: Literal["hash"]
    rom_digest: Digest
    cartridge_id: Text | None = None


class SlotParticipant(Participant):
    bind: Literal["slot"]
    slot: Slot


class RacCheck(Part):
    type: Literal["file-glob", "url", "mcp-resource", "manual"]
    hint: str = Field("", max_length=1000)


class RacItem(Part):
    id: Id
    kind: Literal[
        "wiki", "code-map", "infra", "terraform", "api-spec", "dataset", "runbook", "custom"
    ]
    description: Description
    required: bool = True
    check: RacCheck | None = None
    okf: dict[str, Any] | None = None


class Variable(Part):
    name: Id
    type: Literal["string", "number", "integer", "boolean", "object", "array"]
    init: Any = None


class Limits(FilledPart):
    max_steps: PositiveInt | None = None
    max_duration_ms: PositiveInt | None = None
    max_parallel: PositiveInt | None = None


class Requires(Part):
    skills: Distinct[Text] = Field(default_factory=list)
    capabilities: Distinct[Text] = Field(default_factory=list)
    rac: Distinct[Id] = Field(default_factory=list)


class ScriptsCompletion(Part):
    type: Literal["skill-scripts"]
    scripts: Filled[Text]


class VerificationCompletion(Part):
    type: Literal["verification"]
    commands: Filled[Text]
    pass_intent: Text


class GuardrailCompletion(Part):
    type: Literal["guardrail"]
    kind: Text


class ArtifactCompletion(Part):
    type: Literal["artifact"]
    produces: Text


class Task(Part):
    id: Id
    type: Literal["task"]
    agent: Id
    action: str = Field("", max_length=4000)
    requires: Requires = Requires()
    completion: (
        ScriptsCompletion | VerificationCompletion | GuardrailCompletion | ArtifactCompletion
    )
    side_effects: Literal["none", "workspace", "external"] = "workspace"
    approval: Literal["never", "on-request", "always"] = "on-request"
    budget: dict[str, Any] | None = None
    guardrails: list[Text] | None = None


class Gateway(Part):
    id: Id
    type: Literal["gateway"]
    gateway: Literal["exclusive", "parallel", "inclusive"]


class Event(Part):
    id: Id
    type: Literal["event"]
    event: Literal["start", "end", "stop", "handoff", "timer"]
    after_ms: PositiveInt | None = None

    @model_validator(mode="after")
    def _timer_has_a_delay(self) -> Self:
        if self.event == "timer" and self.after_ms is None:
            raise ValueError("a timer needs afterMs")
        return self


class Edge(Part):
    source: Id = Field(alias="from")
    to: Id
    when: Condition = Condition.from_json({"always": True})


class Workflow(Artifact):
    artifact_type = "workflow"

    schema_version: Literal["acx.cal/1"]
    participants: Filled[PinnedParticipant | SlotParticipant]
    rac: list[RacItem] = Field(default_factory=list)
    variables: list[Variable] = Field(default_factory=list)
    limits: Limits | None = None
    start: Id
    nodes: Filled[Task | Gateway | Event]
    edges: list[Edge]

    @property
    def tasks(self) -> list[Task]:
        return [node for node in self.nodes if isinstance(node, Task)]

    @property
    def terminals(self) -> set[str]:
        return {n.id for n in self.nodes if isinstance(n, Event) and n.event in ("end", "stop")}

    @property
    def links(self) -> list[tuple[str, str]]:
        return [(edge.source, edge.to) for edge in self.edges]

    @property
    def max_steps(self) -> int | None:
        return self.limits.max_steps if self.limits else None
