// Workflows and Agent Graphs. The tool runs neither, and remixes only in a browser.
import { readFileSync, writeFileSync } from 'node:fs'

import { resolvers } from './levels.mjs'
import { withCartridge } from './upstream.mjs'

/**
 * @param {import('./upstream.mjs').Upstream} upstream
 * @returns {Promise<import('./upstream.mjs').Methods>}
 */
export async function documentMethods(upstream) {
  const names = ['cal', 'workflow', 'agent-graph', 'trust', 'sign', 'container', 'load']
  const [cal, workflow, graph, trust, signing, container, load] = await Promise.all(names.map(upstream))
  const workflows = {
    lint: cal.validateCalStructure,
    lintPublished: cal.validatePublishableWorkflow,
    verify: workflow.verifyWorkflow,
    sign: workflow.signWorkflow,
  }
  const graphs = {
    lint: graph.validateAgentGraphStructure,
    lintPublished: graph.validatePublishableAgentGraph,
    verify: graph.verifyAgentGraph,
    sign: graph.signAgentGraph,
  }

  /** @param {string} path */
  function open(path) {
    return { content: JSON.parse(readFileSync(path, 'utf8')), ...(path.endsWith('.cal.json') ? workflows : graphs) }
  }

  return {
    // What the verbs `lint` and `verify` do.
    'acx/check_document': ({ document, publish, registry, now }) => {
      const { content, lint, lintPublished, verify } = open(document)
      const reasons = (publish ? lintPublished : lint)(content)
      if (!publish) return { accepted: reasons.length === 0, reasons }
      const verdict = verify(content, { registry: registry ? trust.loadTrustRegistry(registry) : undefined, now })
      return {
        accepted: verdict.ok && verdict.signed && reasons.length === 0,
        reasons: [...reasons, ...verdict.issues],
        trust: verdict.trust === 'unsigned' ? null : verdict.trust,
        digest: verdict.digest,
      }
    },

    'acx/sign_document': ({ document, publisher_id, signing_key_pem, signed_at, out }) => {
      const { content, lintPublished, sign } = open(document)
      const reasons = lintPublished(content)
      if (reasons.length === 0) {
        const key = signing.signingKeyFromPrivatePem(signing_key_pem)
        writeFileSync(out, JSON.stringify(sign(content, key, { publisherId: publisher_id, signedAt: signed_at })))
      }
      return { accepted: reasons.length === 0, reasons }
    },

    // What `acx workflow ready` does.
    'acx/staff': ({ document, cartridges, issuers }) => {
      const roster = cartridges.map((/** @type {string} */ path) =>
        withCartridge(container, path, true, (opened) => ({ card: load.readCard(opened, null, resolvers(issuers)) })),
      )
      const { ok, issues, resolved } = cal.lintCal(open(document).content, roster)
      /** @type {any[]} */
      const staffed = resolved.filter((/** @type {any} */ it) => it.bound)
      return { accepted: ok, reasons: issues, team: Object.fromEntries(staffed.map((it) => [it.alias, it.bound.card.romHash])) }
    },

    // The tool evaluates only what it has validated, as the edge of a workflow.
    'acx/evaluate': ({ condition, variables, available }) => {
      const edges = [{ from: 'a', to: 'a', when: condition }]
      /** @type {string[]} */
      const issues = cal.validateCalStructure({ edges })
      const reasons = issues.filter((it) => it.includes('.when') && !it.includes(' references '))
      if (reasons.length > 0) return { accepted: false, reasons }
      const rac = Object.fromEntries(available.map((/** @type {string} */ id) => [id, { available: true }]))
      return { accepted: true, holds: cal.evalCondition(condition, { vars: variables, rac }) }
    },
  }
}
