# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class Attachments(TypedDict):
    """
    What a module lists, in manifest order.
    """

    agents: list[str]
    hooks: list[str]
    mcp_servers: list[str]
    skills: list[str]


class Breach(TypedDict):
    evidence: str
    rule: str


class Budget(TypedDict):
    """
    Null sets no limit.
    """

    experiments: NotRequired[int | None]
    minutes: NotRequired[float | None]
    reserve_minutes: NotRequired[float | None]
    usd: NotRequired[float | None]


class Config(TypedDict):
    """
    The `harness:` section of the configuration. An absent key has the page's default.
    """

    page_warning_lines: NotRequired[int | None]
    server_tool_timeout_seconds: NotRequired[int | None]
    setup_minutes: NotRequired[int | None]
    store: NotRequired[str | None]
    verification_attempts: NotRequired[int | None]
    verification_minutes: NotRequired[int | None]


ErrorClass: TypeAlias = Literal[
    "HarnessReferenceError",
    "ManifestError",
    "HarnessError",
    "RunCheckpointIncompatibleError",
    "ParseError",
    "OtherError",
]
"""
The most specific class that the error is of.
"""


class Modules(TypedDict):
    """
    `manifest.module(NAME)`, for each of the seven.
    """

    deployment: NotRequired[Attachments]
    feedback: NotRequired[Attachments]
    ideation: NotRequired[Attachments]
    implementation: NotRequired[Attachments]
    learning: NotRequired[Attachments]
    setup: NotRequired[Attachments]
    verification: NotRequired[Attachments]


Host: TypeAlias = Literal["claude_code", "codex"]


class Machine(TypedDict):
    """
    The surroundings of one request. They stand in for the adapter's own.
    """

    bundled: str
    """
    Holds a folder for each harness that ships inside the package. It may not exist.
    """
    config: NotRequired[Config]
    cwd: str
    """
    The directory that the command runs in.
    """
    env: dict[str, str]
    """
    The whole environment, with `PATH` and `HOME`. Children get this one too.
    """


Module: TypeAlias = Literal[
    "setup",
    "ideation",
    "implementation",
    "verification",
    "feedback",
    "learning",
    "deployment",
]


Raised = TypedDict(
    "Raised",
    {
        "class": ErrorClass,
        "file": NotRequired[str | None],
        "line": NotRequired[int | None],
        "message": str,
    },
)


Role: TypeAlias = Literal[
    "setup",
    "lens_planner",
    "member",
    "selector",
    "implementation",
    "verification",
    "feedback",
    "mining_lead",
    "update_lead",
    "worker",
    "deployment",
]
"""
What a session is for.
"""


class Server(TypedDict):
    """
    A tool server, as the host is told of it.
    """

    args: NotRequired[list[str] | None]
    command: NotRequired[str | None]
    cwd: NotRequired[str | None]
    default_tools_approval_mode: NotRequired[str | None]
    """
    On Codex.
    """
    env: NotRequired[dict[str, Any] | None]
    forwarded: NotRequired[list[str] | None]
    """
    On Codex: the variables that are forwarded by name, for `env` and `headers` alike.
    """
    headers: NotRequired[dict[str, Any] | None]
    tool_timeout_seconds: NotRequired[float | None]
    url: NotRequired[str | None]


class Session(TypedDict):
    """
    What the engine set for a session, and the page names no argument for.
    """

    allowed_tools: NotRequired[list[str] | None]
    """
    On Claude Code.
    """
    disallowed_tools: NotRequired[list[str] | None]
    role: Role
    servers: NotRequired[dict[str, Any] | None]
    timeout_seconds: NotRequired[float | None]


class SessionResult(TypedDict):
    """
    What came of a verb.
    """

    error: NotRequired[Raised | None]
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


Severity: TypeAlias = Literal["fail", "warn", "needs"]


class UpdateParams(TypedDict):
    """
    `kapso harness update REFERENCE`.
    """

    machine: Machine
    reference: str


class UpdateResult(TypedDict):
    error: NotRequired[Raised | None]


Verdict: TypeAlias = Literal["valid", "void", "unverified"]


class Verification(TypedDict):
    """
    The shape of `verdict.json`.
    """

    findings: NotRequired[list[Breach] | None]
    summary: NotRequired[str | None]
    verdict: Verdict


class Web(TypedDict):
    """
    The two web switches of the search strategy.
    """

    ideation: bool
    implementation: bool


