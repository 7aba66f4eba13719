// The `task` tool, which begins a sub-turn.
import { newConversation } from './conversation.mjs'

/** @import { Activation, BuiltInTool, Conversation, Participant } from './types.js' */

/** @type {BuiltInTool} */
export const task = {
  name: 'delegate',
  description: 'Hands work to a subagent, and returns its answer.',
  parameters: ({ agent }) => ({
    to: {
      type: 'string',
      enum: [...agent.subagents.keys()],
      description: [...agent.subagents].map(([name, { description }]) => `${name}: ${description}`).join('\n'),
    },
    request: { type: 'string' },
  }),
  run({ to, request }, activation) {
    const conversation = newConversation([request], to)
    participantOf(activation, conversation)
    activation.state.stack.push(conversation)
    return undefined
  },
}

/**
 * Throws if the agent has no such subagent.
 * @param {Activation} activation
 * @param {Conversation} conversation
 * @returns {Participant}
 */
export function participantOf({ agent }, { subagent }) {
  const participant = subagent === undefined ? agent : agent.subagents.get(subagent)
  if (!participant) throw new Error(`there is no subagent named ${subagent}`)
  return participant
}
