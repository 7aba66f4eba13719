// tsc must accept this file. It is never run.
import { poll, serve, Unsupported, type acx, type Handlers, type harness } from 'harnesscheck'

interface OwnRecord extends Pick<acx.Record, 'id' | 'impact' | 'tags' | 'xpAwarded'> {
  projectLabel: string
  repoLabel: string
  sourceType: string
  summary: string
  timestamp: string
  title: string
  ownField: Date
}
declare const record: OwnRecord
declare const status: harness.AwaitResult

export const right: Handlers[] = [
  { 'loop/start': ({ ticket }) => ({ activation: ticket.id }) },
  { 'loop/start': async ({ ticket }) => ({ activation: ticket.id }) },
  { 'loop/close': () => {}, 'loop/pause': async () => {}, 'loop/resume': () => ({}) },
  { 'loop/configure': () => {} },
  { 'loop/configure': () => ({ tools: { task: { name: 'delegate', arguments: { subagent: 'who' } } } }) },
  { 'loop/ledger': () => Promise.reject(new Unsupported('it keeps no ledger')) },
  { 'loop/await': async () => ({ state: 'completed', artifact: { any: ['thing'] }, route: null }) },
  { 'loop/await': poll(({ activation }) => ({ state: 'needs_human', options: ['retry'], message: activation })) },
  { 'loop/await': poll(async ({ activation }) => (activation ? { state: 'running' } : { state: 'completed', route: ['a'] })) },
  { 'harness/await': poll(() => status) },
  { 'harness/await': () => ({ state: 'waiting', reason: 'approval', approval: '1', tool: 'pay' }) },
  { 'harness/await': async () => ({ state: 'waiting', reason: 'reconciliation' }) },
  { 'harness/await': () => ({ state: 'completed', value: null, verification: 'unverified' }) },
  { 'harness/start': async () => ({ status: 'refused', failure: { class: 'tool', message: 'no' } }) },
  { 'acx/merge': () => ({ accepted: true, records: [record, { ...record, another: 1 }] }) },
  { 'acx/staff': () => ({ accepted: true, team: { reviewer: 'a.acx' } }) },
]

export const wrong: Handlers[] = [
  // @ts-expect-error There is no such method.
  { 'loop/begin': () => {} },
  // @ts-expect-error There is no such parameter.
  { 'loop/start': ({ activation }) => ({ activation }) },
  // @ts-expect-error The result is required.
  { 'loop/start': () => {} },
  // @ts-expect-error An activation is a string.
  { 'loop/start': async () => ({ activation: 1 }) },
  // @ts-expect-error There is no such state.
  { 'loop/await': () => ({ state: 'done' }) },
  // @ts-expect-error There is no such state, polled or not.
  { 'loop/await': poll(() => ({ state: 'done' })) },
  // @ts-expect-error Only an `await` method can be polled.
  { 'loop/ledger': poll(() => ({ state: 'running', entries: [] })) },
  // @ts-expect-error An approval names its tool.
  { 'harness/await': () => ({ state: 'waiting', reason: 'approval', approval: '1' }) },
  // @ts-expect-error A refusal has a failure.
  { 'harness/start': () => ({ status: 'refused' }) },
]

serve({ name: 'mine', version: '1', families: { loop: { limits: { loop_guard_calls: 3 } } } }, {})
// @ts-expect-error The families are required.
serve({ name: 'mine', version: '1' }, {})
