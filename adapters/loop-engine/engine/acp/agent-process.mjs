// Runs an AcpAgent's command, with an ACP client on its stdio.
import { Readable, Writable } from 'node:stream'

import { ndJsonStream } from '@agentclientprotocol/sdk'

import { startCommand } from '../command.mjs'

/** @import { ClientApp } from '@agentclientprotocol/sdk' */
/** @import { Host, Specs } from '../types.js' */

const EXIT_WAIT_MS = 500

/**
 * @param {Specs['AcpAgent']} spec
 * @param {Host} host
 * @param {ClientApp} client
 */
export function startAgent(spec, host, client) {
  const child = startCommand(host, spec.command, spec.env)
  child.stderr.pipe(process.stderr, { end: false })
  const output = /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(child.stdout))
  const connection = client.connect(ndJsonStream(Writable.toWeb(child.stdin), output))
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve))
  child.on('error', (error) => connection.close(error))

  /** Closes the agent's stdin, and kills it if it then does not exit. */
  async function end() {
    child.stdin.end()
    const timer = setTimeout(() => child.kill('SIGKILL'), EXIT_WAIT_MS)
    await exited
    clearTimeout(timer)
    connection.close()
  }

  return { peer: connection.agent, end }
}
