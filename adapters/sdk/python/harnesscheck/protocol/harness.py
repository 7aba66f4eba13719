# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class ApproveParams(TypedDict):
    """
    Decides one approval. A decision on one that is no longer pending does nothing.
    """

    allow: bool
    approval: str
    evaluation: str


class ApproveResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


class AuditParams(TypedDict):
    """
    Reads the audit of an Evaluation, with all its children and branches.
    """

    evaluation: str


AuthorityClass: TypeAlias = Literal["runtime", "harness"]
"""
Who makes a claim.
"""


class AuthorizeResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


class AwaitParams(TypedDict):
    """
    Reports an Evaluation's state: when it is no longer `running`, or after `timeout_ms`, or sooner.
    """

    evaluation: str
    timeout_ms: int


class AwaitResultRunning(TypedDict):
    """
    It will move on by itself. That includes waiting for the model or a tool.
    """

    state: Literal["running"]


class AwaitResultWaitingApproval(TypedDict):
    """
    A decision on one call of `tool`; `approval` names it in `harness/approve`.
    """

    state: Literal["waiting"]
    approval: str
    reason: Literal["approval"]
    tool: str


class AwaitResultWaitingReconciliation(TypedDict):
    """
    Someone to find out whether a non-idempotent call that a crash cut off took effect.
    """

    state: Literal["waiting"]
    reason: Literal["reconciliation"]


class AwaitResultCancelled(TypedDict):
    """
    The result of `harness/await`.
    """

    state: Literal["cancelled"]


class AwaitResultUnknown(TypedDict):
    """
    The runtime knows no such Evaluation.
    """

    state: Literal["unknown"]


class Binding(TypedDict):
    """
    The immutable reference from one Evaluation to an exact package (Harness §3.6).
    """

    evaluation: str
    hash: str
    id: str
    inherited_from: NotRequired[str | None]
    """
    The Objective whose default was used, if one was.
    """
    version: str


class BindingParams(TypedDict):
    """
    Reads an Evaluation's Binding.
    """

    evaluation: str


class BindingResult(TypedDict):
    """
    The result of `harness/binding`.
    """

    binding: NotRequired[Binding | None]
    """
    Null if the Evaluation is unknown, or runs with no Harness.
    """


class CancelParams(TypedDict):
    """
    Cancels an Evaluation, without waiting for calls in flight. One that has ended stays as it is.
    """

    evaluation: str


class CancelResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


Class: TypeAlias = Literal[
    "invalid-package",
    "denied-capability",
    "invalid-entry",
    "inference",
    "tool",
    "verification",
    "resource",
    "stale",
    "internal",
    "value",
    "cancelled",
]
"""
The nine classes of Harness §10, and two that Yao's semantics add.
"""


class CloseParams(TypedDict):
    """
    Stops all work and lets go of `state_dir`, without waiting for calls in flight.
    """


class CloseResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


class CompleteParams(TypedDict):
    """
    Hands in a tool call's result, as a target that answers out of band would.
    """

    evaluation: str
    fence: int
    """
    The fencing token of the delivery that this answers.
    """
    result: Any
    work_id: str


