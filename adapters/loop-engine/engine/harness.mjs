// Prompts the agent until its artifact is valid.
import { readArtifact } from './artifact.mjs'
import { correctivePrompt } from './prompts.mjs'
import { HALTS } from './statuses.mjs'
import { runTurn } from './turn.mjs'

/** @import { Activation } from './activation.mjs' */
/** @import { Status } from './types.js' */

const DEFAULT_SUBMIT_RETRIES = 2

/**
 * Throws if the turn fails or the activation must halt.
 * @param {Activation} activation
 * @returns {Promise<Status>}
 */
export async function produceArtifact(activation) {
  const { agent, state, signal } = activation
  for (;;) {
    // An agent that fails gets a second try. After a halt, that try throws before it starts anything.
    const finalMessage = state.turn.finalMessage ?? (await runTurn(activation).catch(() => runTurn(activation)))
    signal.throwIfAborted()
    const artifact = await readArtifact(activation, finalMessage)
    if (agent.validate(artifact)) return { state: 'completed', artifact }

    const errors = (agent.validate.errors ?? []).map((error) => `artifact${error.instancePath} ${error.message}`)
    state.turn = { prompt: correctivePrompt(errors) }
    state.corrections += 1
    if (state.corrections > (agent.limits.maxSubmitRetries ?? DEFAULT_SUBMIT_RETRIES)) {
      return { ...HALTS.submitRetries, message: errors.join('; ') }
    }
    activation.save()
  }
}
