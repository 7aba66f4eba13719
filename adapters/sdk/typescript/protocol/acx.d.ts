// Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
/**
 * From the best to the worst.
 */
export type Impact = 'positive' | 'neutral' | 'negative'
/**
 * The verdicts of ACX §4.5, from the least trust to the most.
 */
export type Trust = 'tampered' | 'legacy' | 'portable' | 'trusted' | 'local'
export type Egress = 'none' | 'allowlist' | 'any'
/**
 * Why a walk stopped.
 */
export type Halt =
  | 'limit'
  | 'approval'
  /**
   * An `end` or a `stop` event.
   */
  | 'end'
  /**
   * No edge could be taken.
   */
  | 'stuck'
export type NamespaceProof =
  | {
      challenge: string
      /**
       * The domain that the publisher says is theirs.
       */
      domain: string
      method: 'dns-txt'
      /**
       * All that DNS holds, by name. A key is written as its SPKI in base64.
       */
      records: {
        [k: string]: string[]
      }
      /**
       * Ed25519, over the challenge, in base64.
       */
      signature: string
    }
  | {
      /**
       * The registrar's own name.
       */
      audience: string
      /**
       * GitHub's keys, as a JWK Set.
       */
      keys: unknown
      method: 'github-oidc'
      /**
       * An id-token.
       */
      token: string
    }

/**
 * Keeps a `MissionRule` that was learned in the field, in place (ACX §9.1).
 */
