// Builds a model request: the stable prefix, and then what is sent with this call alone.
import { askModel } from '../model.mjs'
import { engineMessage } from './conversation.mjs'
import { participantOf } from './subagents.mjs'

/** @import { Dimension } from '../types.js' */
/** @import { Activation, Conversation, Message } from './types.js' */

/**
 * @param {Activation} activation
 * @param {Conversation} conversation
 * @param {{ messages: Message[], note?: string, textOnly?: boolean }} call
 */
export function askInConversation(activation, conversation, { messages, note, textOnly }) {
  const { systemPrompt, models } = participantOf(activation, conversation)
  const volatile = [...(note ? [note] : []), budgetBlock(activation.budget())]
  // After a crash, the time must not be less than this block shows.
  activation.save()
  return askModel(activation, models, {
    instructions: systemPrompt,
    tools: conversation.tools?.map(({ name, description, parameters }) => {
      return { type: 'function', name, description, parameters, strict: false }
    }),
    tool_choice: textOnly ? 'none' : undefined,
    input: [...messages.flatMap(({ items }) => items), ...volatile.map(engineMessage)],
  })
}

/** @param {Dimension[]} dimensions */
function budgetBlock(dimensions) {
  const figures = dimensions.map(({ name, used, limit }) => {
    const percent = limit > 0 ? Math.floor((100 * used) / limit) : 100
    return [name, { percent, limit, used: Number(used.toFixed(6)) }]
  })
  return `<budget>${JSON.stringify(Object.fromEntries(figures))}</budget>`
}
