// The engine's own tools, by their ids in the specification.
import { deleteFile, editFile, readFile, writeFile } from './files.mjs'
import { runShell, runTests } from './shell.mjs'
import { task } from './subagents.mjs'
import { submit } from './submit.mjs'

/** @import { BuiltInTool } from './types.js' */

const STEP = { type: 'object', properties: { content: { type: 'string' }, status: { type: 'string' } } }

/** @type {BuiltInTool} */
const writeTodos = {
  name: 'set_plan',
  description: 'Replaces your plan.',
  parameters: () => ({ steps: { type: 'array', items: STEP } }),
  run({ steps }, { state }) {
    if (!Array.isArray(steps)) throw new Error('steps must be a list')
    state.stack[0].plan = steps
    return 'Saved.'
  },
}

/** @type {Record<string, BuiltInTool>} */
export const BUILT_IN_TOOLS = {
  submit,
  task,
  write_todos: writeTodos,
  'ws.read': readFile,
  'ws.write': writeFile,
  'ws.edit': editFile,
  'ws.delete': deleteFile,
  'ws.exec': runShell,
  'ws.test': runTests,
}
