format: 1
clauses:
  - id: harness/6.2/fenced-workers-commit-nothing
    level: must
    source: Harness §6.2
    rule: >-
      A worker whose work has been taken over cannot commit the answer that it receives, or continue from that answer.

  - id: harness/6.2/waiting-releases-ownership
    level: must
    source: Harness §6.2
    rule: An Evaluation that waits belongs to no worker, so any worker can resume it at once.

  - id: harness/12/workers-share-one-store
    level: must
    source: Harness §12
    rule: Every worker sees what any other worker has installed, started or recorded.

  - id: harness/12/work-is-taken-over
    level: must
    source: Harness §12
    rule: >-
      When a worker has been silent for the length of its lease, another worker continues its work without being asked.

  - id: harness/12/live-leases-are-kept
    level: must
    source: Harness §12
    rule: Work stays with a worker that is alive, however long its call takes.

  - id: harness/12/fencing-tokens-rise
    level: must
    source: Harness §12
    rule: Each tool call carries a fencing token, and a call that is taken over carries a higher token than before.

  - id: harness/12/one-effect-among-workers
    level: must
    source: Harness §12
    rule: An effect happens only once, even when several workers race to perform it.

  - id: harness/12/calls-reach-their-target
    level: must
    source: Harness §12
    rule: A call goes to its tool's Execution Target, through a worker that can reach it.

  - id: yao-sem/5/stale-and-foreign-completions-are-refused
    level: must
    source: Yao Semantics §5
    rule: >-
      A completion resumes only the work, the Evaluation and the delivery that it is for. A completion that does not
      match all three is refused.

  - id: yao-sem/5/duplicate-completions-are-harmless
    level: must
    source: Yao Semantics §5
    rule: Receiving an identical completion a second time changes nothing.
