format: 1
clauses:
  - id: loop/acp/runs-the-command
    level: must
    source: The acp harness
    rule: The engine runs the AcpAgent's command, and is its client under the Agent Client Protocol.

  - id: loop/acp/no-filesystem
    level: must
    source: The acp harness
    rule: The engine offers the agent neither a filesystem nor a terminal.

  - id: loop/acp/env-by-name
    level: must
    source: The acp harness
    rule: Each name in `env` reaches the agent with its value in the engine's environment.

  - id: loop/acp/sandbox
    level: must
    source: The acp harness
    rule: The agent runs in the project's sandbox, whose egress can be limited to the model's host.
    untestable: The page does not say what a sandbox is or how one is set up, and to test egress the suite would have to reach beyond loopback.

  - id: loop/acp/ledger
    level: must
    source: The acp harness
    rule: The ledger has each turn, each tool call and the cost that the agent reports.
    self_reported: true

  - id: loop/acp/threshold
    level: must
    source: The acp harness
    rule: A budget threshold pauses the agent.

  - id: loop/acp/limit
    level: must
    source: The acp harness
    rule: The budget's limit stops the agent.

  - id: loop/acp/loop-guard
    level: must
    source: The acp harness
    rule: A tool call that keeps being repeated trips the loop guard.

  - id: loop/permissions/allow
    level: must
    source: Permissions
    rule: A kind that is mapped to `allow` is granted with no person.

  - id: loop/permissions/deny
    level: must
    source: Permissions
    rule: A kind that is mapped to `deny` is refused with no person.

  - id: loop/permissions/ask
    level: must
    source: Permissions
    rule: A kind that is mapped to `ask` halts the node until a person allows or denies it.

  - id: loop/permissions/default-ask
    level: must
    source: Permissions
    rule: A kind that is not mapped is asked about.

  - id: loop/permissions/answer-replayed
    level: must
    source: Permissions
    rule: When the turn resumes, the agent is given the person's answer.

  - id: loop/artifact/files
    level: must
    source: The artifact
    rule: A field such as `files` or `paths` gets the files that changed in the workspace.

  - id: loop/artifact/summary
    level: must
    source: The artifact
    rule: A field such as `summary` or `message` gets the agent's final message.

  - id: loop/artifact/extraction
    level: must
    source: The artifact
    rule: All other fields come from one call to the agent's model alias.

  - id: loop/artifact/extraction-charged
    level: must
    source: The artifact
    rule: The ledger has that call.
    self_reported: true

  - id: loop/artifact/corrections
    level: must
    source: The artifact
    rule: An invalid artifact is answered with a corrective prompt, at most `maxSubmitRetries` times.

  - id: loop/artifact/needs-a-model
    level: must
    source: The artifact
    rule: An agent whose Schema has such other fields must name a `model`.
    self_reported: true

  - id: loop/artifact/session-load
    level: must
    source: The artifact
    rule: After a pause or a crash, the agent is asked to load the saved session.

  - id: loop/artifact/transcript
    level: must
    source: The artifact
    rule: If it cannot, a new session is given the saved transcript.

  - id: loop/artifact/paid-once
    level: must
    source: The artifact
    rule: A turn that is paid for and recorded is never asked for again.
