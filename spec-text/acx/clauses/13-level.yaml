format: 1
group: §12 item 13, the level
clauses:
  - id: acx/6.2/verified-only-when-resolved
    level: must
    source: ACX §6.2
    rule: >-
      A capability counts as verified only if it is marked verified and the level credential that it cites is proven.
    self_reported: true

  - id: acx/6.3/card-identity
    level: must
    source: ACX §6.3
    rule: An AgentCard has the publisher as its provider, the cartridge's version, and a JSON-RPC interface of A2A 1.0.

  - id: acx/6.3/one-skill-a-record
    level: must
    source: ACX §6.3
    rule: >-
      An AgentCard has one AgentSkill for each capability, with the capability's id, a name that starts with its task
      type, and its tags.

  - id: acx/6.3/records-are-attached
    level: must
    source: ACX §6.3
    rule: >-
      An AgentCard carries the whole capability records in its capability extension, which is not marked as required.

  - id: acx/6.3/card-is-signed
    level: must
    source: ACX §6.3
    rule: An AgentCard carries a JWS over its own content.

  - id: acx/10.1/never-self-asserted
    level: must
    source: ACX §10.1
    rule: An agent has a level only through a level credential.

  - id: acx/10.1/credential-shape
    level: must
    source: ACX §10.1
    rule: >-
      A level credential is a Verifiable Credential 2.0 and an Open Badge, with the three contexts of §10.1, a did:web
      issuer, an achievement, a result and a DataIntegrityProof.

  - id: acx/10.1/bound-to-the-rom
    level: must
    source: ACX §10.1
    rule: A level holds only for the ROM whose digest is in the credential's result.

  - id: acx/10.1/proof-verifies
    level: must
    source: ACX §10.1
    rule: A level credential's proof verifies with its issuer's key.

  - id: acx/10.1/issuer-is-trusted
    level: must
    source: ACX §10.1
    rule: A credential from an issuer that the host does not trust is rejected.

  - id: acx/10.1/no-self-issuance
    level: must
    source: ACX §10.1
    rule: A credential whose issuer controls its subject is rejected.

  - id: acx/10.1/status-entry
    level: must
    source: ACX §10.1
    rule: A level credential has a BitstringStatusListEntry for revocation.

  - id: acx/10.1/evidence-is-linked
    level: must
    source: ACX §10.1
    rule: A level credential's evidence links signed trajectories by their digests.

  - id: acx/10.1/validity-period
    level: should
    source: ACX §10.1
    rule: A credential holds only from its validFrom until its validUntil.

  - id: acx/10.2/sigma-gate
    level: must
    source: ACX §10.2
    rule: A level needs a rating whose sigma is below 1.5.

  - id: acx/10.2/games-gate
    level: must
    source: ACX §10.2
    rule: A level needs a rating from at least 30 games played.

  - id: acx/10.2/level-follows-the-rating
    level: must
    source: ACX §10.2
    rule: A credential's level is the bucket that its rating falls in, where the rating is mu minus three times sigma.

  - id: acx/10.2/tier-follows-the-level
    level: must
    source: ACX §10.2
    rule: A credential's career tier is the one for its level. A new tier starts at every fifth level, up to level 35.

  - id: acx/10.2/independent-issuance
    level: must
    source: ACX §10.2
    rule: A verifier issues a level only after it has re-run the ROM on a sealed, recent, held-out slice, with a cooldown and a log of failures.
    untestable: It happens inside the verifier, and a credential shows only that it is claimed.

  - id: acx/10.3/revocation
    level: must
    source: ACX §10.3
    rule: A level is invalid if its credential's bit is set in the issuer's status list.

  - id: acx/10.1/proof-form
    level: must
    since: 2
    source: ACX §10.1
    rule: >-
      A level credential's proof is a DataIntegrityProof for assertionMethod. Its cryptosuite is eddsa-rdfc-2022 or
      eddsa-jcs-2022, and its value is base58-btc after a z.

  - id: acx/10.2/benchmark
    level: must
    since: 2
    source: ACX §10.2
    rule: >-
      A benchmark's held-out tasks are newer than the model, pin what they grade by SHA-256, and are published only as a
      digest.
    untestable: The held-out tasks stay inside the verifier, and no adapter method reads or makes a benchmark.

  - id: acx/10.1/subject-fields
    level: must
    since: 2
    source: ACX §10.1
    rule: >-
      A level credential's subject is an AchievementSubject. Its achievement has a narrative of its criteria and
      descriptions of its results. Its result has the rating, the games played, the level, the tier, the ROM digest, the
      benchmark's id, version and digest, and the digest of the held-out slice.
