// One model call through OpenAI Responses, with the provider's retries and the alias's fallbacks.
import { setTimeout as sleep } from 'node:timers/promises'

/** @import { Activation } from './activation.mjs' */
/** @import { Model, ModelRequest, Reply, ToolCall } from './types.js' */
/**
 * @typedef {object} Body
 * @property {string} [status]
 * @property {(ToolCall | { type: 'message', content: { type: string, text: string }[] })[]} output
 * @property {{ input_tokens: number, output_tokens: number }} [usage]
 */

const RETRIED_STATUSES = [429, 500, 502, 503, 504]
const BACKOFF_SECONDS = [1, 2, 4]
const LONGEST_WAIT_SECONDS = 30
const DEFAULT_TIMEOUT_SECONDS = 120

/**
 * @param {Activation} activation
 * @param {Model[]} models an alias, and then its fallbacks
 * @param {ModelRequest} request
 * @returns {Promise<Reply>}
 */
export async function askModel(activation, models, request) {
  /** @type {string[]} */
  const failures = []
  for (const model of models) {
    activation.requireBudget()
    const body = await callProvider(activation, model, request).catch((error) => {
      failures.push(`${model.alias}: ${error}`)
    })
    const { input_tokens: read = 0, output_tokens: written = 0 } = body?.usage ?? {}
    const prices = model.usdPerMillionTokens ?? { input: 0, output: 0 }
    const usd = (read * prices.input + written * prices.output) / 1e6
    activation.charge({ kind: 'model_call', model: model.alias, tokens: read + written, usd })
    if (!body) continue
    if ((body.status ?? 'completed') === 'completed') return readReply(body)
    failures.push(`${model.alias}: the reply is ${body.status}`)
  }
  throw new Error(failures.join('; '))
}

/**
 * Leaves out the ids of the items, which name nothing since no response is stored.
 * @param {Body} body
 * @returns {Reply}
 */
function readReply({ output }) {
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []))
  const texts = parts.filter(({ type }) => type === 'output_text').map(({ text }) => text)
  const calls = output.filter((item) => item.type === 'function_call')
  return {
    text: texts.join(''),
    calls: calls.map(({ type, call_id, name, arguments: json }) => ({ type, call_id, name, arguments: json })),
  }
}

/**
 * @param {Activation} activation
 * @param {Model} model
 * @param {ModelRequest} request
 * @returns {Promise<Body>}
 */
async function callProvider({ engine, signal }, model, request) {
  const key = model.apiKeyEnv && engine.host.env[model.apiKeyEnv]
  for (let retries = 0; ; retries += 1) {
    const timeout = AbortSignal.timeout(Math.ceil(1000 * (model.readTimeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS)))
    const response = await fetch(`${model.baseUrl}/responses`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: model.model, store: false, ...request }),
      signal: AbortSignal.any([signal, timeout]),
    }).catch((error) => {
      if (signal.aborted || timeout.aborted) throw error
    })
    if (response?.ok) return /** @type {Promise<Body>} */ (response.json())
    await response?.body?.cancel()
    const mayPass = !response || RETRIED_STATUSES.includes(response.status)
    if (!mayPass || retries === BACKOFF_SECONDS.length) throw new Error(response ? `status ${response.status}` : 'no connection')
    const seconds = retryAfter(response?.headers.get('retry-after')) ?? BACKOFF_SECONDS[retries]
    await sleep(1000 * Math.min(seconds, LONGEST_WAIT_SECONDS), undefined, { signal })
  }
}

/**
 * @param {string | null | undefined} header seconds, or a date
 * @returns {number | undefined} seconds
 */
function retryAfter(header) {
  if (!header) return undefined
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0)
}
