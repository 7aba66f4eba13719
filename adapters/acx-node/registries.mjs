// The tool's three registry scripts.
import { execFileSync } from 'node:child_process'
import { cpSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'

import { decision, inScratchFolder, runScript } from './tool.mjs'

const GATE = 'tools/check-registry-immutability.mjs'

/**
 * Commits `registry` as the folder of that name, and gives the commit's id.
 * @param {string} registry
 * @param {string} repository
 */
function commit(registry, repository) {
  const git = (/** @type {string[]} */ ...words) =>
    execFileSync('git', words, { cwd: repository, encoding: 'utf8', stdio: 'pipe', env: { PATH: process.env.PATH } })
  rmSync(join(repository, 'registry'), { recursive: true, force: true })
  cpSync(registry, join(repository, 'registry'), { recursive: true, verbatimSymlinks: true })
  git('init')
  git('add', '--all')
  git('-c', 'user.name=acx-node', '-c', 'user.email=acx-node@example.com', 'commit', '--allow-empty', '-m', 'Publish')
  return git('rev-parse', 'HEAD').trim()
}

/**
 * @param {import('./tool.mjs').Tool} tool
 * @returns {import('./tool.mjs').Methods}
 */
export function registryMethods({ checkout }) {
  return {
    'acx/build_index': ({ folder }) =>
      decision(runScript(join(checkout, 'tools/build-registry-index.mjs'), ['--registry', folder])),

    'acx/build_site': ({ folder, out }) =>
      decision(runScript(join(checkout, 'tools/build-static-exchange.mjs'), ['--registry', folder, '--out', out])),

    // The gate compares two commits of the repository that it is in.
    'acx/compare_registries': ({ accepted, folder }) =>
      inScratchFolder((repository) => {
        cpSync(join(checkout, GATE), join(repository, GATE))
        const base = commit(accepted, repository)
        commit(folder, repository)
        // Started through a symbolic link, the script would do nothing and exit with 0.
        return decision(runScript(realpathSync(join(repository, GATE)), ['--base', base]))
      }),
  }
}
