// The ways in which an activation halts with no artifact.

/** @import { Answer, Status } from './types.js' */

/** @type {Answer[]} */
const HAND_OVER = ['retry', 'take_over', 'close']

/** @satisfies {Record<string, Status>} */
export const HALTS = {
  paused: { state: 'paused', reason: 'requested' },
  threshold: { state: 'paused', reason: 'threshold' },
  permission: { state: 'needs_human', reason: 'permission', options: ['allow', 'deny'] },
  failed: { state: 'needs_human', reason: 'harness_failed', options: HAND_OVER },
  submitRetries: { state: 'needs_human', reason: 'submit_retries', options: HAND_OVER },
  loopGuard: { state: 'needs_human', reason: 'loop_guard', options: HAND_OVER },
  limit: { state: 'needs_human', reason: 'limit', options: ['take_over', 'close'] },
  closed: { state: 'stopped', reason: 'requested' },
}
