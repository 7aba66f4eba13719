// Keeps stdout for the protocol alone, from the moment that this is imported.
import { closeSync, openSync, writeSync } from 'node:fs'

/**
 * Points descriptor 1 at stderr, which also catches child processes and loggers that write to it
 * directly. Node has no `dup2`, but a newly opened file takes the lowest descriptor that is free.
 * @returns {number | undefined} the real stdout; nothing on Linux if a stream is a socket, which
 *   cannot be opened again. The runner gives its adapters pipes.
 */
function moveStdout() {
  let responses
  try {
    closeSync(openSync('/dev/fd/2', 'a'))
    responses = openSync('/dev/fd/1', 'a')
  } catch {
    return undefined
  }
  closeSync(1)
  openSync('/dev/fd/2', 'a')
  return responses
}

const responses = moveStdout()
const writeToStdout = process.stdout.write.bind(process.stdout)
process.stdout.write = process.stderr.write.bind(process.stderr)

/**
 * @param {string} line
 * @returns {Promise<void>}
 */
export async function send(line) {
  const bytes = Buffer.from(`${line}\n`)
  if (responses === undefined) return new Promise((sent) => writeToStdout(bytes, () => sent()))
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(responses, bytes, sent)
}

/**
 * The lines of stdin. `readline` would also end one at U+2028, which JSON may hold as it is.
 * @returns {AsyncGenerator<string>}
 */
export async function* lines() {
  let begun = ''
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    const [first, ...rest] = chunk.split('\n')
    begun += first
    for (const next of rest) {
      yield begun
      begun = next
    }
  }
  yield begun
}
