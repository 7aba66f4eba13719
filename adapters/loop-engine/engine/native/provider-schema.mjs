// Rewrites a JSON Schema so that a provider takes it in a tool's definition.

const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions']
const VALUES = ['const', 'enum', 'default', 'examples', 'dependentRequired']

/**
 * @param {any} schema
 * @param {string} [root] where it will stand in the tool's parameters, which its references must follow
 * @returns {any}
 */
export function providerSchema(schema, root = '#') {
  if (Array.isArray(schema)) return schema.map((item) => providerSchema(item, root))
  if (typeof schema !== 'object' || schema === null) return schema
  const copy = mapValues(schema, (value, keyword) => {
    if (keyword === '$schema' || keyword === '$id') return undefined
    if (keyword === '$ref') return value.replace(/^#(?=\/|$)/, root)
    if (SCHEMA_MAPS.includes(keyword)) return mapValues(value, (inner) => providerSchema(inner, root))
    return VALUES.includes(keyword) ? value : providerSchema(value, root)
  })
  // OpenAI refuses an array without `items`.
  if ([copy.type].flat().includes('array')) copy.items ??= {}
  return copy
}

/**
 * @param {object} object
 * @param {(value: any, key: string) => unknown} change
 */
function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))
}
