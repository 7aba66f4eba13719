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

  - id: acx/17.1/identity-is-signed
    level: must
    since: 2
    source: ACX §17.1
    rule: >-
      A published cartridge's id and version are the meta keys acx.artifact_id and acx.artifact_version, and its signed
      manifest lists both.

  - id: acx/17.1/pins-outlast-latest
    level: must
    since: 2
    source: ACX §17.1
    rule: A pinned version stays the one that is used when a later version is published.

  - id: acx/17.3/lineage-is-preserved
    level: must
    since: 2
    source: ACX §17.3
    rule: A document's signature covers its lineage, and a registry keeps that lineage when it lists the document.

  - id: acx/17.3/remix-has-no-key
    level: must
    since: 2
    source: ACX §17.3
    rule: A remix copies no private key.

  - id: acx/17.5/keyed-by-the-whole-coordinate
    level: must
    since: 2
    source: ACX §17.5
    rule: >-
      An entry of the status ledger applies only to the artifact that has its type, publisher, id, version and digest.

  - id: acx/17.5/status-is-advice
    level: must
    since: 2
    source: ACX §17.5
    rule: A status revokes nothing. The artifact stays in the index, and its signature keeps its verdict.

  - id: acx/17.5/own-policy
    level: must
    since: 2
    source: ACX §17.5
    rule: A consumer decides by its own policy what to do about an artifact's status.
    untestable: The text allows a consumer any policy, so no decision is wrong.

  - id: acx/17.5/reason-is-shown
    level: should
    since: 2
    source: ACX §17.5
    rule: An Exchange gives the reason or the successor of an artifact that is not active.

  - id: acx/17.6/no-unsafe-files
    level: must
    since: 2
    source: ACX §17.6
    rule: >-
      A static Exchange build rejects an index that lists a file of another type than a cartridge, a workflow or an
      Agent Graph as one of those.

  - id: acx/17.6/no-server-parts
    level: must
    since: 2
    source: ACX §17.6
    rule: A static Exchange is only files. It has no upload endpoint and no server credential, and needs no backend.

  - id: acx/17.6/unknown-signer-is-portable
    level: must
    since: 2
    source: ACX §17.6
    rule: >-
      A static Exchange that describes a valid signer whom no trust registry has calls that signer portable, and not
      trusted.

  - id: acx/17.6/a-download-is-not-verified
    level: must
    since: 2
    source: ACX §17.6
    rule: A static Exchange does not call a cartridge verified because the download has the digest that the index gives.
    untestable: A page makes that claim in a browser, after a download, and the suite runs no script of a site.

  - id: acx/17.7/details-are-shown
    level: should
    since: 2
    source: ACX §17.7
    rule: >-
      A static Exchange shows an artifact's publisher, version, digest, status, requirements, dependencies and lineage.

  - id: acx/17.7/command-and-download
    level: should
    since: 2
    source: ACX §17.7
    rule: A static Exchange offers each artifact's bytes for download, and shows the command that verifies them.

  - id: acx/17.7/in-the-browser
    level: should
    since: 2
    source: ACX §17.7
    rule: >-
      With no account, a visitor can filter a static Exchange, verify a document, remix it into a draft that stays in
      memory, and export that draft to sign and submit it.
    untestable: It needs a browser and a user interface that the text leaves free.

  - id: acx/17.7/draft-is-not-publishable
    level: must
    since: 2
    source: ACX §17.7
    rule: A browser editor does not suggest that an unsigned draft can be published.
    untestable: It needs a browser and a user interface that the text leaves free.

  - id: acx/17.7/gate-validates
    level: must
    since: 2
    source: ACX §17.7
    rule: >-
      A registry validates each submitted document for publication again, and refuses one that lacks a signature or the
      discovery profile.

  - id: acx/17.7/gate-is-run
    level: must
    since: 2
    source: ACX §17.7
    rule: A registry runs its checks and its tests on each pull request.
    untestable: >-
      It is about how a repository's automation is set up, and the adapter protocol reaches only the checks themselves.

  - id: acx/17.9/verified-before-use
    level: must
    since: 2
    source: ACX §17.9
    rule: A consumer verifies a signed workflow or Agent Graph before it staffs it, runs it or routes events along it.

  - id: acx/17.1/sources-are-unchanged
    level: must
    since: 2
    source: ACX §17.1
    rule: Checking, running, remixing or comparing an artifact, or signing a copy of it, leaves its bytes as they were.
