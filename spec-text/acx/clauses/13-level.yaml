format: 1
group: §12 item 13, the level
clauses:
  - id: acx/6.2/verified-only-when-resolved
    level: must
    source: ACX §6.2
    rule: A capability counts as verified only if it says so and the level credential that it cites is proven.
    self_reported: true

  - id: acx/6.3/card-identity
    level: must
    source: ACX §6.3
    rule: An AgentCard has the publisher as its provider, the cartridge's version, and a JSON-RPC interface of A2A 1.0.

  - id: acx/6.3/one-skill-a-record
    level: must
    source: ACX §6.3
    rule: The card has one AgentSkill for each capability, with its id, a name that starts with its task type, and its tags.

  - id: acx/6.3/records-are-attached
    level: must
    source: ACX §6.3
    rule: The whole records are attached in the capability extension, which is not required.

  - id: acx/6.3/card-is-signed
    level: must
    source: ACX §6.3
    rule: The card carries a JWS over itself.

  - id: acx/10.1/never-self-asserted
    level: must
    source: ACX §10.1
    rule: Nothing but a credential gives an agent a level.

  - id: acx/10.1/credential-shape
    level: must
    source: ACX §10.1
    rule: A level is a VC 2.0 and an Open Badge, with the three contexts, a did:web issuer, an achievement, a result and a DataIntegrityProof.

  - id: acx/10.1/bound-to-the-rom
    level: must
    source: ACX §10.1
    rule: A level holds only for the ROM whose digest is in its result.

  - id: acx/10.1/proof-verifies
    level: must
    source: ACX §10.1
    rule: The credential's proof verifies with its issuer's key.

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
    rule: A credential has a BitstringStatusListEntry for revocation.

  - id: acx/10.1/evidence-is-linked
    level: must
    source: ACX §10.1
    rule: A credential links signed trajectories by their digests.

  - id: acx/10.1/validity-period
    level: should
    source: ACX §10.1
    rule: A credential holds only from its validFrom until its validUntil.

  - id: acx/10.2/sigma-gate
    level: must
    source: ACX §10.2
    rule: A level needs a sigma below 1.5.

  - id: acx/10.2/games-gate
    level: must
    source: ACX §10.2
    rule: A level needs at least 30 games.

  - id: acx/10.2/level-follows-the-rating
    level: must
    source: ACX §10.2
    rule: The level is the bucket of mu less three sigma.

  - id: acx/10.2/tier-follows-the-level
    level: must
    source: ACX §10.2
    rule: The career tier is that of the level, a new one at each fifth level up to 35.

  - id: acx/10.2/independent-issuance
    level: must
    source: ACX §10.2
    rule: A verifier issues a level only after it has re-run the ROM on a sealed, recent, held-out slice, with a cooldown and a log of failures.
    untestable: It happens inside the verifier, and a credential shows only that it is claimed.

  - id: acx/10.3/revocation
    level: must
    source: ACX §10.3
    rule: A level whose status bit is set is invalid.
