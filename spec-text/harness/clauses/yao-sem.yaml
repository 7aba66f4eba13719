format: 1
clauses:
  - id: yao-sem/3/source-is-not-parsed-again
    level: must
    source: Yao Semantics §3
    rule: What runs after a restart is the validated program, with every literal as it was.

  - id: yao-sem/5/replay-keeps-the-identity
    level: must
    source: Yao Semantics §5
    rule: An effect that is sent again after a restart has the same work identity.

  - id: yao-sem/5/stale-completions-do-nothing
    level: must
    source: Yao Semantics §5
    rule: A completion resumes only the exact request that waits for it. A repeated or late one changes nothing.

  - id: yao-sem/6/body-is-sent-whole
    level: must
    source: Yao Semantics §6
    rule: The model is sent the whole body of an `infer`, not a summary.

  - id: yao-sem/6/partial-output-is-no-result
    level: must
    source: Yao Semantics §6
    rule: Neither reasoning nor output that was cut off is used as a result or as a call.

  - id: yao-sem/6/restart-rebuilds-the-inputs
    level: must
    source: Yao Semantics §6
    rule: After a restart an inference has the same body, captures, tools and result type.

  - id: yao-sem/7.3/cancellation-reaches-branches
    level: must
    source: Yao Semantics §7.3
    rule: Cancelling an Evaluation stops its branches.

  - id: yao-sem/7.4/join-survives
    level: must
    source: Yao Semantics §7.4
    rule: After a restart at any point, a `par` comes to the same value or failure.

  - id: yao-sem/8/programs-are-durable
    level: must
    source: Yao Semantics §8
    rule: An admitted Program Value, and its execution, outlast a restart.

  - id: yao-sem/8/revoked-stays-revoked
    level: must
    source: Yao Semantics §8
    rule: A Program Value does not bring back authority that was revoked after its admission.

  - id: yao-sem/10/cancellation-is-final
    level: must
    source: Yao Semantics §10
    rule: A cancelled Evaluation ends as cancelled, and starts no further work.

  - id: yao-sem/11/budget-is-shared
    level: must
    source: Yao Semantics §11
    rule: Children, branches and Program Values draw on their Evaluation's one budget.

  - id: yao-sem/11/restart-refills-nothing
    level: must
    source: Yao Semantics §11
    rule: A restart restores what was left of each budget.
