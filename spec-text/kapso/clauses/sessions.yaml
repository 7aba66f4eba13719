format: 1
clauses:
  - id: kapso/reference/every-verb
    since: 2
    level: must
    source: “The reference”
    rule: build and deploy take a harness by any form of reference that load_harness takes.

  - id: kapso/reference/in-the-brief
    since: 2
    level: must
    source: “The reference”
    rule: A brief's Harness line names a harness by any form of reference.
    untestable: >-
      The brief's format is on another page, and the adapter protocol gives the reference apart from the brief.

  - id: kapso/manifest/verb-modules
    since: 2
    level: must
    source: “harness.yaml”
    rule: >-
      build runs sessions of setup, ideation, implementation, verification and feedback only. learn runs those of
      learning only, and deploy those of deployment only.

  - id: kapso/files/hook-matcher
    since: 2
    level: must
    source: “Files”
    rule: >-
      A staged hook entry with no `matcher` fires on every tool, and one with a `matcher` on the tools that it matches.

  - id: kapso/files/web-hook
    since: 2
    level: must
    source: “Files”
    rule: A module's hook that forbids the web denies the call, with its reason, even when the web switch is on.

  - id: kapso/files/delegate-instructions
    since: 2
    level: must
    source: “Files”
    rule: A staged delegate's instructions hold all that follows the front matter of its file.

  - id: kapso/files/variables-reach-the-server
    since: 2
    level: must
    source: “Files”
    rule: >-
      In a session, a server's ${NAME} reference gets its value from the environment or from the .env file where the
      command runs.

  - id: kapso/staging/setup-session
    since: 2
    level: must
    source: “Staging”
    rule: >-
      The setup session is staged from the setup module. It gets its pages in the prompt, its skills, hooks, delegates
      and servers, and KAPSO_HARNESS_ROOT.

  - id: kapso/staging/ideation-sessions
    since: 2
    level: must
    source: “Staging”
    rule: >-
      The lens planner, each ensemble member and the selector are staged from the ideation module. Each gets its pages
      in the prompt, its skills, hooks, delegates and servers, and KAPSO_HARNESS_ROOT.

  - id: kapso/staging/verification-session
    since: 2
    level: must
    source: “Staging”
    rule: >-
      A verification session is staged from the verification module. It gets its pages in the prompt, its skills, hooks,
      delegates and servers, and KAPSO_HARNESS_ROOT.

  - id: kapso/staging/feedback-session
    since: 2
    level: must
    source: “Staging”
    rule: >-
      The judge's session is staged from the feedback module. It gets its pages in the prompt, its skills, hooks,
      delegates and servers, and KAPSO_HARNESS_ROOT.

  - id: kapso/staging/deployment-session
    since: 2
    level: must
    source: “Staging”
    rule: >-
      A deployment session is staged from the deployment module of the harness that deploy loaded. It gets its pages in
      the prompt, its skills, hooks, delegates and servers, and KAPSO_HARNESS_ROOT.

  - id: kapso/staging/agent-tool
    since: 2
    level: must
    source: “Staging”
    rule: Claude Code invokes delegates through its Agent tool, so a session that has delegates is not denied that tool.

  - id: kapso/staging/guidance-how-to-reach
    since: 2
    level: should
    source: “Staging”
    rule: >-
      The guidance in a session's prompt says how to reach each attachment. On Claude Code, that is the Agent tool for a
      delegate, and the prefix mcp__NAME for a server's tools.

  - id: kapso/staging/learning-folders
    since: 2
    level: must
    source: “Staging”
    rule: >-
      A learning session's session.json and stream.jsonl are under .kapso/sessions/lead or .kapso/sessions/workers, in
      learning/mining/TRAJECTORY/ for a mining run and in learning/runs/lr_ID/ for an update.

  - id: kapso/verification/recorded
    since: 2
    level: must
    source: “Verification”
    rule: >-
      An attempt's `verification` holds its whole verdict: the word, the summary and each finding.
    self_reported: true

  - id: kapso/verification/void-is-judged
    since: 2
    level: must
    source: “Verification”
    rule: A void attempt still goes to the judge, and loses its score only afterwards.

  - id: kapso/python/resume-way-out
    since: 2
    level: must
    source: “Python”
    rule: The error for a resume with another harness tells the user what to do about it.
    untestable: The page gives no wording for that advice, and a case cannot tell advice from other text.

  - id: kapso/staging/whole-module
    since: 2
    level: must
    source: “Staging”
    rule: >-
      A session gets its module's pages and every attachment that the module lists, each as the harness's files have it,
      and no attachment that the module does not list.

  - id: kapso/records/kept
    since: 2
    level: must
    source: “Records”
    rule: >-
      No later verb, whether it succeeds or fails, loses the launch's harness from a campaign's records, the brief from
      its task statement, or a run from the record of a session.
