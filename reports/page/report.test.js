// Opens the reports of real runs in Chromium. HARNESSCHECK is the command, and screenshots are left in SCRATCH.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const { HARNESSCHECK, SCRATCH } = process.env
const MARKUP = '<script>document.title="ran"</script></noscript><img src=x> ]]>'
let browser

function run(name, adapter, ...options) {
  spawnSync(HARNESSCHECK, ['--profile', 'harness-durable', '--adapter', adapter, '--out', `${SCRATCH}/${name}`, ...options])
  return JSON.parse(readFileSync(`${SCRATCH}/${name}/harness-durable/report.json`))
}

async function open(name, { hash, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, ...options })
  const url = pathToFileURL(`${SCRATCH}/${name}/harness-durable/report.html`).href
  const problems = []
  page.on('request', (request) => request.url() === url || problems.push(request.url()))
  page.on('pageerror', (error) => problems.push(error))
  page.on('console', (message) => problems.push(message.text()))
  await page.goto(hash ? `${url}#${hash}` : url)
  assert.deepEqual(problems, [])
  return page
}

const shown = (page) => page.locator('.case:not([hidden])').evaluateAll((all) => all.map((element) => element.id).sort())
const ids = (results) => results.map((result) => result.id).sort()
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.value || document.activeElement.innerText)
const CHARGE = 'harness/recovery/effects/charge-survives-a-crash'
let report

before(async () => {
  browser = await chromium.launch({ executablePath: '/usr/bin/chromium' })
  report = run('faulty', `'${HARNESSCHECK}' serve --fault restarts-from-the-root`, '--filter', 'harness/recovery/{budgets,effects}/*')
})
after(() => browser.close())

test('the filters, the search and the map choose cases', async () => {
  const page = await open('faulty')
  assert.equal(await page.locator('h1').innerText(), 'harness-durable not-conformant')
  assert.deepEqual(await shown(page), ids(report.results))
  await page.getByLabel('passed (').uncheck()
  assert.deepEqual(await shown(page), ids(report.results.filter((result) => result.outcome !== 'passed')))
  await page.getByLabel('passed (').check()
  await page.getByLabel('required only').check()
  assert.deepEqual(await shown(page), ids(report.results.filter((result) => result.required)))
  await page.getByRole('searchbox').fill('CHARGE-survives a-crash')
  assert.deepEqual(await shown(page), [CHARGE])

  const dot = page.locator('#map .not-conformant').first()
  const clause = await dot.getAttribute('value')
  await dot.click()
  assert.deepEqual(await shown(page), ids(report.results.filter((result) => result.clauses.includes(clause))))
})

test('the keyboard alone leads from a cause to its cases, and through the map', async () => {
  const page = await open('faulty')
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)); presses++) {
      assert.ok(presses < 60, `Tab does not reach ${selector}`)
      await page.keyboard.press('Tab')
    }
  }
  await tabTo('#cause-1 > summary')
  if (!(await page.locator('#cause-1[open]').count())) await page.keyboard.press('Enter')
  await tabTo('#cause-1 button')
  await page.keyboard.press('Enter')
  assert.deepEqual(await shown(page), report.causes[0].cases.toSorted())
  await page.keyboard.press('/')
  assert.equal(await focused(page), 'search')

  await page.keyboard.press('Shift+Tab')
  const start = await focused(page)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('ArrowRight')
  const clause = await focused(page)
  assert.ok(clause !== start && report.clauses.some(({ id }) => id === clause))
  await page.keyboard.press('Enter')
  assert.equal(await page.getByRole('searchbox').inputValue(), clause)
  await page.keyboard.press('Shift+Tab')
  await page.keyboard.press('Shift+Tab')
  assert.equal(await page.locator('#map :focus').count(), 0)
})

