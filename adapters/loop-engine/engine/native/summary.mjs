// Replaces the older messages of a long conversation with a summary.
import { askInConversation } from './request.mjs'

/** @import { Activation, Conversation } from './types.js' */

const BYTES_PER_TOKEN = 3
const DEFAULT_KEPT_MESSAGES = 6
const NOTE = 'Write a short summary of the conversation so far. It will replace these messages.'

/**
 * The call keeps the conversation's prefix, tools included, so that the provider's cache serves it.
 * @param {Activation} activation
 * @param {Conversation} conversation
 */
export async function summarizeIfLong(activation, conversation) {
  const { summarizeTokens, summarizeKeepMessages } = activation.agent.limits
  const { messages } = conversation
  if (Buffer.byteLength(JSON.stringify(messages)) / BYTES_PER_TOKEN <= (summarizeTokens ?? Infinity)) return

  let firstKept = Math.max(1, messages.length - (summarizeKeepMessages ?? DEFAULT_KEPT_MESSAGES))
  // Providers refuse a result that has no call.
  while (messages[firstKept]?.kind === 'result') firstKept -= 1
  const older = messages.slice(1, firstKept)
  if (older.every(({ kind }) => kind === 'summary')) return

  const call = { messages: [messages[0], ...older], note: NOTE, textOnly: true }
  const reply = await askInConversation(activation, conversation, call)
  if (!reply.text) throw new Error('the summary is empty')
  const summary = { role: 'assistant', content: `A summary of my work so far:\n${reply.text}` }
  messages.splice(1, older.length, { kind: 'summary', items: [summary] })
}
