// The tool's three registry scripts.
import { spawnSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

import { inScratchFolder } from './upstream.mjs'

/**
 * @param {string} checkout
 * @returns {Promise<import('./upstream.mjs').Methods>}
 */
export async function registryMethods(checkout) {
  const gate = await import(pathToFileURL(join(checkout, 'tools/check-registry-immutability.mjs')).href)

  /**
   * @param {string} script
   * @param {string[]} options
   * @returns {object}
   */
  function run(script, ...options) {
    const command = [...process.execArgv, join(checkout, 'tools', script), ...options]
    const { status, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' })
    if (/^(Type|Range|Reference)Error/m.test(stderr)) throw new TypeError(stderr)
    return { accepted: status === 0, reasons: [stderr] }
  }

  return {
    'acx/build_index': ({ folder }) => run('build-registry-index.mjs', '--registry', folder),

    'acx/build_site': ({ folder, out }) => run('build-static-exchange.mjs', '--registry', folder, '--out', out),

    // The gate reads what git says of two commits, so git compares the two folders.
    'acx/compare_registries': ({ accepted, folder }) =>
      inScratchFolder((scratch) => {
        cpSync(accepted, join(scratch, 'old/registry'), { recursive: true })
        cpSync(folder, join(scratch, 'new/registry'), { recursive: true })
        const diff = ['diff', '--no-index', '--name-status', '-z', '--no-renames', 'old', 'new']
        const { stdout } = spawnSync('git', diff, { cwd: scratch, encoding: 'utf8' })
        const violations = gate.immutableViolations(gate.parseNameStatusZ(stdout.replace(/\0(old|new)\//g, '\0')))
        return { accepted: violations.length === 0, reasons: violations.map((/** @type {any} */ it) => it.path) }
      }),
  }
}
