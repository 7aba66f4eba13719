// Reads the workspace's changes with git, and leaves its index alone.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** @param {string} workspace */
export async function headCommit(workspace) {
  return (await git(workspace, 'rev-parse', 'HEAD')).trim()
}

/**
 * The paths that were added, changed or deleted since a commit.
 * @param {string} workspace
 * @param {string} base
 */
export async function changedFiles(workspace, base) {
  const tracked = await git(workspace, 'diff', '--name-only', '--no-renames', '--relative', '-z', base, '--')
  const untracked = await git(workspace, 'ls-files', '--others', '--exclude-standard', '-z')
  return [...new Set((tracked + untracked).split('\0').filter(Boolean))]
}

/**
 * @param {string} workspace
 * @param {string[]} args
 */
async function git(workspace, ...args) {
  const options = { cwd: workspace, maxBuffer: Infinity }
  return (await promisify(execFile)('git', ['--no-optional-locks', ...args], options)).stdout
}
