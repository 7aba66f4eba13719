import type { ValidateFunction } from 'ajv'

import type { Activation } from './activation.mjs'
import type { Config } from './config.mjs'

export interface Limits {
  maxSubmitRetries?: number
  maxTokens?: number | null
  maxCostUsd?: number | null
  maxSeconds?: number | null
  pauseAtPercent?: number | null
  summarizeTokens?: number | null
  summarizeKeepMessages?: number
}

/** The `spec` of each kind of manifest. */
export interface Specs {
  Agent: {
    harness?: string | null
    agent?: string | null
    model?: string | null
    systemPromptFile: string
    reads?: string[]
    writes: string
    tools?: string[]
    workspaceAccess?: 'read' | 'write'
    execute?: boolean
    subagents?: { name: string; description: string; systemPromptFile: string; tools?: string[]; model?: string | null }[]
    permissions?: Record<string, 'allow' | 'deny' | 'ask'>
    limits?: Limits
  }
  AcpAgent: { command: string[]; env?: string[]; model?: string | null; reportsCost?: boolean }
  Model: {
    baseUrl: string
    model: string
    apiKeyEnv?: string | null
    fallbacks?: string[]
    readTimeoutSeconds?: number | null
    usdPerMillionTokens?: { input: number; output: number }
  }
  Schema: { properties?: Record<string, unknown>; required?: string[] }
}

export interface Manifest {
  kind: string
  metadata: { name: string }
  spec: unknown
}

export type Model = Specs['Model'] & { alias: string }

/** An Agent with every name in its manifest resolved. */
export interface Agent {
  harness: Harness
  systemPrompt: string
  reads: string[]
  limits: Limits & { maxSubmitRetries: number }
  /** Its alias, and then that alias's fallbacks. */
  models: Model[]
  schema: Specs['Schema']
  validate: ValidateFunction
}

/** What the module of a harness exports. */
export interface Harness {
  choosesRoutes: boolean
  /** Adds what only this harness reads from a manifest. */
  configure(agent: Agent, spec: Specs['Agent'], config: Config): Agent & Record<string, unknown>
  /** The fields that it adds to the state. */
  initialState(agent: Agent, task: Task, host: Host): object | Promise<object>
  acceptAnswer?(state: State, answer: Answer): void
  /** Throws if the turn fails or the activation must halt. */
  run(activation: Activation): Promise<Status>
}

/** Where agents run. `sandbox` goes before each command. */
export interface Host {
  workspace: string
  env: Record<string, string | undefined>
  sandbox: string[]
  mcpServers: Record<string, { url: string; token: string }>
  testCommand?: string | null
}

export interface Task {
  agent: string
  ticket: { id: string; limits: Limits }
  inputs: Record<string, string>
  feedback: string[]
  choose?: { targets: string[]; min: number } | null
}

export type Answer = 'allow' | 'deny' | 'retry' | 'take_over' | 'close'

export interface Status {
  state: 'running' | 'completed' | 'paused' | 'needs_human' | 'stopped'
  reason?: 'requested' | 'threshold' | 'limit' | 'loop_guard' | 'permission' | 'harness_failed' | 'submit_retries'
  options?: Answer[]
  message?: string
  artifact?: unknown
  route?: string[]
}

export interface LedgerEntry {
  kind: 'acp_turn' | 'tool_call' | 'model_call' | 'other'
  model?: string
  tokens?: number
  usd?: number
}

export interface Dimension {
  name: string
  used: number
  limit: number
}

export interface ToolCall {
  type: 'function_call'
  call_id: string
  name: string
  arguments: string
}

/** The fields of an OpenAI Responses request that do not depend on the alias. */
export interface ModelRequest {
  instructions: string
  tools?: object[]
  tool_choice?: 'none'
  input: string | object[]
}

export interface Reply {
  text: string
  calls: ToolCall[]
}

/** What survives a restart under every harness. */
export interface State {
  id: string
  task: Task
  status: Status
  ledger: LedgerEntry[]
  seconds: number
  /** The budget dimensions whose threshold has already paused it. */
  passedThresholds: string[]
  corrections: number
}
