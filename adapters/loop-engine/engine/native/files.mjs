// The tools that read and change the workspace's files.
import * as fs from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'

/** @import { Activation, BuiltInTool } from './types.js' */

const TEXT = { type: 'string' }

/** @type {BuiltInTool} */
export const readFile = {
  name: 'read_file',
  description: 'Returns the text of a file in the workspace.',
  parameters: () => ({ file: TEXT }),
  run: ({ file }, activation) => fs.readFileSync(locate(activation, file), 'utf8'),
}

/** @type {BuiltInTool} */
export const writeFile = {
  name: 'write_file',
  description: 'Creates or replaces a file in the workspace.',
  parameters: () => ({ file: TEXT, text: TEXT }),
  run({ file, text }, activation) {
    const path = locate(activation, file)
    fs.mkdirSync(dirname(path), { recursive: true })
    fs.writeFileSync(path, text)
    return 'Written.'
  },
}

/** @type {BuiltInTool} */
export const editFile = {
  name: 'edit_file',
  description: 'Replaces a text that occurs once in a file of the workspace.',
  parameters: () => ({ file: TEXT, find: TEXT, replacement: TEXT }),
  run({ file, find, replacement }, activation) {
    const path = locate(activation, file)
    const parts = fs.readFileSync(path, 'utf8').split(find)
    if (!find || parts.length !== 2) throw new Error('the text to find must occur exactly once')
    fs.writeFileSync(path, parts.join(replacement))
    return 'Edited.'
  },
}

/** @type {BuiltInTool} */
export const deleteFile = {
  name: 'delete_file',
  description: 'Deletes a file in the workspace.',
  parameters: () => ({ file: TEXT }),
  run({ file }, activation) {
    fs.unlinkSync(locate(activation, file))
    return 'Deleted.'
  },
}

/**
 * Throws if the path leads out of the workspace, by `..` or by a link.
 * @param {Activation} activation
 * @param {string} file
 */
function locate({ engine }, file) {
  const root = fs.realpathSync(engine.host.workspace)
  const path = resolve(root, file)
  let existing = path
  while (!fs.lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing)
  if (relative(root, fs.realpathSync(existing)).split(sep)[0] === '..') throw new Error(`${file} is outside the workspace`)
  return path
}
