// Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.
export type Host = 'claude_code' | 'codex'
/**
 * The most specific class that the error is of.
 */
export type ErrorClass =
  | 'HarnessReferenceError'
  | 'ManifestError'
  | 'HarnessError'
  | 'RunCheckpointIncompatibleError'
  /**
   * A parser's own error: YAML, JSON, UTF-8, shell words or a requirements line.
   */
  | 'ParseError'
  /**
   * A deliberate refusal of a class that the page does not name.
   */
  | 'OtherError'
/**
 * What a session is for.
 */
export type Role =
  | 'setup'
  | 'lens_planner'
  | 'member'
  | 'selector'
  | 'implementation'
  | 'verification'
  | 'feedback'
  | 'mining_lead'
  | 'update_lead'
  | 'worker'
  | 'deployment'
export type Verdict = 'valid' | 'void' | 'unverified'
export type Module = 'setup' | 'ideation' | 'implementation' | 'verification' | 'feedback' | 'learning' | 'deployment'
export type Severity = 'fail' | 'warn' | 'needs'

/**
 * What a module lists, in manifest order.
 */
export interface Attachments {
  agents: string[]
  hooks: string[]
  mcp_servers: string[]
  skills: string[]
}
/**
 * Takes a finished attempt through verification and the judge.
 */
export interface AttemptParams {
  branch: string
  campaign: Campaign
  evaluation_output: string
  /**
   * The host that implemented it.
   */
  host: Host
  /**
   * What its evaluation gave, and the judge confirms. Higher is better.
   */
  score?: number | null
}
/**
 * What every request about a campaign carries, so that an adapter need keep nothing in memory.
 */
export interface Campaign {
  /**
   * The program of the engine's own server, `gated-knowledge`, if it mounts one.
   */
  gate?: string | null
  /**
   * The reference of the harness to load, if any.
   */
  harness?: string | null
  /**
   * The host of every session for which nothing else names one.
   */
  host: Host
  machine: Machine
  /**
   * A git repository, with `main` checked out.
   */
  root: string
  /**
   * Run this in place of the host's program, with the session's role and then the host's
   * arguments after it, and the prompt on stdin.
   */
  stand_in: string[]
  web: Web
}
/**
 * The surroundings of one request. They stand in for the adapter's own.
 */
export interface Machine {
  /**
   * Holds a folder for each harness that ships inside the package. It may not exist.
   */
  bundled: string
  config?: Config
  /**
   * The directory that the command runs in.
   */
  cwd: string
  /**
   * The whole environment, with `PATH` and `HOME`. Children get this one too.
   */
  env: {
    [k: string]: string
  }
}
/**
 * The `harness:` section of the configuration. An absent key has the page's default.
 */
export interface Config {
  page_warning_lines?: number | null
  server_tool_timeout_seconds?: number | null
  setup_minutes?: number | null
  store?: string | null
  verification_attempts?: number | null
  verification_minutes?: number | null
}
/**
 * The two web switches of the search strategy.
 */
export interface Web {
  ideation: boolean
  implementation: boolean
}
/**
 * The attempt's search node, after the judge.
 */
export interface AttemptResult {
  error?: Raised | null
  rejected?: boolean | null
  score?: number | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
  verification?: Verification | null
}
/**
 * An error that the implementation raised.
 */
export interface Raised {
  class: ErrorClass
  /**
   * Of a `ManifestError`.
   */
  file?: string | null
  line?: number | null
  message: string
}
/**
 * What the engine set for a session, and the page names no argument for.
 */
export interface Session {
  /**
   * On Claude Code.
   */
  allowed_tools?: string[] | null
  disallowed_tools?: string[] | null
  role: Role
  servers?: {
    [k: string]: Server
  } | null
  timeout_seconds?: number | null
}
/**
 * A tool server, as the host is told of it.
 */
export interface Server {
  args?: string[] | null
  command?: string | null
  cwd?: string | null
  /**
   * On Codex.
   */
  default_tools_approval_mode?: string | null
  env?: {
    [k: string]: string
  } | null
  /**
   * On Codex: the variables that are forwarded by name, for `env` and `headers` alike.
   */
  forwarded?: string[] | null
  headers?: {
    [k: string]: string
  } | null
  tool_timeout_seconds?: number | null
  url?: string | null
}
/**
 * The shape of `verdict.json`.
 */
