# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Access: TypeAlias = Literal["read", "write"]


class AcpAgentSpec(TypedDict):
    """
    An external coding agent that speaks the Agent Client Protocol on stdio.
    """

    command: list[str]
    env: NotRequired[list[str]]
    """
    Names only: each value comes from the engine's environment.
    """
    model: NotRequired[str | None]
    reportsCost: NotRequired[bool]


Answer: TypeAlias = Literal["allow", "deny", "retry", "take_over", "close"]


class AwaitParams(TypedDict):
    """
    Answers once the activation is not running, or after `timeout_ms`.
    """

    activation: str
    timeout_ms: int


class Choose(TypedDict):
    min: int
    """
    The edge's `min`.
    """
    targets: list[str]


class CloseParams(TypedDict):
    """
    Stops all work, and lets go of the folders.
    """


class CloseResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


EntryKind: TypeAlias = Literal["tool_call", "model_call", "acp_turn", "other"]


class Kill(TypedDict):
    """
    How to crash the parts of an implementation that are outside the adapter's process group.
    """

    command: NotRequired[list[str]]
    """
    A program and its arguments, run without a shell, that ends the implementation abruptly.
    """
    freeze: NotRequired[list[str]]
    """
    The same, to stop it where it is. `pids` get SIGSTOP.
    """
    pids: NotRequired[list[int]]
    """
    Processes that get SIGKILL.
    """
    wake: NotRequired[list[str]]
    """
    The same, to let it go on. `pids` get SIGCONT.
    """


class LedgerParams(TypedDict):
    activation: str


class Limits(TypedDict):
    """
    The limits of one activation. One that is null or absent does not apply.
    """

    maxCostUsd: NotRequired[float | None]
    maxSeconds: NotRequired[int | None]
    maxSubmitRetries: NotRequired[int]
    """
    How many corrections a turn may get.
    """
    maxTokens: NotRequired[int | None]
    """
    Prompt and completion tokens together.
    """
    pauseAtPercent: NotRequired[int | None]
    """
    The budget threshold, as a percentage of any limit.
    """
    summarizeKeepMessages: NotRequired[int]
    summarizeTokens: NotRequired[int | None]


class McpServer(TypedDict):
    """
    An MCP server over Streamable HTTP.
    """

    token: str
    """
    The bearer token.
    """
    url: str


class Metadata(TypedDict):
    name: str


class PauseParams(TypedDict):
    """
    Asks for a pause. Work in flight may finish or be dropped; no model call begins after the answer.
    """

    activation: str


class PauseResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


Permission: TypeAlias = Literal["allow", "deny", "ask"]


class Prices(TypedDict):
    input: float
    output: float


Reason: TypeAlias = Literal[
    "threshold",
    "limit",
    "permission",
    "loop_guard",
    "submit_retries",
    "harness_failed",
    "requested",
]


class ResumeParams(TypedDict):
    """
    Goes on after a pause, a crash or a person's answer. It does nothing to one that has ended.
    """

    activation: str
    answer: NotRequired[Answer | None]


class ResumeResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


class Spelling(TypedDict):
    """
    An engine's names for one built-in tool and its arguments.
    """

    arguments: NotRequired[dict[str, str]]
    """
    From the suite's name for an argument to the engine's.
    """
    name: str


class StartResult(TypedDict):
    activation: str
    """
    Opaque, and good after a restart.
    """


State: TypeAlias = Literal["running", "completed", "needs_human", "paused", "stopped"]


class Subagent(TypedDict):
    description: str
    model: NotRequired[str | None]
    name: str
    systemPromptFile: str
    tools: NotRequired[list[str]]


class Ticket(TypedDict):
    """
    Activations with one ticket id share its limits.
    """

    id: str
    max_cost_usd: NotRequired[float | None]
    max_seconds: NotRequired[int | None]


class AgentSpec(TypedDict):
    """
    What an agent must produce, and how it may go about it.
    """

    agent: NotRequired[str | None]
    """
    With `acp`, an AcpAgent's name.
    """
    execute: NotRequired[bool]
    harness: NotRequired[str | None]
    """
    `basic`, `deep` or `acp`. Absent, it is left to the engine's default.
    """
    limits: NotRequired[Limits]
    model: NotRequired[str | None]
    """
    A Model's name.
    """
    permissions: NotRequired[dict[str, Permission]]
    """
    With `acp`, by ACP tool kind.
    """
    reads: NotRequired[list[str]]
    """
    The names of its declared inputs.
    """
    subagents: NotRequired[list[Subagent]]
    systemPromptFile: str
    """
    Relative to the configuration's folder.
    """
    tools: NotRequired[list[str]]
    """
    Workspace tools such as `ws.read`, and MCP servers as `mcp:NAME`.
    """
    workspaceAccess: NotRequired[Access]
    writes: str
    """
    The name of its artifact's Schema.
    """


