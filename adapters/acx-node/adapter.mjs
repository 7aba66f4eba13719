// Speaks the adapter protocol for the ACX reference tool. Usage: node adapter.mjs CHECKOUT
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'

import { cartridgeMethods } from './cartridges.mjs'
import { documentMethods } from './documents.mjs'
import { levelMethods } from './levels.mjs'
import { registryMethods } from './registries.mjs'
import { Unsupported, upstreamAt } from './upstream.mjs'

/** @typedef {import('./upstream.mjs').Methods} Methods */

if (process.argv.length !== 3) {
  console.error('usage: node adapter.mjs CHECKOUT')
  process.exit(2)
}
const checkout = resolve(process.argv[2])
const upstream = upstreamAt(checkout)
const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))

/** @type {Methods} */
const methods = {
  initialize: () => ({
    protocol_version: 1,
    implementation: { name: 'acx', version },
    families: { acx: { features: ['local-hash-128'] } },
    environment: { node: process.version, storage: 'node:sqlite' },
  }),
  ...(await cartridgeMethods(upstream)),
  ...(await levelMethods(upstream)),
  ...(await documentMethods(upstream)),
  ...(await registryMethods(checkout)),
}

/**
 * The tool refuses by throwing. What the language throws for a slip in the code is a crash instead.
 * @param {{method: string, params: object}} request
 * @returns {object}
 */
function answer({ method, params }) {
  try {
    if (!Object.hasOwn(methods, method)) throw new Unsupported(`the tool has nothing like ${method}`)
    return { result: methods[method](params) }
  } catch (error) {
    if (error instanceof Unsupported) return { error: { code: -32601, message: error.message } }
    if ([TypeError, RangeError, ReferenceError].some((slip) => error instanceof slip)) {
      return { error: { code: -32603, message: String(error) } }
    }
    return { result: { accepted: false, reasons: [String(error)] } }
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line)
  console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer(request) }))
}
