// The commands on workflows and Agent Graphs. The tool runs neither, and remixes only in a browser.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'

import { Unsupported } from '../sdk/typescript/index.js'
import { decision, inScratchFolder, option } from './tool.mjs'

/** @param {string} document */
function commandFor(document) {
  return document.endsWith('.cal.json') ? 'workflow' : 'graph'
}

/**
 * A file that is not JSON has none, and is left for the tool to refuse.
 * @param {string} document
 */
function hasIntegrity(document) {
  try {
    return 'integrity' in JSON.parse(readFileSync(document, 'utf8'))
  } catch {
    return false
  }
}

/**
 * What a command printed for `--json`. It prints nothing if it could not read its input.
 * @param {import('./tool.mjs').Exit} exit
 * @returns {any}
 */
function printed({ stdout }) {
  return JSON.parse(stdout || '{}')
}

/**
 * @param {import('./tool.mjs').Tool} tool
 * @returns {import('./tool.mjs').Methods}
 */
export function documentMethods(tool) {
  return {
    'acx/check_document': ({ document, publish, registry, now }) => {
      const command = commandFor(document)
      const isUnsignedDraft = !publish && !hasIntegrity(document)
      if (isUnsignedDraft) return decision(tool.acx([command, 'lint', document]))
      const exit = tool.acx([command, 'verify', document, '--json', ...option('--registry', registry)], now)
      const { signed, trust, digest } = printed(exit).verification ?? {}
      return signed ? { ...decision(exit), trust, digest } : decision(exit)
    },

    'acx/sign_document': ({ document, publisher_id, signing_key_pem, signed_at, out }) =>
      inScratchFolder((scratch) => {
        const key = join(scratch, 'key.pem')
        writeFileSync(key, signing_key_pem)
        const flags = ['--publisher', publisher_id, '--key', key, '--out', out]
        return decision(tool.acx([commandFor(document), 'sign', document, ...flags], signed_at))
      }),

    'acx/staff': ({ document, cartridges, issuers, now }) => {
      if (Object.keys(issuers.keys).length > 0) throw new Unsupported('acx workflow ready takes no issuers')
      const exit = inScratchFolder((roster) => {
        for (const cartridge of cartridges) copyFileSync(cartridge, join(roster, basename(cartridge)))
        return tool.acx(['workflow', 'ready', document, '--cartridges', roster, '--json'], now)
      })
      /** @type {{resolved?: {alias: string, bound: {card: {romHash: string}} | null}[]}} */
      const { resolved = [] } = printed(exit)
      const team = resolved.flatMap(({ alias, bound }) => (bound ? [[alias, bound.card.romHash]] : []))
      return { ...decision(exit), team: Object.fromEntries(team) }
    },
  }
}
