format: 1
group: §12 item 17, the registry
clauses:
  - id: acx/17.1/path-matches-identity
    level: must
    source: ACX §17.1
    rule: An artifact is at the canonical path of its signed publisher, id and version.

  - id: acx/17.1/live-bytes-are-verified
    level: must
    source: ACX §17.1
    rule: Every artifact is verified from its bytes before it is indexed.

  - id: acx/17.1/immutable
    level: must
    source: ACX §17.1
    rule: A proposal that changes, removes or renames an accepted artifact is rejected.

  - id: acx/17.1/index-entries
    level: must
    source: ACX §17.1
    rule: The index gives each artifact's coordinate, path, name, verification and status.

  - id: acx/17.1/index-is-deterministic
    level: must
    source: ACX §17.1
    rule: The same registry gives the same index.

  - id: acx/17.2/increments
    level: must
    source: ACX §17.2
    rule: A publisher raises the major, minor or patch version as the change deserves.
    untestable: Whether consumers can still rely on a contract is a judgement.

  - id: acx/17.2/latest-by-semver
    level: must
    source: ACX §17.2
    rule: Every version is kept, and the latest of each series is found by SemVer precedence.

  - id: acx/17.2/supersession-is-explicit
    level: must
    source: ACX §17.2
    rule: A newer version does not mark an older one superseded.

  - id: acx/17.3/parents
    level: must
    source: ACX §17.3
    rule: A lineage has one to eight parents, each with a coordinate, a digest, a relation and at most an HTTPS source with no credentials.

  - id: acx/17.3/distinct-parents
    level: must
    source: ACX §17.3
    rule: No parent is repeated, and none has the child's own coordinate.

  - id: acx/17.3/remixing
    level: must
    source: ACX §17.3
    rule: A remix has a new identity, no signature, and its source as a parent pinned by digest.

  - id: acx/17.4/pins-resolve
    level: must
    source: ACX §17.4
    rule: A published graph's workflow is in the registry at exactly the pinned coordinate and digest.

  - id: acx/17.5/ledger-entries
    level: must
    source: ACX §17.5
    rule: A ledger entry has a whole coordinate, one of three statuses, a reason and a time. Superseded names a successor, and an advisory is HTTPS.

  - id: acx/17.5/one-status-each
    level: must
    source: ACX §17.5
    rule: No artifact has two entries in the ledger.

  - id: acx/17.5/status-is-copied
    level: must
    source: ACX §17.5
    rule: The index carries each artifact's status, and neither the artifact nor the ledger changes.

  - id: acx/17.5/status-is-shown
    level: must
    source: ACX §17.5
    rule: An Exchange shows a status other than active before a download.

  - id: acx/17.6/index-is-the-allowlist
    level: must
    source: ACX §17.6
    rule: A static build copies only the artifacts that the index lists.

  - id: acx/17.6/no-escapes
    level: must
    source: ACX §17.6
    rule: It rejects traversal, links that lead out, and paths outside the canonical layout.

  - id: acx/17.6/verifies-again
    level: must
    source: ACX §17.6
    rule: It verifies each artifact again before it copies it.

  - id: acx/17.6/rom-only
    level: must
    source: ACX §17.6
    rule: A published cartridge has no SAVE zone.

  - id: acx/17.6/bytes-are-unchanged
    level: must
    source: ACX §17.6
    rule: It copies each artifact's bytes as they are.

  - id: acx/17.6/links-are-relative
    level: must
    source: ACX §17.6
    rule: Its links are relative.

  - id: acx/17.6/build-manifest
    level: must
    source: ACX §17.6
    rule: It is deterministic, and has a manifest with the SHA-256 of each file.

  - id: acx/17.6/pages-need-no-script
    level: must
    source: ACX §17.6
    rule: Each artifact has a page that is useful with no JavaScript.

  - id: acx/17.6/no-keys
    level: must
    source: ACX §17.6
    rule: It holds no signing key.

  - id: acx/17.6/no-executable-content
    level: must
    source: ACX §17.6
    rule: Nothing from an artifact runs in its pages.

  - id: acx/17.6/cartridges-are-verified-locally
    level: must
    source: ACX §17.6
    rule: It tells the reader to verify a cartridge locally, with acx verify and acx spec.

  - id: acx/17.7/editor
    level: must
    source: ACX §17.7
    rule: A browser editor keeps no key, signs nothing, writes to no registry, and calls no unknown signer trusted.
    untestable: It needs a browser and a user interface that the text leaves free.

  - id: acx/17.8/listing-proves-nothing
    level: must
    source: ACX §17.8
    rule: A registry calls no publisher trusted without a namespace proof, and no stored flag proves a capability.

  - id: acx/17.8/no-commerce
    level: must
    source: ACX §17.8
    rule: A listing, a download or a signature is never shown as proof of payment or of rights.
    untestable: It is about what a service says to people.
