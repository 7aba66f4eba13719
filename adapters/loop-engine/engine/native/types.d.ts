import type { Activation as AnyActivation } from '../activation.mjs'
import type * as shared from '../types.js'

export type Activation = AnyActivation<Agent, State>

/** What an agent and a subagent both have. */
export interface Participant {
  systemPrompt: string
  models: shared.Model[]
  /** The ids of built-in tools, and `mcp:SERVER`. */
  tools: string[]
}

export interface Agent extends shared.Agent, Participant {
  subagents: Map<string, Participant & { description: string }>
}

export type Arguments = Record<string, any>

export interface BuiltInTool {
  name: string
  description: string
  /** The schema of each argument. All are required. */
  parameters(activation: Activation): Record<string, { type?: string; [keyword: string]: unknown }>
  /** Gives the result, or nothing if a sub-turn will. What it throws is an error for the model. */
  run(args: Arguments, activation: Activation): string | undefined | Promise<string>
}

/** A tool as the model knows it, and what runs it. */
export interface OfferedTool {
  name: string
  description?: string
  parameters: object
  source: { builtIn: string } | { server: string; tool: string }
}

export interface Message {
  kind: 'prompt' | 'reply' | 'result' | 'summary'
  /** Its input items in OpenAI Responses. */
  items: object[]
}

export interface Conversation {
  subagent?: string
  /** Saved, so that a server whose list changes does not change the prefix. */
  tools?: OfferedTool[]
  messages: Message[]
  /** The calls of the last reply that have no result yet. The last one is the current one. */
  pending: shared.ToolCall[]
  /** A plan that the model has not been shown yet. */
  plan?: unknown[]
}

export interface State extends shared.State {
  /** The agent's conversation, and then that of a running subagent. */
  stack: Conversation[]
  submitted?: { artifact: unknown; route?: string[] }
}
