// Serves the adapter protocol on stdin and stdout. index.d.ts documents what is exported.
import { lines, send } from './streams.js'

import { setTimeout as sleep } from 'node:timers/promises'
import { inspect } from 'node:util'

const PROTOCOL_VERSION = 1
const SHORTEST_PAUSE_MS = 1
const LONGEST_PAUSE_MS = 20

export class Unsupported extends Error {}

/** @type {typeof import('./index.js').serve} */
export async function serve({ name, version, revision, ...claims }, handlers) {
  const implementation = { name, version, revision }
  const initialize = () => ({ protocol_version: PROTOCOL_VERSION, implementation, ...claims })
  const methods = new Map(Object.entries({ ...handlers, initialize }))
  for await (const line of lines()) {
    if (line.trim()) await send(await respond(line, methods))
  }
  // An open socket or a timer of the implementation would keep the process alive.
  process.exit()
}

/** @type {typeof import('./index.js').poll} */
export function poll(handler) {
  return async (params) => {
    const deadline = performance.now() + params.timeout_ms
    for (let pause = SHORTEST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const status = await handler(params)
      const left = deadline - performance.now()
      if (status.state !== 'running' || left <= 0) return status
      await sleep(Math.min(pause, left))
    }
  }
}

/**
 * @param {string} line
 * @param {Map<string, Function>} methods
 * @returns {Promise<string>}
 */
async function respond(line, methods) {
  let request
  try {
    request = JSON.parse(line)
  } catch (error) {
    return failure(null, -32700, `the request is not JSON: ${error}`)
  }
  if (typeof request?.method !== 'string') return failure(null, -32600, 'the request names no method')
  const { id, method, params } = request
  if (!Number.isInteger(id) && typeof id !== 'string') {
    return failure(null, -32600, "the request's id is neither an integer nor a string")
  }
  const handler = methods.get(method)
  if (!handler) return failure(id, -32601, 'it has no handler for it')
  try {
    return encode({ id, result: (await handler(params ?? {})) ?? {} })
  } catch (error) {
    if (error instanceof Unsupported) return failure(id, -32601, error.message)
    console.error(error)
    return failure(id, -32603, error instanceof Error ? String(error) : inspect(error))
  }
}

/**
 * @param {unknown} id
 * @param {number} code
 * @param {string} message
 * @returns {string}
 */
function failure(id, code, message) {
  return encode({ id, error: { code, message } })
}

/**
 * @param {object} response
 * @returns {string}
 */
function encode(response) {
  const text = JSON.stringify({ jsonrpc: '2.0', ...response }, (key, value) => {
    // It would become null, and the runner would judge a value that the implementation never gave.
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new RangeError(`"${key}" is ${value}, which JSON cannot hold`)
    }
    return value
  })
  // A lone surrogate, in a key or a value, is written as an escape that the runner cannot read.
  return text.replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape === '\\\\' ? escape : '\ufffd'))
}
