// The basic and deep harnesses. They share one loop, and differ only in their tools.
import { ConfigError } from '../config.mjs'
import { describeTask } from '../task.mjs'
import { newConversation } from './conversation.mjs'

/** @import { Config } from '../config.mjs' */
/** @import { Harness, Specs } from '../types.js' */

export { run } from './loop.mjs'

export const choosesRoutes = true

/** @type {Harness['configure']} */
export function configure(agent, spec, config) {
  if (!spec.model) throw new ConfigError('the basic and deep harnesses need a model')
  const deep = spec.harness === 'deep'
  const tools = enabledTools(spec, config)
  const subagents = new Map()
  for (const { name, description, systemPromptFile, model, tools: own } of (deep && spec.subagents) || []) {
    const extra = own?.find((tool) => !tools.includes(tool))
    if (extra) throw new ConfigError(`the subagent ${name} has ${extra}, which its agent lacks`)
    const models = config.models(model ?? spec.model)
    subagents.set(name, { description, systemPrompt: config.prompt(systemPromptFile), models, tools: [...new Set(own)] })
  }
  if (deep) tools.push('write_todos')
  if (subagents.size > 0) tools.push('task')
  return { ...agent, tools: [...tools, 'submit'], subagents }
}

/** @type {Harness['initialState']} */
export function initialState(agent, task) {
  return { stack: [newConversation(['Do your task.', ...describeTask(agent, task)])] }
}

/**
 * The workspace tools and the servers that an agent lists and may use.
 * @param {Specs['Agent']} spec
 * @param {Config} config
 */
function enabledTools({ harness, tools, workspaceAccess, execute }, { host }) {
  const enabled = ['ws.read', ...Object.keys(host.mcpServers).map((server) => `mcp:${server}`)]
  if (harness === 'deep' && workspaceAccess === 'write') enabled.push('ws.write', 'ws.edit', 'ws.delete')
  if (harness === 'deep' && execute) enabled.push('ws.exec', 'ws.test')
  const unknown = tools?.find((tool) => tool.startsWith('mcp:') && !enabled.includes(tool))
  if (unknown) throw new ConfigError(`there is no server for ${unknown}`)
  return [...new Set(tools)].filter((tool) => enabled.includes(tool))
}
