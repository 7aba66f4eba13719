format: 1
group: §12 item 3, signing
clauses:
  - id: acx/3.3/manifest
    level: must
    source: ACX §3.3
    rule: The ROM digest is the SHA-256 of the canonical JSON list of the ROM objects.

  - id: acx/3.3/code-point-order
    level: must
    source: ACX §3.3
    rule: The ROM manifest is sorted by kind and then by source_ref, in Unicode code point order.

  - id: acx/3.3/recompute-from-live-bytes
    level: must
    source: ACX §3.3
    rule: A verifier hashes each ROM object's present content, and does not rely on the hashes in the objects table.

  - id: acx/3.3/listed-objects-exist
    level: must
    source: ACX §3.3
    rule: Every object that the ROM manifest lists is present in the cartridge.

  - id: acx/3.3/all-rom-is-listed
    level: must
    source: ACX §3.3
    rule: Everything in the ROM zone is in the signed manifest.

  - id: acx/3.3/canonical-json
    level: must
    source: ACX §3.3
    rule: Memory payloads and capability records are stored as canonical JSON (RFC 8785).

  - id: acx/3.3/i-json
    level: must
    source: ACX §§3.3, 14.5 and 16.8
    rule: Signed JSON has no repeated key and no lone surrogate, since RFC 8785 has no form for either.

  - id: acx/3.3/independent-of-layout
    level: must
    source: ACX §3.3
    rule: The ROM digest does not depend on how SQLite lays the file out, or on compression.

  - id: acx/3.4/strip-removes-save
    level: must
    source: ACX §3.4
    rule: Stripping deletes the SAVE zone's records, files, vectors and objects, and vacuums the file.

  - id: acx/3.4/strip-clears-the-marks
    level: must
    source: ACX §3.4
    rule: Stripping clears the SAVE flag and the SAVE zone's codebase fingerprint.

  - id: acx/3.4/strip-keeps-the-rom
    level: must
    source: ACX §3.4
    rule: After stripping, the ROM digest is the signed one and the signature still verifies.

  - id: acx/3.4/strip-proves-equality
    level: must
    source: ACX §3.4
    rule: Stripping succeeds only if the recomputed ROM digest equals the one that was signed.

  - id: acx/4.1/signed
    level: must
    source: ACX §4.1
    rule: A cartridge's ROM manifest is signed with Ed25519.

  - id: acx/4.1/never-the-file
    level: must
    source: ACX §4.1
    rule: A cartridge's signature is never over the bytes of the SQLite file itself.

  - id: acx/4.1/save-is-unsigned
    level: must
    source: ACX §4.1
    rule: The SAVE zone is outside the ROM manifest, so no change to that zone affects the signature.

  - id: acx/4.1/learning-keeps-the-signature
    level: must
    source: ACX §4.1
    rule: When a cartridge learns in the field, only its SAVE zone is written.

  - id: acx/4.2/envelope
    level: must
    source: ACX §4.2
    rule: A cartridge's signature is a DSSE envelope, with a payload type, a base64 payload and at least one signature.

  - id: acx/4.2/payload-type
    level: must
    source: ACX §4.2
    rule: The DSSE envelope's payloadType is application/vnd.in-toto+json.

  - id: acx/4.2/signature-over-pae
    level: must
    source: ACX §4.2
    rule: The envelope's signature is over DSSE's pre-authentication encoding of the payload.

  - id: acx/4.2/either-base64
    level: must
    source: ACX §4.2
    rule: A verifier reads a DSSE envelope in both the standard and the URL-safe base64 alphabet.

  - id: acx/4.2/statement
    level: must
    source: ACX §4.2
    rule: The DSSE envelope's payload is an in-toto Statement v1.

  - id: acx/4.2/subject-is-the-manifest
    level: must
    source: ACX §4.2
    rule: In the signed Statement, the first subject's SHA-256 is the ROM digest.

  - id: acx/4.2/subjects-match-by-digest
    level: must
    source: ACX §4.2
    rule: The name of a Statement's subject plays no part in matching that subject to a cartridge.

  - id: acx/4.2/predicate-type
    level: must
    source: ACX §4.2
    rule: The predicateType of a cartridge's Statement is https://acx.dev/attestation/cartridge/v1.

  - id: acx/4.2/predicate-fields
    level: must
    source: ACX §4.2
    rule: >-
      The predicate of a cartridge's Statement has a schema version, the publisher, the digests and the time of signing.

  - id: acx/4.2/keyid
    level: must
    source: ACX §4.2
    rule: A keyid is "ed25519:" and the hex SHA-256 of the public key's DER encoding.

  - id: acx/4.2/keyid-is-a-hint
    level: must
    source: ACX §4.2
    rule: A keyid serves only to look a key up. It does not decide whether a signature is valid.

  - id: acx/4.2/canonical-statement
    level: must
    since: 2
    source: ACX §4.2
    rule: The payload that a signer puts in a cartridge's envelope is its Statement as canonical JSON (RFC 8785).

  - id: acx/4.2/predicate-is-complete
    level: must
    since: 2
    source: ACX §4.2
    rule: A signer writes the manifest's hash, the number of ROM objects and the embedding engine into the predicate.

  - id: acx/3.4/nothing-else-changes
    level: must
    since: 2
    source: ACX §3.4
    rule: >-
      No operation changes or drops a row of a cartridge's ROM zone, which has its signatures and attestations too. Only
      a stripped copy lacks what was learned, and learning stores a record whole.
