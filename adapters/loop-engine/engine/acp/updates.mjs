// Turns the updates of one prompt into ledger entries and transcript, and guards against loops.
import { isDeepStrictEqual } from 'node:util'

import { HALTS } from '../statuses.mjs'

/** @import { ContentChunk, Cost, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk' */
/** @import { Activation } from './types.js' */
/** @import { Line, Operation } from './types.js' */
/** @typedef {{ operation: Operation, ended: boolean }} Call */

export const LOOP_GUARD_CALLS = 7

export class UpdateRecorder {
  /** @type {Map<string, Call>} */
  #calls = new Map()
  /** @type {{ id: ContentChunk['messageId'], line: Line, beforeCall: boolean } | undefined} */
  #message

  /** @param {Activation} activation */
  constructor(activation) {
    this.activation = activation
    this.state = activation.state
  }

  get lastMessage() {
    return this.#message?.line.text ?? ''
  }

  /** @param {SessionUpdate} update */
  record(update) {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return this.#addChunk(update)
      case 'usage_update':
        return update.cost ? this.#chargeCost(update.cost) : undefined
      case 'tool_call':
        if (this.#message) this.#message.beforeCall = true
        this.#calls.delete(update.toolCallId)
        return this.#updateCall(update)
      case 'tool_call_update':
        return this.#updateCall(update)
    }
  }

  /**
   * Adds the fields that an update has to those known of its call.
   * @param {ToolCallUpdate} update
   */
  merge({ toolCallId, kind, title, rawInput }) {
    const call = this.#calls.get(toolCallId) ?? { operation: { kind: 'other', title: '', input: null }, ended: false }
    const known = call.operation
    call.operation = { kind: kind ?? known.kind, title: title ?? known.title, input: rawInput ?? known.input }
    this.#calls.set(toolCallId, call)
    return call
  }

  endOpenCalls() {
    for (const call of this.#calls.values()) this.#endCall(call, 'no status')
  }

  /** @param {ContentChunk} chunk */
  #addChunk({ content, messageId }) {
    if (content.type !== 'text') return
    const last = this.#message
    const continues = last && (messageId && last.id ? messageId === last.id : !last.beforeCall)
    /** @type {Line} */
    const line = continues ? last.line : { speaker: 'agent', text: '' }
    if (!continues) this.state.transcript.push(line)
    line.text += content.text
    this.#message = { id: messageId, line, beforeCall: false }
  }

  /** @param {Cost} total */
  #chargeCost({ amount, currency }) {
    const { session } = this.state
    const chargeable = this.activation.agent.acp.reportsCost && currency === 'USD'
    if (!chargeable || !session || amount <= session.usd) return
    const usd = amount - session.usd
    session.usd = amount
    this.activation.charge({ kind: 'other', usd })
    this.activation.checkBudget()
  }

  /** @param {ToolCallUpdate} update */
  #updateCall(update) {
    const call = this.merge(update)
    if (update.status === 'completed' || update.status === 'failed') this.#endCall(call, update.status)
  }

  /**
   * @param {Call} call
   * @param {string} status
   */
  #endCall(call, status) {
    if (call.ended) return
    call.ended = true
    this.state.transcript.push({ speaker: 'tool', text: `${JSON.stringify(call.operation)}: ${status}` })
    // A call that the engine cancelled is no repeat when the agent makes it again.
    if (!this.activation.signal.aborted) this.#countRepeat(call.operation)
    this.activation.charge({ kind: 'tool_call' })
  }

  /** @param {Operation} operation */
  #countRepeat(operation) {
    const { repeated } = this.state
    const count = repeated && isDeepStrictEqual(repeated.operation, operation) ? repeated.count + 1 : 1
    this.state.repeated = { operation, count }
    if (count >= LOOP_GUARD_CALLS) this.activation.halt({ ...HALTS.loopGuard, message: operation.title })
  }
}
