// Looks up the names that manifests use.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'

/** @import { Host, Manifest, Model, Specs } from './types.js' */

export class ConfigError extends Error {}

export class Config {
  /**
   * @param {Manifest[]} manifests
   * @param {string} promptFolder
   * @param {Host} host
   */
  constructor(manifests, promptFolder, host) {
    this.manifests = manifests
    this.promptFolder = promptFolder
    this.host = host
  }

  /**
   * @template {keyof Specs} Kind
   * @param {Kind} kind
   * @param {string | null | undefined} name
   */
  find(kind, name) {
    const found = this.manifests.find((manifest) => manifest.kind === kind && manifest.metadata.name === name)
    if (!found) throw new ConfigError(`there is no ${kind} named ${name}`)
    return /** @type {Specs[Kind]} */ (found.spec)
  }

  /**
   * @param {string} name
   * @returns {Model[]} that alias, and then its fallbacks
   */
  models(name) {
    const aliases = [name, ...(this.find('Model', name).fallbacks ?? [])]
    return aliases.map((alias) => ({ ...this.find('Model', alias), alias }))
  }

  /** @param {string} file */
  prompt(file) {
    try {
      return readFileSync(resolve(this.promptFolder, file), 'utf8')
    } catch (error) {
      throw new ConfigError(`the prompt ${file} cannot be read: ${error}`)
    }
  }
}
