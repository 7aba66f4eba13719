format: 1
clauses:
  - id: kapso/files/web-switch
    level: must
    source: “Files”
    rule: >-
      When a session's web switch is off, WebSearch and WebFetch are among Claude Code's disallowed tools and not among
      its allowed tools, and Codex is not asked for live search.

  - id: kapso/files/ideation-web-switch
    level: must
    source: “Files”
    rule: Ideation's web switch applies to the sessions of the lens planner, each ensemble member and the selector.

  - id: kapso/files/run-kinds
    level: must
    source: “Files”
    rule: deploy reads a deployment target's metadata.run_kinds.
    untestable: The page does not say what deploy does with it.

  - id: kapso/staging/skills
    level: must
    source: “Staging”
    rule: >-
      A module's skills are staged in the session directory: in .claude/skills/NAME/ for Claude Code, and in
      .agents/skills/NAME/ for Codex.

  - id: kapso/staging/protect-harness
    level: must
    source: “Staging”
    rule: >-
      The first staged hook is the engine's protect-harness, which denies, with a reason, a file tool's write under the
      harness directory.

  - id: kapso/staging/hook-order
    level: must
    source: “Staging”
    rule: >-
      A module's hooks are staged after the engine's protect-harness hook, in the order that harness.yaml lists them.

  - id: kapso/staging/hook-root-expanded
    level: must
    source: “Staging”
    rule: A staged hook runs from the session directory, with ${PLUGIN_ROOT} expanded.

  - id: kapso/staging/hooks-passed
    level: must
    source: “Staging”
    rule: >-
      For Claude Code, hooks are staged in .claude/harness-hooks.json and passed as --settings. For Codex, they are in
      .codex/hooks.json, with --dangerously-bypass-hook-trust.

  - id: kapso/staging/delegates
    level: must
    source: “Staging”
    rule: >-
      For Claude Code, delegates are staged in .claude/harness-agents.json and passed as --agents. For Codex, they are
      in .codex/harness-agents/NAME.toml and passed as agents.NAME roles.

  - id: kapso/staging/delegate-keys-dropped
    level: must
    source: “Staging”
    rule: Staging drops a `tools` or `model` key in a delegate's front matter.

  - id: kapso/staging/servers-merged
    level: must
    source: “Staging”
    rule: A session gets its module's MCP servers merged with the engine's own gate servers.
    self_reported: true

  - id: kapso/staging/servers-expanded
    level: must
    source: “Staging”
    rule: A staged server has ${PLUGIN_ROOT} expanded, and the session directory as its cwd.
    self_reported: true

  - id: kapso/staging/codex-servers
    level: must
    source: “Staging”
    rule: >-
      On Codex, the variables that a server names are forwarded by name, and its default_tools_approval_mode is
      "approve".
    self_reported: true

  - id: kapso/staging/root-variable
    level: must
    source: “Staging”
    rule: In a session's environment, KAPSO_HARNESS_ROOT is the harness directory.

  - id: kapso/staging/statement-and-prepared
    level: must
    source: “Staging”
    rule: A session directory other than the campaign root gets a copy of kapso_task.md and a link to prepared/.

  - id: kapso/staging/guidance-pages
    level: must
    source: “Staging”
    rule: >-
      A session's prompt has the "Domain guidance" heading, then all of guardrails.md, then all of the module's page.

  - id: kapso/staging/guidance-attachments
    level: must
    source: “Staging”
    rule: >-
      After the pages, the guidance in a session's prompt lists the module's attachments under "### Skills", "###
      Delegates" and "### Tool servers", in that order. Each skill and delegate has its description; a server has none.

  - id: kapso/staging/guidance-paths
    level: must
    source: “Staging”
    rule: >-
      After the attachments, the guidance in a session's prompt gives the paths of the task statement and of each
      prepared resource.

  - id: kapso/staging/idempotent
    level: must
    source: “Staging”
    rule: Staging a session directory a second time changes nothing in it.

  - id: kapso/staging/refuses-tracked
    level: must
    source: “Staging”
    rule: Staging refuses to write a path that the campaign's repository tracks, and its error names that path.

  - id: kapso/staging/hash-checked
    level: must
    source: “Staging”
    rule: >-
      The harness is hashed at each staging. If the hash differs from the one at launch, the session fails with an error
      that names both hashes.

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
    rule: A session's session.json has one entry in `runs` for each run of the host.

  - id: kapso/staging/session-stream
    level: must
    source: “Staging”
    rule: The host's events for a session are saved in stream.jsonl, beside that session's session.json.

  - id: kapso/staging/ideation-stream
    level: must
    source: “Staging”
    rule: >-
      An ideation session's event stream is saved under .kapso/ideation/iterN/, and its session.json names that path.

  - id: kapso/staging/session-without-harness
    level: must
    source: “Staging”
    rule: A session that runs without a harness still has a session.json, with a null `harness` and nothing staged.

  - id: kapso/staging/session-names
    level: must
    source: “Staging”
    rule: >-
      Sessions are named harness_setup, BRANCH (for an implementation), verification/BRANCH, feedback/BRANCH and, under
      ideation/iterN/, lens_planner, CLI_MODEL and selector.

  - id: kapso/staging/mining-lead
    level: must
    source: “Staging”
    rule: >-
      In a learning run, the mining lead is staged at the bundle's root, and the staged files are removed when its
      session ends.

  - id: kapso/staging/update-crew
    level: must
    source: “Staging”
    rule: >-
      In a learning run, the update lead and its workers are staged in the update run's directory. Workers find the
      guidance in harness-guidance.md beside their launcher, and have the staged servers, delegates and hook trust.

  - id: kapso/staging/learning-records
    level: must
    source: “Staging”
    rule: >-
      A learning run keeps the session records of its lead and workers under its own directory, and not in the bundle.

  - id: kapso/staging/harvest
    level: must
    source: “Staging”
    rule: A harvest leaves .claude/, .agents/ and .codex/ out of the bundle, at every level.

  - id: kapso/task/sections
    level: must
    source: “The task statement”
    rule: >-
      The engine composes kapso_task.md at the campaign root, with the sections Brief, Budget, Evaluation, Data, Domain
      statement and Prepared resources.

  - id: kapso/task/brief-whole
    level: must
    source: “The task statement”
    rule: The Brief section of kapso_task.md has the whole text of the brief.

  - id: kapso/task/budget
    level: must
    source: “The task statement”
    rule: >-
      The Budget section of kapso_task.md gives minutes, experiments, usd and reserve_minutes, with `none` for a limit
      that is not set.

  - id: kapso/task/setup-needs-content
    level: must
    source: “The task statement”
    rule: >-
      The setup session runs if, and only if, the setup module has content: a page of its own or any attachment.

  - id: kapso/task/composed-after-setup
    level: must
    source: “The task statement”
    rule: >-
      After the setup session, the engine composes kapso_task.md again, with the domain statement and the prepared
      resources.

  - id: kapso/task/protected-folders
    level: must
    source: “The task statement”
    rule: After setup, kapso_evaluation/ and kapso_datasets/ must be unchanged.

  - id: kapso/task/setup-timeout
    level: must
    source: “The task statement”
    rule: The setup session's timeout is cut down to fit the campaign's budget.
    self_reported: true

  - id: kapso/verification/when
    level: must
    source: “Verification”
    rule: An attempt is verified if it has a score and the harness has verification content.

  - id: kapso/verification/inputs
    level: must
    source: “Verification”
    rule: >-
      A verification session finds diff.patch (the attempt's diff against main) and evaluation_output.txt under
      .kapso/verification/BRANCH/.

  - id: kapso/verification/detached-worktree
    level: must
    source: “Verification”
    rule: A verification session runs in a detached git worktree at the commit of the attempt that it verifies.

  - id: kapso/verification/own-host
    level: must
    source: “Verification”
    rule: A verification session runs on the host (Claude Code or Codex) that implemented the attempt.

  - id: kapso/verification/verdict-shape
    level: must
    source: “Verification”
    rule: >-
      verdict.json has the verdict `valid` or `void`, a summary and a list of findings, with at least one finding if it
      is void. Any other content raises HarnessError naming the file.

  - id: kapso/verification/retries
    level: must
    source: “Verification”
    rule: >-
      A verification session that writes no verdict.json is run again. If the last allowed session writes none, the
      attempt is recorded as unverified.

  - id: kapso/verification/timeout
    level: must
    source: “Verification”
    rule: Each verification session's timeout is cut down to fit the budget that is left when that session starts.
    self_reported: true

  - id: kapso/verification/void
    level: must
    source: “Verification”
    rule: >-
      An attempt with the verdict `void` loses its score and counts as rejected. It is neither a parent of later
      attempts nor delivered.
    self_reported: true

  - id: kapso/verification/unverified
    level: must
    source: “Verification”
    rule: >-
      The engine never delivers an unverified attempt, but leaves its score in place and may use it as a parent of later
      attempts.
    self_reported: true

  - id: kapso/verification/judge-prompt
    level: must
    source: “Verification”
    rule: The prompt of the judge (the feedback session) has the attempt's verification verdict beside its evaluation.

  - id: kapso/records/launch
    level: must
    source: “Records”
    rule: >-
      In .kapso/launch.json, `harness` has the harness's name, version, hash and source, or is null if there is no
      harness.

  - id: kapso/records/status
    level: must
    source: “Records”
    rule: >-
      .kapso/status.json has the harness's name, version, hash and source (or null), what setup prepared, and the phases
      harness_setup and verification.

  - id: kapso/records/run-state
    level: must
    source: “Records”
    rule: >-
      .kapso/run_state.json has schema 4, the harness's identity, and `harness_setup`, which has done, prepared and
      cost_usd or is null.

  - id: kapso/records/solution
    level: must
    source: “Records”
    rule: >-
      .kapso/solution.json has schema 3, the harness's identity, and `verification`, which is the delivered candidate's
      verdict or null.

  - id: kapso/records/trajectory
    level: must
    source: “Records”
    rule: >-
      trajectory.yaml has the build's harness under `harness` and, if learn ran with a different one, that one under
      `learning_harness`.

  - id: kapso/records/hash-is-outside-the-fingerprint
    level: must
    source: “Records”
    rule: The harness's hash is left out of the configuration fingerprint that a resume compares.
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
    rule: harness.server_tool_timeout_seconds is the timeout for an MCP server's tool calls, by default 600.
    self_reported: true

  - id: kapso/python/verb-needs
    level: must
    source: “Python”
    rule: >-
      build, deploy and learn each raise HarnessError on an unmet need of a module that they run, and not on a need of
      any other module.

  - id: kapso/python/same-name
    level: must
    source: “Python”
    rule: >-
      deploy and learn raise HarnessError if the loaded harness's name differs from the one in the campaign's record, or
      if the campaign was built without a harness.

  - id: kapso/python/resume
    level: must
    source: “Python”
    rule: >-
      Resuming a campaign with a harness other than the one it was launched with raises RunCheckpointIncompatibleError,
      naming both identities.
