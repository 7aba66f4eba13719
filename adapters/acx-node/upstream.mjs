// The tool's modules, and what every method needs in order to call them.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** @typedef {Record<string, (params: any) => object>} Methods */
/** @typedef {(module: string) => Promise<any>} Upstream */

/** The tool has no way to do what was asked. */
export class Unsupported extends Error {}

/**
 * @param {string} checkout
 * @returns {Upstream}
 */
export function upstreamAt(checkout) {
  return (module) => import(pathToFileURL(join(checkout, 'src', `${module}.mjs`)).href)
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

/**
 * @param {any} container the tool's module of that name
 * @param {string} path
 * @param {boolean} readonly
 * @param {(cartridge: any) => object} work
 * @returns {object}
 */
export function withCartridge(container, path, readonly, work) {
  const cartridge = container.Cartridge.open(path, { readonly })
  try {
    return work(cartridge)
  } finally {
    cartridge.close()
  }
}
