format: 1
group: §12 item 10, the merge
clauses:
  - id: acx/7.3/artifact-fingerprint
    level: must
    source: ACX §7.3
    rule: >-
      A memory record's artifactFingerprint is 10 hex digits of the SHA-1 of nine of its fields, with text trimmed and
      in lower case, and tags sorted.

  - id: acx/7.3/stored-fingerprint
    level: must
    source: ACX §7.3
    rule: A stored memory record carries the 10-digit artifactFingerprint that §7.3 computes from its fields.

  - id: acx/7.3/tier-independent
    level: must
    source: ACX §7.3
    rule: A record's artifactFingerprint does not depend on its portable flag or on its codebase fingerprint.

  - id: acx/7.3/dedupe-by-id
    level: must
    source: ACX §7.3
    rule: In a merge, memory records that have the same id become one record.

  - id: acx/7.3/dedupe-by-fingerprint
    level: must
    source: ACX §7.3
    rule: >-
      After merging by id, memory records that have the same artifactFingerprint become one record. All other records
      stay separate.

  - id: acx/7.3/longer-text
    level: must
    source: ACX §7.3
    rule: When two records are merged, the longer of two texts is kept.

  - id: acx/7.3/worse-impact
    level: must
    source: ACX §7.3
    rule: When two records are merged, the worse of their impacts is kept.

  - id: acx/7.3/most-xp
    level: must
    source: ACX §7.3
    rule: When two records are merged, the greater xpAwarded is kept.

  - id: acx/7.3/union-of-tags
    level: must
    source: ACX §7.3
    rule: When two records are merged, the tags of both are kept, each once.

  - id: acx/7.3/latest-timestamp
    level: must
    source: ACX §7.3
    rule: When two records are merged, the later timestamp is kept.

  - id: acx/7.3/idempotent
    level: must
    source: ACX §7.3
    rule: Importing the same records again changes nothing.

  - id: acx/7.3/order-independent
    level: must
    source: ACX §7.3
    rule: The result of a merge does not depend on which record is the existing one and which is incoming.
