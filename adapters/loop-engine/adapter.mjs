// Translates the `loop` methods to calls of the engine.
import { Unsupported, poll, serve } from '../sdk/typescript/index.js'

import { LOOP_GUARD_CALLS } from './engine/acp/updates.mjs'
import { loadAgents } from './engine/agents.mjs'
import { Config, ConfigError } from './engine/config.mjs'
import { Engine } from './engine/engine.mjs'
import { BUILT_IN_TOOLS } from './engine/native/built-in-tools.mjs'

/** @type {Engine} */
let engine

const families = { loop: { limits: { loop_guard_calls: LOOP_GUARD_CALLS } } }

/** From the suite's name for an argument to the engine's. @type {Record<string, Record<string, string>>} */
const ARGUMENTS = {
  submit: { artifact: 'result', route: 'next' },
  task: { subagent: 'to', instructions: 'request' },
  write_todos: { todos: 'steps' },
  'ws.read': { path: 'file' },
  'ws.delete': { path: 'file' },
  'ws.write': { path: 'file', content: 'text' },
  'ws.edit': { path: 'file', old: 'find', new: 'replacement' },
  'ws.exec': { command: 'script' },
}
const tools = Object.fromEntries(
  Object.entries(BUILT_IN_TOOLS).map(([id, { name }]) => [id, { name, arguments: ARGUMENTS[id] }]),
)

await serve(
  { name: 'loop-engine', version: '0.1.0', families },
  {
    async 'loop/configure'({ manifests, config_dir, state_dir, workspace, env, sandbox, mcp_servers, test_command }) {
      const host = {
        workspace,
        env: { ...process.env, ...env },
        sandbox: sandbox ?? [],
        mcpServers: mcp_servers ?? {},
        testCommand: test_command,
      }
      try {
        engine = new Engine(await loadAgents(new Config(manifests, config_dir, host)), host, state_dir)
        return { tools }
      } catch (error) {
        if (error instanceof ConfigError) return { refused: error.message }
        throw error
      }
    },
    async 'loop/start'({ agent, ticket, inputs, feedback, choose }) {
      if (choose && engine.agents.get(agent)?.harness.choosesRoutes === false) {
        throw new Unsupported('its harness chooses no route')
      }
      const limits = { maxCostUsd: ticket.max_cost_usd, maxSeconds: ticket.max_seconds }
      const task = { agent, ticket: { id: ticket.id, limits }, inputs: inputs ?? {}, feedback: feedback ?? [], choose }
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
