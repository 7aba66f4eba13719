// Search, filters, links and keys. Without this script the page shows every case.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
const all = (selector, type) => [...document.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []))

const [search] = all('#search', HTMLInputElement)
const [required] = all('#required', HTMLInputElement)
const [cause] = all('#cause', HTMLSelectElement)
const [filters, count, clause] = all('#filters, #count, #clause', HTMLElement)
const outcomes = all('[name=outcome]', HTMLInputElement)
const dots = all('#map button', HTMLButtonElement)
const cases = all('.case', HTMLDetailsElement).map((element) => {
  const texts = [...element.querySelectorAll(':scope > summary, :scope > dl > dd')].map((part) => part.textContent)
  return { element, text: texts.join(' ').toLowerCase() }
})

function filter() {
  const words = search.value.toLowerCase().split(/\s+/)
  const shown = outcomes.filter((box) => box.checked).map((box) => box.value)
  for (const { element, text } of cases) {
    const hasTheOutcome = shown.includes(element.dataset.outcome ?? '')
    const hasTheStanding = !required.checked || 'required' in element.dataset
    const hasTheCause = !cause.value || cause.value === element.dataset.cause
    element.hidden = !(hasTheOutcome && hasTheStanding && hasTheCause && words.every((word) => text.includes(word)))
  }
  count.textContent = `${cases.filter(({ element }) => !element.hidden).length} of ${cases.length} shown`
  clause.hidden = true
}

/** Clears every filter, and then sets the given ones. @param {{ words?: string, ofCause?: string }} wanted */
function filterOnly({ words = '', ofCause = '' }) {
  for (const box of outcomes) box.checked = true
  required.checked = false
  search.value = words
  cause.value = ofCause
  filter()
}

/** @param {HTMLElement} control */
function goToTheList(control) {
  document.getElementById('cases')?.scrollIntoView()
  control.focus({ preventScroll: true })
}

/** JSON with a line for each value. Only blanks change, so a repeated key or a long number stays. @param {string} text */
function indented(text) {
  if (!/^[[{]/.test(text)) return text
  let depth = 0
  const newLine = () => `\n${'  '.repeat(Math.min(Math.max(depth, 0), 20))}`
  return text.replace(/("(?:[^"\\]|\\.)*"?|\{\}|\[\])|[[{]|[\]}]|[,:]|\s+/g, (token, whole) => {
    if (whole) return token
    if ('[{'.includes(token)) return (depth++, token + newLine())
    if (']}'.includes(token)) return (depth--, newLine() + token)
    if (token === ',') return token + newLine()
    return token === ':' ? ': ' : ''
  })
}

/** Parses the input and the timeline of an opened failure. The page's own template has escaped them. @param {HTMLDetailsElement} details */
function fill(details) {
  const waiting = details.querySelector(':scope > noscript')
  if (waiting) waiting.outerHTML = waiting.textContent
  const payload = details.matches('.sequence details') && details.querySelector('pre')
  if (payload) payload.textContent = indented(payload.textContent)
}

function followTheLink() {
  const target = document.getElementById(location.hash.slice(1).replace(/%2B/gi, '+'))
  if (!(target instanceof HTMLDetailsElement)) return
  if (target.hidden) filterOnly({})
  target.open = true
  target.parentElement?.closest('details')?.setAttribute('open', '')
  fill(target)
  target.scrollIntoView()
  target.querySelector('summary')?.focus({ preventScroll: true })
}

/** The map is one stop for Tab. @param {HTMLButtonElement} chosen */
function keepTheMapAt(chosen) {
  for (const dot of dots) dot.tabIndex = dot === chosen ? 0 : -1
}

/** @param {HTMLButtonElement} dot @param {string} key */
function neighbour(dot, key) {
  const [at, section] = [dots.indexOf(dot), dot.closest('#map > div')]
  /** @type {Record<string, HTMLButtonElement | null | undefined>} */
  const neighbours = {
    ArrowLeft: dots[at - 1],
    ArrowRight: dots[at + 1],
    ArrowUp: section?.previousElementSibling?.querySelector('button'),
    ArrowDown: section?.nextElementSibling?.querySelector('button'),
    Home: dots[0],
    End: dots.at(-1),
  }
  return neighbours[key]
}

for (const dot of dots) {
  dot.addEventListener('click', () => {
    filterOnly({ words: dot.value })
    clause.textContent = dot.title
    clause.hidden = false
    goToTheList(search)
  })
  dot.addEventListener('keydown', (event) => {
    const next = neighbour(dot, event.key)
    if (!next) return
    event.preventDefault()
    keepTheMapAt(next)
    next.focus()
  })
}
for (const button of all('.cause button', HTMLButtonElement)) {
  button.hidden = false
  button.addEventListener('click', () => {
    filterOnly({ ofCause: button.value })
    goToTheList(cause)
  })
}
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  goToTheList(search)
})
// This event does not bubble.
addEventListener('toggle', ({ target }) => target instanceof HTMLDetailsElement && target.open && fill(target), { capture: true })
addEventListener('hashchange', followTheLink)
filters.addEventListener('input', filter)
filters.hidden = false
keepTheMapAt(dots.find((dot) => dot.matches('.not-conformant')) ?? dots[0])
all('details[open]', HTMLDetailsElement).forEach(fill)
filter()
followTheLink()
