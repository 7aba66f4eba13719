import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { after, before, describe, test } from 'node:test'
import { fileURLToPath } from 'node:url'

const ADAPTER = fileURLToPath(new URL('adapter.js', import.meta.url))

// Node gives a child sockets. The runner gives it pipes, as `cat` does here.
const WIRINGS = {
  pipes: 'set -o pipefail; cat | { "$@" 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat',
  sockets: 'exec "$@"',
}

class Process {
  #output = ''
  #lines = 0
  log = ''

  constructor(wiring, options = []) {
    const words = ['--norc', '-c', WIRINGS[wiring], 'bash', process.execPath, ...options, ADAPTER]
    this.child = spawn('bash', words, { env: { PATH: process.env.PATH } })
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.log += text))
    this.child.stdout.setEncoding('utf8').on('data', (text) => {
      this.#output += text
      this.#lines += text.split('\n').length - 1
    })
  }

  async line() {
    while (this.#lines === 0) await once(this.child.stdout, 'data')
    const [line] = this.#output.split('\n', 1)
    this.#output = this.#output.slice(line.length + 1)
    this.#lines -= 1
    return line
  }

  async send(line) {
    this.child.stdin.write(`${line}\n`)
    return JSON.parse(await this.line())
  }

  /** The response, less the two fields that every response has. */
  async ask(method, params) {
    const { jsonrpc, id, ...rest } = await this.send(JSON.stringify({ jsonrpc: '2.0', id: 7, method, params }))
    assert.deepEqual([jsonrpc, id], ['2.0', 7])
    return rest
  }

  /** Has the adapter call `handler`, which sees none of this file's variables. */
  run(handler) {
    return this.ask('run', { source: String(handler) })
  }

  async logged(text) {
    while (!this.log.includes(text)) await once(this.child.stderr, 'data')
  }

  /** Closes stdin, and expects a clean exit with nothing more on stdout. */
  async finish() {
    this.child.stdin.end()
    const [code] = await once(this.child, 'close')
    assert.deepEqual([code, this.#output], [0, ''])
  }
}

for (const wiring of Object.keys(WIRINGS)) {
  describe(`on ${wiring}`, { timeout: 120_000 }, () => {
    let adapter
    before(() => (adapter = new Process(wiring)))
    after(() => adapter.finish())

    test('initialize gives the claims', async () => {
      assert.deepEqual((await adapter.ask('initialize', { protocol_version: 2 })).result, {
        protocol_version: 1,
        implementation: { name: 'mine', version: '1.2', revision: 'abc' },
        families: { loop: {} },
        environment: { storage: 'files' },
      })
    })

    test('a sync or async handler gives a result or nothing', async () => {
      assert.deepEqual(await adapter.run(() => ({ a: 1 })), { result: { a: 1 } })
      assert.deepEqual(await adapter.run(async () => ({ a: 1 })), { result: { a: 1 } })
      assert.deepEqual(await adapter.run(() => {}), { result: {} })
      assert.deepEqual(await adapter.run(async () => {}), { result: {} })
      assert.deepEqual(await adapter.ask('echo'), { result: {} })
    })

    test('Unsupported and a missing handler skip the case', async () => {
      const response = await adapter.run(({ Unsupported }) => Promise.reject(new Unsupported('it cannot pause')))
      assert.deepEqual(response, { error: { code: -32601, message: 'it cannot pause' } })
      for (const method of ['other', 'toString']) assert.equal((await adapter.ask(method)).error.code, -32601)
    })

    test('an exception is an error', async () => {
      const response = await adapter.run(function fail() {
        throw new TypeError('no luck')
      })
      assert.deepEqual(response, { error: { code: -32603, message: 'TypeError: no luck' } })
      await adapter.logged('at fail')
      assert.equal((await adapter.run(() => Promise.reject({ status: 500 }))).error.message, '{ status: 500 }')
    })

    test('a result that JSON cannot hold is an error', async () => {
      for (const handler of [() => ({ a: [NaN] }), () => ({ a: -Infinity }), () => ({ a: 1n })]) {
        assert.equal((await adapter.run(handler)).error.code, -32603)
      }
    })

    test('a lone surrogate is replaced', async () => {
      const kept = { pair: '\ud83d\ude00', text: '\\ud800' }
      const { result } = await adapter.ask('echo', { 'key\udc80': 'a\\\ud800b', ...kept })
      assert.deepEqual(result, { 'key\ufffd': 'a\\\ufffdb', ...kept })
    })

    test('only a line feed ends a line', async () => {
      const text = 'a\u2028b\u2029c\x85d\r\n'
      assert.deepEqual(await adapter.ask('echo', { text }), { result: { text } })
    })

    test('a line may have 16 MiB', async () => {
      const text = '\u20ac'.repeat((16 * 2 ** 20 - 100) / 3)
      assert.ok((await adapter.ask('echo', { text })).result.text === text)
    })

    test('a bad line is an error', async () => {
      assert.equal((await adapter.send('{')).error.code, -32700)
      for (const line of ['null', '[]', '{"id":1,"method":2}', '{"method":"echo"}', '{"id":1e999,"method":"echo"}']) {
        const { id, error } = await adapter.send(line)
        assert.deepEqual([id, error.code], [null, -32600])
      }
      assert.deepEqual((await adapter.send('\n \r\n{"id":"a","method":"echo"}\r')).result, {})
    })

    test('work goes on between requests', async () => {
      await adapter.run(() => void setTimeout(() => console.error('worked'), 10))
      await adapter.logged('worked')
    })

    test('poll asks until the state changes or the time is up', async () => {
      assert.deepEqual((await adapter.ask('await', { timeout_ms: 0 })).result, { state: 'running', calls: 1 })
      assert.deepEqual((await adapter.ask('await', { timeout_ms: 1e6 })).result, { state: 'completed', calls: 5 })
      assert.equal((await adapter.ask('await', { timeout_ms: 5 })).result.state, 'running')
    })

    test('the console and process.stdout go to stderr', async () => {
      await adapter.logged('after the import')
      assert.deepEqual(await adapter.run(() => void process.stdout.write('written')), { result: {} })
      await adapter.logged('written')
    })

    test('a long stream that is piped to stdout does not stall', async () => {
      await adapter.run(({ Readable }) => void Readable.from(['.'.repeat(2 ** 20), 'the end']).pipe(process.stdout))
      await adapter.logged('the end')
    })

    if (wiring === 'pipes') {
      test('descriptor 1 and child processes go to stderr', async () => {
        const response = await adapter.run(({ spawnSync, writeSync }) => {
          writeSync(1, 'by descriptor, ')
          spawnSync('echo', ['by a child'], { stdio: 'inherit' })
        })
        assert.deepEqual(response, { result: {} })
        await adapter.logged('by descriptor, by a child')
      })

      test('other readers find stdin empty', async () => {
        const { result } = await adapter.run(({ readFileSync, spawnSync }) => {
          const { status, stdout } = spawnSync('cat', { stdio: ['inherit', 'pipe'], encoding: 'utf8' })
          return { status, child: stdout, own: readFileSync(0, 'utf8') }
        })
        assert.deepEqual(result, { status: 0, child: '', own: '' })
      })
    } else if (process.platform === 'linux') {
      test('descriptor 1 is not guarded', async () => {
        const source = String(({ writeSync }) => void writeSync(1, '"noise"\n'))
        assert.equal(await adapter.send(JSON.stringify({ id: 1, method: 'run', params: { source } })), 'noise')
        assert.equal(JSON.parse(await adapter.line()).id, 1)
      })
    }

    test('a print before the import is not caught, and the guard holds after it', async () => {
      const early = new Process(wiring, ['--import', 'data:text/javascript,console.log("early")'])
      const first = await early.line()
      const response = await early.run(() => console.log('late'))
      await early.finish()
      assert.deepEqual([first, response], ['early', { result: {} }])
      assert.match(early.log, /late/)
    })

    test('it exits when stdin closes, after its last answer, though a timer is set', async () => {
      const busy = new Process(wiring)
      const params = { source: String(() => void setInterval(() => {}, 1000)) }
      const closed = once(busy.child, 'close')
      busy.child.stdin.end(JSON.stringify({ id: 1, method: 'run', params }))
      assert.deepEqual(JSON.parse(await busy.line()).result, {})
      assert.deepEqual(await closed, [0, null])
    })
  })
}
