// One `session/prompt`, in an agent process that lasts no longer.
import { client } from '@agentclientprotocol/sdk'

import { startAgent } from './agent-process.mjs'
import { answerPermission } from './permissions.mjs'
import { sessionPrompt } from './prompts.mjs'
import { openSession } from './session.mjs'
import { UpdateRecorder } from './updates.mjs'

/** @import { PromptResponse } from '@agentclientprotocol/sdk' */
/** @import { Activation } from './types.js' */

const CANCEL_WAIT_MS = 2000

/**
 * Throws unless the agent ends its turn.
 * @param {Activation} activation
 * @returns {Promise<string>} the agent's final message
 */
export async function runTurn(activation) {
  activation.requireBudget()
  const { agent, engine, signal, state } = activation
  const recorder = new UpdateRecorder(activation)
  /**
   * The session whose prompt is open. Updates at other times, such as those that a load replays, are dropped.
   * @type {string | undefined}
   */
  let prompted
  const app = client()
    .onNotification('session/update', ({ params }) => {
      if (params.sessionId === prompted) recorder.record(params.update)
    })
    .onRequest('session/request_permission', ({ params }) => ({
      outcome: answerPermission(activation, recorder.merge(params.toolCall).operation, params.options),
    }))
  const { peer, end } = startAgent(agent.acp, engine.host, app)

  /** @type {NodeJS.Timeout | undefined} */
  let deadline
  const cancel = () => {
    deadline = setTimeout(end, CANCEL_WAIT_MS)
    // If the agent is gone, the prompt reports that.
    if (prompted) peer.notify('session/cancel', { sessionId: prompted }).catch(() => {})
  }
  signal.addEventListener('abort', cancel)
  try {
    const { session, isNew } = await openSession(peer, activation)
    activation.requireBudget()
    const blocks = sessionPrompt(state.turn, isNew ? state.transcript : [])
    if (!state.turn.sent) state.transcript.push({ speaker: 'user', text: state.turn.prompt.join('\n') })
    state.turn.sent = true
    state.session = session
    activation.charge({ kind: 'acp_turn' })

    prompted = session.id
    /** @type {PromptResponse} */
    const { stopReason } = await peer.request('session/prompt', {
      sessionId: session.id,
      prompt: blocks.map((text) => ({ type: /** @type {const} */ ('text'), text })),
    })
    prompted = undefined
    // A turn with an open question goes on after the answer, however the agent ended it.
    if (stopReason !== 'end_turn' || state.question) throw new Error(`the agent stopped with ${stopReason}`)
    recorder.endOpenCalls()
    return (state.turn.finalMessage = recorder.lastMessage)
  } finally {
    prompted = undefined
    signal.removeEventListener('abort', cancel)
    clearTimeout(deadline)
    activation.save()
    await end()
  }
}
