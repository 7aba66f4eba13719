# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class AddRuleParams(TypedDict):
    """
    Keeps a `MissionRule` that was learned in the field, in place (ACX §9.1).
    """

    cartridge: str
    rule: Any


class AddRuleResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class BuildIndexParams(TypedDict):
    """
    Validates a registry folder, and writes its `index.json` (ACX §17.1).
    """

    folder: str


class BuildIndexResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class BuildSiteParams(TypedDict):
    """
    Builds a static Exchange from an indexed registry, in the new folder `out` (ACX §17.6).
    """

    folder: str
    out: str


class BuildSiteResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class CheckDocumentParams(TypedDict):
    """
    Validates a `.cal.json` or an `.agent-graph.json`, and its signature if it has one.
    """

    document: str
    now: str
    publish: bool
    """
    Whether it must be fit to publish, and so signed.
    """
    registry: NotRequired[str | None]
    """
    A trust registry.
    """


class Claim(TypedDict):
    """
    What a capability record is to be minted from (ACX §6.2).
    """

    domain: str
    from_record: NotRequired[str | None]
    """
    The id of the memory record that it rests on.
    """
    stack: list[str]
    """
    Package URLs or plain names, not yet normalised.
    """
    task_type: str


class Codebase(TypedDict):
    """
    A repository as one organisation sees it. As a method, it asks for its fingerprint (ACX §7.2).
    """

    label: str
    """
    What people call it.
    """
    origin: NotRequired[str | None]
    """
    The URL of the git remote `origin`, if there is one.
    """
    root_commit: str
    salt: str
    """
    The installation salt, in hex.
    """


class CompareRegistriesParams(TypedDict):
    """
    The publication gate's comparison of a proposed registry with the accepted one.
    """

    accepted: str
    folder: str


class CompareRegistriesResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


Egress: TypeAlias = Literal["none", "allowlist", "any"]


class EmbedResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    vector: NotRequired[list[float] | None]


class EvaluateParams(TypedDict):
    """
    Evaluates the condition of an edge (ACX §14.3).
    """

    available: list[str]
    """
    The ids of the RAC items that are available.
    """
    condition: Any
    variables: dict[str, Any]


class EvaluateResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    holds: NotRequired[bool | None]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class Filesystem(TypedDict):
    read: NotRequired[list[str]]
    write: NotRequired[list[str]]


class FingerprintCodebaseParams(TypedDict):
    """
    A repository as one organisation sees it. As a method, it asks for its fingerprint (ACX §7.2).
    """

    label: str
    """
    What people call it.
    """
    origin: NotRequired[str | None]
    """
    The URL of the git remote `origin`, if there is one.
    """
    root_commit: str
    salt: str
    """
    The installation salt, in hex.
    """


class FingerprintCodebaseResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    fingerprint: NotRequired[str | None]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class FingerprintRecordResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    fingerprint: NotRequired[str | None]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


Halt: TypeAlias = Literal["limit", "approval", "end", "stuck"]
"""
Why a walk stopped.
"""


class HandshakeResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    descriptor: NotRequired[Any]
    """
    The compliance descriptor.
    """
    error: NotRequired[Any]
    """
    The JSON-RPC error of a refusal.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


Impact: TypeAlias = Literal["positive", "neutral", "negative"]
"""
From the best to the worst.
"""


class InstallSkillsParams(TypedDict):
    """
    Imports a cartridge's skills, each as the folder `<into>/<name>/`.
    """

    cartridge: str
    into: str
    """
    An empty folder.
    """


class Issuers(TypedDict):
    """
    The verifiers that a host trusts, and what it has fetched from them.
    """

    keys: dict[str, str]
    """
    Public keys in SPKI PEM, by `verificationMethod`: a DID, `#` and a name.
    """
    status_lists: dict[str, str]
    """
    The `encodedList` of each Bitstring Status List, by its URL.
    """


class Leak(TypedDict):
    """
    One match of the scrub gate (ACX §7.5).
    """

    byte_offset: NotRequired[int | None]
    """
    In bytes of UTF-8, from 0.
    """
    file: str
    """
    For a file, a text that ends in its name.
    """
    rule_id: str


class LearnResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class MakeCardParams(TypedDict):
    """
    Describes a cartridge as an A2A agent that is served at `url` (ACX §6.3).
    """

    cartridge: str
    signing_key_pem: str
    """
    An Ed25519 key in PKCS#8 PEM.
    """
    url: str


class MakeCardResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    card: NotRequired[Any]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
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


class ModelFacts(TypedDict):
    contextWindowTokens: int
    structuredOutput: bool
    toolUse: bool


class NamespaceProofDnsTxt(TypedDict):
    challenge: str
    domain: str
    """
    The domain that the publisher says is theirs.
    """
    method: Literal["dns-txt"]
    records: dict[str, list[str]]
    """
    All that DNS holds, by name. A key is written as its SPKI in base64.
    """
    signature: str
    """
    Ed25519, over the challenge, in base64.
    """


class NamespaceProofGithubOidc(TypedDict):
    audience: str
    """
    The registrar's own name.
    """
    keys: Any
    """
    GitHub's keys, as a JWK Set.
    """
    method: Literal["github-oidc"]
    token: str
    """
    An id-token.
    """


NamespaceProof: TypeAlias = NamespaceProofDnsTxt | NamespaceProofGithubOidc


class Network(TypedDict):
    allowlist: NotRequired[list[str]]
    egress: NotRequired[Egress]


class Offer(TypedDict):
    """
    What a host has to offer.
    """

    filesystem: NotRequired[Filesystem]
    grants: dict[str, list[str]]
    """
    The scopes that each tool is permitted, by its name.
    """
    model: ModelFacts
    network: NotRequired[Network]
    token: str
    """
    A secret, sent to it as a bearer token.
    """
    url: str
    """
    An MCP server over Streamable HTTP.
    """


class ProveLevelParams(TypedDict):
    """
    Resolves a cartridge's level (ACX §10). It is accepted if one is proven.
    """

    cartridge: str
    issuers: Issuers
    now: str


class ProveLevelResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    level: NotRequired[int | None]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    tier: NotRequired[str | None]
    verified: NotRequired[list[str] | None]
    """
    The task types of the capabilities that count as verified.
    """


class ProveNamespaceParams(TypedDict):
    """
    Judges a claim to a namespace, as a registrar does (ACX §4.3).
    """

    now: str
    proof: NamespaceProof
    publisher_id: str


class ProveNamespaceResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class ReadRegistryParams(TypedDict):
    """
    Loads a trust registry.
    """

    registry: str


class ReadRegistryResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class Record(TypedDict):
    """
    A memory record, with the specification's own field names.
    """

    codebaseFingerprint: NotRequired[str | None]
    id: str
    impact: Impact
    portable: NotRequired[bool | None]
    projectLabel: str
    repoId: NotRequired[str | None]
    repoLabel: str
    sourceType: str
    summary: str
    tags: list[str]
    timestamp: str
    title: str
    xpAwarded: float


class ReindexParams(TypedDict):
    """
    Does to a cartridge's `vectors`, in place, what the implementation does on import (ACX §7.6).
    """

    cartridge: str


class ReindexResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class RemixParams(TypedDict):
    """
    Writes an unsigned draft that descends from a signed document (ACX §17.3).
    """

    document: str
    id: str
    out: str
    version: str


class RemixResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class RouteParams(TypedDict):
    """
    Offers these event envelopes to the routes of an Agent Graph, in order (ACX §16.7.1).
    """

    document: str
    events: list[Any]


class RouteResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    converged: NotRequired[list[str] | None]
    """
    The `correlationId` of each convergence that had all its inputs.
    """
    delivered: NotRequired[list[str] | None]
    """
    The `eventId` of each that was delivered, in order.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class RunParams(TypedDict):
    """
    Boots a cartridge, and runs its loop on a task until it ends (ACX §9).
    """

    cartridge: str
    host: Offer
    limits: NotRequired[str | None]
    """
    The host's `resource-limits.yaml`, if it has one.
    """
    model: Model
    task: str


class RunResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    ended_by: NotRequired[str | None]
    """
    The `when` of the stop condition that ended it.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    reports: NotRequired[list[Any] | None]
    """
    Each `OperatorCommandReport` that it emitted.
    """


class SignDocumentParams(TypedDict):
    """
    Writes a signed copy of a workflow or an Agent Graph.
    """

    document: str
    out: str
    publisher_id: str
    signed_at: str
    signing_key_pem: str


class SignDocumentResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class Skill(TypedDict):
    """
    What a host knows of a skill before it opens it (ACX §5.5, level 1).
    """

    description: str
    name: str


class StaffParams(TypedDict):
    """
    Staffs a workflow from these cartridges (ACX §14.2). It is accepted if the workflow is ready.
    """

    cartridges: list[str]
    document: str
    issuers: Issuers
    now: str


class StaffResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    team: NotRequired[dict[str, Any] | None]
    """
    The ROM digest of the cartridge that was chosen for each alias that has one.
    """


class StripParams(TypedDict):
    """
    Strips a cartridge to its ROM (ACX §3.4). Accepting says that the hashes are equal.
    """

    cartridge: str
    out: str


class StripResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


Trust: TypeAlias = Literal["tampered", "legacy", "portable", "trusted", "local"]
"""
The verdicts of ACX §4.5, from the least trust to the most.
"""


class VerifyImageParams(TypedDict):
    """
    Verifies the images of an OCI layout, and the cartridges in them.
    """

    layout: str


class VerifyImageResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class VerifyParams(TypedDict):
    """
    Runs every check that the implementation makes before it would use a cartridge.
    """

    cartridge: str
    local_keyid: NotRequired[str | None]
    """
    The `keyid` of the verifying instance's own key.
    """
    now: str
    """
    The time to judge expiry by, in RFC 3339.
    """
    registry: NotRequired[str | None]
    """
    A trust registry. Without one, no key is registered.
    """


class VerifyResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    rom_digest: NotRequired[str | None]
    """
    The `manifest_hash` that it recomputed, as `sha256:<hex>`.
    """
    trust: NotRequired[Trust | None]
    """
    Absent if the implementation refused before it reached a verdict.
    """


class WalkParams(TypedDict):
    """
    Runs a workflow, with these results in place of its agents' work.
    """

    approved: list[str]
    """
    The tasks that a person has approved.
    """
    document: str
    results: dict[str, list[dict[str, Any]]]
    """
    For each task, the variables that it sets on each visit. After the last it sets none.
    """


class WalkResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    ended_by: NotRequired[Halt | None]
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    tasks: NotRequired[list[str] | None]
    """
    The tasks that ran, in order.
    """


class WriteImageParams(TypedDict):
    """
    Writes a cartridge as an OCI image layout, in the new folder `out` (ACX §11).
    """

    cartridge: str
    out: str
    tag: str


class WriteImageResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class Agent(TypedDict):
    """
    An agent as its author holds it, before the export boundary of ACX §7.4.
    """

    artifact_id: str
    artifact_version: str
    claims: NotRequired[list[Claim]]
    knowledge: NotRequired[dict[str, str]]
    """
    Texts for `rom/knowledge/`, by file name.
    """
    publisher_id: str
    records: NotRequired[list[Record]]
    skills: NotRequired[dict[str, str]]
    """
    Texts for `rom/skills/`, by their paths below it.
    """


class CheckDocumentResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    digest: NotRequired[str | None]
    """
    As it was recomputed: `sha256:<hex>`.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    trust: NotRequired[Trust | None]
    """
    Absent if it is unsigned, or was refused before a verdict.
    """


class EmbedParams(TypedDict):
    """
    Embeds a record with `local-hash-128` (ACX §7.7).
    """

    record: Record


class ExportParams(TypedDict):
    """
    Makes a signed cartridge of an agent. The implementation supplies whatever else one needs.
    """

    agent: Agent
    include_field_learned: bool
    out: str
    """
    Where to write. Nothing is there yet.
    """
    signed_at: str
    """
    In RFC 3339.
    """
    signing_key_pem: str
    """
    An Ed25519 key in PKCS#8 PEM, made for this case.
    """


class ExportResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    leaks: NotRequired[list[Leak] | None]
    """
    The scrub gate's report, if it blocked the export.
    """
    own_key_pem: NotRequired[str | None]
    """
    The public key that signed, in SPKI PEM, from an exporter that makes its own key and can be given none.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class FingerprintRecordParams(TypedDict):
    """
    Asks for a record's `artifactFingerprint` (ACX §7.3).
    """

    record: Record


class HandshakeParams(TypedDict):
    """
    Negotiates a cartridge's requirements (ACX §8.5). It is accepted if the verdict is `accept`.
    """

    cartridge: str
    host: Offer


class ImportParams(TypedDict):
    """
    Imports a cartridge's memory into a host that works on `codebase` and holds `native`.
    """

    cartridge: str
    codebase: Codebase
    native: list[Record]


class ImportResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    native: NotRequired[list[Record] | None]
    """
    The host's own memory afterwards.
    """
    quarantined: NotRequired[list[Record] | None]
    """
    What it holds apart.
    """
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """


class InstallSkillsResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    skills: NotRequired[list[Skill] | None]
    """
    The skills as the host now lists them, in any order.
    """


class LearnParams(TypedDict):
    """
    Adds a field-learned record to a cartridge, in place.
    """

    cartridge: str
    codebase: Codebase
    """
    Where it was learned.
    """
    record: Record
    """
    It has no tier yet.
    """


class MergeParams(TypedDict):
    """
    Merges two lists of transferable records (ACX §7.3).
    """

    existing: list[Record]
    incoming: list[Record]


class MergeResult(TypedDict):
    """
    Whether the implementation did what was asked, and what came of it.
    """

    accepted: bool
    reasons: NotRequired[list[str] | None]
    """
    Why it refused, for people. No case is judged on these words.
    """
    records: NotRequired[list[Record] | None]
    """
    In any order.
    """
