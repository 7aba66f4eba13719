// The tools that run commands in the workspace.
import { once } from 'node:events'
import { text } from 'node:stream/consumers'

import { startCommand } from '../command.mjs'

/** @import { Activation, BuiltInTool } from './types.js' */

/** @type {BuiltInTool} */
export const runShell = {
  name: 'run_shell',
  description: 'Runs a shell script in the workspace.',
  parameters: () => ({ script: { type: 'string' } }),
  run: ({ script }, activation) => execute(activation, script),
}

/** @type {BuiltInTool} */
export const runTests = {
  name: 'run_tests',
  description: "Runs the project's tests.",
  parameters: () => ({}),
  run(_, activation) {
    const { testCommand } = activation.engine.host
    if (!testCommand) throw new Error('the project has no test command')
    return execute(activation, testCommand)
  },
}

/**
 * @param {Activation} activation
 * @param {string} script
 */
async function execute({ engine, signal }, script) {
  const child = startCommand(engine.host, ['sh', '-c', script])
  child.stdin.end()
  try {
    const closed = once(child, 'close', { signal })
    const [[code, killedBy], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)])
    return JSON.stringify({ exit: code ?? killedBy, stdout, stderr })
  } finally {
    child.kill('SIGKILL')
  }
}
