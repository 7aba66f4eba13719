// The ways to reach the tool: its command line, its scripts, and its modules.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** @typedef {Record<string, (params: any) => object>} Methods */
/** @typedef {{accepted: boolean, stdout: string, stderr: string}} Exit */

/** The tool neither accepted nor refused. */
export class Crash extends Error {}

/** The tool refuses by throwing an Error. These are what the language throws for a slip in the code. */
export const SLIPS = [TypeError, RangeError, ReferenceError]

const SLIP_IN_A_TRACE = new RegExp(`^(acx: )?(${SLIPS.map((slip) => slip.name).join('|')})\\b`, 'm')
const NODE = ['--experimental-sqlite', '--no-warnings']
const FIXED_CLOCK = ['--import', new URL('clock.mjs', import.meta.url).href]

export class Tool {
  /** @param {string} checkout */
  constructor(checkout) {
    this.checkout = checkout
  }

  /**
   * Runs the command `acx`.
   * @param {string[]} words
   * @param {string} [now] what its clock shows
   * @returns {Exit}
   */
  acx(words, now) {
    return runScript(join(this.checkout, 'src/cli.mjs'), words, now)
  }

  /**
   * @param {string} name of a module in `src/`
   * @returns {Promise<any>}
   */
  module(name) {
    return import(pathToFileURL(join(this.checkout, 'src', `${name}.mjs`)).href)
  }
}

/**
 * @param {string} script
 * @param {string[]} words
 * @param {string} [now] what its clock shows
 * @returns {Exit}
 */
export function runScript(script, words, now) {
  const { status, signal, stdout, stderr, error } = spawnSync(
    process.execPath,
    [...NODE, ...(now ? FIXED_CLOCK : []), script, ...words],
    { encoding: 'utf8', env: { PATH: process.env.PATH, FIXED_TIME: now }, maxBuffer: Infinity },
  )
  if (error || signal || SLIP_IN_A_TRACE.test(stderr)) throw new Crash(error?.message ?? signal ?? stderr)
  return { accepted: status === 0, stdout, stderr }
}

/**
 * @param {Exit} exit
 * @returns {{accepted: boolean, reasons: string[]}}
 */
export function decision({ accepted, stdout, stderr }) {
  const lines = (stderr || stdout).split('\n').filter((line) => line && !line.startsWith('    at '))
  return { accepted, reasons: accepted ? [] : lines }
}

/**
 * @param {string} flag
 * @param {string | null | undefined} value
 * @returns {string[]}
 */
export function option(flag, value) {
  return value ? [flag, value] : []
}

/**
 * @template T
 * @param {(folder: string) => T} work
 * @returns {T}
 */
export function inScratchFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'acx-node-'))
  try {
    return work(folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
