import type { Activation as AnyActivation } from '../activation.mjs'
import type * as shared from '../types.js'

export type Activation = AnyActivation<Agent, State>

export interface Agent extends shared.Agent {
  permissions: NonNullable<shared.Specs['Agent']['permissions']>
  acp: shared.Specs['AcpAgent']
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

export interface State extends shared.State {
  /** The commit against which the workspace is compared. */
  base: string
  /** `usd` is the agent's last running total. */
  session?: { id: string; usd: number }
  transcript: Line[]
  /** The current prompt. `finalMessage` is there once the agent has ended its turn. */
  turn: { prompt: string[]; sent?: boolean; finalMessage?: string }
  repeated?: { operation: Operation; count: number }
  /** What a person is being asked about. */
  question?: Operation
  /** A person's answers that the agent has not been given yet. */
  answers: { operation: Operation; answer: 'allow' | 'deny' }[]
}
