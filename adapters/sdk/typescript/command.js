#!/usr/bin/env node
// Runs the binary, which npm has installed as an optional dependency for this platform.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'

const platformPackage = `harnesscheck-${process.platform}-${process.arch}`
let binary
try {
  binary = createRequire(import.meta.url).resolve(`${platformPackage}/harnesscheck`)
} catch {
  console.error(`error: the package ${platformPackage}, which holds the binary, is not installed.`)
  console.error('There is one for Linux and macOS, on x64 and arm64. Install it, or do not omit optional dependencies.')
  process.exit(2)
}

const args = process.argv.slice(2)
// From Node 22.15 the binary takes this process's place, and so gets its signals.
process.execve?.(binary, ['harnesscheck', ...args], process.env)

const child = spawn(binary, args, { stdio: 'inherit' })
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => child.kill(signal))
child.on('error', (error) => {
  console.error(`error: ${binary} could not be started: ${error.message}`)
  process.exit(2)
})
child.on('exit', (code, signal) => {
  if (!signal) process.exit(code)
  process.removeAllListeners(signal).kill(process.pid, signal)
})
