// Answers a permission request at once. One that needs a person is cancelled, with its turn.
import { isDeepStrictEqual } from 'node:util'

import { HALTS } from '../statuses.mjs'

/** @import { PermissionOption, RequestPermissionOutcome } from '@agentclientprotocol/sdk' */
/** @import { Activation } from './types.js' */
/** @import { Operation } from './types.js' */

/** In order of preference. After `allow_always`, the agent would stop asking. */
const OPTION_KINDS = { allow: ['allow_once'], deny: ['reject_once', 'reject_always'] }

/**
 * @param {Activation} activation
 * @param {Operation} operation
 * @param {PermissionOption[]} options
 * @returns {RequestPermissionOutcome}
 */
export function answerPermission(activation, operation, options) {
  if (activation.signal.aborted) return { outcome: 'cancelled' }
  const decision = takeAnswer(activation, operation) ?? activation.agent.permissions[operation.kind] ?? 'ask'
  if (decision === 'ask') {
    activation.state.question = operation
    activation.halt({ ...HALTS.permission, message: `${operation.kind}: ${operation.title}` })
    return { outcome: 'cancelled' }
  }
  const [option] = OPTION_KINDS[decision].flatMap((wanted) => options.filter(({ kind }) => kind === wanted))
  if (option) return { outcome: 'selected', optionId: option.optionId }
  activation.halt({ ...HALTS.failed, message: `the agent offers no way to ${decision} "${operation.title}" once` })
  return { outcome: 'cancelled' }
}

/**
 * @param {Activation} activation
 * @param {Operation} operation
 */
function takeAnswer(activation, operation) {
  const { answers } = activation.state
  const index = answers.findIndex((saved) => isDeepStrictEqual(saved.operation, operation))
  if (index < 0) return undefined
  const [{ answer }] = answers.splice(index, 1)
  activation.save()
  return answer
}
