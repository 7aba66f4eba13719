format: 1
group: §12 item 10, the merge
clauses:
  - id: acx/7.3/artifact-fingerprint
    level: must
    source: ACX §7.3
    rule: A record's fingerprint is 10 hex digits of the SHA-1 of nine of its fields, with text trimmed and in lower case, and tags sorted.

  - id: acx/7.3/stored-fingerprint
    level: must
    source: ACX §7.3
    rule: A stored record carries that fingerprint.

  - id: acx/7.3/tier-independent
    level: must
    source: ACX §7.3
    rule: The fingerprint does not depend on portable or on the codebase fingerprint.

  - id: acx/7.3/dedupe-by-id
    level: must
    source: ACX §7.3
    rule: Records with one id become one.

  - id: acx/7.3/dedupe-by-fingerprint
    level: must
    source: ACX §7.3
    rule: Then records with one fingerprint become one, and others stay apart.

  - id: acx/7.3/longer-text
    level: must
    source: ACX §7.3
    rule: Of two texts, the longer is kept.

  - id: acx/7.3/worse-impact
    level: must
    source: ACX §7.3
    rule: Of two impacts, the worse is kept.

  - id: acx/7.3/most-xp
    level: must
    source: ACX §7.3
    rule: Of two amounts of XP, the greater is kept.

  - id: acx/7.3/union-of-tags
    level: must
    source: ACX §7.3
    rule: The tags of both are kept, each once.

  - id: acx/7.3/latest-timestamp
    level: must
    source: ACX §7.3
    rule: Of two timestamps, the later is kept.

  - id: acx/7.3/idempotent
    level: must
    source: ACX §7.3
    rule: Importing the same records again changes nothing.

  - id: acx/7.3/order-independent
    level: must
    source: ACX §7.3
    rule: The result does not depend on which side a record came from.
