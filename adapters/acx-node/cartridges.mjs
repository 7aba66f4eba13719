// The commands on cartridges. The tool has no import, no re-indexing and no way to learn.
import { createPublicKey } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { Unsupported } from '../sdk/typescript/index.js'
import { decision, inScratchFolder, option } from './tool.mjs'

/** The only knowledge files that `acx export` reads. */
const KNOWLEDGE = /^(IDENTITY|SKILLS|MEMORY|CAREER|EQUIPMENT|LEARNING_PATH|EXCHANGE|STYLE)\.md$/

/**
 * @param {import('./tool.mjs').Tool} tool
 * @returns {import('./tool.mjs').Methods}
 */
export function cartridgeMethods(tool) {
  /**
   * `acx strip` is the only command that prints a digest which it has recomputed.
   * @param {string} cartridge
   */
  function romDigest(cartridge) {
    const { stdout } = inScratchFolder((scratch) => tool.acx(['strip', cartridge, join(scratch, 'stripped.acx')]))
    return stdout.match(/^rom hash after +strip: (\S+)$/m)?.[1]
  }

  /**
   * The skills that `acx inspect` lists.
   * @param {string} cartridge
   */
  function skills(cartridge) {
    const listing = tool.acx(['inspect', cartridge]).stdout.match(/^== skills .*?\n(.*?)\n== capabilities/ms)?.[1] ?? ''
    return [...listing.matchAll(/^ {2}- (\S+): (.*)$/gm)].map(([, name, description]) => ({ name, description }))
  }

  return {
    'acx/verify': ({ cartridge, registry, now, local_keyid }) => {
      if (local_keyid) throw new Unsupported('no command takes a key as its own')
      const exit = tool.acx(['load', cartridge, '--print-only', ...option('--registry', registry)], now)
      const trust = (exit.stdout + exit.stderr).match(/^ {2}Trust: {2}(\w+)/m)?.[1]
      return { ...decision(exit), trust, rom_digest: exit.accepted ? romDigest(cartridge) : null }
    },

    'acx/install_skills': ({ cartridge, into }) => {
      const exit = tool.acx(['load', cartridge, '--skills-dir', into])
      return { ...decision(exit), skills: exit.accepted ? skills(cartridge) : null }
    },

    'acx/export': ({ agent, signed_at, include_field_learned, out }) =>
      inScratchFolder((folder) => {
        writePackage(agent, signed_at, folder)
        const flags = ['--publisher', agent.publisher_id, ...(include_field_learned ? ['--include-field-learned'] : [])]
        const exit = tool.acx(['export', folder, out, ...flags], signed_at)
        if (!exit.accepted) return { ...decision(exit), leaks: leaks(exit.stderr) }
        const ownKey = createPublicKey(readFileSync(`${out}.key.pem`))
        return { accepted: true, own_key_pem: ownKey.export({ type: 'spki', format: 'pem' }) }
      }),

    'acx/strip': ({ cartridge, out }) => decision(tool.acx(['strip', cartridge, out])),
  }
}

/**
 * Writes an agent as the folder that `acx export` reads.
 * @param {any} agent
 * @param {string} exportedAt
 * @param {string} folder
 */
function writePackage(agent, exportedAt, folder) {
  if (Object.keys(agent.skills).length > 0) throw new Unsupported('acx export takes no skills')
  if (agent.claims.length > 0) throw new Unsupported('acx export takes no claims')
  if (!Object.keys(agent.knowledge).every((name) => KNOWLEDGE.test(name))) {
    throw new Unsupported('acx export takes no knowledge file of that name')
  }
  if (agent.records.some((/** @type {any} */ record) => !record.portable && !record.repoId)) {
    throw new Unsupported('acx export knows a field-learned record only by its repoId')
  }
  const { artifact_id: artifactId, artifact_version: artifactVersion } = agent
  const files = {
    ...agent.knowledge,
    'manifest.json': JSON.stringify({ name: artifactId, artifactId, artifactVersion, exportedAt }),
    'memory-records.json': JSON.stringify(agent.records),
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
}

/**
 * The scrub gate prints each match as RULE@PLACE.
 * @param {string} stderr
 */
function leaks(stderr) {
  const report = stderr.match(/scrub gate blocked export: (.*)/)?.[1] ?? ''
  return [...report.matchAll(/([\w-]+)@([^,]+)/g)].map(([, rule_id, file]) => ({ file, rule_id }))
}
