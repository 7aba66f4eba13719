// Translates the `loop` methods to calls of the engine.
import { Unsupported, poll, serve } from '../sdk/typescript/index.js'

import { ConfigError, loadAgents } from './engine/config.mjs'
import { Engine } from './engine/engine.mjs'
import { LOOP_GUARD_CALLS } from './engine/updates.mjs'

/** @type {Engine} */
let engine

const families = { loop: { limits: { loop_guard_calls: LOOP_GUARD_CALLS } } }

await serve(
  { name: 'loop-engine', version: '0.1.0', families },
  {
    'loop/configure'({ manifests, config_dir, state_dir, workspace, env, sandbox }) {
      try {
        const agents = loadAgents(manifests, config_dir)
        const host = { workspace, env: { ...process.env, ...env }, sandbox: sandbox ?? [] }
        engine = new Engine(agents, host, state_dir)
      } catch (error) {
        if (error instanceof ConfigError) return { refused: error.message }
        throw error
      }
    },
    async 'loop/start'({ agent, ticket, inputs, feedback, choose }) {
      if (choose) throw new Unsupported('the acp harness chooses no route')
      const limits = { maxCostUsd: ticket.max_cost_usd, maxSeconds: ticket.max_seconds }
      const task = { agent, ticket: { id: ticket.id, limits }, inputs: inputs ?? {}, feedback: feedback ?? [] }
      return { activation: await engine.start(task) }
    },
    'loop/await': poll(({ activation }) => engine.get(activation).state.status),
    'loop/pause': ({ activation }) => engine.get(activation).pause(),
    'loop/resume': ({ activation, answer }) => engine.get(activation).resume(answer ?? undefined),
    'loop/ledger': ({ activation }) => ({
      entries: engine.get(activation).state.ledger.map(({ usd, ...entry }) => ({ ...entry, cost_usd: usd })),
    }),
    'loop/close': () => engine?.close(),
  },
)