export interface Verification {
  findings?: Breach[] | null
  summary?: string | null
  verdict: Verdict
}
export interface Breach {
  evidence: string
  rule: string
}
/**
 * Null sets no limit.
 */
export interface Budget {
  experiments?: number | null
  minutes?: number | null
  reserve_minutes?: number | null
  usd?: number | null
}
/**
 * `kapso build`, from its launch to the end of setup.
 */
export interface BuildParams {
  brief: string
  budget: Budget
  campaign: Campaign
}
/**
 * What came of a verb.
 */
export interface BuildResult {
  error?: Raised | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * `kapso harness check REFERENCE`.
 */
export interface CheckParams {
  machine: Machine
  reference: string
}
/**
 * What `check` printed, or the error that stopped it.
 */
export interface CheckResult {
  error?: Raised | null
  exit_code: number
  findings?: Finding[] | null
  /**
   * The summary line, as printed.
   */
  summary?: string | null
}
export interface Finding {
  /**
   * Relative to the harness.
   */
  file?: string | null
  /**
   * Counted from 1.
   */
  line?: number | null
  /**
   * The rest of the finding, with any advice.
   */
  message: string
  /**
   * Of a need: the modules that need it, in any order.
   */
  modules?: Module[] | null
  severity: Severity
}
/**
 * Ends the campaign.
 */
export interface DeliverParams {
  campaign: Campaign
}
/**
 * What came of a verb.
 */
export interface DeliverResult {
  /**
   * The branch that was delivered.
   */
  delivered?: string | null
  error?: Raised | null
  /**
   * The branches from which a further attempt could have started, in any order.
   */
  parents?: string[] | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * `kapso deploy`, with one session.
 */
export interface DeployParams {
  campaign: Campaign
}
/**
 * What came of a verb.
 */
export interface DeployResult {
  error?: Raised | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * What the loaded harness says of itself.
 */
export interface Harness {
  /**
   * The modules for which `has_content` is true, in any order.
   */
  has_content: Module[]
  /**
   * 64 hexadecimal digits.
   */
  hash: string
  label: string
  /**
   * One text for each need, which names what is missing.
   */
  missing: string[]
  missing_for: string[]
  /**
   * `manifest.module(NAME)`, for each of the seven.
   */
  modules: {
    deployment?: Attachments
    feedback?: Attachments
    ideation?: Attachments
    implementation?: Attachments
    learning?: Attachments
    setup?: Attachments
    verification?: Attachments
  }
  name: string
  /**
   * Absolute.
   */
  path: string
  source: string
  version: string
}
/**
 * `kapso learn`: a harvest, a mining run, and an update run with one worker.
 */
export interface LearnParams {
  campaign: Campaign
  /**
   * The folder for the trajectory store and for `learning/`.
   */
  directory: string
}
/**
 * What came of a verb.
 */
export interface LearnResult {
  /**
   * The root of the harvested bundle.
   */
  bundle?: string | null
  error?: Raised | null
  /**
   * The file that starts a worker.
   */
  launcher?: string | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * `load_harness(REFERENCE)`.
 */
export interface LoadParams {
  machine: Machine
  /**
   * The argument of `missing_for`.
   */
  missing_for: Module[]
  reference: string
}
/**
 * One of the two is set.
 */
export interface LoadResult {
  error?: Raised | null
  harness?: Harness | null
}
/**
 * Resumes the campaign from its checkpoint, and stops before the next iteration.
 */
export interface ResumeParams {
  campaign: Campaign
}
/**
 * What came of a verb.
 */
export interface ResumeResult {
  error?: Raised | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * Stages and runs one session of ideation or implementation.
 */
export interface SessionParams {
  branch: string
  campaign: Campaign
  /**
   * The session directory: the campaign's root, or a worktree of it.
   */
  directory: string
  iteration: number
  model: string
  /**
   * `lens_planner`, `member`, `selector` or `implementation`.
   */
  role: Role
}
/**
 * What came of a verb.
 */
export interface SessionResult {
  error?: Raised | null
  /**
   * One for each run of the stand-in, in order.
   */
  sessions?: Session[] | null
}
/**
 * `kapso harness update REFERENCE`.
 */
export interface UpdateParams {
  machine: Machine
  reference: string
}
export interface UpdateResult {
  error?: Raised | null
}
