"""The loop and context policy (§9), with the additions of §9.6."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from .documents import ClosedDocument
from .limits import Limits
from .requirements import MEMORY_WRITE

Phase = Literal["plan", "gather_context", "act", "verify", "reflect"]
Event = Literal[
    "completed",
    "pr_ready",
    "blocked",
    "needs_input",
    "guardrail_stop",
    "max_turns",
    "budget_exhausted",
]
Action = Literal["stop", "handoff", "await_human", "report_continue"]
Retrieval = Literal["just_in_time", "preload", "hybrid"]
ReturnWindow = Literal["phase_exit", "blocker", "pr_ready", "ambiguity", "destructive_change"]
IdentifierKind = Literal["file_path", "stored_query", "web_link", "memory_ref", "symbol"]
SignalKind = Literal["milestone", "checkpoint", "question", "blocked", "stop"]
ContextCategory = Literal[
    "architectural_decisions",
    "file_contents",
    "implementation_details",
    "redundant_output",
    "task_state",
    "tool_output",
    "unresolved_bugs",
    "user_intent",
]


class Verification(ClosedDocument):
    pass_intent: str
    commands: list[str] = Field(default_factory=list)
    max_attempts: PositiveInt = 1
    block_on_failure: bool = False
    scope: Literal["touched", "all"] = "all"
    regression: dict[str, Any] | None = None


class StopCondition(ClosedDocument):
    when: Event
    action: Action


class Handoff(ClosedDocument):
    emits: Literal["OperatorCommandReport"] | None = None
    return_windows: list[ReturnWindow] | None = None


class SubAgent(ClosedDocument):
    id: str = Field(pattern="^[a-z0-9]+(-[a-z0-9]+)*$")
    description: str = Field(max_length=1024)
    prompt_ref: str
    tools: list[str]
    max_turns: PositiveInt | None = None
    retrieval: Retrieval | None = None
    context_return_budget_tokens: PositiveInt | None = None
    concurrency: Literal["single_threaded", "parallel"] = "single_threaded"
    mode: Literal["sync", "backend"] = "sync"

    @model_validator(mode="after")
    def _only_reads_if_parallel(self) -> Self:
        if self.concurrency == "parallel" and MEMORY_WRITE in self.tools:
            raise ValueError(f"the sub-agent {self.id} writes, and so cannot be parallel")
        return self


class LoopPolicy(ClosedDocument):
    max_turns: PositiveInt
    cycle: list[Phase] = Field(min_length=1)
    stop_conditions: list[StopCondition] = Field(min_length=1)
    verification: Verification = Verification.model_validate({"passIntent": ""})
    handoff: Handoff | None = None
    sub_agents: list[SubAgent] | None = None

    def action_on(self, event: Event) -> Action | None:
        return next((stop.action for stop in self.stop_conditions if stop.when == event), None)


class Compaction(ClosedDocument):
    target_token_budget: PositiveInt
    preserve: list[ContextCategory] | None = None
    discard: list[ContextCategory] | None = None


class Truncation(ClosedDocument):
    max_tokens: NonNegativeInt | None = None
    keep_last_n: NonNegativeInt | None = None
    head_bytes: NonNegativeInt | None = None
    tail_bytes: NonNegativeInt | None = None


class ContextPolicy(ClosedDocument):
    retrieval: Retrieval
    embedding_engine_id: str = Field(min_length=1)
    identifier_kinds: list[IdentifierKind] | None = None
    preload: list[str] | None = None
    compaction: Compaction | None = None
    tool_result_truncation: Truncation | None = None
    memory_files: list[str] | None = None
    playbook: dict[str, Any] | None = None


class Rule(ClosedDocument):
    id: str
    category: Literal["question", "checkpoint", "devtools", "quality", "coordination"]
    title: str
    trigger: str
    action: str
    severity: Literal["info", "warn", "critical"]


class GuardrailContract(ClosedDocument):
    signal_kinds: list[SignalKind] | None = None
    outcome_report: Literal["OperatorCommandReport"] | None = None


class Policy(ClosedDocument):
    schema_version: Literal["acx.loop-context-policy/1", "acx.loop-context-policy/1.1"]
    loop: LoopPolicy
    context: ContextPolicy
    rules: list[Rule] = Field(default_factory=list)
    guardrail_contract: GuardrailContract | None = None
    budget: Limits | None = None
    observability: dict[str, Any] | None = None
    hints: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _has_a_valid_cycle(self) -> Self:
        cycle = self.loop.cycle
        if len(set(cycle)) != len(cycle):
            raise ValueError("the cycle has a phase twice")
        if "verify" not in cycle and not self.hints:
            raise ValueError("the cycle omits verify, and no hint says why")
        return self
