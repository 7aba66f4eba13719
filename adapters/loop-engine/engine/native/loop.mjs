// Takes one step after another, each a model call or a tool call, and saves the state after each.
import { HALTS } from '../statuses.mjs'
import { addReply, addResult, engineMessage } from './conversation.mjs'
import { askInConversation } from './request.mjs'
import { submit } from './submit.mjs'
import { summarizeIfLong } from './summary.mjs'
import { offerTools, runTool } from './tools.mjs'

/** @import { Status } from '../types.js' */
/** @import { Activation, Conversation } from './types.js' */

/**
 * @param {Activation} activation
 * @returns {Promise<Status>}
 */
export async function run(activation) {
  const { agent, signal, state } = activation
  while (!state.submitted) {
    signal.throwIfAborted()
    const conversation = state.stack[state.stack.length - 1]
    const call = conversation.pending.at(-1)
    if (call) {
      const output = await runTool(activation, conversation, call)
      if (output !== undefined) endCall(activation, conversation, output)
    } else if (state.stack.length === 1 && state.corrections > agent.limits.maxSubmitRetries) {
      return HALTS.submitRetries
    } else {
      await takeReply(activation, conversation)
    }
  }
  return { state: 'completed', ...state.submitted }
}

/**
 * @param {Activation} activation
 * @param {Conversation} conversation
 */
async function takeReply(activation, conversation) {
  const { state } = activation
  conversation.tools ??= await offerTools(activation, conversation)
  await summarizeIfLong(activation, conversation)
  const { messages, plan } = conversation
  const note = plan && `Your plan:\n${JSON.stringify(plan)}`
  const reply = await askInConversation(activation, conversation, { messages, note })
  addReply(conversation, reply)
  if (reply.calls.length === 0) {
    if (state.stack.length > 1) {
      state.stack.pop()
      return endCall(activation, state.stack[0], reply.text)
    }
    state.corrections += 1
    messages.push({ kind: 'prompt', items: [engineMessage(`Call a tool. To finish, call ${submit.name}.`)] })
  }
  activation.save()
}

/**
 * @param {Activation} activation
 * @param {Conversation} conversation
 * @param {string} output
 */
function endCall(activation, conversation, output) {
  addResult(conversation, output)
  activation.charge({ kind: 'tool_call' })
}
