// The methods of acx-core. The tool has no import, no re-indexing and no way to learn.
import { copyFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { Unsupported, inScratchFolder, withCartridge } from './upstream.mjs'

/** The only knowledge files that the tool's exporter reads. */
const KNOWLEDGE = /^(IDENTITY|SKILLS|MEMORY|CAREER|EQUIPMENT|LEARNING_PATH|EXCHANGE|STYLE)\.md$/

/**
 * @param {import('./upstream.mjs').Upstream} upstream
 * @returns {Promise<import('./upstream.mjs').Methods>}
 */
export async function cartridgeMethods(upstream) {
  const names = ['container', 'trust', 'packagespec', 'sign', 'load', 'memory', 'embed', 'strip', 'export', 'builders']
  const [container, trust, spec, sign, load, memory, embed, strip, exporter, builders] =
    await Promise.all(names.map(upstream))

  return {
    // What `acx verify` and `acx spec` do, with the clock and the local key that their flags lack.
    'acx/verify': ({ cartridge, registry, now, local_keyid }) => {
      const keys = registry ? trust.loadTrustRegistry(registry) : trust.emptyTrustRegistry()
      return withCartridge(container, cartridge, true, (opened) => {
        const verdict = trust.evaluateTrust(opened, { registry: keys, localKeyId: local_keyid, now })
        if (verdict.status === 'invalid' || verdict.trust === 'tampered') {
          return { accepted: false, trust: verdict.trust, reasons: verdict.issues }
        }
        const { ok, issues } = spec.validatePackageSpec(opened)
        const digest = sign.buildRomManifest(opened).manifestHash
        return { accepted: ok, trust: verdict.trust, rom_digest: digest, reasons: issues }
      })
    },

    'acx/read_registry': ({ registry }) => ({ accepted: Boolean(trust.loadTrustRegistry(registry)) }),

    'acx/install_skills': ({ cartridge, into }) => {
      const { refused } = load.loadCartridge(cartridge, { skillsDir: into })
      // The tool lists skills from this table, as `acx inspect` does.
      const listing = 'SELECT name, description FROM acx_skill'
      return withCartridge(container, cartridge, true, ({ db }) => ({ accepted: !refused, skills: db.prepare(listing).all() }))
    },

    'acx/export': ({ agent, signing_key_pem, signed_at, include_field_learned, out }) => {
      const claims = agent.claims ?? []
      if (Object.keys(agent.skills).length > 0) throw new Unsupported('the exporter takes no skills')
      if (!Object.keys(agent.knowledge).every((name) => KNOWLEDGE.test(name))) {
        throw new Unsupported('the exporter takes no knowledge file of that name')
      }
      if (claims.some((/** @type {any} */ claim) => claim.from_record)) {
        throw new Unsupported('the exporter mints no capability from a record')
      }
      if (agent.records.some((/** @type {any} */ record) => !record.portable && !record.repoId)) {
        throw new Unsupported('the exporter knows a field-learned record only by its repoId')
      }
      return inScratchFolder((packageDir) => {
        const manifest = {
          name: agent.artifact_id,
          artifactId: agent.artifact_id,
          artifactVersion: agent.artifact_version,
          exportedAt: signed_at,
        }
        const files = {
          ...agent.knowledge,
          'manifest.json': JSON.stringify(manifest),
          'memory-records.json': JSON.stringify(agent.records),
        }
        for (const [name, text] of Object.entries(files)) writeFileSync(join(packageDir, name), text)
        try {
          const { cart } = exporter.exportPackageToCartridge({
            packageDir,
            outPath: out,
            key: sign.signingKeyFromPrivatePem(signing_key_pem),
            publisherId: agent.publisher_id,
            installationSalt: Buffer.alloc(32, 1),
            includeFieldLearned: include_field_learned,
            extraCapabilities: claims.map((/** @type {any} */ { task_type, stack, domain }) =>
              builders.buildCapability({ taskType: task_type, stack, domain, lastDemonstratedAt: signed_at }),
            ),
          })
          cart.close()
          return { accepted: true }
        } catch (/** @type {any} */ error) {
          if (!error.findings) throw error
          const leaks = error.findings.map((/** @type {any} */ it) => ({ file: it.field, rule_id: it.ruleId }))
          return { accepted: false, reasons: [error.message], leaks }
        }
      })
    },

    'acx/strip': ({ cartridge, out }) => {
      copyFileSync(cartridge, out)
      return withCartridge(container, out, false, (opened) => ({ accepted: strip.stripToRom(opened).equal }))
    },

    'acx/merge': ({ existing, incoming }) => ({ accepted: true, records: memory.mergeRecords(existing, incoming) }),

    'acx/fingerprint_record': ({ record }) => ({ accepted: true, fingerprint: memory.artifactFingerprint(record) }),

    'acx/fingerprint_codebase': ({ salt, origin, root_commit }) => {
      const identity = memory.canonicalRepoIdentity({ originUrl: origin, rootCommitSha: root_commit })
      return { accepted: true, fingerprint: memory.codebaseFingerprint(Buffer.from(salt, 'hex'), identity) }
    },

    'acx/embed': ({ record }) => ({ accepted: true, vector: Array.from(embed.embedMemory(record)) }),
  }
}
