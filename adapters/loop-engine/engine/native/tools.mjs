// Offers a conversation its tools, and runs a call of one.
import { BUILT_IN_TOOLS } from './built-in-tools.mjs'
import { callMcpTool, listMcpTools } from './mcp.mjs'
import { providerSchema } from './provider-schema.mjs'
import { participantOf } from './subagents.mjs'
import { submit } from './submit.mjs'

/** @import { ToolCall } from '../types.js' */
/** @import { Activation, Arguments, Conversation, OfferedTool } from './types.js' */

const LONGEST_NAME = 128

/**
 * @param {Activation} activation
 * @param {Conversation} conversation
 */
export async function offerTools(activation, conversation) {
  /** @type {OfferedTool[]} */
  const offered = []
  for (const id of participantOf(activation, conversation).tools) {
    if (!id.startsWith('mcp:')) {
      const { name, description } = BUILT_IN_TOOLS[id]
      const properties = BUILT_IN_TOOLS[id].parameters(activation)
      const parameters = { type: 'object', properties, required: Object.keys(properties) }
      offered.push({ name, description, parameters, source: { builtIn: id } })
      continue
    }
    const server = id.slice('mcp:'.length)
    const listed = await listMcpTools(activation, server)
    for (const { name: tool, description, inputSchema } of listed.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      // The number keeps apart two names that differ only in signs that providers refuse.
      const prefix = `t${offered.length}-${server}-`.slice(0, Math.max(0, LONGEST_NAME - tool.length))
      const name = (prefix + tool).replace(/[^\w-]/g, '-')
      offered.push({ name, description, parameters: providerSchema(inputSchema), source: { server, tool } })
    }
  }
  return offered.reverse()
}

/**
 * Throws only if the activation must halt. The call then stays pending.
 * @param {Activation} activation
 * @param {Conversation} conversation
 * @param {ToolCall} call
 * @returns {Promise<string | undefined>} its result, or nothing if it began a sub-turn
 */
export async function runTool(activation, conversation, call) {
  const tool = conversation.tools?.find(({ name }) => name === call.name)
  if (!tool) return `Error: you have no tool named ${call.name}`
  try {
    const args = parseArguments(call.arguments)
    if ('server' in tool.source) return await callMcpTool(activation, tool.source, args)
    const builtIn = BUILT_IN_TOOLS[tool.source.builtIn]
    for (const [name, { type }] of Object.entries(builtIn.parameters(activation))) {
      if (!Object.hasOwn(args, name)) throw new Error(`the argument ${name} is missing`)
      if (type === 'string' && typeof args[name] !== 'string') throw new Error(`the argument ${name} must be a string`)
    }
    return await builtIn.run(args, activation)
  } catch (error) {
    activation.signal.throwIfAborted()
    if (tool.name === submit.name) activation.state.corrections += 1
    return String(error)
  }
}

/**
 * @param {string} json
 * @returns {Arguments}
 */
function parseArguments(json) {
  const args = JSON.parse(json || '{}')
  if (typeof args !== 'object' || args === null || Array.isArray(args)) throw new Error('the arguments must be an object')
  return args
}
