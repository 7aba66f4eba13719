// The Vercel AI SDK as the `basic` harness. It translates configuration, and adds no behaviour.
import { Unsupported, poll, serve } from '../sdk/typescript/index.js'

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createAnthropic } from '@ai-sdk/anthropic'
import { createMCPClient } from '@ai-sdk/mcp'
import { APICallError, RetryError, ToolLoopAgent, tool } from 'ai'
import library from 'ai/package.json' with { type: 'json' }
import { z } from 'zod'

/** @import { ToolSet } from 'ai' */
/** @import { loop } from '../sdk/typescript/index.js' */
/** @typedef {{ Agent: Required<loop.AgentSpec>, Model: loop.ModelSpec, Schema: z.core.JSONSchema.JSONSchema }} Specs */
/** @typedef {{ artifact?: unknown, route?: string[] }} Submission */

// The library has no `maxTokens` or `maxSubmitRetries` either, but nearly every case sets those.
const ABSENT_LIMITS = /** @type {const} */ (['maxCostUsd', 'maxSeconds', 'pauseAtPercent', 'summarizeTokens'])

/** @type {loop.ConfigureParams} */
let project
/** @type {{ abort: AbortController, status: loop.AwaitResult, error?: unknown }[]} */
const activations = []

/**
 * @template {keyof Specs} Kind
 * @param {Kind} kind
 * @param {string | null} name
 */
function specOf(kind, name) {
  const found = project.manifests.find((manifest) => manifest.kind === kind && manifest.metadata.name === name)
  if (!found) throw new Unsupported(`the library loads no manifests, so it cannot miss the ${kind} ${name}`)
  return /** @type {Specs[Kind]} */ (found.spec)
}

/**
 * @param {Specs['Agent']} spec
 * @param {loop.Ticket} ticket
 */
function requireSupport(spec, ticket) {
  const listsWorkspaceTools = spec.tools.some((name) => name.startsWith('ws.'))
  if ((spec.harness ?? 'basic') !== 'basic' || listsWorkspaceTools) {
    throw new Unsupported('ToolLoopAgent has one loop, and no workspace tools')
  }
  const absent = ABSENT_LIMITS.find((limit) => spec.limits[limit] != null)
  if (absent) throw new Unsupported(`the library has nothing like ${absent}`)
  if (ticket.max_cost_usd != null || ticket.max_seconds != null) {
    throw new Unsupported('the library has no limits that runs share')
  }
}

/** @param {Specs['Agent']} spec */
function systemPrompt({ systemPromptFile }) {
  const path = join(project.config_dir, systemPromptFile)
  if (!existsSync(path)) throw new Unsupported(`the library reads no prompt files, so it cannot miss ${systemPromptFile}`)
  return new TextDecoder().decode(readFileSync(path))
}

/**
 * A tool with no `execute`, so that a valid call of it ends the library's loop.
 *
 * @param {Specs['Schema']} schema
 * @param {loop.Choose | null} [choose]
 */
function submitTool({ $defs, ...artifact }, choose) {
  /** @type {Record<string, Specs['Schema']>} */
  const properties = { artifact }
  if (choose) {
    const items = /** @type {const} */ ({ type: 'string', enum: choose.targets })
    properties.route = { type: 'array', items, minItems: Math.max(choose.min, 1), uniqueItems: true }
  }
  try {
    const inputSchema = z.fromJSONSchema({ type: 'object', properties, required: Object.keys(properties), $defs })
    return tool({ description: 'Submit the artifact.', inputSchema })
  } catch (error) {
    throw new Unsupported(`Zod cannot express the Schema: ${error}`)
  }
}

/** @param {Specs['Agent']} spec */
function connect(spec) {
  const listed = Object.entries(project.mcp_servers ?? {}).filter(([name]) => spec.tools.includes(`mcp:${name}`))
  return Promise.all(
    listed.map(([, { url, token }]) =>
      createMCPClient({ transport: { type: 'http', url, headers: { Authorization: `Bearer ${token}` } } }),
    ),
  )
}

/** @param {ToolSet[]} toolSets */
function merge(toolSets) {
  const entries = toolSets.flatMap((toolSet) => Object.entries(toolSet))
  const merged = Object.fromEntries(entries)
  if (Object.keys(merged).length < entries.length) throw new Unsupported('the library takes one tool of each name')
  return merged
}

/** @param {unknown} error */
function isProviderError(error) {
  const timedOut = error instanceof Error && error.name === 'TimeoutError'
  return timedOut || APICallError.isInstance(error) || RetryError.isInstance(error)
}

/**
 * @param {loop.StartParams} start
 * @param {AbortSignal} abortSignal
 * @returns {Promise<loop.AwaitResult>}
 */
async function run({ agent: name, ticket, inputs = {}, feedback = [], choose }, abortSignal) {
  const spec = specOf('Agent', name)
  requireSupport(spec, ticket)
  const alias = specOf('Model', spec.model)
  const instructions = systemPrompt(spec)
  const submit = submitTool(specOf('Schema', spec.writes), choose)
  const anthropic = createAnthropic({ baseURL: alias.baseUrl, apiKey: project.env?.[alias.apiKeyEnv ?? ''] })
  const clients = await connect(spec)
  try {
    // The two packages pin different versions of `@ai-sdk/provider-utils`, so their tool types differ.
    const toolSets = /** @type {ToolSet[]} */ (await Promise.all(clients.map((client) => client.tools())))
    const tools = merge([...toolSets, { submit }])
    const agent = new ToolLoopAgent({ model: anthropic(alias.model), instructions, tools })
    const { stoppedBy, finalStep } = await agent.generate({
      prompt: [...spec.reads.map((input) => inputs[input]), ...feedback].join('\n\n'),
      timeout: alias.readTimeoutSeconds ? { stepMs: alias.readTimeoutSeconds * 1000 } : undefined,
      abortSignal,
    })
    if (stoppedBy === 'stop-condition') return { state: 'stopped', reason: 'limit' }
    const submitted = finalStep.toolCalls.find((call) => call.toolName === 'submit' && !call.invalid)
    const { artifact, route } = /** @type {Submission} */ (submitted?.input ?? {})
    return { state: 'completed', artifact, route }
  } catch (error) {
    if (error instanceof Unsupported) throw error
    // Only now, so that a case in which no fallback is needed is still judged.
    if (isProviderError(error) && alias.fallbacks?.length) {
      throw new Unsupported(`the library has no fallbacks to try after: ${error}`)
    }
    return { state: 'needs_human', reason: 'harness_failed', message: String(error) }
  } finally {
    await Promise.all(clients.map((client) => client.close()))
  }
}

await serve(
  { name: library.name, version: library.version, families: { loop: {} } },
  {
    'loop/configure'(params) {
      project = params
    },
    'loop/start'(params) {
      /** @type {(typeof activations)[number]} */
      const activation = { abort: new AbortController(), status: { state: 'running' } }
      run(params, activation.abort.signal).then(
        (status) => (activation.status = status),
        (error) => (activation.error = error),
      )
      return { activation: String(activations.push(activation) - 1) }
    },
    'loop/await': poll(({ activation }) => {
      const { status, error } = activations[Number(activation)]
      if (error) throw error
      return status
    }),
    'loop/close'() {
      for (const { abort } of activations.splice(0)) abort.abort()
    },
  },
)
