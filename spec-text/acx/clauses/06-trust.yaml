format: 1
group: §12 item 6, the five verdicts
clauses:
  - id: acx/4.4/rotation
    level: must
    source: ACX §4.4
    rule: After a rotation, what the old key signed while it was valid is still trusted, as is what the new key signs.

  - id: acx/4.4/expiry
    level: must
    source: ACX §4.4
    rule: A key that is past notAfter, or marked expired, is not trusted.

  - id: acx/4.4/revocation
    level: must
    source: ACX §4.4
    rule: A cartridge that was signed at or after its key's revocation is portable, and not trusted.

  - id: acx/4.4/compromise
    level: must
    source: ACX §4.4
    rule: A key that was revoked for compromise is never trusted, whenever it signed.

  - id: acx/4.5/tampered-comes-first
    level: must
    source: ACX §4.5
    rule: A cartridge that does not verify is tampered and is refused, whoever signed it.

  - id: acx/4.5/legacy
    level: must
    source: ACX §4.5
    rule: Only a cartridge with no envelope, and a pre-standard signature.json that verifies, is legacy.

  - id: acx/4.5/portable
    level: must
    source: ACX §4.5
    rule: A cartridge that is validly signed by a key outside the trust registry is portable, and may be imported.

  - id: acx/4.5/trusted
    level: must
    source: ACX §4.5
    rule: >-
      A cartridge is trusted if it is validly signed by a key that is active, has a namespace proof and is within its
      validity period.

  - id: acx/4.5/local
    level: must
    source: ACX §4.5
    rule: A cartridge that would be trusted is local if its signing key is the verifier's own.

  - id: acx/4.5/warnings
    level: must
    since: 2
    source: ACX §4.5
    rule: A legacy or a portable cartridge is imported with a warning.
    untestable: The text gives a warning no form, and the adapter protocol carries only the verdict.

  - id: acx/4.5/intact-is-not-tampered
    level: must
    since: 2
    source: ACX §4.5
    rule: >-
      A cartridge whose ROM is as it was signed, and whose signature verifies, is not tampered. That holds even if its
      content breaks a rule, or its signer is not trusted.
