// Resolves the names in a set of manifests, and refuses a set that cannot run.
import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'

import { Ajv2020 } from 'ajv/dist/2020.js'

import { extractedFields } from './artifact.mjs'

/** @import { Agent, Manifest, Specs } from './types.js' */

export class ConfigError extends Error {}

/**
 * @param {Manifest[]} manifests
 * @param {string} promptFolder
 * @returns {Map<string, Agent>}
 */
export function loadAgents(manifests, promptFolder) {
  const names = manifests.filter(({ kind }) => kind === 'Agent').map(({ metadata }) => metadata.name)
  return new Map(names.map((name) => [name, loadAgent(manifests, name, promptFolder)]))
}

/**
 * @param {Manifest[]} manifests
 * @param {string} name
 * @param {string} promptFolder
 * @returns {Agent}
 */
function loadAgent(manifests, name, promptFolder) {
  const spec = find(manifests, 'Agent', name)
  if (spec.harness !== 'acp') throw new ConfigError(`${name}: this engine has only the harness acp`)
  const promptFile = resolve(promptFolder, spec.systemPromptFile)
  if (!existsSync(promptFile)) throw new ConfigError(`${name}: there is no file ${spec.systemPromptFile}`)
  const schema = find(manifests, 'Schema', spec.writes)
  const extracted = extractedFields(schema)
  if (extracted.length > 0 && !spec.model) throw new ConfigError(`${name} needs a model to fill ${extracted.join(', ')}`)
  const aliases = spec.model ? [spec.model, ...(find(manifests, 'Model', spec.model).fallbacks ?? [])] : []
  return {
    systemPrompt: readFileSync(promptFile, 'utf8'),
    reads: spec.reads ?? [],
    permissions: spec.permissions ?? {},
    limits: spec.limits ?? {},
    acp: find(manifests, 'AcpAgent', spec.agent),
    models: aliases.map((alias) => ({ ...find(manifests, 'Model', alias), alias })),
    schema,
    validate: compile(schema, spec.writes),
  }
}

/**
 * @template {keyof Specs} Kind
 * @param {Manifest[]} manifests
 * @param {Kind} kind
 * @param {string | null | undefined} name
 */
function find(manifests, kind, name) {
  const found = manifests.find((manifest) => manifest.kind === kind && manifest.metadata.name === name)
  if (!found) throw new ConfigError(`there is no ${kind} named ${name}`)
  return /** @type {Specs[Kind]} */ (found.spec)
}

/**
 * @param {Specs['Schema']} schema
 * @param {string} name
 */
function compile(schema, name) {
  try {
    return new Ajv2020({ strict: false, allErrors: true, validateFormats: false, validateSchema: false }).compile(schema)
  } catch (error) {
    throw new ConfigError(`the Schema ${name} is not usable: ${error}`)
  }
}
