// The saved history of an agent or a subagent.

/** @import { Reply } from '../types.js' */
/** @import { Conversation } from './types.js' */

/**
 * @param {string[]} texts the parts of its first message
 * @param {string} [subagent]
 * @returns {Conversation}
 */
export function newConversation(texts, subagent) {
  const content = texts.map((text) => ({ type: 'input_text', text }))
  return { subagent, messages: [{ kind: 'prompt', items: [{ role: 'user', content }] }], pending: [] }
}

/**
 * A message from the engine to the model.
 * @param {string} content
 */
export function engineMessage(content) {
  return { role: 'developer', content }
}

/**
 * @param {Conversation} conversation
 * @param {Reply} reply
 */
export function addReply(conversation, { text, calls }) {
  const items = [...(text ? [{ role: 'assistant', content: text }] : []), ...calls]
  if (items.length > 0) conversation.messages.push({ kind: 'reply', items })
  conversation.pending = [...calls]
  conversation.plan = undefined
}

/**
 * Answers the current call.
 * @param {Conversation} conversation
 * @param {string} output
 */
export function addResult({ messages, pending }, output) {
  messages.push({ kind: 'result', items: [{ type: 'function_call_output', call_id: pending.pop()?.call_id, output }] })
}
