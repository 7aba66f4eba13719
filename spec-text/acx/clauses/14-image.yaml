format: 1
group: §12 item 14, OCI distribution
clauses:
  - id: acx/11/artifact-type
    level: must
    source: ACX §11
    rule: A cartridge's image manifest has the artifactType application/vnd.acx.cartridge.v1.

  - id: acx/11/empty-config
    level: must
    source: ACX §11
    rule: The config of a cartridge's image is the OCI empty descriptor.

  - id: acx/11/one-sqlite-layer
    level: must
    source: ACX §11
    rule: A cartridge's image has one layer, of the media type application/vnd.acx.cartridge.layer.v1+sqlite.

  - id: acx/11/layer-is-the-file
    level: must
    source: ACX §11
    rule: The layer of a cartridge's image is the .acx file, byte for byte.

  - id: acx/11/digests-hold
    level: must
    source: ACX §11
    rule: Each blob of a cartridge's image has the digest and the size that its descriptor gives.

  - id: acx/11/rom-is-verified-too
    level: must
    source: ACX §11
    rule: An image layer's digest protects only the transport. The cartridge's ROM is verified by its own signature.

  - id: acx/11/annotations
    level: should
    source: ACX §11
    rule: The layer of a cartridge's image is annotated with the ROM manifest hash and the spec version.

  - id: acx/11/referrers
    level: should
    retired: 2
    retired_because: >-
      §11 speaks of every credential and not only of a level, and asks for a manifest apiece. The clause
      acx/11/one-referrer-each replaces it.
    source: ACX §11
    rule: >-
      A cartridge's DSSE envelope and each level credential are attached as manifests whose subject is the cartridge's
      image.

  - id: acx/11/fallback-tag
    level: must
    source: ACX §11
    rule: Where there is no Referrers API, the tag sha256-DIGEST lists the referrers of a cartridge's image.

  - id: acx/10.1/level-referrer
    level: must
    since: 2
    source: ACX §10.1
    rule: >-
      A manifest that attaches a level credential to a cartridge's image has the artifactType
      application/vnd.acx.level-attestation.v1.

  - id: acx/11/stock-tools
    level: must
    since: 2
    source: ACX §11
    rule: A cartridge's image can be pushed to an unchanged OCI registry, and verified with stock cosign and oras.
    untestable: The cases judge an image layout, and the mock world has no OCI registry for those programs to use.

  - id: acx/11/one-referrer-each
    level: should
    since: 2
    source: ACX §11
    rule: >-
      A cartridge's DSSE envelope, and each Verifiable Credential or Open Badge that it has, is attached as a manifest of
      its own whose subject is the cartridge's image. That of the envelope has one layer, of the media type
      application/vnd.dsse.envelope.v1+json.
