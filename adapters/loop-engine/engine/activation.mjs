// Starts, halts and resumes one activation.
import { budgetVerdict, measureBudget } from './budget.mjs'
import { HALTS } from './statuses.mjs'

/** @import { Engine } from './engine.mjs' */
/** @import { Agent, Answer, LedgerEntry, State, Status } from './types.js' */

/**
 * @template {Agent} [A=Agent]
 * @template {State} [S=State]
 */
export class Activation {
  #controller = new AbortController()
  /** @type {Promise<void> | undefined} */
  #run
  /** @type {number | undefined} */
  #clockReadAt

  /**
   * @param {Engine} engine
   * @param {A} agent
   * @param {S} state
   */
  constructor(engine, agent, state) {
    this.engine = engine
    this.agent = agent
    this.state = state
  }

  /** Aborted, with the coming status as its reason, once the run must halt. */
  get signal() {
    return this.#controller.signal
  }

  /**
   * Asks the run to halt. The first reason holds.
   * @param {Status} status
   */
  halt(status) {
    this.#controller.abort(status)
  }

  async pause() {
    if (this.state.status.state !== 'running') return
    if (!this.#run) return this.#setStatus(HALTS.paused)
    this.halt(HALTS.paused)
    await this.#run
  }

  /** @param {Answer} [answer] */
  resume(answer) {
    const { state } = this
    const { status } = state
    if (this.#run || status.state === 'completed' || status.state === 'stopped') return
    if (status.state === 'needs_human') {
      if (!answer || !status.options?.includes(answer)) return
      if (answer === 'close' || answer === 'take_over') return this.#setStatus(HALTS.closed)
      if (answer === 'retry') state.corrections = 0
      this.agent.harness.acceptAnswer?.(state, answer)
    }
    this.#controller = new AbortController()
    this.#setStatus({ state: 'running' })
    this.#run = this.#runUntilHalt()
  }

  /** @param {LedgerEntry} entry */
  charge(entry) {
    this.state.ledger.push(entry)
    this.save()
  }

  budget() {
    this.#readClock()
    const ticket = this.engine.ofTicket(this.state.task.ticket.id).map(({ state }) => state)
    return measureBudget(this.state, this.agent.limits, ticket)
  }

  checkBudget() {
    if (this.signal.aborted) return
    const verdict = budgetVerdict(this.state, this.budget(), this.agent.limits.pauseAtPercent)
    if (verdict) this.halt(verdict)
  }

  /** Throws if no paid call may begin. */
  requireBudget() {
    this.checkBudget()
    this.signal.throwIfAborted()
  }

  save() {
    this.#readClock()
    this.engine.store.write(this.state)
  }

  async #runUntilHalt() {
    this.#clockReadAt = performance.now()
    /** @type {Status} */
    let status
    try {
      status = await this.agent.harness.run(this)
    } catch (error) {
      status = this.signal.aborted ? this.signal.reason : { ...HALTS.failed, message: String(error) }
    }
    this.#setStatus(status)
    this.#clockReadAt = this.#run = undefined
  }

  #readClock() {
    if (this.#clockReadAt === undefined) return
    const now = performance.now()
    this.state.seconds += (now - this.#clockReadAt) / 1000
    this.#clockReadAt = now
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.state.status = status
    this.save()
  }
}
