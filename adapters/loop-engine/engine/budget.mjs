// Compares what was used with the limits of the agent and of its ticket.
import { HALTS } from './statuses.mjs'

/** @import { Limits, State, Status } from './types.js' */

/** Sums of decimal amounts can fall just short of a limit that they equal. */
const ROUNDING = 1e-9

/**
 * Notes in `state` each threshold that it reports, so that each pauses once.
 * @param {State} state
 * @param {Limits} limits
 * @param {State[]} ticket every activation of its ticket
 * @returns {Status | undefined}
 */
export function budgetVerdict(state, limits, ticket) {
  const dimensions = [...measure('agent', [state], limits), ...measure('ticket', ticket, state.task.ticket.limits)]
  /** @param {number} percent */
  const reaching = (percent) =>
    dimensions
      .filter(({ used, limit }) => typeof limit === 'number' && used + ROUNDING >= (limit * percent) / 100)
      .map(({ name }) => name)

  const spent = reaching(100)
  if (spent.length > 0) return { ...HALTS.limit, message: spent.join(', ') }
  const passed = reaching(limits.pauseAtPercent ?? 100).filter((name) => !state.passedThresholds.includes(name))
  state.passedThresholds.push(...passed)
  return passed.length > 0 ? { ...HALTS.threshold, message: passed.join(', ') } : undefined
}

/**
 * @param {string} scope
 * @param {State[]} states
 * @param {Limits} limits
 */
function measure(scope, states, limits) {
  const entries = states.flatMap(({ ledger }) => ledger)
  return [
    { name: `${scope} tokens`, used: sum(entries.map(({ tokens }) => tokens ?? 0)), limit: limits.maxTokens },
    { name: `${scope} cost`, used: sum(entries.map(({ usd }) => usd ?? 0)), limit: limits.maxCostUsd },
    { name: `${scope} time`, used: sum(states.map(({ seconds }) => seconds)), limit: limits.maxSeconds },
  ]
}

/** @param {number[]} amounts */
function sum(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0)
}
