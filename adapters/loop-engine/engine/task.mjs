// What an agent is told of its task: its declared inputs and the feedback.

/** @import { Agent, Task } from './types.js' */

/**
 * @param {Agent} agent
 * @param {Task} task
 */
export function describeTask({ reads }, { inputs, feedback }) {
  return [
    ...reads.filter((name) => Object.hasOwn(inputs, name)).map((name) => `Input "${name}":\n${inputs[name]}`),
    ...feedback.map((text) => `Feedback:\n${text}`),
  ]
}
