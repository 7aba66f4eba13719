format: 1
group: §12 item 17, the registry
clauses:
  - id: acx/17.1/path-matches-identity
    level: must
    source: ACX §17.1
    rule: In a registry, an artifact is at the canonical path of its signed publisher, id and version.

  - id: acx/17.1/live-bytes-are-verified
    level: must
    source: ACX §17.1
    rule: Every artifact is verified from its bytes before it is indexed.

  - id: acx/17.1/immutable
    level: must
    source: ACX §17.1
    rule: A proposed change to a registry is rejected if it changes, removes or renames an accepted artifact.

  - id: acx/17.1/index-entries
    level: must
    source: ACX §17.1
    rule: A registry's index gives each artifact's coordinate, path, name, verification and status.

  - id: acx/17.1/index-is-deterministic
    level: must
    source: ACX §17.1
    rule: The same registry gives the same index.

  - id: acx/17.2/increments
    level: must
    source: ACX §17.2
    rule: A publisher raises the major, minor or patch version according to the kind of change, as §17.2 defines them.
    untestable: Whether consumers can still rely on a contract is a judgement.

  - id: acx/17.2/latest-by-semver
    level: must
    source: ACX §17.2
    rule: >-
      A registry keeps every version of an artifact, and finds the latest of each series (type, publisher and id) by
      SemVer precedence.

  - id: acx/17.2/supersession-is-explicit
    level: must
    source: ACX §17.2
    rule: Publishing a newer version of an artifact does not mark an older version as superseded.

  - id: acx/17.3/parents
    level: must
    source: ACX §17.3
    rule: >-
      A lineage has one to eight parents, each with a coordinate, a digest and a relation. A parent's source, if
      present, is an HTTPS URL with no credentials.

  - id: acx/17.3/distinct-parents
    level: must
    source: ACX §17.3
    rule: In a lineage, no parent is repeated, and no parent has the child's own coordinate.

  - id: acx/17.3/remixing
    level: must
    source: ACX §17.3
    rule: A remix has a new identity, no signature, and its source as a parent pinned by digest.

  - id: acx/17.4/pins-resolve
    level: must
    source: ACX §17.4
    rule: Each workflow that a published graph pins is in the registry at exactly the pinned coordinate and digest.

  - id: acx/17.5/ledger-entries
    level: must
    source: ACX §17.5
    rule: >-
      An entry in the status ledger has a whole coordinate, a status (deprecated, withdrawn or superseded), a reason and
      a time. A superseded entry names a successor, and an advisory URL is HTTPS.

  - id: acx/17.5/one-status-each
    level: must
    source: ACX §17.5
    rule: No artifact has two entries in the status ledger.

  - id: acx/17.5/status-is-copied
    level: must
    source: ACX §17.5
    rule: >-
      A registry's index carries each artifact's status from the ledger. Indexing changes neither the artifact nor the
      ledger.

  - id: acx/17.5/status-is-shown
    level: must
    source: ACX §17.5
    rule: If an artifact's status is not active, an Exchange shows that status before the artifact is downloaded.

  - id: acx/17.6/index-is-the-allowlist
    level: must
    source: ACX §17.6
    rule: A static Exchange build copies only the artifacts that the registry's index lists.

  - id: acx/17.6/no-escapes
    level: must
    source: ACX §17.6
    rule: >-
      A static Exchange build rejects path traversal, symbolic links that lead out of the registry, and paths outside
      the canonical layout.

  - id: acx/17.6/verifies-again
    level: must
    source: ACX §17.6
    rule: A static Exchange build verifies each artifact again before copying it.

  - id: acx/17.6/rom-only
    level: must
    source: ACX §17.6
    rule: A published cartridge has no SAVE zone.

  - id: acx/17.6/bytes-are-unchanged
    level: must
    source: ACX §17.6
    rule: A static Exchange build copies each artifact's bytes unchanged.

  - id: acx/17.6/links-are-relative
    level: must
    source: ACX §17.6
    rule: The links in a static Exchange are relative.

  - id: acx/17.6/build-manifest
    level: must
    source: ACX §17.6
    rule: A static Exchange build is deterministic, and has a manifest with the SHA-256 of each file.

  - id: acx/17.6/pages-need-no-script
    level: must
    source: ACX §17.6
    rule: In a static Exchange, each artifact has a page that is useful with no JavaScript.

  - id: acx/17.6/no-keys
    level: must
    source: ACX §17.6
    rule: A static Exchange contains no signing key.

  - id: acx/17.6/no-executable-content
    level: must
    source: ACX §17.6
    rule: Nothing from an artifact runs as code in the pages of a static Exchange.

  - id: acx/17.6/cartridges-are-verified-locally
    level: must
    source: ACX §17.6
    rule: A static Exchange tells the reader to verify a cartridge locally, with acx verify and acx spec.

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
