// The `submit` tool, which ends the turn if its artifact and its route are valid.
import { artifactErrors } from '../schema.mjs'
import { providerSchema } from './provider-schema.mjs'

/** @import { Task } from '../types.js' */
/** @import { BuiltInTool } from './types.js' */

/** @type {BuiltInTool} */
export const submit = {
  name: 'finish',
  description: 'Submits your result, and ends your turn.',
  parameters({ agent, state }) {
    const { choose } = state.task
    const next = choose && { type: 'array', items: { enum: choose.targets }, minItems: Math.max(1, choose.min) }
    return { result: providerSchema(agent.schema, '#/properties/result'), ...(next && { next }) }
  },
  run({ result, next }, { agent, state }) {
    const { choose } = state.task
    const errors = [...artifactErrors(agent, result), ...(choose ? routeErrors(next, choose) : [])]
    if (errors.length > 0) throw new Error(errors.join('; '))
    state.submitted = { artifact: result, route: choose ? [...new Set(next)] : undefined }
    return 'Accepted.'
  },
}

/**
 * @param {unknown} route
 * @param {NonNullable<Task['choose']>} choose
 */
function routeErrors(route, { targets, min }) {
  const least = Math.max(1, min)
  const valid = Array.isArray(route) && route.every((target) => targets.includes(target)) && new Set(route).size >= least
  return valid ? [] : [`next must list at least ${least} of ${targets.join(', ')}, and nothing else`]
}
