// Starts a program in the workspace, without the engine's credentials.
import { spawn } from 'node:child_process'

/** @import { Host } from './types.js' */

const BASIC_VARIABLES = ['PATH', 'HOME']

/**
 * @param {Host} host
 * @param {string[]} command
 * @param {string[]} [variables] which others of the engine's variables it gets
 */
export function startCommand(host, command, variables) {
  const [program, ...args] = [...host.sandbox, ...command]
  const env = Object.fromEntries([...BASIC_VARIABLES, ...(variables ?? [])].map((name) => [name, host.env[name]]))
  return spawn(program, args, { cwd: host.workspace, env })
}
