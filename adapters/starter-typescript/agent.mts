// A very small agent loop. It stands for your implementation, and knows nothing of harnesscheck.
import { setTimeout as sleep } from 'node:timers/promises'

export type Schema = { type?: string; required?: string[]; properties?: Record<string, Schema> }
type Call = { id: string; function: { name: string; arguments: string } }
type Message = { role: string; content?: string; tool_calls?: Call[]; tool_call_id?: string }
type Job = { url: string; key: string; model: string; prompt: string; task: string; schema: Schema; retries: number }

/** The model has used up its corrections. */
export class GaveUp extends Error {}

const TYPES: Record<string, (value: unknown) => boolean> = {
  object: (value) => value instanceof Object && !Array.isArray(value),
  array: Array.isArray,
  string: (value) => typeof value === 'string',
  integer: Number.isInteger,
}

/** It knows only `type`, `required` and `properties`. */
function isValid(value: unknown, { type = '', required = [], properties = {} }: Schema): boolean {
  if (type in TYPES && !TYPES[type](value)) return false
  if (!TYPES.object(value)) return true
  const fields = new Map(Object.entries(value as object))
  return required.every((name) => fields.has(name)) && [...fields].every(([name, field]) => isValid(field, properties[name] ?? {}))
}

function parse(text: string) {
  try {
    return JSON.parse(text)
  } catch {
    return null
  }
}

async function complete(url: string, key: string, body: object): Promise<Message> {
  const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' }
  for (let wait = 1; ; wait *= 2) {
    const response = await fetch(`${url}/chat/completions`, { method: 'POST', headers, body: JSON.stringify(body) })
    const text = await response.text()
    if (response.ok) return JSON.parse(text).choices[0].message
    if (![429, 500, 502, 503, 504].includes(response.status) || wait > 4) throw new Error(`HTTP ${response.status}`)
    const told = response.headers.get('Retry-After') ?? ''
    await sleep(1000 * (/^\d+$/.test(told) ? Math.min(Number(told), 30) : wait))
  }
}

export async function run({ url, key, model, prompt, task, schema, retries }: Job): Promise<unknown> {
  const parameters = { type: 'object', properties: { artifact: schema }, required: ['artifact'] }
  const tools = [{ type: 'function', function: { name: 'submit', parameters } }]
  const messages: Message[] = [{ role: 'system', content: prompt }, { role: 'user', content: task }]
  for (let attempt = 0; attempt <= retries; attempt++) {
    const reply = await complete(url, key, { model, messages, tools })
    messages.push(reply)
    for (const call of reply.tool_calls ?? []) {
      const submitted = parse(call.function.arguments)
      if (call.function.name === 'submit' && isValid(submitted, parameters)) return submitted.artifact
      messages.push({ role: 'tool', tool_call_id: call.id, content: 'Invalid.' })
    }
    if (!reply.tool_calls?.length) messages.push({ role: 'user', content: 'Call submit.' })
  }
  throw new GaveUp('the model has used up its corrections')
}
