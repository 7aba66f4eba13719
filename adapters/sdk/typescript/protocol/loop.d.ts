// Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
export type Access = 'read' | 'write'
export type Permission = 'allow' | 'deny' | 'ask'
export type Answer = 'allow' | 'deny' | 'retry' | 'take_over' | 'close'
export type Reason =
  | 'threshold'
  | 'limit'
  | 'permission'
  | 'loop_guard'
  | 'submit_retries'
  | 'harness_failed'
  /**
   * By `loop/pause`, or by a person's answer.
   */
  | 'requested'
export type State =
  | 'running'
  | 'completed'
  | 'needs_human'
  /**
   * It goes on after `loop/resume`.
   */
  | 'paused'
  /**
   * It has ended with no artifact.
   */
  | 'stopped'
/**
 * One named part of a configuration.
 */
export type Manifest =
  | {
      kind: 'Agent'
      metadata: Metadata
      spec: AgentSpec
    }
  | {
      kind: 'Model'
      metadata: Metadata
      spec: ModelSpec
    }
  /**
   * Its `spec` is a JSON Schema, draft 2020-12.
   */
  | {
      kind: 'Schema'
      metadata: Metadata
      spec: unknown
    }
  | {
      kind: 'AcpAgent'
      metadata: Metadata
      spec: AcpAgentSpec
    }
export type EntryKind =
  | 'tool_call'
  /**
   * An attempt on one alias, whether or not it succeeded.
   */
  | 'model_call'
  /**
   * One `session/prompt`.
   */
  | 'acp_turn'
  /**
   * Anything else, such as a cost that an ACP agent reported.
   */
  | 'other'

/**
 * An external coding agent that speaks the Agent Client Protocol on stdio.
 */
export interface AcpAgentSpec {
  command: string[]
  /**
   * Names only: each value comes from the engine's environment.
   */
  env?: string[]
  model?: string | null
  reportsCost?: boolean
}
/**
 * What an agent must produce, and how it may go about it.
 */
export interface AgentSpec {
  /**
   * With `acp`, an AcpAgent's name.
   */
  agent?: string | null
  execute?: boolean
  /**
   * `basic`, `deep` or `acp`. Absent, it is left to the engine's default.
   */
  harness?: string | null
  limits?: Limits
  /**
   * A Model's name.
   */
  model?: string | null
  /**
   * With `acp`, by ACP tool kind.
   */
  permissions?: {
    [k: string]: Permission
  }
  /**
   * The names of its declared inputs.
   */
  reads?: string[]
  subagents?: Subagent[]
  /**
   * Relative to the configuration's folder.
   */
  systemPromptFile: string
  /**
   * Workspace tools such as `ws.read`, and MCP servers as `mcp:NAME`.
   */
  tools?: string[]
  workspaceAccess?: Access
  /**
   * The name of its artifact's Schema.
   */
  writes: string
}
/**
 * The limits of one activation. One that is null or absent does not apply.
 */
export interface Limits {
  maxCostUsd?: number | null
  maxSeconds?: number | null
  /**
   * How many corrections a turn may get.
   */
  maxSubmitRetries?: number
  /**
   * Prompt and completion tokens together.
   */
  maxTokens?: number | null
  /**
   * The budget threshold, as a percentage of any limit.
   */
  pauseAtPercent?: number | null
  summarizeKeepMessages?: number
  summarizeTokens?: number | null
}
export interface Subagent {
  description: string
  model?: string | null
  name: string
  systemPromptFile: string
  tools?: string[]
}
/**
 * Answers once the activation is not running, or after `timeout_ms`.
 */
export interface AwaitParams {
  activation: string
  timeout_ms: number
}
/**
 * Where an activation stands.
 */
