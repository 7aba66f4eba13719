// The acp harness: prompts an external agent until its artifact is valid.
import { ConfigError } from '../config.mjs'
import { artifactErrors } from '../schema.mjs'
import { HALTS } from '../statuses.mjs'
import { describeTask } from '../task.mjs'
import { extractedFields, readArtifact } from './artifact.mjs'
import { correctivePrompt } from './prompts.mjs'
import { runTurn } from './turn.mjs'
import { headCommit } from './workspace.mjs'

/** @import { Answer, Harness, Status } from '../types.js' */
/** @import { Activation, State } from './types.js' */

const BUDGET_CHECK_MS = 100

export const choosesRoutes = false

/** @type {Harness['configure']} */
export function configure(agent, spec, config) {
  const extracted = extractedFields(agent.schema)
  if (extracted.length > 0 && !spec.model) throw new ConfigError(`a model is needed to fill ${extracted.join(', ')}`)
  return { ...agent, permissions: spec.permissions ?? {}, acp: config.find('AcpAgent', spec.agent) }
}

/** @type {Harness['initialState']} */
export async function initialState(agent, task, host) {
  const prompt = [agent.systemPrompt, ...describeTask(agent, task)]
  return { base: await headCommit(host.workspace), transcript: [], turn: { prompt }, answers: [] }
}

/**
 * @param {State} state
 * @param {Answer} answer
 */
export function acceptAnswer(state, answer) {
  if (answer !== 'allow' && answer !== 'deny') state.repeated = undefined
  else if (state.question) state.answers.push({ operation: state.question, answer })
}

/** @param {Activation} activation */
export function run(activation) {
  activation.state.question = undefined
  const timer = setInterval(() => activation.checkBudget(), BUDGET_CHECK_MS)
  return produceArtifact(activation).finally(() => clearInterval(timer))
}

/**
 * @param {Activation} activation
 * @returns {Promise<Status>}
 */
async function produceArtifact(activation) {
  const { agent, state, signal } = activation
  for (;;) {
    // An agent that fails gets a second try. After a halt, that try throws before it starts anything.
    const finalMessage = state.turn.finalMessage ?? (await runTurn(activation).catch(() => runTurn(activation)))
    signal.throwIfAborted()
    const artifact = await readArtifact(activation, finalMessage)
    const errors = artifactErrors(agent, artifact)
    if (errors.length === 0) return { state: 'completed', artifact }

    state.turn = { prompt: correctivePrompt(errors) }
    state.corrections += 1
    if (state.corrections > agent.limits.maxSubmitRetries) return { ...HALTS.submitRetries, message: errors.join('; ') }
    activation.save()
  }
}