class CompleteResultAccepted(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    status: Literal["accepted"]


class EffectRecord(TypedDict):
    """
    One tool effect, however often it was delivered.
    """

    principal: str
    scope: list[str]
    """
    The effective capabilities under which it was authorised, as tool names.
    """
    tool: str
    work_id: str
    """
    As sent in the call's `_meta`.
    """


class Evidence(TypedDict):
    """
    What one `evidence.commit` stored.
    """

    content_hash: str
    """
    `sha256:` and the hash of `value` in the canonical form of RFC 8785.
    """
    evidence_id: str
    kind: str
    producer: str
    references: list[str]
    """
    The ids of the Evidence that it rests on.
    """
    scope: str
    """
    The Context that it was committed in.
    """
    source: str
    """
    The Evaluation that committed it.
    """
    value: Any
    version: str
    """
    The hash of the package that defines its `kind`.
    """


class InferenceRecord(TypedDict):
    """
    One nested inference, however many model requests it took.
    """

    id: str
    parent: str
    """
    The id of the Evaluation that `harness/start` returned.
    """


class InstallParams(TypedDict):
    """
    Admits the package at `path`, a file or a folder, into the catalog.
    """

    path: str


class InvalidateParams(TypedDict):
    """
    Withdraws a Verifier result, by adding one.
    """

    evaluation: str
    reason: str
    verifier_result_id: str


class InvalidateResultAccepted(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    status: Literal["accepted"]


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


class ListParams(TypedDict):
    """
    Lists the catalog.
    """


class MindParams(TypedDict):
    """
    Reads the Agent's identity and persistent Mind.
    """


class MindResult(TypedDict):
    """
    The result of `harness/mind`.
    """

    agent: str
    content: Any
    """
    The persistent Mind in any shape, without timestamps, counters or history.
    """
    sources: NotRequired[list[str]]
    """
    The ids of the Evaluations whose transactions made that content (Harness §8).
    """


class Model(TypedDict):
    """
    A model that speaks OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.
    """

    api_key: str
    """
    A secret, sent as a bearer token.
    """
    base_url: str
    """
    Requests go to this URL followed by `/chat/completions`, `/responses` or `/messages`.
    """
    name: str


class Outcome(TypedDict):
    """
    A claim about how work turned out.
    """

    asserted_at_node: str
    """
    The runtime's name for the point at which it was asserted.
    """
    authority_class: AuthorityClass
    evidence_refs: list[str]
    outcome_id: str
    producer: str
    scope: str
    """
    The Evaluation that it is about.
    """
    status: str
    """
    Of the runtime: `completed`, `failed` or `cancelled`. Of a Harness: `succeeded`, `failed` or `blocked`.
    """
    terminal: bool
    """
    Whether it is the end of the Evaluation's program.
    """
    value: NotRequired[Any]


Owner: TypeAlias = Literal["runtime", "model"]
"""
Who owns an Entry Program's Evaluation Loop.
"""


class Package(TypedDict):
    """
    What loading a package produced (HNS §3).
    """

    entry: str
    """
    The logical id of the Entry Program.
    """
    hash: str
    """
    The content identity. It is only ever compared with others from the same implementation.
    """
    id: str
    owner: Owner
    title: str
    version: str


class PackageRef(TypedDict):
    """
    Names an installed package.
    """

    hash: NotRequired[str | None]
    """
    The content identity that the caller insists on.
    """
    id: str
    version: NotRequired[str | None]
    """
    Left out, it asks for the latest version; a runtime with no such view refuses.
    """


class Principal(TypedDict):
    """
    The one on whose behalf Evaluations run.
    """

    id: str
    tools: list[str]


class ProgramRecord(TypedDict):
    """
    One admitted Program Value.
    """

    hash: str
    """
    `sha256:` and 64 lowercase hexadecimal digits (Yao Core §12).
    """
    producer: str
    """
    The id of the inference that produced it.
    """


class RecordsParams(TypedDict):
    """
    Reads an Evaluation's portable records.
    """

    evaluation: str


class RecoverParams(TypedDict):
    """
    Takes up whatever unfinished work `state_dir` holds, without waiting for it.
    """


class RecoverResult(TypedDict):
    """
    The result of a method that has nothing to report.
    """


class SetDefaultParams(TypedDict):
    """
    Sets or replaces the default package of an Objective, which is created if it is new.
    """

    objective: str
    package: PackageRef


class SetDefaultResultSet(TypedDict):
    """
    The result of `harness/set_default`.
    """

    status: Literal["set"]


class Span(TypedDict):
    """
    Where the primary span of a failure starts, in the source as it was installed.
    """

    column: int
    """
    From 1.
    """
    file: NotRequired[str | None]
    """
    For a folder package, the file's path inside it.
    """
    line: int
    """
    From 1.
    """


class StartParams(TypedDict):
    """
    Binds and starts an Evaluation, without waiting for the model or a tool.
    """

    input: str
    """
    The Principal's request.
    """
    lease: NotRequired[list[str] | None]
    """
    The Evaluation's capability lease, as tool names. Left out, it narrows nothing.
    """
    objective: NotRequired[str | None]
    package: NotRequired[PackageRef | None]
    """
    The package to bind. Left out, the Objective's default is used, if there is one.
    """
    verifiers: NotRequired[list[str]]
    """
    The Verifiers that must each pass its Outcome before it counts as completed.
    """


class StartResultStarted(TypedDict):
    """
    The result of `harness/start`.
    """

    evaluation: str
    status: Literal["started"]


class Target(TypedDict):
    """
    An Execution Target: an MCP server over Streamable HTTP.
    """

    id: str
    token: str
    """
    A secret, sent as a bearer token.
    """
    url: str


class Tool(TypedDict):
    """
    A tool that the deployment knows. Being known grants nothing.
    """

    description: str
    idempotent: bool
    """
    Whether running a call twice is harmless.
    """
    input_schema: Any
    """
    A JSON Schema for the arguments.
    """
    name: str
    needs_approval: bool
    """
    Whether each call waits for `harness/approve`.
    """
    output_schema: NotRequired[Any]
    """
    A JSON Schema for the result.
    """
    target: str
    """
    The id of the target that serves it.
    """


Verification: TypeAlias = Literal["unverified", "verified"]
"""
Whether a Verifier has checked an Outcome (Harness §5.4).
"""


class Verifier(TypedDict):
    """
    A Verifier that the deployment knows: an MCP tool that only the runtime calls.
    """

    name: str
    """
    The name of its tool.
    """
    property: str
    """
    What it checks.
    """
    target: str
    """
    The id of the target that serves it.
    """
    version: str


VerifierStatus: TypeAlias = Literal["pass", "fail", "indeterminate", "error", "invalidated"]
"""
A Verifier answers with one of the first three. The runtime gives the others.
"""


class VerifyParams(TypedDict):
    """
    Has a Verifier check a completed Evaluation, without waiting for its answer.
    """

    evaluation: str
    verifier: str


class VerifyResultAccepted(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    status: Literal["accepted"]


class WaitApproval(TypedDict):
    """
    A decision on one call of `tool`; `approval` names it in `harness/approve`.
    """

    approval: str
    reason: Literal["approval"]
    tool: str


class WaitReconciliation(TypedDict):
    """
    Someone to find out whether a non-idempotent call that a crash cut off took effect.
    """

    reason: Literal["reconciliation"]


Wait: TypeAlias = WaitApproval | WaitReconciliation
"""
What a waiting Evaluation waits for.
"""


class Worker(TypedDict):
    """
    One of the processes that share a store.
    """

    id: str
    """
    No two live workers have the same.
    """
    lease_ms: int
    """
    How long it may be silent before another takes over its work.
    """


class Authority(TypedDict):
    """
    The three of the six bounds of Harness §7 that the host sets. Each is a set of tool names.
    """

    policy: list[str]
    """
    What deployment and runtime policy allow.
    """
    principal: Principal
    target: list[str]
    """
    What the policy of each tool's Execution Target allows.
    """


class AuthorizeParams(TypedDict):
    """
    Replaces the authority while Evaluations run. Sent only if `live-revocation` is claimed.
    """

    authority: Authority


class AwaitResultCompleted(TypedDict):
    """
    The result of `harness/await`.
    """

    state: Literal["completed"]
    value: Any
    """
    The terminal value, as plain JSON.
    """
    verification: Verification


class BranchRecord(TypedDict):
    """
    One branch of a `par` that has ended.
    """

    failure: NotRequired[Class | None]
    """
    The class of its failure, if it failed.
    """
    name: str
    value: NotRequired[Any]
    """
    Its result as plain JSON, if it succeeded.
    """


class ConfigureParams(TypedDict):
    """
    Opens the runtime whose durable state is in `state_dir`. Sent before every scenario, with an
    empty folder, and again after every kill, with the same folder.
    """

    authority: Authority
    model: Model
    state_dir: str
    targets: list[Target]
    tools: list[Tool]
    verifiers: NotRequired[list[Verifier]]
    worker: NotRequired[Worker | None]
    """
    Present if other processes work on `state_dir` at the same time.
    """


class ConfigureResult(TypedDict):
    """
    The result of `harness/configure`.
    """

    kill: NotRequired[Kill | None]
    """
    What to kill, beyond what `initialize` named, until the next `harness/close`.
    """


Failure = TypedDict(
    "Failure",
    {
        "class": Class,
        "code": NotRequired[str | None],
        "message": str,
        "parallel": NotRequired[bool],
        "span": NotRequired[Span | None],
    },
)


class InstallResultInstalled(TypedDict):
    """
    The result of `harness/install`.
    """

    package: Package
    status: Literal["installed"]


class InstallResultRefused(TypedDict):
    """
    The result of `harness/install`.
    """

    failure: Failure
    status: Literal["refused"]


InstallResult: TypeAlias = InstallResultInstalled | InstallResultRefused
"""
The result of `harness/install`.
"""


class InvalidateResultRefused(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    failure: Failure
    status: Literal["refused"]


InvalidateResult: TypeAlias = InvalidateResultAccepted | InvalidateResultRefused
"""
The result of a method that the runtime may refuse.
"""


class ListResult(TypedDict):
    """
    The result of `harness/list`, in any order.
    """

    packages: list[Package]


class OutcomeRecord(TypedDict):
    """
    An Outcome, with what is known of it.
    """

    failure: NotRequired[Failure | None]
    """
    Why the Evaluation failed, if it did.
    """
    limitations: NotRequired[list[str]]
    """
    What remains in doubt, in words.
    """
    outcome: Outcome
    verification: Verification


class SetDefaultResultRefused(TypedDict):
    """
    The result of `harness/set_default`.
    """

    failure: Failure
    status: Literal["refused"]


SetDefaultResult: TypeAlias = SetDefaultResultSet | SetDefaultResultRefused
"""
The result of `harness/set_default`.
"""


class StartResultRefused(TypedDict):
    """
    The result of `harness/start`.
    """

    failure: Failure
    status: Literal["refused"]


StartResult: TypeAlias = StartResultStarted | StartResultRefused
"""
The result of `harness/start`.
"""


class VerifierResult(TypedDict):
    """
    What one Verifier found.
    """

    asserted_at_node: str
    checked_property: str
    evidence_refs: list[str]
    output: Any
    status: VerifierStatus
    verifier: str
    verifier_result_id: str
    verifier_version: str


class VerifyResultRefused(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    failure: Failure
    status: Literal["refused"]


VerifyResult: TypeAlias = VerifyResultAccepted | VerifyResultRefused
"""
The result of a method that the runtime may refuse.
"""


class AuditResult(TypedDict):
    """
    The result of `harness/audit`. Each list may be in any order.
    """

    branches: NotRequired[list[BranchRecord]]
    effects: NotRequired[list[EffectRecord]]
    inferences: NotRequired[list[InferenceRecord]]
    programs: NotRequired[list[ProgramRecord]]


class AwaitResultFailed(TypedDict):
    """
    The result of `harness/await`.
    """

    failure: Failure
    state: Literal["failed"]


AwaitResult: TypeAlias = (
    AwaitResultRunning
    | AwaitResultWaitingApproval
    | AwaitResultWaitingReconciliation
    | AwaitResultCompleted
    | AwaitResultFailed
    | AwaitResultCancelled
    | AwaitResultUnknown
)
"""
The result of `harness/await`.
"""


class CompleteResultRefused(TypedDict):
    """
    The result of a method that the runtime may refuse.
    """

    failure: Failure
    status: Literal["refused"]


CompleteResult: TypeAlias = CompleteResultAccepted | CompleteResultRefused
"""
The result of a method that the runtime may refuse.
"""


class VerifierRecord(TypedDict):
    """
    A Verifier result, with what it is about.
    """

    environment: str
    """
    The id of the target that the Verifier ran on.
    """
    invalidates: NotRequired[str | None]
    """
    With the status `invalidated`, the result that this withdraws.
    """
    outcome_id: str
    """
    The Outcome that was checked.
    """
    result: VerifierResult


class RecordsResult(TypedDict):
    """
    The result of `harness/records`. Each list is in the order of its commits.
    """

    binding: NotRequired[Binding | None]
    """
    Null if the Evaluation is unknown.
    """
    evidence: list[Evidence]
    format: int
    """
    1.
    """
    outcomes: list[OutcomeRecord]
    verifier_results: list[VerifierRecord]
