// Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
/**
 * The software under test.
 */
export interface Implementation {
  name: string
  /**
   * A commit or a build id.
   */
  revision?: string | null
  version: string
}
/**
 * The first request to every adapter process.
 */
export interface InitializeParams {
  /**
   * The newest protocol version that the runner speaks.
   */
  protocol_version: number
}
/**
 * An adapter's identity and claims. All but `kill` must be the same in every process of a run.
 */
export interface InitializeResult {
  /**
   * Facts for the report, such as `storage`.
   */
  environment?: {
    [k: string]: string
  }
  /**
   * The families that it implements, by name, such as `harness`.
   */
  families: {
    [k: string]: Support
  }
  implementation: Implementation
  kill?: Kill | null
  /**
   * The version that the adapter will speak: at most the runner's.
   */
  protocol_version: number
}
/**
 * What an implementation claims of one family.
 */
export interface Support {
  /**
   * The optional features that it claims. Claiming one makes its cases required.
   */
  features?: string[]
  /**
   * The limits that it enforces, by name.
   */
  limits?: {
    [k: string]: number
  }
}
/**
 * How to crash the parts of an implementation that are outside the adapter's process group.
 */
export interface Kill {
  /**
   * A program and its arguments, run without a shell, that ends the implementation abruptly.
   */
  command?: string[]
  /**
   * The same, to stop it where it is. `pids` get SIGSTOP.
   */
  freeze?: string[]
  /**
   * Processes that get SIGKILL.
   */
  pids?: number[]
  /**
   * The same, to let it go on. `pids` get SIGCONT.
   */
  wake?: string[]
}
