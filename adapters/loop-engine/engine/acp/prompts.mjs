// What the agent is told. Each string becomes a text block of its own.

/** @import { Line, State } from './types.js' */

/** @param {string[]} errors */
export function correctivePrompt(errors) {
  return ['The artifact made from your changes and your final message is not valid. Correct this:', errors.join('\n')]
}

/**
 * A prompt that was cut off is quoted again, since a crash may have kept it from the agent.
 * @param {State['turn']} turn
 * @param {Line[]} history what the session does not know
 */
export function sessionPrompt({ prompt, sent }, history) {
  const transcript = history.map(({ speaker, text }) => `[${speaker}] ${text}`)
  return [
    ...(transcript.length > 0 ? [`The transcript of your earlier session:\n${transcript.join('\n')}`] : []),
    ...(sent ? ['You were interrupted. Go on with this request, and do not redo what is done:'] : []),
    ...prompt,
  ]
}
