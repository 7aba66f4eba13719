// Speaks the adapter protocol for the ACX reference tool. Usage: node adapter.mjs CHECKOUT
import { Unsupported, serve } from '../sdk/typescript/index.js'

import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'

import { cartridgeMethods } from './cartridges.mjs'
import { documentMethods } from './documents.mjs'
import { libraryMethods } from './library.mjs'
import { registryMethods } from './registries.mjs'
import { Crash, SLIPS, Tool } from './tool.mjs'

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
  ...cartridgeMethods(tool),
  ...documentMethods(tool),
  ...registryMethods(tool),
  ...(await libraryMethods(tool)),
}

/**
 * A function of the tool refuses by throwing.
 * @param {Methods[string]} method
 * @returns {Methods[string]}
 */
function withRefusals(method) {
  return (params) => {
    try {
      return method(params)
    } catch (error) {
      if ([Unsupported, Crash, ...SLIPS].some((kind) => error instanceof kind)) throw error
      return { accepted: false, reasons: [String(error)] }
    }
  }
}

await serve(
  {
    name: 'acx',
    version,
    families: { acx: { features: ['local-hash-128'] } },
    environment: { node: process.version, storage: 'node:sqlite' },
  },
  Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, withRefusals(method)])),
)