test('a link opens its case, whose diagram has the kill and the whole payloads', async () => {
  const page = await open('faulty', { hash: CHARGE })
  const failure = page.locator('.case[open]')
  assert.equal(await failure.getAttribute('id'), CHARGE)
  assert.deepEqual(await failure.locator('.lanes span').allInnerTexts(), ['runner', 'implementation', 'model', 'tools'])
  assert.match(await failure.locator('.kill').first().innerText(), /SIGKILL/)

  const { timeline } = report.results.find(({ id }) => id === CHARGE)
  const at = timeline.findIndex(({ party }) => party === 'model')
  const row = failure.locator('.sequence li').nth(at)
  assert.ok(timeline[at].text.length > 240 && !(await row.locator('pre').isVisible()))
  await row.locator('summary').press('Enter')
  await row.getByText(/"model": "/).waitFor()
  assert.deepEqual(JSON.parse(await row.locator('pre').innerText()), JSON.parse(timeline[at].text))

  await page.getByRole('searchbox').fill('no such words')
  await page.evaluate((id) => (location.hash = id), report.results[0].id)
  await page.locator(`[id="${report.results[0].id}"][open]`).waitFor()
  for (const link of await page.locator('#files + p a').all()) assert.ok(existsSync(`${SCRATCH}/faulty/harness-durable/${await link.getAttribute('href')}`))
  assert.equal(await page.locator('#files + p a').count(), 6)
})

test('a failure has its rule, its input, its difference and its kill, even with no script', async () => {
  const failure = (await open('faulty', { javaScriptEnabled: false })).locator(`[id="${CHARGE}"]`)
  await failure.locator('summary').first().click()
  const { clauses, mismatches, input } = report.results.find(({ id }) => id === CHARGE)
  const text = await failure.innerText()
  for (const part of [report.clauses.find(({ id }) => id === clauses[0]).rule, input.text, mismatches[0].expected, mismatches[0].saw, 'SIGKILL']) {
    assert.ok(text.includes(part), part)
  }
})

test('it is light or dark, and a phone has the causes on its first screen', async () => {
  const papers = []
  for (const [colorScheme, width] of [['light', 1100], ['dark', 1100], ['light', 390]]) {
    const page = await open('faulty', { colorScheme, viewport: { width, height: 664 } })
    papers.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))
    const { y, height } = await page.locator('.cause > summary').nth(Math.min(report.causes.length, 4) - 1).boundingBox()
    assert.ok(y + height <= 664)
    await page.evaluate((id) => (location.hash = id), CHARGE)
    await page.locator('.case[open] .sequence').waitFor()
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
    await page.screenshot({ path: `${SCRATCH}/${colorScheme}-${width}.png` })
  }
  assert.deepEqual(papers.slice(0, 2), ['rgb(255, 255, 255)', 'rgb(20, 23, 28)'])
})

test('no timeline is parsed until its failure is opened', async () => {
  const page = await open('faulty')
  assert.equal(await page.locator('.case .sequence').count(), 0)
  assert.equal(await page.locator('.case > noscript').count(), report.summary.failed + report.summary.errored)
})

test('what an adapter says stays text', async () => {
  const introduction = { protocol_version: 1, implementation: { name: MARKUP, version: '1' }, families: { harness: {} } }
  const responses = [{ id: 1, result: introduction }, { id: 2, error: { code: 1, message: MARKUP } }]
  writeFileSync(`${SCRATCH}/responses`, responses.map((response) => `${JSON.stringify(response)}\n`).join(''))
  run('markup', `cat '${SCRATCH}/responses' -`, '--filter', '**/smallest-package')
  const page = await open('markup')
  assert.equal(await page.locator('#tested').innerText(), `${MARKUP} 1`)
  assert.ok((await page.locator('.cause .saw').innerText()).includes(MARKUP))
  assert.ok((await page.locator('.cause .sequence pre').last().textContent()).includes('</noscript><img src=x>'))
  assert.deepEqual([await page.title(), await page.locator('img').count()], ['harness-durable: not-conformant', 0])
})