class AttemptResult(TypedDict):
    """
    The attempt's search node, after the judge.
    """

    error: NotRequired[Raised | None]
    rejected: NotRequired[bool | None]
    score: NotRequired[float | None]
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """
    verification: NotRequired[Verification | None]


class BuildResult(TypedDict):
    """
    What came of a verb.
    """

    error: NotRequired[Raised | None]
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


class Campaign(TypedDict):
    """
    What every request about a campaign carries, so that an adapter need keep nothing in memory.
    """

    gate: NotRequired[str | None]
    """
    The program of the engine's own server, `gated-knowledge`, if it mounts one.
    """
    harness: NotRequired[str | None]
    """
    The reference of the harness to load, if any.
    """
    host: Host
    """
    The host of every session for which nothing else names one.
    """
    machine: Machine
    root: str
    """
    A git repository, with `main` checked out.
    """
    stand_in: list[str]
    """
    Run this in place of the host's program, with the session's role and then the host's
    arguments after it, and the prompt on stdin.
    """
    web: Web


class CheckParams(TypedDict):
    """
    `kapso harness check REFERENCE`.
    """

    machine: Machine
    reference: str


class DeliverParams(TypedDict):
    """
    Ends the campaign.
    """

    campaign: Campaign


class DeliverResult(TypedDict):
    """
    What came of a verb.
    """

    delivered: NotRequired[str | None]
    """
    The branch that was delivered.
    """
    error: NotRequired[Raised | None]
    parents: NotRequired[list[str] | None]
    """
    The branches from which a further attempt could have started, in any order.
    """
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


class DeployParams(TypedDict):
    """
    `kapso deploy`, with one session.
    """

    campaign: Campaign


class DeployResult(TypedDict):
    """
    What came of a verb.
    """

    error: NotRequired[Raised | None]
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


class Finding(TypedDict):
    file: NotRequired[str | None]
    """
    Relative to the harness.
    """
    line: NotRequired[int | None]
    """
    Counted from 1.
    """
    message: str
    """
    The rest of the finding, with any advice.
    """
    modules: NotRequired[list[Module] | None]
    """
    Of a need: the modules that need it, in any order.
    """
    severity: Severity


class Harness(TypedDict):
    """
    What the loaded harness says of itself.
    """

    has_content: list[Module]
    """
    The modules for which `has_content` is true, in any order.
    """
    hash: str
    """
    64 hexadecimal digits.
    """
    label: str
    missing: list[str]
    """
    One text for each need, which names what is missing.
    """
    missing_for: list[str]
    modules: Modules
    """
    `manifest.module(NAME)`, for each of the seven.
    """
    name: str
    path: str
    """
    Absolute.
    """
    source: str
    version: str


class LearnParams(TypedDict):
    """
    `kapso learn`: a harvest, a mining run, and an update run with one worker.
    """

    campaign: Campaign
    directory: str
    """
    The folder for the trajectory store and for `learning/`.
    """


class LearnResult(TypedDict):
    """
    What came of a verb.
    """

    bundle: NotRequired[str | None]
    """
    The root of the harvested bundle.
    """
    error: NotRequired[Raised | None]
    launcher: NotRequired[str | None]
    """
    The file that starts a worker.
    """
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


class LoadParams(TypedDict):
    """
    `load_harness(REFERENCE)`.
    """

    machine: Machine
    missing_for: list[Module]
    """
    The argument of `missing_for`.
    """
    reference: str


class LoadResult(TypedDict):
    """
    One of the two is set.
    """

    error: NotRequired[Raised | None]
    harness: NotRequired[Harness | None]


class ResumeParams(TypedDict):
    """
    Resumes the campaign from its checkpoint, and stops before the next iteration.
    """

    campaign: Campaign


class ResumeResult(TypedDict):
    """
    What came of a verb.
    """

    error: NotRequired[Raised | None]
    sessions: NotRequired[list[Session] | None]
    """
    One for each run of the stand-in, in order.
    """


class SessionParams(TypedDict):
    """
    Stages and runs one session of ideation or implementation.
    """

    branch: str
    campaign: Campaign
    directory: str
    """
    The session directory: the campaign's root, or a worktree of it.
    """
    iteration: int
    model: str
    role: Role
    """
    `lens_planner`, `member`, `selector` or `implementation`.
    """


class AttemptParams(TypedDict):
    """
    Takes a finished attempt through verification and the judge.
    """

    branch: str
    campaign: Campaign
    evaluation_output: str
    host: Host
    """
    The host that implemented it.
    """
    score: NotRequired[float | None]
    """
    What its evaluation gave, and the judge confirms. Higher is better.
    """


class BuildParams(TypedDict):
    """
    `kapso build`, from its launch to the end of setup.
    """

    brief: str
    budget: Budget
    campaign: Campaign


class CheckResult(TypedDict):
    """
    What `check` printed, or the error that stopped it.
    """

    error: NotRequired[Raised | None]
    exit_code: int
    findings: NotRequired[list[Finding] | None]
    summary: NotRequired[str | None]
    """
    The summary line, as printed.
    """
