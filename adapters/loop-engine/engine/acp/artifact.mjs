// Fills a Schema's fields from the changed files, the final message and one extraction call.
import { askModel } from '../model.mjs'
import { changedFiles } from './workspace.mjs'

/** @import { Activation } from './types.js' */
/** @import { Specs } from '../types.js' */

const FILE_FIELDS = ['files', 'paths']
const SUMMARY_FIELDS = ['summary', 'message']

/** @param {Specs['Schema']} schema */
export function extractedFields(schema) {
  return fields(schema).filter((name) => !FILE_FIELDS.includes(name) && !SUMMARY_FIELDS.includes(name))
}

/**
 * @param {Activation} activation
 * @param {string} finalMessage
 */
export async function readArtifact(activation, finalMessage) {
  const { agent, engine, state } = activation
  const files = await changedFiles(engine.host.workspace, state.base)
  const extracted = await extract(activation, { finalMessage, files })
  const entries = fields(agent.schema).map((name) => {
    if (FILE_FIELDS.includes(name)) return [name, files]
    return [name, SUMMARY_FIELDS.includes(name) ? finalMessage : extracted.get(name)]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** @param {Specs['Schema']} schema */
function fields({ properties = {}, required = [] }) {
  return [...new Set([...Object.keys(properties), ...required])]
}

/**
 * @param {Activation} activation
 * @param {{ finalMessage: string, files: string[] }} work
 * @returns {Promise<Map<string, unknown>>}
 */
async function extract(activation, { finalMessage, files }) {
  const { models, schema } = activation.agent
  const wanted = extractedFields(schema)
  if (wanted.length === 0) return new Map()
  const reply = await askModel(activation, models, {
    instructions: `Answer with a JSON object that has the fields ${wanted.join(', ')} of this schema:\n${JSON.stringify(schema)}`,
    input: `A coding agent changed these files:\n${files.join('\n')}\n\nIts final message:\n${finalMessage}`,
  })
  try {
    return new Map(Object.entries(JSON.parse(reply.text)))
  } catch {
    // Validation then names the fields that are missing.
    return new Map()
  }
}
