// Keeps each activation's state in a JSON file, which is replaced whole.
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** @import { State } from './types.js' */

export class Store {
  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder
    mkdirSync(folder, { recursive: true })
  }

  /** @returns {State[]} */
  readAll() {
    const names = readdirSync(this.folder).filter((name) => name.endsWith('.json'))
    return names.map((name) => JSON.parse(readFileSync(join(this.folder, name), 'utf8')))
  }

  /** @param {State} state */
  write(state) {
    const path = join(this.folder, state.id)
    writeFileSync(`${path}.new`, JSON.stringify(state), { flush: true })
    renameSync(`${path}.new`, `${path}.json`)
  }
}
