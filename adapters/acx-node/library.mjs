// The operations that the tool has as functions, and that none of its commands offers.
import { gunzipSync } from 'node:zlib'

/**
 * The tool asks its caller for an issuer's key and for a credential's status bit.
 * @param {{keys: Record<string, string>, status_lists: Record<string, string>}} issuers
 * @returns {object}
 */
function resolvers({ keys, status_lists }) {
  return {
    issuerKeys: keys,
    resolveRevocation: (/** @type {any} */ { status }) => {
      const list = status_lists[status?.statusListCredential]
      if (list === undefined) return undefined
      const index = Number(status.statusListIndex)
      return (gunzipSync(Buffer.from(list.slice(1), 'base64url'))[index >> 3] & (0x80 >> index % 8)) !== 0
    },
  }
}

/**
 * @param {import('./tool.mjs').Tool} tool
 * @returns {Promise<import('./tool.mjs').Methods>}
 */
export async function libraryMethods(tool) {
  const names = ['trust', 'memory', 'embed', 'cal', 'load']
  const [trust, memory, embed, cal, load] = await Promise.all(names.map((name) => tool.module(name)))

  return {
    'acx/read_registry': ({ registry }) => ({ accepted: Boolean(trust.loadTrustRegistry(registry)) }),

    'acx/merge': ({ existing, incoming }) => ({ accepted: true, records: memory.mergeRecords(existing, incoming) }),

    'acx/fingerprint_record': ({ record }) => ({ accepted: true, fingerprint: memory.artifactFingerprint(record) }),

    'acx/fingerprint_codebase': ({ salt, origin, root_commit }) => {
      const identity = memory.canonicalRepoIdentity({ originUrl: origin, rootCommitSha: root_commit })
      return { accepted: true, fingerprint: memory.codebaseFingerprint(Buffer.from(salt, 'hex'), identity) }
    },

    'acx/embed': ({ record }) => ({ accepted: true, vector: Array.from(embed.embedMemory(record)) }),

    'acx/evaluate': ({ condition, variables, available }) => {
      const rac = Object.fromEntries(available.map((/** @type {string} */ id) => [id, { available: true }]))
      return { accepted: true, holds: cal.evalCondition(condition, { vars: variables, rac }) }
    },

    // What `acx load` calls, with the issuers that the command cannot be given.
    'acx/prove_level': ({ cartridge, issuers }) => {
      const { refused, card } = load.loadCartridge(cartridge, { install: false, resolution: resolvers(issuers) })
      if (refused) return { accepted: false, reasons: [card.trustSummary, ...card.packageSpec.issues] }
      /** @type {{level: any, moves: {taskType: string, verified: boolean}[]}} */
      const { level, moves } = card
      return {
        accepted: level.proven,
        reasons: level.issues,
        level: level.acxLevel,
        tier: level.tier,
        verified: moves.filter((move) => move.verified).map((move) => move.taskType),
      }
    },
  }
}
