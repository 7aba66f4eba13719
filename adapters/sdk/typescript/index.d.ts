/**
 * Serves the adapter protocol of harnesscheck on stdin and stdout.
 *
 * Importing this module sends whatever else is written to stdout to stderr, so import it first.
 */
import type { Methods } from './protocol/methods.js'
import type { Implementation, InitializeResult } from './protocol/shared.js'

export type * as acx from './protocol/acx.js'
export type * as harness from './protocol/harness.js'
export type * as kapso from './protocol/kapso.js'
export type * as loop from './protocol/loop.js'
export type * as shared from './protocol/shared.js'
export type { Methods }

/** An implementation's identity, and the `features` and `limits` that it claims of each family. */
export type Claims = Implementation & Omit<InitializeResult, 'protocol_version' | 'implementation'>

/** A handler may return nothing where the result has no field that is required. */
type Returned<Result> = {} extends Result ? Result | void : Result

export type Handler<Name extends keyof Methods> = (
  params: Methods[Name]['params'],
) => Returned<Methods[Name]['result']> | Promise<Returned<Methods[Name]['result']>>

/** A handler for each method that the implementation supports. It may be sync or async. */
export type Handlers = { [Name in keyof Methods]?: Handler<Name> }

/**
 * The implementation has nothing to which a request could be translated. The runner skips the
 * case, and shows the message.
 */
export class Unsupported extends Error {}

/** Answers requests until stdin closes, and then ends the process. */
export function serve(claims: Claims, handlers: Handlers): Promise<never>

/**
 * Makes a handler of an `await` method from one that only reports the present state. It is called
 * until the state is not `running`, or the request's time is up.
 */
export function poll<Params extends { timeout_ms: number }, const Status extends { state: string }>(
  handler: (params: Params) => Status | Promise<Status>,
): (params: Params) => Promise<Status>