class AwaitResult(TypedDict):
    """
    Where an activation stands.
    """

    artifact: NotRequired[Any]
    message: NotRequired[str | None]
    """
    For people; never judged.
    """
    options: NotRequired[list[Answer] | None]
    """
    What a person may answer.
    """
    reason: NotRequired[Reason | None]
    """
    Why it is paused, stopped or in need of a person.
    """
    route: NotRequired[list[str] | None]
    state: State


class ConfigureResult(TypedDict):
    kill: NotRequired[Kill | None]
    """
    What else a kill must reach until `loop/close`.
    """
    refused: NotRequired[str | None]
    """
    Why the engine would not load the configuration, if it would not.
    """
    tools: NotRequired[dict[str, Any] | None]
    """
    How the model must call each built-in tool, where that is not the default.
    """


class Entry(TypedDict):
    cost_usd: NotRequired[float]
    kind: EntryKind
    model: NotRequired[str | None]
    """
    The alias of a `model_call`.
    """
    tokens: NotRequired[int]


class LedgerResult(TypedDict):
    """
    What an activation was charged, oldest first.
    """

    entries: list[Entry]


class ManifestAgent(TypedDict):
    """
    One named part of a configuration.
    """

    kind: Literal["Agent"]
    metadata: Metadata
    spec: AgentSpec


class ManifestSchema(TypedDict):
    """
    Its `spec` is a JSON Schema, draft 2020-12.
    """

    kind: Literal["Schema"]
    metadata: Metadata
    spec: Any


class ManifestAcpAgent(TypedDict):
    """
    One named part of a configuration.
    """

    kind: Literal["AcpAgent"]
    metadata: Metadata
    spec: AcpAgentSpec


class ModelSpec(TypedDict):
    """
    An alias for a model at an OpenAI-compatible endpoint.
    """

    apiKeyEnv: NotRequired[str | None]
    """
    The variable, in the engine's environment, that holds the bearer token.
    """
    baseUrl: str
    """
    Requests go to this, followed by `/chat/completions`, `/responses` or `/messages`.
    """
    fallbacks: NotRequired[list[str]]
    """
    Other Models, in the order in which they are tried.
    """
    model: str
    """
    The `model` of each request.
    """
    readTimeoutSeconds: NotRequired[int | None]
    usdPerMillionTokens: NotRequired[Prices]


class StartParams(TypedDict):
    """
    Begins an activation, and answers without waiting for it.
    """

    agent: str
    """
    An Agent's name.
    """
    choose: NotRequired[Choose | None]
    """
    Present when the node chooses among targets.
    """
    feedback: NotRequired[list[str]]
    inputs: NotRequired[dict[str, str]]
    """
    All that the ticket holds, whether or not the agent declares it.
    """
    ticket: Ticket


class ManifestModel(TypedDict):
    """
    One named part of a configuration.
    """

    kind: Literal["Model"]
    metadata: Metadata
    spec: ModelSpec


Manifest: TypeAlias = ManifestAgent | ManifestModel | ManifestSchema | ManifestAcpAgent
"""
One named part of a configuration.
"""


class ConfigureParams(TypedDict):
    """
    Loads a configuration and opens the engine on `state_dir`. It resumes nothing.
    """

    config_dir: str
    """
    The folder of the prompt files.
    """
    env: NotRequired[dict[str, str]]
    """
    Variables to add to the engine's environment.
    """
    manifests: list[Manifest]
    mcp_servers: NotRequired[dict[str, McpServer]]
    """
    What `mcp:NAME` stands for.
    """
    sandbox: NotRequired[list[str]]
    """
    A program and arguments to put before every command that is run. The suite leaves it empty.
    """
    state_dir: str
    """
    All that must survive a crash goes here. It is empty at first, and the same after a kill.
    """
    test_command: NotRequired[str | None]
    """
    The shell command that `ws.test` runs.
    """
    workspace: str
    """
    The folder in which agents work.
    """
