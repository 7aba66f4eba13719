format: 1
group: §12 item 8, memory tiers and the scrub gate
clauses:
  - id: acx/7.1/record-fields
    level: must
    source: ACX §7.1
    rule: A memory record has the fields of acx.memory-record.v1.

  - id: acx/7.1/portable-flag
    level: must
    source: ACX §7.1
    rule: Every memory record has the boolean field portable.

  - id: acx/7.1/transferable-has-no-codebase
    level: must
    source: ACX §7.1
    rule: A portable record has no codebase fingerprint and no repository id.

  - id: acx/7.1/field-learned-has-a-fingerprint
    level: must
    source: ACX §7.1
    rule: A record that is not portable has a codebase fingerprint.

  - id: acx/7.1/tier-decides-zone
    level: must
    source: ACX §7.1
    rule: Portable memory records are in the ROM zone, and field-learned records are in the SAVE zone.

  - id: acx/7.1/quarantined-by-default
    level: must
    source: ACX §7.1
    rule: Field-learned records are exported only on request.

  - id: acx/7.2/fingerprint-form
    level: must
    source: ACX §7.2
    rule: A codebase fingerprint is cbf1_ and 40 lower-case hex digits.

  - id: acx/7.2/hmac
    level: must
    source: ACX §7.2
    rule: >-
      A codebase fingerprint comes from the HMAC-SHA-256 of the repository's identity, keyed with the installation salt.
      It does not depend on the repository's label.

  - id: acx/7.2/canonical-identity
    level: must
    source: ACX §7.2
    rule: >-
      For a codebase fingerprint, a repository's identity is its origin's host and path in lower case, without
      credentials, a default port or a final .git.

  - id: acx/7.2/root-commit
    level: must
    source: ACX §7.2
    rule: For a codebase fingerprint, the identity of a repository with no remote is its root commit's SHA.

  - id: acx/7.2/salt-length
    level: must
    source: ACX §7.2
    rule: The installation salt for codebase fingerprints has at least 256 bits.

  - id: acx/7.2/salt-stays-outside
    level: must
    source: ACX §7.2
    rule: The installation salt for codebase fingerprints is never in a cartridge.

  - id: acx/7.4/strip-transferable
    level: must
    source: ACX §7.4
    rule: A portable record is exported with no repository id, and with repoLabel and projectLabel set to portable-core.

  - id: acx/7.4/namespace-field-learned
    level: must
    source: ACX §7.4
    rule: >-
      A field-learned record is exported with no repository id, and with repoLabel and projectLabel set to
      field-learned. It keeps its codebase fingerprint, and is marked foreign.

  - id: acx/7.4/never-re-project
    level: must
    source: ACX §7.4
    rule: An imported field-learned record keeps the codebase fingerprint that it came with.
    self_reported: true

  - id: acx/7.4/only-transferable-merges
    level: must
    source: ACX §7.4
    rule: Only portable records join the importer's own memory.
    self_reported: true

  - id: acx/7.5/fail-closed
    level: must
    source: ACX §7.5
    rule: A secret blocks the export, and is not silently removed. Text with no secret passes.

  - id: acx/7.5/scan-everything
    level: must
    source: ACX §7.5
    rule: The scrub gate scans each string of each memory record, each knowledge file and each skill.

  - id: acx/7.5/any-case
    level: must
    source: ACX §7.5
    rule: The scrub gate's patterns match in both upper and lower case.

  - id: acx/7.5/report
    level: must
    source: ACX §7.5
    rule: An export that the scrub gate blocks reports the file, the byte offset and the rule of the match.

  - id: acx/7.5/private-keys
    level: must
    source: ACX §7.5
    rule: The scrub gate treats the header of a PEM private key as a secret.

  - id: acx/7.5/cloud-keys
    level: must
    source: ACX §7.5
    rule: The scrub gate treats AWS keys and Google API keys as secrets.

  - id: acx/7.5/access-tokens
    level: must
    source: ACX §7.5
    rule: The scrub gate treats GitHub tokens, Slack tokens and JWTs as secrets.

  - id: acx/7.5/uri-credentials
    level: must
    source: ACX §7.5
    rule: The scrub gate treats a user name and a password in a URI as a secret.

  - id: acx/7.5/assignments
    level: must
    source: ACX §7.5
    rule: The scrub gate treats an assignment to SECRET, TOKEN, PASSWORD or API_KEY as a secret.

  - id: acx/7.5/high-entropy
    level: must
    source: ACX §7.5
    rule: >-
      The scrub gate treats a blob of 20 characters or more, with at least 4 bits of entropy per character, as a secret.

  - id: acx/7.5/home-paths
    level: must
    source: ACX §7.5
    rule: A path into a user's home folder blocks the export, or is replaced. Such a path is never exported.

  - id: acx/7.5/no-repository-literal
    level: must
    source: ACX §7.5
    rule: No repository id or label survives anywhere in the export.
