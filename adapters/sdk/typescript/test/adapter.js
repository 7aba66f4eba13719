// The adapter that serve.test.js drives. `run` calls the function whose source it is sent.
import { Unsupported, poll, serve } from 'harnesscheck'

import { spawnSync } from 'node:child_process'
import { readFileSync, writeSync } from 'node:fs'
import { Readable } from 'node:stream'

const scope = { Readable, Unsupported, readFileSync, spawnSync, writeSync }
let calls = 0

console.log('after the import')
await serve(
  { name: 'mine', version: '1.2', revision: 'abc', families: { loop: {} }, environment: { storage: 'files' } },
  {
    echo: (params) => params,
    run: ({ source }) => (0, eval)(`(${source})`)(scope),
    await: poll(async () => ({ state: ++calls === 5 ? 'completed' : 'running', calls })),
  },
)
