format: 1
clauses:
  - id: harness/7/no-duplicate-effect
    level: must
    source: Harness §7
    rule: After a recovery, a finished non-idempotent effect has still happened only once.
  - id: yao/7/if-needs-bool
    level: must
    source: Yao Core §7
    rule: A condition is a Bool; there is no truthiness.
