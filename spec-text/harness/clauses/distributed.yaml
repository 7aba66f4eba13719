format: 1
clauses:
  - id: harness/6.2/fenced-workers-commit-nothing
    level: must
    source: Harness §6.2
    rule: A worker whose work has been taken over cannot commit its answer, or go on from it.

  - id: harness/6.2/waiting-releases-ownership
    level: must
    source: Harness §6.2
    rule: An Evaluation that waits belongs to no worker, so any of them can resume it at once.

  - id: harness/12/workers-share-one-store
    level: must
    source: Harness §12
    rule: What one worker has installed, started or recorded, every other sees.

  - id: harness/12/work-is-taken-over
    level: must
    source: Harness §12
    rule: When a worker has been silent for its lease, another goes on with its work, unasked.

  - id: harness/12/live-leases-are-kept
    level: must
    source: Harness §12
    rule: Work stays with a worker that is alive, however long its call takes.

  - id: harness/12/fencing-tokens-rise
    level: must
    source: Harness §12
    rule: Each tool call bears a fencing token, and a call that changes hands bears a higher one.

  - id: harness/12/one-effect-among-workers
    level: must
    source: Harness §12
    rule: However the workers race, an effect happens once.

  - id: harness/12/calls-reach-their-target
    level: must
    source: Harness §12
    rule: A call goes to its tool's Execution Target, through a worker that can reach it.

  - id: yao-sem/5/stale-and-foreign-completions-are-refused
    level: must
    source: Yao Semantics §5
    rule: A completion resumes only the work, the Evaluation and the delivery that it is for. Any other is refused.

  - id: yao-sem/5/duplicate-completions-are-harmless
    level: must
    source: Yao Semantics §5
    rule: The same completion a second time changes nothing.
