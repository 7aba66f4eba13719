import type { ValidateFunction } from 'ajv'

export interface Limits {
  maxSubmitRetries?: number
  maxTokens?: number | null
  maxCostUsd?: number | null
  maxSeconds?: number | null
  pauseAtPercent?: number | null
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
  systemPrompt: string
  reads: string[]
  permissions: NonNullable<Specs['Agent']['permissions']>
  limits: Limits
  acp: Specs['AcpAgent']
  /** Its alias, and then that alias's fallbacks. */
  models: Model[]
  schema: Specs['Schema']
  validate: ValidateFunction
}

/** Where agents run. `sandbox` goes before the agent's command. */
export interface Host {
  workspace: string
  env: Record<string, string | undefined>
  sandbox: string[]
}

export interface Task {
  agent: string
  ticket: { id: string; limits: Limits }
  inputs: Record<string, string>
  feedback: string[]
}

export type Answer = 'allow' | 'deny' | 'retry' | 'take_over' | 'close'

export interface Status {
  state: 'running' | 'completed' | 'paused' | 'needs_human' | 'stopped'
  reason?: 'requested' | 'threshold' | 'limit' | 'loop_guard' | 'permission' | 'harness_failed' | 'submit_retries'
  options?: Answer[]
  message?: string
  artifact?: unknown
}

export interface LedgerEntry {
  kind: 'acp_turn' | 'tool_call' | 'model_call' | 'other'
  model?: string
  tokens?: number
  usd?: number
}

/** What makes two tool calls equal. */
export interface Operation {
  kind: string
  title: string
  input: unknown
}

export interface Line {
  speaker: 'user' | 'agent' | 'tool'
  text: string
}

/** All of an activation that survives a restart. */
export interface State {
  id: string
  task: Task
  status: Status
  /** The commit against which the workspace is compared. */
  base: string
  ledger: LedgerEntry[]
  seconds: number
  /** The budget dimensions whose threshold has already paused it. */
  passedThresholds: string[]
  /** `usd` is the agent's last running total. */
  session?: { id: string; usd: number }
  transcript: Line[]
  /** The current prompt. `finalMessage` is there once the agent has ended its turn. */
  turn: { prompt: string[]; sent?: boolean; finalMessage?: string }
  corrections: number
  repeated?: { operation: Operation; count: number }
  /** What a person is being asked about. */
  question?: Operation
  /** A person's answers that the agent has not been given yet. */
  answers: { operation: Operation; answer: 'allow' | 'deny' }[]
}
