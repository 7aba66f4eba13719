// Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
/**
 * The nine classes of Harness §10, and two that Yao's semantics add.
 */
export type Class =
  | 'invalid-package'
  | 'denied-capability'
  | 'invalid-entry'
  | 'inference'
  | 'tool'
  | 'verification'
  | 'resource'
  | 'stale'
  | 'internal'
  | 'value'
  | 'cancelled'
/**
 * Who makes a claim.
 */
export type AuthorityClass =
  /**
   * The runtime says how the program ended.
   */
  | 'runtime'
  /**
   * The program says so itself, with `outcome.commit`.
   */
  | 'harness'
/**
 * The result of `harness/await`.
 */
export type AwaitResult =
  /**
   * It will move on by itself. That includes waiting for the model or a tool.
   */
  | {
      state: 'running'
    }
  | (Wait & {
      state: 'waiting'
    })
  | {
      state: 'completed'
      /**
       * The terminal value, as plain JSON.
       */
      value: unknown
      verification: Verification
    }
  | {
      failure: Failure
      state: 'failed'
    }
  | {
      state: 'cancelled'
    }
  /**
   * The runtime knows no such Evaluation.
   */
  | {
      state: 'unknown'
    }
/**
 * What a waiting Evaluation waits for.
 */
export type Wait =
  /**
   * A decision on one call of `tool`; `approval` names it in `harness/approve`.
   */
  | {
      approval: string
      reason: 'approval'
      tool: string
    }
  /**
   * Someone to find out whether a non-idempotent call that a crash cut off took effect.
   */
  | {
      reason: 'reconciliation'
    }
/**
 * Whether a Verifier has checked an Outcome (Harness §5.4).
 */
export type Verification = 'unverified' | 'verified'
/**
 * The result of a method that the runtime may refuse.
 */
export type CompleteResult =
  | {
      status: 'accepted'
    }
  | {
      failure: Failure
      status: 'refused'
    }
/**
 * The result of `harness/install`.
 */
export type InstallResult =
  | {
      package: Package
      status: 'installed'
    }
  | {
      failure: Failure
      status: 'refused'
    }
/**
 * Who owns an Entry Program's Evaluation Loop.
 */
export type Owner = 'runtime' | 'model'
/**
 * The result of a method that the runtime may refuse.
 */
export type InvalidateResult =
  | {
      status: 'accepted'
    }
  | {
      failure: Failure
      status: 'refused'
    }
/**
 * A Verifier answers with one of the first three. The runtime gives the others.
 */
export type VerifierStatus = 'pass' | 'fail' | 'indeterminate' | 'error' | 'invalidated'
/**
 * The result of `harness/set_default`.
 */
export type SetDefaultResult =
  | {
      status: 'set'
    }
  | {
      failure: Failure
      status: 'refused'
    }
/**
 * The result of `harness/start`.
 */
export type StartResult =
  | {
      evaluation: string
      status: 'started'
    }
  | {
      failure: Failure
      status: 'refused'
    }
/**
 * The result of a method that the runtime may refuse.
 */
export type VerifyResult =
  | {
      status: 'accepted'
    }
  | {
      failure: Failure
      status: 'refused'
    }

/**
 * Decides one approval. A decision on one that is no longer pending does nothing.
 */
export interface ApproveParams {
  allow: boolean
  approval: string
  evaluation: string
}
/**
 * The result of a method that has nothing to report.
 */
export interface ApproveResult {
  [k: string]: never
}
/**
 * Reads the audit of an Evaluation, with all its children and branches.
 */
export interface AuditParams {
  evaluation: string
}
/**
 * The result of `harness/audit`. Each list may be in any order.
 */
export interface AuditResult {
  branches?: BranchRecord[]
  effects?: EffectRecord[]
  inferences?: InferenceRecord[]
  programs?: ProgramRecord[]
}
/**
 * One branch of a `par` that has ended.
 */
export interface BranchRecord {
  /**
   * The class of its failure, if it failed.
   */
  failure?: Class | null
  name: string
  /**
   * Its result as plain JSON, if it succeeded.
   */
  value?: unknown
}
/**
 * One tool effect, however often it was delivered.
 */
export interface EffectRecord {
  principal: string
  /**
   * The effective capabilities under which it was authorised, as tool names.
   */
  scope: string[]
  tool: string
  /**
   * As sent in the call's `_meta`.
   */
  work_id: string
}
/**
 * One nested inference, however many model requests it took.
 */
export interface InferenceRecord {
  id: string
  /**
   * The id of the Evaluation that `harness/start` returned.
   */
  parent: string
}
/**
 * One admitted Program Value.
 */
export interface ProgramRecord {
  /**
   * `sha256:` and 64 lowercase hexadecimal digits (Yao Core §12).
   */
  hash: string
  /**
   * The id of the inference that produced it.
   */
  producer: string
}
/**
 * The three of the six bounds of Harness §7 that the host sets. Each is a set of tool names.
 */
export interface Authority {
  /**
   * What deployment and runtime policy allow.
   */
  policy: string[]
  principal: Principal
  /**
   * What the policy of each tool's Execution Target allows.
   */
  target: string[]
}
/**
 * The one on whose behalf Evaluations run.
 */
