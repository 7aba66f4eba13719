// Resolves each Agent of a configuration, and refuses one that cannot run.
import { ConfigError } from './config.mjs'
import { compile } from './schema.mjs'

/** @import { Config } from './config.mjs' */
/** @import { Agent, Harness, Specs } from './types.js' */

const DEFAULT_SUBMIT_RETRIES = 2

/**
 * Each is imported only if an Agent names it, to keep start-up quick.
 * @type {Record<string, () => Promise<Harness>>}
 */
const HARNESSES = {
  acp: () => import('./acp/harness.mjs'),
  basic: () => import('./native/harness.mjs'),
  deep: () => import('./native/harness.mjs'),
}

/** @param {Config} config */
export async function loadAgents(config) {
  /** @type {Map<string, Agent>} */
  const agents = new Map()
  for (const { metadata } of config.manifests.filter(({ kind }) => kind === 'Agent')) {
    agents.set(metadata.name, await loadAgent(config.find('Agent', metadata.name), config))
  }
  return agents
}

/**
 * @param {Specs['Agent']} spec
 * @param {Config} config
 */
async function loadAgent(spec, config) {
  const name = spec.harness ?? 'basic'
  if (!Object.hasOwn(HARNESSES, name)) throw new ConfigError(`there is no harness named ${name}`)
  const schema = config.find('Schema', spec.writes)
  const agent = {
    harness: await HARNESSES[name](),
    systemPrompt: config.prompt(spec.systemPromptFile),
    reads: spec.reads ?? [],
    limits: { ...spec.limits, maxSubmitRetries: spec.limits?.maxSubmitRetries ?? DEFAULT_SUBMIT_RETRIES },
    models: spec.model ? config.models(spec.model) : [],
    schema,
    validate: compile(schema, spec.writes),
  }
  return agent.harness.configure(agent, spec, config)
}
