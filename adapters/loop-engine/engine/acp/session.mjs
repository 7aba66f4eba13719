// Loads the saved ACP session, or starts a new one.
import { PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk'

/** @import { ClientContext, NewSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk' */
/** @import { Activation } from './types.js' */

/**
 * @param {ClientContext} peer
 * @param {Activation} activation
 * @returns {Promise<{ session: { id: string, usd: number }, isNew: boolean }>}
 */
export async function openSession(peer, { state, agent, engine, signal }) {
  const { protocolVersion, agentCapabilities } = await peer.request('initialize', { protocolVersion: PROTOCOL_VERSION })
  if (protocolVersion !== PROTOCOL_VERSION) throw new Error(`the agent speaks version ${protocolVersion} of ACP`)
  signal.throwIfAborted()

  const place = { cwd: engine.host.workspace, mcpServers: [] }
  if (state.session && agentCapabilities?.loadSession) {
    const sessionId = state.session.id
    const loaded = await peer.request('session/load', { ...place, sessionId }).catch((error) => {
      if (!(error instanceof RequestError)) throw error
    })
    if (loaded) {
      await selectModel(peer, sessionId, loaded.configOptions, agent.acp.model)
      return { session: state.session, isNew: false }
    }
  }
  /** @type {NewSessionResponse} */
  const { sessionId, configOptions } = await peer.request('session/new', place)
  await selectModel(peer, sessionId, configOptions, agent.acp.model)
  return { session: { id: sessionId, usd: 0 }, isNew: true }
}

/**
 * @param {ClientContext} peer
 * @param {string} sessionId
 * @param {SessionConfigOption[] | null | undefined} options
 * @param {string | null | undefined} model
 */
async function selectModel(peer, sessionId, options, model) {
  const option = options?.find(({ category }) => category === 'model')
  if (!model || !option || option.currentValue === model) return
  await peer.request('session/set_config_option', { sessionId, configId: option.id, value: model })
}