export interface AddRuleParams {
  cartridge: string
  rule: unknown
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface AddRuleResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * An agent as its author holds it, before the export boundary of ACX §7.4.
 */
export interface Agent {
  artifact_id: string
  artifact_version: string
  claims?: Claim[]
  /**
   * Texts for `rom/knowledge/`, by file name.
   */
  knowledge?: {
    [k: string]: string
  }
  publisher_id: string
  records?: Record[]
  /**
   * Texts for `rom/skills/`, by their paths below it.
   */
  skills?: {
    [k: string]: string
  }
}
/**
 * What a capability record is to be minted from (ACX §6.2).
 */
export interface Claim {
  domain: string
  /**
   * The id of the memory record that it rests on.
   */
  from_record?: string | null
  /**
   * Package URLs or plain names, not yet normalised.
   */
  stack: string[]
  task_type: string
}
/**
 * A memory record, with the specification's own field names.
 */
export interface Record {
  codebaseFingerprint?: string | null
  id: string
  impact: Impact
  portable?: boolean | null
  projectLabel: string
  repoId?: string | null
  repoLabel: string
  sourceType: string
  summary: string
  tags: string[]
  timestamp: string
  title: string
  xpAwarded: number
  [k: string]: any
}
/**
 * Validates a registry folder, and writes its `index.json` (ACX §17.1).
 */
export interface BuildIndexParams {
  folder: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface BuildIndexResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Builds a static Exchange from an indexed registry, in the new folder `out` (ACX §17.6).
 */
export interface BuildSiteParams {
  folder: string
  out: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface BuildSiteResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Validates a `.cal.json` or an `.agent-graph.json`, and its signature if it has one.
 */
export interface CheckDocumentParams {
  document: string
  now: string
  /**
   * Whether it must be fit to publish, and so signed.
   */
  publish: boolean
  /**
   * A trust registry.
   */
  registry?: string | null
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface CheckDocumentResult {
  accepted: boolean
  /**
   * As it was recomputed: `sha256:<hex>`.
   */
  digest?: string | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * Absent if it is unsigned, or was refused before a verdict.
   */
  trust?: Trust | null
}
/**
 * A repository as one organisation sees it. As a method, it asks for its fingerprint (ACX §7.2).
 */
export interface Codebase {
  /**
   * What people call it.
   */
  label: string
  /**
   * The URL of the git remote `origin`, if there is one.
   */
  origin?: string | null
  root_commit: string
  /**
   * The installation salt, in hex.
   */
  salt: string
}
/**
 * The publication gate's comparison of a proposed registry with the accepted one.
 */
export interface CompareRegistriesParams {
  accepted: string
  folder: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface CompareRegistriesResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Embeds a record with `local-hash-128` (ACX §7.7).
 */
export interface EmbedParams {
  record: Record
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface EmbedResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  vector?: number[] | null
}
/**
 * Evaluates the condition of an edge (ACX §14.3).
 */
export interface EvaluateParams {
  /**
   * The ids of the RAC items that are available.
   */
  available: string[]
  condition: unknown
  variables: {
    [k: string]: unknown
  }
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface EvaluateResult {
  accepted: boolean
  holds?: boolean | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Makes a signed cartridge of an agent. The implementation supplies whatever else one needs.
 */
export interface ExportParams {
  agent: Agent
  include_field_learned: boolean
  /**
   * Where to write. Nothing is there yet.
   */
  out: string
  /**
   * In RFC 3339.
   */
  signed_at: string
  /**
   * An Ed25519 key in PKCS#8 PEM, made for this case.
   */
  signing_key_pem: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ExportResult {
  accepted: boolean
  /**
   * The scrub gate's report, if it blocked the export.
   */
  leaks?: Leak[] | null
  /**
   * The public key that signed, in SPKI PEM, from an exporter that makes its own key and can be given none.
   */
  own_key_pem?: string | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * One match of the scrub gate (ACX §7.5).
 */
export interface Leak {
  /**
   * In bytes of UTF-8, from 0.
   */
  byte_offset?: number | null
  /**
   * For a file, a text that ends in its name.
   */
  file: string
  rule_id: string
}
export interface Filesystem {
  read?: string[]
  write?: string[]
}
/**
 * A repository as one organisation sees it. As a method, it asks for its fingerprint (ACX §7.2).
 */
export interface FingerprintCodebaseParams {
  /**
   * What people call it.
   */
  label: string
  /**
   * The URL of the git remote `origin`, if there is one.
   */
  origin?: string | null
  root_commit: string
  /**
   * The installation salt, in hex.
   */
  salt: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface FingerprintCodebaseResult {
  accepted: boolean
  fingerprint?: string | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Asks for a record's `artifactFingerprint` (ACX §7.3).
 */
export interface FingerprintRecordParams {
  record: Record
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface FingerprintRecordResult {
  accepted: boolean
  fingerprint?: string | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Negotiates a cartridge's requirements (ACX §8.5). It is accepted if the verdict is `accept`.
 */
export interface HandshakeParams {
  cartridge: string
  host: Offer
}
/**
 * What a host has to offer.
 */
export interface Offer {
  filesystem?: Filesystem
  /**
   * The scopes that each tool is permitted, by its name.
   */
  grants: {
    [k: string]: string[]
  }
  model: ModelFacts
  network?: Network
  /**
   * A secret, sent to it as a bearer token.
   */
  token: string
  /**
   * An MCP server over Streamable HTTP.
   */
  url: string
}
export interface ModelFacts {
  contextWindowTokens: number
  structuredOutput: boolean
  toolUse: boolean
}
export interface Network {
  allowlist?: string[]
  egress?: Egress
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface HandshakeResult {
  accepted: boolean
  /**
   * The compliance descriptor.
   */
  descriptor?: unknown
  /**
   * The JSON-RPC error of a refusal.
   */
  error?: unknown
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Imports a cartridge's memory into a host that works on `codebase` and holds `native`.
 */
export interface ImportParams {
  cartridge: string
  codebase: Codebase
  native: Record[]
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ImportResult {
  accepted: boolean
  /**
   * The host's own memory afterwards.
   */
  native?: Record[] | null
  /**
   * What it holds apart.
   */
  quarantined?: Record[] | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Imports a cartridge's skills, each as the folder `<into>/<name>/`.
 */
export interface InstallSkillsParams {
  cartridge: string
  /**
   * An empty folder.
   */
  into: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface InstallSkillsResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * The skills as the host now lists them, in any order.
   */
  skills?: Skill[] | null
}
/**
 * What a host knows of a skill before it opens it (ACX §5.5, level 1).
 */
export interface Skill {
  description: string
  name: string
}
/**
 * The verifiers that a host trusts, and what it has fetched from them.
 */
export interface Issuers {
  /**
   * Public keys in SPKI PEM, by `verificationMethod`: a DID, `#` and a name.
   */
  keys: {
    [k: string]: string
  }
  /**
   * The `encodedList` of each Bitstring Status List, by its URL.
   */
  status_lists: {
    [k: string]: string
  }
}
/**
 * Adds a field-learned record to a cartridge, in place.
 */
export interface LearnParams {
  cartridge: string
  /**
   * Where it was learned.
   */
  codebase: Codebase
  /**
   * It has no tier yet.
   */
  record: Record
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface LearnResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Describes a cartridge as an A2A agent that is served at `url` (ACX §6.3).
 */
export interface MakeCardParams {
  cartridge: string
  /**
   * An Ed25519 key in PKCS#8 PEM.
   */
  signing_key_pem: string
  url: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface MakeCardResult {
  accepted: boolean
  card?: unknown
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Merges two lists of transferable records (ACX §7.3).
 */
export interface MergeParams {
  existing: Record[]
  incoming: Record[]
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface MergeResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * In any order.
   */
  records?: Record[] | null
}
/**
 * A model that speaks OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.
 */
export interface Model {
  /**
   * A secret, sent as a bearer token.
   */
  api_key: string
  /**
   * Requests go to this URL followed by `/chat/completions`, `/responses` or `/messages`.
   */
  base_url: string
  name: string
}
/**
 * Resolves a cartridge's level (ACX §10). It is accepted if one is proven.
 */
export interface ProveLevelParams {
  cartridge: string
  issuers: Issuers
  now: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ProveLevelResult {
  accepted: boolean
  level?: number | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  tier?: string | null
  /**
   * The task types of the capabilities that count as verified.
   */
  verified?: string[] | null
}
/**
 * Judges a claim to a namespace, as a registrar does (ACX §4.3).
 */
export interface ProveNamespaceParams {
  now: string
  proof: NamespaceProof
  publisher_id: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ProveNamespaceResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Loads a trust registry.
 */
export interface ReadRegistryParams {
  registry: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ReadRegistryResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Does to a cartridge's `vectors`, in place, what the implementation does on import (ACX §7.6).
 */
export interface ReindexParams {
  cartridge: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface ReindexResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Writes an unsigned draft that descends from a signed document (ACX §17.3).
 */
export interface RemixParams {
  document: string
  id: string
  out: string
  version: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface RemixResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Offers these event envelopes to the routes of an Agent Graph, in order (ACX §16.7.1).
 */
export interface RouteParams {
  document: string
  events: unknown[]
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface RouteResult {
  accepted: boolean
  /**
   * The `correlationId` of each convergence that had all its inputs.
   */
  converged?: string[] | null
  /**
   * The `eventId` of each that was delivered, in order.
   */
  delivered?: string[] | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Boots a cartridge, and runs its loop on a task until it ends (ACX §9).
 */
export interface RunParams {
  cartridge: string
  host: Offer
  /**
   * The host's `resource-limits.yaml`, if it has one.
   */
  limits?: string | null
  model: Model
  task: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface RunResult {
  accepted: boolean
  /**
   * The `when` of the stop condition that ended it.
   */
  ended_by?: string | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * Each `OperatorCommandReport` that it emitted.
   */
  reports?: unknown[] | null
}
/**
 * Writes a signed copy of a workflow or an Agent Graph.
 */
export interface SignDocumentParams {
  document: string
  out: string
  publisher_id: string
  signed_at: string
  signing_key_pem: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface SignDocumentResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Staffs a workflow from these cartridges (ACX §14.2). It is accepted if the workflow is ready.
 */
export interface StaffParams {
  cartridges: string[]
  document: string
  issuers: Issuers
  now: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface StaffResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * The ROM digest of the cartridge that was chosen for each alias that has one.
   */
  team?: {
    [k: string]: string
  } | null
}
/**
 * Strips a cartridge to its ROM (ACX §3.4). Accepting says that the hashes are equal.
 */
export interface StripParams {
  cartridge: string
  out: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface StripResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Verifies the images of an OCI layout, and the cartridges in them.
 */
export interface VerifyImageParams {
  layout: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface VerifyImageResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
/**
 * Runs every check that the implementation makes before it would use a cartridge.
 */
export interface VerifyParams {
  cartridge: string
  /**
   * The `keyid` of the verifying instance's own key.
   */
  local_keyid?: string | null
  /**
   * The time to judge expiry by, in RFC 3339.
   */
  now: string
  /**
   * A trust registry. Without one, no key is registered.
   */
  registry?: string | null
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface VerifyResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * The `manifest_hash` that it recomputed, as `sha256:<hex>`.
   */
  rom_digest?: string | null
  /**
   * Absent if the implementation refused before it reached a verdict.
   */
  trust?: Trust | null
}
/**
 * Runs a workflow, with these results in place of its agents' work.
 */
export interface WalkParams {
  /**
   * The tasks that a person has approved.
   */
  approved: string[]
  document: string
  /**
   * For each task, the variables that it sets on each visit. After the last it sets none.
   */
  results: {
    [k: string]: {
      [k: string]: unknown
    }[]
  }
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface WalkResult {
  accepted: boolean
  ended_by?: Halt | null
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
  /**
   * The tasks that ran, in order.
   */
  tasks?: string[] | null
}
/**
 * Writes a cartridge as an OCI image layout, in the new folder `out` (ACX §11).
 */
export interface WriteImageParams {
  cartridge: string
  out: string
  tag: string
}
/**
 * Whether the implementation did what was asked, and what came of it.
 */
export interface WriteImageResult {
  accepted: boolean
  /**
   * Why it refused, for people. No case is judged on these words.
   */
  reasons?: string[] | null
}
