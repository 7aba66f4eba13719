// The level. The tool has no handshake, no loop and no AgentCard.
import { gunzipSync } from 'node:zlib'

import { withCartridge } from './upstream.mjs'

/**
 * The tool leaves it to its caller to look up a key and a status bit.
 * @param {{keys: Record<string, string>, status_lists: Record<string, string>}} issuers
 * @returns {object}
 */
export function resolvers({ keys, status_lists }) {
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
 * @param {import('./upstream.mjs').Upstream} upstream
 * @returns {Promise<import('./upstream.mjs').Methods>}
 */
export async function levelMethods(upstream) {
  const [container, load] = await Promise.all(['container', 'load'].map(upstream))
  return {
    // The card that `acx load` shows, which it refuses to load if it is tampered.
    'acx/prove_level': ({ cartridge, issuers }) =>
      withCartridge(container, cartridge, true, (opened) => {
        const { level, moves, trust } = load.readCard(opened, null, resolvers(issuers))
        return {
          accepted: level.proven && trust !== 'tampered',
          reasons: level.issues,
          level: level.acxLevel,
          tier: level.tier,
          verified: moves.filter((/** @type {any} */ it) => it.verified).map((/** @type {any} */ it) => it.taskType),
        }
      }),
  }
}
