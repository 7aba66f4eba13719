// The activations of one state folder.
import { randomUUID } from 'node:crypto'

import { Activation } from './activation.mjs'
import { Store } from './store.mjs'

/** @import { Agent, Host, State, Task } from './types.js' */

export class Engine {
  /** @type {Map<string, Activation>} */
  #activations = new Map()

  /**
   * Reads the saved activations, and resumes none.
   * @param {Map<string, Agent>} agents
   * @param {Host} host
   * @param {string} stateFolder
   */
  constructor(agents, host, stateFolder) {
    /** @type {Map<string, Agent>} */
    this.agents = agents
    this.host = host
    this.store = new Store(stateFolder)
    for (const state of this.store.readAll()) this.#add(state)
  }

  /** @param {Task} task */
  async start(task) {
    const agent = this.#agent(task.agent)
    const activation = this.#add({
      id: randomUUID(),
      task,
      status: { state: 'running' },
      ledger: [],
      seconds: 0,
      passedThresholds: [],
      corrections: 0,
      ...(await agent.harness.initialState(agent, task, this.host)),
    })
    activation.resume()
    return activation.state.id
  }

  /** @param {string} id */
  get(id) {
    const activation = this.#activations.get(id)
    if (!activation) throw new Error(`there is no activation ${id}`)
    return activation
  }

  /** @param {string} ticket */
  ofTicket(ticket) {
    return [...this.#activations.values()].filter(({ state }) => state.task.ticket.id === ticket)
  }

  async close() {
    await Promise.all([...this.#activations.values()].map((activation) => activation.pause()))
  }

  /** @param {State} state */
  #add(state) {
    const activation = new Activation(this, this.#agent(state.task.agent), state)
    this.#activations.set(state.id, activation)
    return activation
  }

  /** @param {string} name */
  #agent(name) {
    const agent = this.agents.get(name)
    if (!agent) throw new Error(`there is no Agent named ${name}`)
    return agent
  }
}
