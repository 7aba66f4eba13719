// Starts, halts and resumes one activation.
import { budgetVerdict } from './budget.mjs'
import { produceArtifact } from './harness.mjs'
import { HALTS } from './statuses.mjs'

/** @import { Engine } from './engine.mjs' */
/** @import { Agent, Answer, LedgerEntry, State, Status } from './types.js' */

const BUDGET_CHECK_MS = 100

export class Activation {
  #controller = new AbortController()
  /** @type {Promise<void> | undefined} */
  #run
  /** @type {number | undefined} */
  #clockReadAt

  /**
   * @param {Engine} engine
   * @param {Agent} agent
   * @param {State} state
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
      if (answer === 'retry') Object.assign(state, { corrections: 0, repeated: undefined })
      else if (state.question) state.answers.push({ operation: state.question, answer })
    }
    state.question = undefined
    this.#controller = new AbortController()
    this.#setStatus({ state: 'running' })
    this.#run = this.#runUntilHalt()
  }

  /** @param {LedgerEntry} entry */
  charge(entry) {
    this.state.ledger.push(entry)
    this.save()
  }

  checkBudget() {
    if (this.signal.aborted) return
    this.#readClock()
    const ticket = this.engine.ofTicket(this.state.task.ticket.id).map(({ state }) => state)
    const verdict = budgetVerdict(this.state, this.agent.limits, ticket)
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
    const timer = setInterval(() => this.checkBudget(), BUDGET_CHECK_MS)
    /** @type {Status} */
    let status
    try {
      status = await produceArtifact(this)
    } catch (error) {
      status = this.signal.aborted ? this.signal.reason : { ...HALTS.failed, message: String(error) }
    }
    clearInterval(timer)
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
