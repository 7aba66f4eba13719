// Search and filters. Without this script the page shows every case.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
const all = (selector, type) => [...document.querySelectorAll(selector)].flatMap((it) => (it instanceof type ? [it] : []))

const [search] = all('#search', HTMLInputElement)
const [required] = all('#required', HTMLInputElement)
const [filters, count, clause] = all('#filters, #count, #clause', HTMLElement)
const outcomes = all('[name=outcome]', HTMLInputElement)
const cases = all('.case', HTMLDetailsElement).map((element) => ({ element, text: element.textContent.toLowerCase() }))

function filter() {
  const words = search.value.toLowerCase().split(/\s+/)
  const shown = outcomes.filter((it) => it.checked).map((it) => it.value)
  for (const { element, text } of cases) {
    const isWanted = shown.includes(element.dataset.outcome ?? '') && (!required.checked || 'required' in element.dataset)
    element.hidden = !isWanted || !words.every((word) => text.includes(word))
  }
  count.textContent = `${cases.filter((it) => !it.element.hidden).length} of ${cases.length} shown`
  clause.hidden = true
}

for (const button of all('#map button', HTMLButtonElement)) {
  button.addEventListener('click', () => {
    search.value = button.value
    filter()
    clause.textContent = button.title
    clause.hidden = false
    filters.scrollIntoView()
  })
}
filters.addEventListener('input', filter)
filters.hidden = false
filter()
