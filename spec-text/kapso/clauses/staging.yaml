format: 1
clauses:
  - id: kapso/files/web-switch
    level: must
    source: “Files”
    rule: With a web switch off, Claude Code's WebSearch and WebFetch are disallowed and not allowed, and Codex runs without --search.

  - id: kapso/files/ideation-web-switch
    level: must
    source: “Files”
    rule: The ensemble members, the selector and the lens planner follow ideation's switch.

  - id: kapso/files/run-kinds
    level: must
    source: “Files”
    rule: deploy reads a deployment target's metadata.run_kinds.
    untestable: The page does not say what deploy does with it.

  - id: kapso/staging/skills
    level: must
    source: “Staging”
    rule: A module's skills are in .claude/skills/NAME/ for Claude Code, and in .agents/skills/NAME/ for Codex.

  - id: kapso/staging/protect-harness
    level: must
    source: “Staging”
    rule: The first hook denies, with a reason, a file tool's write under the harness directory.

  - id: kapso/staging/hook-order
    level: must
    source: “Staging”
    rule: The module's hooks follow it, in manifest order.

  - id: kapso/staging/hook-root-expanded
    level: must
    source: “Staging”
    rule: A staged hook runs from the session directory, with ${PLUGIN_ROOT} expanded.

  - id: kapso/staging/hooks-passed
    level: must
    source: “Staging”
    rule: Hooks are in .claude/harness-hooks.json, passed as --settings, or in .codex/hooks.json, with --dangerously-bypass-hook-trust.

  - id: kapso/staging/delegates
    level: must
    source: “Staging”
    rule: Delegates are in .claude/harness-agents.json, passed as --agents, or in .codex/harness-agents/NAME.toml, passed as agents.NAME roles.

  - id: kapso/staging/delegate-keys-dropped
    level: must
    source: “Staging”
    rule: A delegate's tools or model key is dropped.

  - id: kapso/staging/servers-merged
    level: must
    source: “Staging”
    rule: A module's servers are merged with the engine's gates.
    self_reported: true

  - id: kapso/staging/servers-expanded
    level: must
    source: “Staging”
    rule: A server has ${PLUGIN_ROOT} expanded, and the session directory as its cwd.
    self_reported: true

  - id: kapso/staging/codex-servers
    level: must
    source: “Staging”
    rule: On Codex a server's variables are forwarded by name, and its tools are approved.
    self_reported: true

  - id: kapso/staging/root-variable
    level: must
    source: “Staging”
    rule: KAPSO_HARNESS_ROOT is the harness directory.

  - id: kapso/staging/statement-and-prepared
    level: must
    source: “Staging”
    rule: A session directory other than the campaign root gets a copy of kapso_task.md and a link to prepared/.

  - id: kapso/staging/guidance-pages
    level: must
    source: “Staging”
    rule: The prompt has the guidance heading, then guardrails.md whole, then the module's page whole.

  - id: kapso/staging/guidance-attachments
    level: must
    source: “Staging”
    rule: Then it lists the module's skills, delegates and tool servers, with their descriptions.

  - id: kapso/staging/guidance-paths
    level: must
    source: “Staging”
    rule: Then it gives the paths of the task statement and of each prepared resource.

  - id: kapso/staging/idempotent
    level: must
    source: “Staging”
    rule: Staging again changes nothing.

  - id: kapso/staging/refuses-tracked
    level: must
    source: “Staging”
    rule: Staging refuses a path that the campaign's repository tracks, and names it.

  - id: kapso/staging/hash-checked
    level: must
    source: “Staging”
    rule: The harness is hashed at each staging. A hash other than the launch's fails the session, naming both.

  - id: kapso/staging/ignore-rules
    level: must
    source: “Staging”
    rule: The campaign's repository ignores .claude/, .agents/, .codex/, kapso_task.md and prepared.

  - id: kapso/staging/session-record
    level: must
    source: “Staging”
    rule: Each session has a session.json with its module, host, harness, directory and what was staged.

  - id: kapso/staging/session-runs
    level: must
    source: “Staging”
    rule: That record has one entry for each run of the host.

  - id: kapso/staging/session-stream
    level: must
    source: “Staging”
    rule: The host's events are in stream.jsonl beside it.

  - id: kapso/staging/ideation-stream
    level: must
    source: “Staging”
    rule: An ideation session's stream is under .kapso/ideation/iterN/, and its record names that path.

  - id: kapso/staging/session-without-harness
    level: must
    source: “Staging”
    rule: A session with no harness has the record too, with a null harness and nothing staged.

  - id: kapso/staging/session-names
    level: must
    source: “Staging”
    rule: Sessions are named as the page lists them.

  - id: kapso/staging/mining-lead
    level: must
    source: “Staging”
    rule: The mining lead is staged at the bundle's root, and the staging goes with the session.

  - id: kapso/staging/update-crew
    level: must
    source: “Staging”
    rule: The update lead and its workers are staged in the run's directory. Workers find the guidance in harness-guidance.md beside their launcher, and have the staged servers, delegates and hook trust.

  - id: kapso/staging/learning-records
    level: must
    source: “Staging”
    rule: A learning run records its lead and workers under its own directory, and not in the bundle.

  - id: kapso/staging/harvest
    level: must
    source: “Staging”
    rule: A harvest leaves .claude/, .agents/ and .codex/ out of the bundle, at every level.

  - id: kapso/task/sections
    level: must
    source: “The task statement”
    rule: The engine composes kapso_task.md at the campaign root, with its six sections.

  - id: kapso/task/brief-whole
    level: must
    source: “The task statement”
    rule: The Brief section has the brief's whole text.

  - id: kapso/task/budget
    level: must
    source: “The task statement”
    rule: The Budget section has the four limits, with none where there is none.

  - id: kapso/task/setup-needs-content
    level: must
    source: “The task statement”
    rule: The setup session runs if the setup module has content, and only then.

  - id: kapso/task/composed-after-setup
    level: must
    source: “The task statement”
    rule: After setup the statement is composed again, with the domain statement and the prepared resources.

  - id: kapso/task/protected-folders
    level: must
    source: “The task statement”
    rule: After setup, kapso_evaluation/ and kapso_datasets/ must be unchanged.

  - id: kapso/task/setup-timeout
    level: must
    source: “The task statement”
    rule: The setup session's timeout is clamped by the budget.
    self_reported: true

  - id: kapso/verification/when
    level: must
    source: “Verification”
    rule: An attempt is verified if it has a score and the harness has verification content.

  - id: kapso/verification/inputs
    level: must
    source: “Verification”
    rule: The session finds diff.patch against main, and evaluation_output.txt, under .kapso/verification/BRANCH/.

  - id: kapso/verification/detached-worktree
    level: must
    source: “Verification”
    rule: It runs in a detached worktree at the attempt's commit.

  - id: kapso/verification/own-host
    level: must
    source: “Verification”
    rule: It runs on the host that implemented the attempt.

  - id: kapso/verification/verdict-shape
    level: must
    source: “Verification”
    rule: A verdict is valid or void, with a summary and a list of findings, at least one on a void. Anything else raises HarnessError naming the file.

  - id: kapso/verification/retries
    level: must
    source: “Verification”
    rule: A session that writes no verdict runs again. After the last, the attempt is unverified.

  - id: kapso/verification/timeout
    level: must
    source: “Verification”
    rule: Each verification session's timeout is clamped afresh.
    self_reported: true

  - id: kapso/verification/void
    level: must
    source: “Verification”
    rule: A void clears the score and counts as rejected. The attempt is neither a parent nor delivered.
    self_reported: true

  - id: kapso/verification/unverified
    level: must
    source: “Verification”
    rule: An unverified attempt keeps its score and may be a parent, but is never delivered.
    self_reported: true

  - id: kapso/verification/judge-prompt
    level: must
    source: “Verification”
    rule: The judge's prompt has the verdict beside the evaluation.

  - id: kapso/records/launch
    level: must
    source: “Records”
    rule: launch.json has the harness's name, version, hash and source, or null.

  - id: kapso/records/status
    level: must
    source: “Records”
    rule: status.json has the same, what setup prepared, and the phases harness_setup and verification.

  - id: kapso/records/run-state
    level: must
    source: “Records”
    rule: run_state.json, of schema 4, has the harness, and setup's done, prepared and cost_usd or null.

  - id: kapso/records/solution
    level: must
    source: “Records”
    rule: solution.json, of schema 3, has the harness, and the delivered candidate's verdict or null.

  - id: kapso/records/trajectory
    level: must
    source: “Records”
    rule: trajectory.yaml has the build's harness, and the one that learn ran with when it differs.

  - id: kapso/records/hash-is-outside-the-fingerprint
    level: must
    source: “Records”
    rule: The hash is no part of the config fingerprint that a resume compares.
    untestable: The page does not say where that fingerprint is kept, and a resume under another hash is refused either way.

  - id: kapso/config/setup-minutes
    level: must
    source: “Config”
    rule: harness.setup_minutes is the setup session's timeout, by default 20.
    self_reported: true

  - id: kapso/config/verification-minutes
    level: must
    source: “Config”
    rule: harness.verification_minutes is a verification session's timeout, by default 10.
    self_reported: true

  - id: kapso/config/verification-attempts
    level: must
    source: “Config”
    rule: harness.verification_attempts is how many verification sessions there are in all, by default 2.

  - id: kapso/config/server-tool-timeout
    level: must
    source: “Config”
    rule: harness.server_tool_timeout_seconds is a server's tool timeout, by default 600.
    self_reported: true

  - id: kapso/python/verb-needs
    level: must
    source: “Python”
    rule: A verb raises HarnessError on an unmet need of its own modules, and of no other.

  - id: kapso/python/same-name
    level: must
    source: “Python”
    rule: deploy and learn raise HarnessError if the loaded harness has another name than the record's, or the campaign had none.

  - id: kapso/python/resume
    level: must
    source: “Python”
    rule: A resume with a harness that is not the launch's raises RunCheckpointIncompatibleError, naming both.
