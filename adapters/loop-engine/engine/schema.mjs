// Validates an artifact against its Schema.
import { Ajv2020 } from 'ajv/dist/2020.js'

import { ConfigError } from './config.mjs'

/** @import { Agent, Specs } from './types.js' */

/**
 * @param {Specs['Schema']} schema
 * @param {string} name
 */
export function compile(schema, name) {
  try {
    // At its defaults, Ajv refuses a valid Schema that has a `format` or an unknown keyword.
    return new Ajv2020({ strict: false, validateFormats: false }).compile(schema)
  } catch (error) {
    throw new ConfigError(`the Schema ${name} is not usable: ${error}`)
  }
}

/**
 * @param {Agent} agent
 * @param {unknown} artifact
 */
export function artifactErrors({ validate }, artifact) {
  if (validate(artifact)) return []
  return (validate.errors ?? []).map(({ instancePath, message }) => `artifact${instancePath} ${message}`)
}