export interface AwaitResult {
  artifact?: unknown
  /**
   * For people; never judged.
   */
  message?: string | null
  /**
   * What a person may answer.
   */
  options?: Answer[] | null
  /**
   * Why it is paused, stopped or in need of a person.
   */
  reason?: Reason | null
  route?: string[] | null
  state: State
}
export interface Choose {
  /**
   * The edge's `min`.
   */
  min: number
  targets: string[]
}
/**
 * Stops all work, and lets go of the folders.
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
 * Loads a configuration and opens the engine on `state_dir`. It resumes nothing.
 */
export interface ConfigureParams {
  /**
   * The folder of the prompt files.
   */
  config_dir: string
  /**
   * Variables to add to the engine's environment.
   */
  env?: {
    [k: string]: string
  }
  manifests: Manifest[]
  /**
   * What `mcp:NAME` stands for.
   */
  mcp_servers?: {
    [k: string]: McpServer
  }
  /**
   * A program and arguments to put before every command that is run. The suite leaves it empty.
   */
  sandbox?: string[]
  /**
   * All that must survive a crash goes here. It is empty at first, and the same after a kill.
   */
  state_dir: string
  /**
   * The shell command that `ws.test` runs.
   */
  test_command?: string | null
  /**
   * The folder in which agents work.
   */
  workspace: string
}
export interface Metadata {
  name: string
}
/**
 * An alias for a model at an OpenAI-compatible endpoint.
 */
export interface ModelSpec {
  /**
   * The variable, in the engine's environment, that holds the bearer token.
   */
  apiKeyEnv?: string | null
  /**
   * Requests go to this, followed by `/chat/completions`, `/responses` or `/messages`.
   */
  baseUrl: string
  /**
   * Other Models, in the order in which they are tried.
   */
  fallbacks?: string[]
  /**
   * The `model` of each request.
   */
  model: string
  readTimeoutSeconds?: number | null
  usdPerMillionTokens?: Prices
}
export interface Prices {
  input: number
  output: number
}
/**
 * An MCP server over Streamable HTTP.
 */
export interface McpServer {
  /**
   * The bearer token.
   */
  token: string
  url: string
}
export interface ConfigureResult {
  /**
   * What else a kill must reach until `loop/close`.
   */
  kill?: Kill | null
  /**
   * Why the engine would not load the configuration, if it would not.
   */
  refused?: string | null
  /**
   * How the model must call each built-in tool, where that is not the default.
   */
  tools?: {
    [k: string]: Spelling
  } | null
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
 * An engine's names for one built-in tool and its arguments.
 */
export interface Spelling {
  /**
   * From the suite's name for an argument to the engine's.
   */
  arguments?: {
    [k: string]: string
  }
  name: string
}
export interface Entry {
  cost_usd?: number
  kind: EntryKind
  /**
   * The alias of a `model_call`.
   */
  model?: string | null
  tokens?: number
}
export interface LedgerParams {
  activation: string
}
/**
 * What an activation was charged, oldest first.
 */
export interface LedgerResult {
  entries: Entry[]
}
/**
 * Asks for a pause. Work in flight may finish or be dropped; no model call begins after the answer.
 */
export interface PauseParams {
  activation: string
}
/**
 * The result of a method that has nothing to report.
 */
export interface PauseResult {
  [k: string]: never
}
/**
 * Goes on after a pause, a crash or a person's answer. It does nothing to one that has ended.
 */
export interface ResumeParams {
  activation: string
  answer?: Answer | null
}
/**
 * The result of a method that has nothing to report.
 */
export interface ResumeResult {
  [k: string]: never
}
/**
 * Begins an activation, and answers without waiting for it.
 */
export interface StartParams {
  /**
   * An Agent's name.
   */
  agent: string
  /**
   * Present when the node chooses among targets.
   */
  choose?: Choose | null
  feedback?: string[]
  /**
   * All that the ticket holds, whether or not the agent declares it.
   */
  inputs?: {
    [k: string]: string
  }
  ticket: Ticket
}
/**
 * Activations with one ticket id share its limits.
 */
export interface Ticket {
  id: string
  max_cost_usd?: number | null
  max_seconds?: number | null
}
export interface StartResult {
  /**
   * Opaque, and good after a restart.
   */
  activation: string
}
