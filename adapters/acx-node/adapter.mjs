// Speaks the adapter protocol for the ACX reference tool. Usage: node adapter.mjs CHECKOUT
import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

import { cartridgeMethods } from './cartridges.mjs'
import { documentMethods } from './documents.mjs'
import { libraryMethods } from './library.mjs'
import { registryMethods } from './registries.mjs'
import { Crash, SLIPS, Tool, Unsupported } from './tool.mjs'

/** @typedef {import('./tool.mjs').Methods} Methods */

if (process.argv.length !== 3) {
  console.error('usage: node adapter.mjs CHECKOUT')
  process.exit(2)
}
const checkout = realpathSync(process.argv[2])
const tool = new Tool(checkout)
const { version } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'))

/** @type {Methods} */
const methods = {
  initialize: () => ({
    protocol_version: 1,
    implementation: { name: 'acx', version },
    families: { acx: { features: ['local-hash-128'] } },
    environment: { node: process.version, storage: 'node:sqlite' },
  }),
  ...cartridgeMethods(tool),
  ...documentMethods(tool),
  ...registryMethods(tool),
  ...(await libraryMethods(tool)),
}

/**
 * A function of the tool refuses by throwing.
 * @param {{method: string, params: object}} request
 * @returns {object}
 */
function answer({ method, params }) {
  try {
    if (!Object.hasOwn(methods, method)) throw new Unsupported(`the tool has nothing like ${method}`)
    return { result: methods[method](params) }
  } catch (error) {
    if (error instanceof Unsupported) return { error: { code: -32601, message: error.message } }
    if ([Crash, ...SLIPS].some((kind) => error instanceof kind)) {
      return { error: { code: -32603, message: String(error) } }
    }
    return { result: { accepted: false, reasons: [String(error)] } }
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line)
  console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...answer(request) }))
}
