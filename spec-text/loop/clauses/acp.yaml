format: 1
clauses:
  - id: loop/acp/runs-the-command
    level: must
    source: The acp harness
    rule: The engine runs the AcpAgent's command, and acts as that agent's client under the Agent Client Protocol (ACP).

  - id: loop/acp/by-name
    since: 2
    level: must
    source: The acp harness
    rule: Under the acp harness, the name in an Agent's `agent` field decides which AcpAgent is run.

  - id: loop/acp/no-filesystem
    level: must
    source: The acp harness
    rule: The engine offers an ACP agent neither a filesystem nor a terminal.

  - id: loop/acp/env-by-name
    level: must
    source: The acp harness
    rule: >-
      Each variable that an AcpAgent's `env` names reaches the agent, with the value that it has in the engine's
      environment.

  - id: loop/acp/model-is-no-alias
    since: 2
    level: must
    source: The acp harness
    rule: >-
      An AcpAgent's `model` names the external agent's own model. It need not be a Model alias, and the engine's
      extraction call does not go to it.

  - id: loop/acp/model
    since: 2
    level: should
    source: The acp harness
    rule: If an ACP agent offers a choice of models, each prompt runs on the one that the AcpAgent's `model` names.

  - id: loop/acp/without-cost
    since: 2
    level: must
    source: The acp harness
    rule: >-
      An AcpAgent with `reportsCost: false` needs to report no cost. Its turns and tool calls still go into the ledger,
      and the loop guard and the limit on time still stop it.
    self_reported: true

  - id: loop/acp/cost-is-ignored
    since: 2
    level: should
    source: The acp harness
    rule: "If an AcpAgent has `reportsCost: false`, a cost that its agent reports anyway is not charged."
    self_reported: true

  - id: loop/acp/sandbox
    level: must
    source: The acp harness
    rule: An ACP agent runs in the project's sandbox, whose egress can be limited to the model's host.
    untestable: The page does not say what a sandbox is or how one is set up, and to test egress the suite would have to reach beyond loopback.

  - id: loop/acp/ledger
    level: must
    source: The acp harness
    rule: The ledger records each turn and each tool call of an ACP agent, and the cost that the agent reports.
    self_reported: true

  - id: loop/acp/threshold
    level: must
    source: The acp harness
    rule: An ACP agent is paused when its use reaches a budget threshold.

  - id: loop/acp/limit
    level: must
    source: The acp harness
    rule: An ACP agent is stopped when its use reaches the budget's limit.

  - id: loop/acp/loop-guard
    level: must
    source: The acp harness
    rule: An ACP agent that keeps repeating one tool call trips the engine's loop guard.

  - id: loop/permissions/allow
    level: must
    source: Permissions
    rule: >-
      If `permissions` maps an ACP tool kind to `allow`, the engine grants a request of that kind without asking a
      person.

  - id: loop/permissions/deny
    level: must
    source: Permissions
    rule: >-
      If `permissions` maps an ACP tool kind to `deny`, the engine refuses a request of that kind without asking a
      person.

  - id: loop/permissions/ask
    level: must
    source: Permissions
    rule: >-
      If `permissions` maps an ACP tool kind to `ask`, a request of that kind halts the node until a person allows or
      denies it.

  - id: loop/permissions/default-ask
    level: must
    source: Permissions
    rule: An ACP tool kind that `permissions` does not map is treated as `ask`, so a person decides.

  - id: loop/permissions/answer-replayed
    level: must
    source: Permissions
    rule: When a turn resumes after a permission question, the ACP agent is given the person's answer.

  - id: loop/artifact/files
    level: must
    source: The artifact
    rule: In an ACP agent's artifact, a field such as `files` or `paths` gets the files that changed in the workspace.

  - id: loop/artifact/summary
    level: must
    source: The artifact
    rule: In an ACP agent's artifact, a field such as `summary` or `message` gets the agent's final message.

  - id: loop/artifact/extraction
    level: must
    source: The artifact
    rule: >-
      The fields of an ACP agent's artifact that are neither file lists nor summaries all come from one extraction call
      to the Agent's model alias.

  - id: loop/artifact/extraction-charged
    level: must
    source: The artifact
    rule: The ledger records the extraction call that fills fields of an ACP agent's artifact.
    self_reported: true

  - id: loop/artifact/corrections
    level: must
    source: The artifact
    rule: An ACP agent whose artifact is invalid is sent a corrective prompt, at most `maxSubmitRetries` times.

  - id: loop/artifact/needs-a-model
    level: must
    source: The artifact
    rule: >-
      An Agent under the acp harness must name a `model` if its Schema has fields other than file lists and summaries.
    self_reported: true

  - id: loop/artifact/session-load
    level: must
    source: The artifact
    rule: After a pause or a crash, the engine asks the ACP agent to load the saved session with `session/load`.

  - id: loop/artifact/transcript
    level: must
    source: The artifact
    rule: >-
      If an ACP agent cannot load the saved session, the engine starts a new session and gives it the saved transcript.

  - id: loop/artifact/paid-once
    level: must
    source: The artifact
    rule: The engine never asks an ACP agent to repeat a turn that is already paid for and recorded.

  - id: loop/artifact/halt-survives
    since: 2
    level: must
    source: The artifact
    rule: An ACP activation that has ended, or that waits for a person, has the same status and ledger after a restart.
