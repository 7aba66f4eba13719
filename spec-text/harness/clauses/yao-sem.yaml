format: 1
clauses:
  - id: yao-sem/3/source-is-not-parsed-again
    level: must
    source: Yao Semantics §3
    rule: After a restart the runtime runs the program that it validated, with every literal unchanged.

  - id: yao-sem/5/replay-keeps-the-identity
    level: must
    source: Yao Semantics §5
    rule: An effect that is sent again after a restart keeps its original work identity.

  - id: yao-sem/5/stale-completions-do-nothing
    level: must
    source: Yao Semantics §5
    rule: A completion resumes only the exact request that waits for it. A repeated or late completion changes nothing.

  - id: yao-sem/3/folding-keeps-order-and-spans
    since: 2
    level: must
    source: Yao Semantics §3
    rule: >-
      A constant expression that fails does so at its own turn, after the effects before it, and with its own span.

  - id: yao-sem/6/body-is-sent-whole
    level: must
    source: Yao Semantics §6
    rule: The model is sent the whole body of an `infer`, not a summary.

  - id: yao-sem/6/partial-output-is-no-result
    level: must
    source: Yao Semantics §6
    rule: A model's reasoning, and model output that was cut off, are never used as a result or as a tool call.

  - id: yao-sem/6/restart-rebuilds-the-inputs
    level: must
    source: Yao Semantics §6
    rule: After a restart an inference has the body, captures, tools and result type that it had before.

  - id: yao-sem/6/inputs-keep-their-bytes
    since: 2
    level: must
    source: Yao Semantics §6
    rule: After a restart the inputs of an inference are the same to the byte.
    untestable: >-
      A prompt's layout is the runtime's own and may hold other text that changes, so a case can look only for words and
      offered tools.

  - id: yao-sem/7.3/cancellation-reaches-branches
    level: must
    source: Yao Semantics §7.3
    rule: Cancelling an Evaluation stops its `par` branches.

  - id: yao-sem/7.4/join-survives
    level: must
    source: Yao Semantics §7.4
    rule: >-
      After a restart at any point, a `par` gives the value or the failure that it would have given without the restart.

  - id: yao-sem/8/programs-are-durable
    level: must
    source: Yao Semantics §8
    rule: An admitted Program Value, and its execution, survive a restart.

  - id: yao-sem/8/revoked-stays-revoked
    level: must
    source: Yao Semantics §8
    rule: A Program Value does not bring back authority that was revoked after its admission.

  - id: yao-sem/10/cancellation-is-final
    level: must
    source: Yao Semantics §10
    rule: A cancelled Evaluation ends as cancelled, and starts no further work.

  - id: yao-sem/10/effect-failures-have-spans
    since: 2
    level: must
    source: Yao Semantics §10
    rule: The failure of a `call` or an `infer` gives the place of that expression in the source, as a span.
    self_reported: true

  - id: yao-sem/10/class-parallel
    since: 2
    level: must
    source: Yao Semantics §10
    rule: A failed `par` can be told from a failure of a single expression.
    self_reported: true

  - id: yao-sem/10/corruption-is-no-data
    since: 2
    level: must
    source: Yao Semantics §10
    rule: A wrong hash or a corrupt state is a failure of its own kind, which no `fallback` catches.
    untestable: A runtime's store is its own, so no case can corrupt it.

  - id: yao-sem/11/budget-is-shared
    level: must
    source: Yao Semantics §11
    rule: Nested inferences, `par` branches and Program Values all use the single budget of their Evaluation.

  - id: yao-sem/11/time-is-accounted
    since: 2
    level: must
    source: Yao Semantics §11
    rule: A runtime counts an Evaluation's elapsed time and its total of branches.
    untestable: No method sets a deadline or reads a budget, and no limit is declared for either.

  - id: yao-sem/12/attribution-is-complete
    since: 2
    level: must
    source: Yao Semantics §12
    rule: >-
      Every step of an Evaluation can be traced to its Objective, its program's hash, its place in the source, its
      Principal and its place in a sequence.
    untestable: >-
      The portable audit has no entry for a resumption, and gives a Principal only for a tool's effect and none of the
      rest for any entry.

  - id: yao-sem/11/restart-refills-nothing
    level: must
    source: Yao Semantics §11
    rule: After a restart, each budget of an Evaluation has only what was left of it before.
