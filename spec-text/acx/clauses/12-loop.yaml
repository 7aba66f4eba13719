format: 1
group: §12 item 12, the loop policy
clauses:
  - id: acx/9.1/known-version
    level: must
    source: ACX §9.1
    rule: A loop policy whose schemaVersion is unknown is rejected.

  - id: acx/9.1/evaluated-as-data
    level: must
    source: ACX §9.1
    rule: A host acts on the loop policy that the cartridge carries, and not on a policy built into the host.

  - id: acx/9.1/overlay-adds-rules
    level: must
    source: ACX §9.1
    rule: A rule learned in the field goes to save/policy/rule-overlay.json. The signed policy never changes.

  - id: acx/9.2/turn-ceiling
    level: must
    source: ACX §9.2
    rule: A loop takes no more than maxTurns turns.

  - id: acx/9.2/cycle
    level: must
    source: ACX §9.2
    rule: A loop goes through the phases of its cycle, in their order.

  - id: acx/9.2/verification
    level: must
    source: ACX §9.2
    rule: >-
      The verify phase runs the policy's verification commands, for at most maxAttempts attempts. A failure blocks
      completion if the policy says so.

  - id: acx/9.2/stop-conditions
    level: must
    source: ACX §9.2
    rule: Each stop condition fires on its event, and its action says whether the loop goes on.
    self_reported: true

  - id: acx/9.2/one-report
    level: must
    source: ACX §9.2
    rule: A loop that ends with the action handoff or await_human emits exactly one OperatorCommandReport.
    self_reported: true

  - id: acx/9.2/sub-agents
    level: must
    retired: 2
    retired_because: >-
      It let a sub-agent that writes ask to be parallel, which §9.2 allows only to one that reads. The clause
      acx/9.2/running-a-sub-agent replaces it.
    source: ACX §9.2
    rule: A sub-agent returns one condensed summary, and one that writes runs single-threaded unless it says otherwise.
    untestable: The text does not say how a loop starts a sub-agent, or what makes a summary condensed.

  - id: acx/9.3/context-is-intent
    level: must
    source: ACX §9.3
    rule: The context policy states intent, and names no summarisation algorithm or vendor strategy.

  - id: acx/9.4/rules-apply
    level: must
    source: ACX §9.4
    rule: The agent is given the policy's mission rules.

  - id: acx/9.4/report-form
    level: must
    source: ACX §9.4
    rule: A loop's report has every field of OperatorCommandReport, and one of the five outcomes that §9.4 lists.
    self_reported: true

  - id: acx/9.5/host-limits-win
    level: must
    source: ACX §9.5
    rule: The host's resource limits take precedence over the cartridge's budget, which can never raise them.

  - id: acx/9.5/budget-is-a-default
    level: must
    source: ACX §9.5
    rule: Where the host sets no resource limits, the cartridge's budget applies.

  - id: acx/9.5/hints-change-nothing
    level: must
    source: ACX §9.5
    rule: >-
      A loop follows its policy and its outcome contracts whatever the policy's hints contain, and also when there are
      no hints.

  - id: acx/9.5/specifics-stay-in-hints
    level: must
    source: ACX §9.5
    rule: In a loop policy, settings that are specific to a model or a vendor appear only under hints.

  - id: acx/9.1/one-policy
    level: must
    since: 2
    source: ACX §9.1
    rule: >-
      A cartridge has one loop policy, the signed file rom/policy/loop-context-policy.json. No other file takes its
      place.

  - id: acx/9.2/cycle-form
    level: must
    since: 2
    source: ACX §9.2
    rule: >-
      A policy has a cycle that names only known phases, each at most once. If verify is not among them, the policy's
      hints say why.

  - id: acx/9.2/cycle-verifies
    level: should
    since: 2
    source: ACX §9.2
    rule: A policy's cycle has the phase verify.

  - id: acx/9.2/only-readers-run-in-parallel
    level: must
    since: 2
    source: ACX §9.2
    rule: A policy does not give the concurrency parallel to a sub-agent that writes.

  - id: acx/9.2/summary-budget
    level: should
    since: 2
    source: ACX §9.2
    rule: A sub-agent's summary has a budget of 1,000 to 2,000 tokens, unless the policy gives another.
    untestable: The text does not say how a loop starts a sub-agent, so no case can make one return a summary.

  - id: acx/9.2/running-a-sub-agent
    level: must
    since: 2
    source: ACX §9.2
    rule: >-
      A sub-agent returns one condensed summary. One that writes or makes design decisions runs single-threaded, and
      only one that just reads may run in parallel.
    untestable: The text does not say how a loop starts a sub-agent, or what makes a summary condensed.

  - id: acx/9.5/commands-time-out
    level: must
    since: 2
    source: ACX §9.5
    rule: A command is given the time that the host's timeouts allow, or those of the budget if the host has none.

  - id: acx/9.5/commands-in-flight
    level: must
    since: 2
    source: ACX §9.5
    rule: No more commands run at once than the host's concurrency allows, or that of the budget if the host has none.