export interface Principal {
  id: string
  tools: string[]
}
/**
 * Replaces the authority while Evaluations run. Sent only if `live-revocation` is claimed.
 */
export interface AuthorizeParams {
  authority: Authority
}
/**
 * The result of a method that has nothing to report.
 */
export interface AuthorizeResult {
  [k: string]: never
}
/**
 * Reports an Evaluation's state: when it is no longer `running`, or after `timeout_ms`, or sooner.
 */
export interface AwaitParams {
  evaluation: string
  timeout_ms: number
}
/**
 * Why a runtime refused something, or why an Evaluation failed.
 */
export interface Failure {
  class: Class
  /**
   * The runtime's stable diagnostic code, if it has one.
   */
  code?: string | null
  message: string
  /**
   * Whether it is the failure of a `par` (Yao Semantics §10). Its class is then that of a failed branch.
   */
  parallel?: boolean
  span?: Span | null
}
/**
 * Where the primary span of a failure starts, in the source as it was installed.
 */
export interface Span {
  /**
   * From 1.
   */
  column: number
  /**
   * For a folder package, the file's path inside it.
   */
  file?: string | null
  /**
   * From 1.
   */
  line: number
}
/**
 * The immutable reference from one Evaluation to an exact package (Harness §3.6).
 */
export interface Binding {
  evaluation: string
  hash: string
  id: string
  /**
   * The Objective whose default was used, if one was.
   */
  inherited_from?: string | null
  version: string
}
/**
 * Reads an Evaluation's Binding.
 */
export interface BindingParams {
  evaluation: string
}
/**
 * The result of `harness/binding`.
 */
export interface BindingResult {
  /**
   * Null if the Evaluation is unknown, or runs with no Harness.
   */
  binding?: Binding | null
}
/**
 * Cancels an Evaluation, without waiting for calls in flight. One that has ended stays as it is.
 */
export interface CancelParams {
  evaluation: string
}
/**
 * The result of a method that has nothing to report.
 */
export interface CancelResult {
  [k: string]: never
}
/**
 * Stops all work and lets go of `state_dir`, without waiting for calls in flight.
 */
export interface CloseParams {
  [k: string]: never
}
/**
 * The result of a method that has nothing to report.
 */
export interface CloseResult {
  [k: string]: never
}
/**
 * Hands in a tool call's result, as a target that answers out of band would.
 */
export interface CompleteParams {
  evaluation: string
  /**
   * The fencing token of the delivery that this answers.
   */
  fence: number
  result: unknown
  work_id: string
}
/**
 * Opens the runtime whose durable state is in `state_dir`. Sent before every scenario, with an
 * empty folder, and again after every kill, with the same folder.
 */
