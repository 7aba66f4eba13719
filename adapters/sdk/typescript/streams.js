// Keeps stdin and stdout for the protocol alone, from the moment that this is imported.
import { closeSync, constants, fstatSync, openSync } from 'node:fs'
import { Socket } from 'node:net'
import { isMainThread } from 'node:worker_threads'

/**
 * Moves a pipe to a new descriptor, and opens `replacement` on the old one. That also holds for
 * child processes and for loggers that use the descriptor directly. Node has no `dup2`, but a newly
 * opened file takes the lowest descriptor that is free.
 * @param {0 | 1} descriptor
 * @param {string} replacement
 * @returns {number | undefined} the new descriptor; nothing if the old one is no pipe, or if the
 *   replacement is a socket, which Linux cannot open again. The runner gives its adapters pipes.
 */
function movePipe(descriptor, replacement) {
  const flags = descriptor === 0 ? constants.O_RDONLY : constants.O_WRONLY | constants.O_APPEND
  let fd
  try {
    if (!isMainThread || !fstatSync(descriptor).isFIFO()) return undefined
    closeSync(openSync(replacement, flags))
    fd = openSync(`/dev/fd/${descriptor}`, flags)
  } catch {
    return undefined
  }
  closeSync(descriptor)
  openSync(replacement, flags)
  return fd
}

const requests = movePipe(0, '/dev/null')
const responses = movePipe(1, '/dev/fd/2')
const output = responses === undefined ? process.stdout : new Socket({ fd: responses, readable: false })
const write = output.write.bind(output)

process.stdout.write = process.stderr.write.bind(process.stderr)
// A stream that is piped to stdout waits for this event after a long write.
process.stderr.on('drain', () => process.stdout.emit('drain'))

/**
 * @param {string} line
 * @returns {Promise<void>}
 */
export function send(line) {
  return new Promise((sent) => write(`${line}\n`, () => sent()))
}

/**
 * The lines of stdin. `readline` would also end one at U+2028, which JSON may hold as it is.
 * @returns {AsyncGenerator<string>}
 */
export async function* lines() {
  const input = requests === undefined ? process.stdin : new Socket({ fd: requests, writable: false })
  let begun = ''
  for await (const chunk of input.setEncoding('utf8')) {
    const [first, ...rest] = chunk.split('\n')
    begun += first
    for (const next of rest) {
      yield begun
      begun = next
    }
  }
  yield begun
}
