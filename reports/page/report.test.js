// Opens the reports of real runs in Chromium. HARNESSCHECK is the command, and screenshots are left in SCRATCH.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const { HARNESSCHECK, SCRATCH } = process.env
const MARKUP = '<script>document.title="ran"</script><img src=x> ]]>'
let browser

function run(name, adapter, ...options) {
  spawnSync(HARNESSCHECK, ['--profile', 'harness-durable', '--adapter', adapter, '--out', `${SCRATCH}/${name}`, ...options])
  return JSON.parse(readFileSync(`${SCRATCH}/${name}/harness-durable/report.json`))
}

async function open(name, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, ...options })
  const url = pathToFileURL(`${SCRATCH}/${name}/harness-durable/report.html`).href
  const problems = []
  page.on('request', (request) => request.url() === url || problems.push(request.url()))
  page.on('pageerror', (error) => problems.push(error))
  page.on('console', (message) => problems.push(message.text()))
  await page.goto(url)
  assert.deepEqual(problems, [])
  return page
}

const shown = (page) => page.locator('.case:not([hidden])').evaluateAll((all) => all.map((it) => it.id).sort())
const ids = (results) => results.map((it) => it.id).sort()
let report

before(async () => {
  browser = await chromium.launch({ executablePath: '/usr/bin/chromium' })
  report = run('faulty', `'${HARNESSCHECK}' serve --fault restarts-from-the-root`)
})
after(() => browser.close())

test('the filters, the search and the map choose cases', async () => {
  const page = await open('faulty')
  assert.equal(await page.locator('h1').innerText(), 'harness-durable not-conformant')
  assert.deepEqual(await shown(page), ids(report.results))
  await page.getByLabel('passed (').uncheck()
  assert.deepEqual(await shown(page), ids(report.results.filter((it) => it.outcome !== 'passed')))
  await page.getByLabel('passed (').check()
  await page.getByLabel('required only').check()
  assert.deepEqual(await shown(page), ids(report.results.filter((it) => it.required)))
  await page.getByRole('searchbox').fill('CHARGE-survives a-crash')
  assert.deepEqual(await shown(page), ['harness/recovery/effects/charge-survives-a-crash'])

  const dot = page.locator('#map .not-conformant').first()
  const clause = await dot.getAttribute('value')
  await dot.click()
  assert.deepEqual(await shown(page), ids(report.results.filter((it) => it.required && it.clauses.includes(clause))))
})

test('a failure has its rule, its difference and its kill, even with no script', async () => {
  const failure = (await open('faulty', { javaScriptEnabled: false })).locator('.case[open]')
  const { clauses, mismatches } = report.results.find((it) => it.required && it.outcome === 'failed')
  const text = await failure.innerText()
  for (const part of [report.clauses.find((it) => it.id === clauses[0]).rule, mismatches[0].expected, mismatches[0].saw, 'SIGKILL']) {
    assert.ok(text.includes(part), part)
  }
})

test('it is light or dark, and fits a phone', async () => {
  const papers = []
  for (const [colorScheme, width] of [['light', 1100], ['dark', 1100], ['light', 375]]) {
    const page = await open('faulty', { colorScheme, viewport: { width, height: 1500 } })
    papers.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
    await page.screenshot({ path: `${SCRATCH}/${colorScheme}-${width}.png` })
  }
  assert.deepEqual(papers.slice(0, 2), ['rgb(255, 255, 255)', 'rgb(20, 23, 28)'])
})

test('what an adapter says stays text', async () => {
  const introduction = { protocol_version: 1, implementation: { name: MARKUP, version: '1' }, families: { harness: {} } }
  const responses = [{ id: 1, result: introduction }, { id: 2, error: { code: 1, message: MARKUP } }]
  writeFileSync(`${SCRATCH}/responses`, responses.map((it) => `${JSON.stringify(it)}\n`).join(''))
  run('markup', `cat '${SCRATCH}/responses' -`, '--filter', '**/smallest-package')
  const page = await open('markup')
  assert.equal(await page.locator('#tested').innerText(), `${MARKUP} 1`)
  assert.ok((await page.locator('.saw').innerText()).includes(MARKUP))
  assert.deepEqual([await page.title(), await page.locator('img').count()], ['harness-durable: not-conformant', 0])
})