export interface ConfigureParams {
  authority: Authority
  model: Model
  state_dir: string
  targets: Target[]
  tools: Tool[]
  verifiers?: Verifier[]
  /**
   * Present if other processes work on `state_dir` at the same time.
   */
  worker?: Worker | null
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
 * An Execution Target: an MCP server over Streamable HTTP.
 */
export interface Target {
  id: string
  /**
   * A secret, sent as a bearer token.
   */
  token: string
  url: string
}
/**
 * A tool that the deployment knows. Being known grants nothing.
 */
export interface Tool {
  description: string
  /**
   * Whether running a call twice is harmless.
   */
  idempotent: boolean
  /**
   * A JSON Schema for the arguments.
   */
  input_schema: unknown
  name: string
  /**
   * Whether each call waits for `harness/approve`.
   */
  needs_approval: boolean
  /**
   * A JSON Schema for the result.
   */
  output_schema?: unknown
  /**
   * The id of the target that serves it.
   */
  target: string
}
/**
 * A Verifier that the deployment knows: an MCP tool that only the runtime calls.
 */
export interface Verifier {
  /**
   * The name of its tool.
   */
  name: string
  /**
   * What it checks.
   */
  property: string
  /**
   * The id of the target that serves it.
   */
  target: string
  version: string
}
/**
 * One of the processes that share a store.
 */
export interface Worker {
  /**
   * No two live workers have the same.
   */
  id: string
  /**
   * How long it may be silent before another takes over its work.
   */
  lease_ms: number
}
/**
 * The result of `harness/configure`.
 */
export interface ConfigureResult {
  /**
   * What to kill, beyond what `initialize` named, until the next `harness/close`.
   */
  kill?: Kill | null
}
/**
 * How to crash the parts of an implementation that are outside the adapter's process group.
 */
export interface Kill {
  /**
   * A program and its arguments, run without a shell, that ends the implementation abruptly.
   */
  command?: string[]
  /**
   * The same, to stop it where it is. `pids` get SIGSTOP.
   */
  freeze?: string[]
  /**
   * Processes that get SIGKILL.
   */
  pids?: number[]
  /**
   * The same, to let it go on. `pids` get SIGCONT.
   */
  wake?: string[]
}
/**
 * What one `evidence.commit` stored.
 */
export interface Evidence {
  /**
   * `sha256:` and the hash of `value` in the canonical form of RFC 8785.
   */
  content_hash: string
  evidence_id: string
  kind: string
  producer: string
  /**
   * The ids of the Evidence that it rests on.
   */
  references: string[]
  /**
   * The Context that it was committed in.
   */
  scope: string
  /**
   * The Evaluation that committed it.
   */
  source: string
  value: unknown
  /**
   * The hash of the package that defines its `kind`.
   */
  version: string
}
/**
 * Admits the package at `path`, a file or a folder, into the catalog.
 */
export interface InstallParams {
  path: string
}
/**
 * What loading a package produced (HNS §3).
 */
export interface Package {
  /**
   * The logical id of the Entry Program.
   */
  entry: string
  /**
   * The content identity. It is only ever compared with others from the same implementation.
   */
  hash: string
  id: string
  owner: Owner
  title: string
  version: string
}
/**
 * Withdraws a Verifier result, by adding one.
 */
export interface InvalidateParams {
  evaluation: string
  reason: string
  verifier_result_id: string
}
/**
 * Lists the catalog.
 */
export interface ListParams {
  [k: string]: never
}
/**
 * The result of `harness/list`, in any order.
 */
export interface ListResult {
  packages: Package[]
}
/**
 * Reads the Agent's identity and persistent Mind.
 */
export interface MindParams {
  [k: string]: never
}
/**
 * The result of `harness/mind`.
 */
export interface MindResult {
  agent: string
  /**
   * The persistent Mind in any shape, without timestamps, counters or history.
   */
  content: unknown
  /**
   * The ids of the Evaluations whose transactions made that content (Harness §8).
   */
  sources?: string[]
}
/**
 * A claim about how work turned out.
 */
export interface Outcome {
  /**
   * The runtime's name for the point at which it was asserted.
   */
  asserted_at_node: string
  authority_class: AuthorityClass
  evidence_refs: string[]
  outcome_id: string
  producer: string
  /**
   * The Evaluation that it is about.
   */
  scope: string
  /**
   * Of the runtime: `completed`, `failed` or `cancelled`. Of a Harness: `succeeded`, `failed` or `blocked`.
   */
  status: string
  /**
   * Whether it is the end of the Evaluation's program.
   */
  terminal: boolean
  value?: unknown
}
/**
 * An Outcome, with what is known of it.
 */
export interface OutcomeRecord {
  /**
   * Why the Evaluation failed, if it did.
   */
  failure?: Failure | null
  /**
   * What remains in doubt, in words.
   */
  limitations?: string[]
  outcome: Outcome
  verification: Verification
}
/**
 * Names an installed package.
 */
export interface PackageRef {
  /**
   * The content identity that the caller insists on.
   */
  hash?: string | null
  id: string
  /**
   * Left out, it asks for the latest version; a runtime with no such view refuses.
   */
  version?: string | null
}
/**
 * Reads an Evaluation's portable records.
 */
export interface RecordsParams {
  evaluation: string
}
/**
 * The result of `harness/records`. Each list is in the order of its commits.
 */
export interface RecordsResult {
  /**
   * Null if the Evaluation is unknown.
   */
  binding?: Binding | null
  evidence: Evidence[]
  /**
   * 1.
   */
  format: number
  outcomes: OutcomeRecord[]
  verifier_results: VerifierRecord[]
}
/**
 * A Verifier result, with what it is about.
 */
export interface VerifierRecord {
  /**
   * The id of the target that the Verifier ran on.
   */
  environment: string
  /**
   * With the status `invalidated`, the result that this withdraws.
   */
  invalidates?: string | null
  /**
   * The Outcome that was checked.
   */
  outcome_id: string
  result: VerifierResult
}
/**
 * What one Verifier found.
 */
export interface VerifierResult {
  asserted_at_node: string
  checked_property: string
  evidence_refs: string[]
  output: unknown
  status: VerifierStatus
  verifier: string
  verifier_result_id: string
  verifier_version: string
}
/**
 * Takes up whatever unfinished work `state_dir` holds, without waiting for it.
 */
export interface RecoverParams {
  [k: string]: never
}
/**
 * The result of a method that has nothing to report.
 */
export interface RecoverResult {
  [k: string]: never
}
/**
 * Sets or replaces the default package of an Objective, which is created if it is new.
 */
export interface SetDefaultParams {
  objective: string
  package: PackageRef
}
/**
 * Binds and starts an Evaluation, without waiting for the model or a tool.
 */
export interface StartParams {
  /**
   * The Principal's request.
   */
  input: string
  /**
   * The Evaluation's capability lease, as tool names. Left out, it narrows nothing.
   */
  lease?: string[] | null
  objective?: string | null
  /**
   * The package to bind. Left out, the Objective's default is used, if there is one.
   */
  package?: PackageRef | null
  /**
   * The Verifiers that must each pass its Outcome before it counts as completed.
   */
  verifiers?: string[]
}
/**
 * Has a Verifier check a completed Evaluation, without waiting for its answer.
 */
export interface VerifyParams {
  evaluation: string
  verifier: string
}
