// Compares what was used with the limits of the agent and of its ticket.
import { HALTS } from './statuses.mjs'

/** @import { Dimension, Limits, State, Status } from './types.js' */

/** Sums of decimal amounts can fall just short of a limit that they equal. */
const ROUNDING = 1e-9

/**
 * @param {State} state
 * @param {Limits} limits
 * @param {State[]} ticket every activation of its ticket
 * @returns {Dimension[]} those that have a limit
 */
export function measureBudget(state, limits, ticket) {
  const dimensions = [...measure('agent', [state], limits), ...measure('ticket', ticket, state.task.ticket.limits)]
  return dimensions.flatMap(({ limit, ...rest }) => (typeof limit === 'number' ? [{ ...rest, limit }] : []))
}

/**
 * Notes in `state` each threshold that it reports, so that each pauses once.
 * @param {State} state
 * @param {Dimension[]} dimensions
 * @param {Limits['pauseAtPercent']} pauseAtPercent
 * @returns {Status | undefined}
 */
export function budgetVerdict(state, dimensions, pauseAtPercent) {
  /** @param {number} percent */
  const reaching = (percent) =>
    dimensions.filter(({ used, limit }) => used + ROUNDING >= (limit * percent) / 100).map(({ name }) => name)

  const spent = reaching(100)
  if (spent.length > 0) return { ...HALTS.limit, message: spent.join(', ') }
  const passed = reaching(pauseAtPercent ?? 100).filter((name) => !state.passedThresholds.includes(name))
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
    { name: `${scope} dollars`, used: sum(entries.map(({ usd }) => usd ?? 0)), limit: limits.maxCostUsd },
    { name: `${scope} seconds`, used: sum(states.map(({ seconds }) => seconds)), limit: limits.maxSeconds },
  ]
}

/** @param {number[]} amounts */
function sum(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0)
}
