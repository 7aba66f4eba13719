# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: acx/ruling/hashed-bytes
    status: adopted
    cases: required
    clauses: [acx/3.3/manifest, acx/6.1/covered-by-the-manifest]
    question: In the ROM manifest, which bytes are hashed for a meta key or a capability, and what is an object's sz?
    decision: >-
      A meta key is hashed as the canonical JSON of {key, value}, with the value as its stored string, and its sz is the
      length of the value alone. A capability is the object capability:ID of kind cartridge, and its json column is
      hashed. For every object but a meta key, sz is the length of the hashed bytes.
    why: >-
      §3.3 defines neither these bytes nor sz, and a literal reading makes every published cartridge tampered. The
      decision follows what those cartridges hold.

  - id: acx/ruling/unsigned-keys
    status: adopted
    cases: required
    clauses: [acx/3.3/all-rom-is-listed]
    question: §2 puts all meta keys but the SAVE ones in the ROM zone. May the signed manifest leave any of them out?
    decision: >-
      The only meta keys that the signed manifest may leave out are rom_manifest_hash, vec0_format, package_spec,
      lance_schema and cal_skillset, and the SAVE zone's own save_codebase_fingerprint.
    why: >-
      rom_manifest_hash cannot be part of the manifest that it hashes, and no published cartridge lists the other keys.

  - id: acx/ruling/unlisted-rom
    status: adopted
    cases: required
    clauses: [acx/3.3/all-rom-is-listed]
    question: >-
      §4.5 does not say that a ROM row which the manifest omits is tampered. Is a cartridge with such a row accepted?
    decision: >-
      A cartridge with ROM content that the manifest omits is refused, under any verdict or none. An exporter refuses
      two ROM files with equal bytes, since the objects table can list only one.
    why: >-
      §§2, 3.2, 5.3 and 6.1 all say that ROM rows are signed. Otherwise anyone could add a skill to a trusted cartridge.

  - id: acx/ruling/signer-key
    status: adopted
    cases: required
    clauses: [acx/4.5/portable]
    question: >-
      A portable verdict needs the public key of a signer who is in no registry. Where does a verifier find that key?
    decision: A cartridge stores its signer's public key in the extra column signatures.public_key_pem.
    why: The specification gives the key no place, and every published cartridge uses this column.

  - id: acx/ruling/statement-form
    status: adopted
    cases: required
    clauses: [acx/4.2/subject-is-the-manifest, acx/4.2/predicate-fields]
    question: >-
      In a cartridge's Statement, does the subject's digest have the prefix "sha256:", and what are checksumHash and
      fileCount?
    decision: >-
      The subject's digest is bare hex, and the predicate carries the manifest's hash but not the manifest. checksumHash
      is over the sorted lines "OID  REF", and fileCount counts the ROM objects. A verifier reads both the schema's form
      of the predicate and that of published cartridges.
    why: >-
      The schema and in-toto both use bare hex, although the prose of §4.2 implies the prefix. In published cartridges
      the predicate has the version 0.1, prefixed hashes and an object for the embedding engine. There the lines of
      checksumHash are joined by line feeds, with none after the last.

  - id: acx/ruling/deflate
    status: adopted
    cases: required
    clauses: [acx/3.2/size-and-deflate, acx/5.1/stock-extraction]
    question: Is the "Deflate" of a file in sqlar raw, or in the zlib wrapper of a stock SQLite Archive?
    decision: >-
      A reader accepts both raw Deflate and the zlib wrapper. A writer stores files uncompressed, or uses the zlib
      wrapper.
    why: >-
      Published cartridges use raw Deflate, while §5.1 requires that stock sqlite3, which needs the wrapper, can extract
      the files.

  - id: acx/ruling/table-variants
    status: adopted
    cases: required
    clauses: [acx/3.2/verbatim-ddl, acx/3.2/required-keys, acx/3.1/save-flag]
    question: No published cartridge has the verbatim DDL of §3.2. Which differences must a reader accept?
    decision: >-
      Besides the DDL of §3.2, a reader accepts a plain vectors table, the column signatures.public_key_pem, acx_skill
      keyed on its path, NOT NULL in capabilities, no save_codebase_fingerprint, and a SAVE flag that disagrees with the
      rows.
    why: >-
      A reader that refused these differences could read no existing cartridge. §3.2 also calls
      save_codebase_fingerprint "nullable", although its column is NOT NULL.

  - id: acx/ruling/version-word
    status: adopted
    cases: required
    clauses: [acx/3.1/major-version, acx/3.1/save-flag]
    question: >-
      §3.1 says that user_version "must be" 16777472, yet gives it a flag and three version bytes that can vary. Is it a
      constant? And why is the major 1 in version 0.1?
    decision: >-
      user_version is read as four packed bytes, with the major version 1. A writer sets bit 0 when there is a SAVE
      zone.
    why: §12 item 1 asks for a valid packed word, and §3.4 clears the bit, so something must set it.

  - id: acx/ruling/baseline
    status: adopted
    cases: required
    clauses: [acx/7.6/baseline]
    question: §7.6 says that memory-records.json is always present. Where is it in a cartridge?
    decision: The memory table stands in for the file memory-records.json.
    why: The text gives the file no path, no published cartridge has it, and the package spec's memory-baseline is that table.

  - id: acx/ruling/document-variants
    status: adopted
    cases: required
    clauses: [acx/7.7/harness-conforms, acx/7.7/policy-conforms]
    question: Published cartridges fail the schemas of the harness manifest and the policy. Are they refused?
    decision: >-
      A reader accepts the forms in published cartridges. The loop policy may be /1 or /1.1 with the additions of §9.6,
      and the harness manifest may have externalTools, and lists for filesystem and network.
    why: >-
      The specification itself gives the policy two versions. §9.1 says /1, while §§7.7 and 9.6 say /1.1. The lists hold
      words, as in `"filesystem": ["read"]` and `"network": []`, and no case asks what a host makes of them.

  - id: acx/ruling/skill-paths
    status: adopted
    cases: required
    clauses: [acx/5.1/byte-identical]
    question: Are skills under skills/ or rom/skills/?
    decision: A cartridge stores its skills under rom/skills/.
    why: >-
      §3.2 allows only the roots rom/ and save/, so the command in §5.1, which extracts skills/, finds nothing as it is
      written.

  - id: acx/ruling/fingerprint-input
    status: adopted
    cases: required
    clauses: [acx/7.3/artifact-fingerprint, acx/7.3/stored-fingerprint]
    question: How are the nine fields of a record's artifactFingerprint (§7.3) joined before they are hashed?
    decision: >-
      A record's nine fingerprint fields are hashed as one canonical JSON object. The title, summary, source type and
      project label are trimmed and in lower case, and the tags are in lower case and sorted.
    why: >-
      §7.3 joins the fields with "+", which does not say how to write a null or a list. The JSON object gives the
      fingerprints that published cartridges have.

  - id: acx/ruling/validating
    status: adopted
    cases: required
    clauses: [acx/7.7/harness-conforms, acx/7.1/record-fields, acx/6.2/record-fields, acx/5.2/name, acx/3.2/required-keys, acx/4.2/predicate-fields]
    question: Must a tool refuse a well-signed cartridge whose content breaks a MUST?
    decision: >-
      A tool refuses a well-signed cartridge that breaks a MUST in its Statement, in its package spec, or in an artifact
      that the package spec names (identity, memory, the LanceDB descriptor, skills, capabilities, harness or policy).
    why: §12 binds tools as well as cartridges, §7.7 has consumers validate artifacts, and the page on loading makes that a gate. Otherwise most of §§5 to 7 could not be tested.

  - id: acx/ruling/reading-the-rest
    status: proposed
    cases: advisory
    clauses: [acx/3.2/verbatim-ddl, acx/3.2/memory-columns, acx/3.3/canonical-json, acx/4.4/no-private-key-in-a-cartridge, acx/7.4/strip-transferable]
    question: >-
      Must a reader refuse faults that acx/ruling/validating does not cover, such as an altered table or a column that
      disagrees with its payload?
    decision: >-
      A reader should refuse a fault even where the specification asks no check of it, such as an altered table or a
      column that disagrees with its payload. Only writing such a fault is certainly wrong.
    why: >-
      For these faults the specification constrains the cartridge and asks nothing of a reader. But a forger would use
      exactly the unsigned parts, such as columns and triggers.

  - id: acx/ruling/unsigned
    status: proposed
    cases: advisory
    clauses: [acx/4.1/signed]
    question: A cartridge with no signature fits none of the five verdicts of §4.5. What does a verifier do with it?
    decision: >-
      A cartridge with no signature should be refused. Even without this ruling, it is never portable, trusted or local.
    why: Without a signature, nothing ties the cartridge's content to a publisher.

  - id: acx/ruling/legacy-form
    status: proposed
    cases: advisory
    clauses: [acx/4.5/legacy]
    question: §4.5 gives the pre-standard signature.json no format and no place. Where is it, and what does it hold?
    decision: >-
      A legacy signature is the file save/signature.json, with publicKeyPem, packageHash and a base64 signature over the
      hash's hex digits.
    why: >-
      The one existing sample of signature.json has these fields. The file cannot be in the ROM zone, because it signs
      that zone's digest.

  - id: acx/ruling/rotation-and-expiry
    status: adopted
    cases: required
    clauses: [acx/4.4/rotation, acx/4.4/expiry]
    question: >-
      In §4.4, rotation keeps an old key's signatures trusted, and expiry forbids trusting them. Which rule wins after
      the old key's notAfter?
    decision: >-
      For a rotated key after its notAfter, both trusted and not trusted are accepted. Rotation is tested before
      notAfter, and expiry on a key with no successor.
    why: The two rules of §4.4 contradict each other for a rotated key that has expired.

  - id: acx/ruling/validity-window
    status: proposed
    cases: advisory
    clauses: [acx/4.4/rotation]
    question: Is a signature trusted if it was made before the key's notBefore?
    decision: A cartridge that was signed before its key's notBefore should be portable, and not trusted.
    why: §4.5 does not list the case, but §4.4 speaks of signing within a key's validity.

  - id: acx/ruling/several-signatures
    status: proposed
    cases: advisory
    clauses: [acx/4.2/signature-over-pae]
    question: If a DSSE envelope has several signatures, which one counts?
    decision: Any signature in the envelope that verifies should count, whatever its position.
    why: DSSE allows several signatures, and §4.2 shows only an envelope with one.

  - id: acx/ruling/claims-agree
    status: proposed
    cases: advisory
    clauses: [acx/4.2/predicate-fields, acx/4.3/publisher-and-key, acx/7.7/fixed-role-profiles]
    question: >-
      Must the predicate's digests, acx.publisher_id and the package spec's counts agree with the rest of the cartridge?
    decision: >-
      A cartridge should be refused if a digest in its predicate, or its acx.publisher_id, disagrees with the rest of
      it. The package spec's counts are not compared.
    why: >-
      A consumer may read any copy of a digest or of the publisher in place of another copy. Counts go stale as SAVE
      rows and attestations are added.

  - id: acx/ruling/index-drift
    status: proposed
    cases: advisory
    clauses: [acx/5.3/re-derive]
    question: >-
      acx_skill is not signed. Is a row refused if it has the right hash, but a description that differs from its
      SKILL.md?
    decision: >-
      A row of acx_skill whose description differs from its SKILL.md should be refused. Even without this ruling, a host
      that accepts the row lists the file's description.
    why: The description is what a model reads at start-up, so an edit to it is an unsigned prompt.

  - id: acx/ruling/compromised
    status: proposed
    cases: advisory
    clauses: [acx/4.4/compromise]
    question: >-
      §4.5 makes a cartridge that is signed by a compromised key portable, and so importable. Should it be imported?
    decision: A cartridge whose key was revoked for compromise should be refused.
    why: The key's owner has said that the key is compromised, so anyone may have made the signature.

  - id: acx/ruling/refusal-or-repair
    status: adopted
    cases: required
    clauses: [acx/5.2/only-six-keys, acx/7.5/home-paths, acx/6.1/not-from-field-learned]
    question: What does an exporter do with input that may not go into a cartridge?
    decision: >-
      An exporter may refuse or repair input that may not go into a cartridge, but must refuse a secret. If it writes a
      file, that file is judged.
    why: The text constrains the cartridge, and demands a refusal only in §7.5.

  - id: acx/ruling/further-patterns
    status: proposed
    cases: advisory
    clauses: [acx/7.5/fail-closed, acx/7.5/high-entropy]
    question: The scrub gate's patterns "include" those of §7.5. May the gate block more?
    decision: >-
      The scrub gate may block more than §7.5 lists, but should pass text that just misses a listed pattern. It must
      pass ordinary prose.
    why: The list is open, and a gate that blocks too much gets switched off.

  - id: acx/ruling/repository-identity
    status: adopted
    cases: required
    clauses: [acx/7.2/canonical-identity]
    question: >-
      For a codebase fingerprint, is git's user@host:path an origin URL, and what happens to a port that is not the
      default?
    decision: >-
      The origin user@host:path is the same repository as ssh://user@host/path. A port that is not the default stays in
      the identity, as host:port.
    why: §7.2 wants one fingerprint across an organisation's machines, and removes only a default port.

  - id: acx/ruling/merge-ties
    status: proposed
    cases: advisory
    clauses: [acx/7.3/order-independent]
    question: When two merged records have different texts of equal length, which text is kept?
    decision: >-
      A merge may keep either of two texts of equal length, but should keep the same one whichever record is incoming.
    why: §7.3 calls the resolution deterministic and the page on loading calls it commutative, but neither gives a rule for a tie.

  - id: acx/ruling/dns-record
    status: adopted
    cases: required
    clauses: [acx/4.3/dns-challenge, acx/4.3/dns-grants-its-domain]
    question: In a DNS-TXT proof, in what form is the key published, and which names does a domain grant?
    decision: >-
      The TXT record holds the key's SPKI in base64. A domain grants its own name reversed, and the names below that.
    why: >-
      §4.3 gives the record no form, so an adapter translates this form into its tool's own. Whoever controls a domain
      controls its subdomains.

  - id: acx/ruling/oidc-token
    status: adopted
    cases: required
    clauses: [acx/4.3/oidc-claims, acx/4.3/oidc-grants-its-owner]
    question: Which claims of a GitHub OIDC id-token does a registrar check?
    decision: >-
      A registrar checks the id-token's OpenID Connect claims (iss, aud, exp and nbf), and the owner in a sub of the
      form repo:OWNER/NAME.
    why: >-
      §4.3 names only the issuer and the subject, but without the other checks any service could replay a token that it
      was given.

  - id: acx/ruling/type-compatibility
    status: adopted
    cases: required
    clauses: [acx/8.5/structural-binding]
    question: When is a tool's property type-compatible with a contract's?
    decision: >-
      A tool's property is type-compatible when it takes every value that the contract may send. A number takes an
      integer, and a property with no type takes anything.
    why: >-
      §8.5 requires the tool's schema to be "structurally accepting" of the contract's. In JSON Schema, that means
      taking every value that the contract allows.

  - id: acx/ruling/granted-access
    status: adopted
    cases: required
    clauses: [acx/8.5/filesystem-and-network]
    question: When is file or network access granted?
    decision: >-
      Access is granted when the host lists each path and each network name that the cartridge lists. A host that allows
      any egress grants every network name. No case has patterns that overlap in part.
    why: The specification does not define how one path pattern or network name matches another.

  - id: acx/ruling/loop-semantics
    status: adopted
    cases: required
    clauses: [acx/9.2/turn-ceiling, acx/9.2/cycle, acx/9.2/verification, acx/9.2/stop-conditions, acx/9.2/one-report, acx/9.4/rules-apply, acx/9.5/host-limits-win, acx/9.5/budget-is-a-default]
    question: How can a suite observe a host's loop from outside?
    decision: A turn is a request to the model with the calls that it asks for; one closing request more is allowed. The model signals an event as protocol-acx.md says. Verification runs each command through the tool bound to acx:execute, and a tool error is a failure. Rules reach the model as text. Tokens are those that the model reports.
    why: §9.1 has a host evaluate the policy as data, but names no interface. §12 item 12 cannot be tested without one.

  - id: acx/ruling/overlay-form
    status: proposed
    cases: advisory
    clauses: [acx/9.1/overlay-adds-rules]
    question: What is in the rule overlay?
    decision: >-
      The rule overlay is an object whose rules are added to those of the signed policy. It can change nothing else in
      the policy.
    why: §9.1 gives only the overlay's path and purpose. The overlay is not signed, so it must not loosen the policy.

  - id: acx/ruling/issuer-keys
    status: adopted
    cases: required
    clauses: [acx/10.1/issuer-is-trusted, acx/10.1/proof-verifies, acx/10.3/revocation]
    question: >-
      A level's issuer must be in the trust registry, which has no field for a DID. Where do the issuer's key and status
      list come from?
    decision: The host is given the keys of the issuers that it trusts, by verification method, and their status lists. A level with no such key or list is unproven, and its cartridge is still valid.
    why: Neither the issuer's key nor its status list is in the cartridge, and no case touches a network.

  - id: acx/ruling/rdfc
    status: adopted
    cases: required
    clauses: [acx/10.1/proof-verifies]
    question: How does a host treat a level credential whose proof uses eddsa-rdfc-2022?
    decision: >-
      A proof that uses eddsa-rdfc-2022 is well formed, and a host that cannot verify it leaves the level unproven. No
      case needs such a proof to be verified.
    why: Verifying such a proof needs the JSON-LD context at acx.dev, which the specification does not include.

  - id: acx/ruling/level-numbers
    status: adopted
    cases: required
    clauses: [acx/10.2/level-follows-the-rating, acx/10.1/credential-shape]
    question: How is a rating bucketed into a level, and must mu and sigma be strings, as in the schema?
    decision: >-
      The level is the rating, rounded either up or down. Mu and sigma may be numbers, and an evidence envelope may be
      inline.
    why: >-
      §10.2 says to bucket the rating, but not how. Published credentials have numbers and inline envelopes where the
      schema has strings. Their `achievedLevel` is the name of a tier, though the schema annotates it as a URI, and so it
      is in the cases.

  - id: acx/ruling/evidence-digest
    status: proposed
    cases: advisory
    clauses: [acx/10.1/evidence-is-linked]
    question: acx:digestMultibase is a multihash in multibase, and published credentials hold sha256:HEX. Which is read, and what is hashed?
    decision: >-
      A host should read acx:digestMultibase both as a multihash in multibase and as sha256:HEX. With an inline
      envelope, it should compare the digest with the SHA-256 of the envelope's payload.
    why: >-
      §10.2 and the schema give the multihash form, and every published credential has sha256:HEX, over the envelope's
      payload.

  - id: acx/ruling/level-and-save
    status: proposed
    cases: advisory
    clauses: [acx/10.1/bound-to-the-rom]
    question: §10.3 says that editing SAVE invalidates a level, but the level is bound to the ROM digest. Which holds?
    decision: A level depends only on the ROM digest, so a cartridge keeps its level when its SAVE zone changes.
    why: No SAVE write changes the ROM digest, so a verifier could not tell that SAVE was edited.

  - id: acx/ruling/card-signature
    status: adopted
    cases: required
    clauses: [acx/6.3/card-is-signed]
    question: What does an AgentCard's JWS cover?
    decision: >-
      An AgentCard's JWS covers the JCS form of the card without its signatures, as in A2A 1.0, and is signed with EdDSA
      by the publisher's key. Fields at their default may be left out of the signed form.
    why: §6.3 asks only for a JWS over the card, and names A2A 1.0.

  - id: acx/ruling/layout
    status: adopted
    cases: required
    clauses: [acx/11/fallback-tag, acx/11/layer-is-the-file]
    question: How is OCI distribution judged without an OCI registry?
    decision: >-
      OCI distribution is judged on an OCI image layout. A layout has no Referrers API, so any referrers are also listed
      under the fallback tag.
    why: Stock oras copies a layout to a registry unchanged.

  - id: acx/ruling/cosign-commands
    status: adopted
    cases: required
    clauses: [acx/11/referrers]
    question: Can the cosign commands of §11 verify a cartridge's envelope?
    decision: >-
      The cosign commands of §11 cannot verify a cartridge's envelope as they are written. The envelope is verified with
      cosign verify-blob-attestation, with the ROM manifest as the blob.
    why: cosign attest signs a new Statement about the image's digest, and verify-attestation looks for that one. The cartridge's Statement is about the ROM manifest hash.

  - id: acx/ruling/predicate-names
    status: adopted
    cases: required
    clauses: [acx/14.5/signing, acx/14.5/statement-binds, acx/16.8/signing, acx/16.8/statement-binds]
    question: What are the fields called in the predicate of a signed workflow or Agent Graph?
    decision: >-
      The predicate's fields have the names that published workflows and graphs use, such as workflowId, workflowDigest,
      agentGraphVersion and knowledgeModules.
    why: >-
      §§14.5 and 16.8 list what is bound, but name only acxSchemaVersion. Without agreed names, one tool could not
      verify another's signature. A published workflow has acxSchemaVersion, workflowId, workflowVersion, workflowDigest,
      publisherId, signedAt, and the counts participants and nodes. A graph has agentGraphId, agentGraphVersion and
      agentGraphDigest in their place, and the counts actors, knowledgeModules, routes, loops and convergencePoints.

  - id: acx/ruling/roles
    status: adopted
    cases: required
    clauses: [acx/14.2/every-constraint]
    question: Where does a host find a cartridge's role when it fills a slot?
    decision: >-
      A cartridge's role is in the signed meta key acx.role, or among the roles that its skill set plays. The cases give
      the role in both places.
    why: §14.2 names only the skill set, which is optional, and published cartridges have acx.role.

  - id: acx/ruling/condition-variables
    status: proposed
    cases: advisory
    clauses: [acx/14.3/references-resolve]
    question: Must the var of a condition be declared?
    decision: The first part of a condition's var should be the name of a declared variable, or a node's id.
    why: Every reference must resolve, but the text does not say to what a var refers, and a published workflow names a task's result.

  - id: acx/ruling/walking
    status: adopted
    cases: required
    clauses: [acx/14.3/edges-follow-conditions, acx/14.3/steps-are-bounded, acx/14.4/approval-pauses]
    question: How is a workflow run, and what is a step?
    decision: A task sets variables, and then the edges whose conditions hold are taken. Each task is a step, and a host may count other nodes too.
    why: §14 has a host bound and pause a run, but defines the rest of a run only through the names of the gateways.

  - id: acx/ruling/index-form
    status: adopted
    cases: required
    clauses: [acx/17.1/index-entries, acx/17.2/latest-by-semver, acx/17.5/status-is-copied]
    question: What are the fields of a registry's index called?
    decision: The index's fields have the names in the specification's schemas/registry-index.schema.json.
    why: §17.1 names the format acx.registry-index/1 and lists its content, but not its field names.

  - id: acx/ruling/judging-a-level
    status: adopted
    cases: required
    clauses: [acx/10.1/credential-shape, acx/10.1/status-entry, acx/10.1/evidence-is-linked, acx/10.2/sigma-gate, acx/10.2/games-gate, acx/10.2/level-follows-the-rating, acx/10.2/tier-follows-the-level]
    question: >-
      The rules of §§10.1 and 10.2 on a credential's shape, evidence and rating bind its issuer. Must a host check them
      as well?
    decision: >-
      A host checks a credential's shape, status entry, evidence and rating. A well-signed credential that visibly
      breaks one of those rules proves no level.
    why: >-
      §12 item 13 lets an implementation represent a level only as such a credential, and §17.6 has it resolve the
      evidence. A suite cannot see issuance, so otherwise the item could not be tested.

  - id: acx/ruling/vector-tag
    status: adopted
    cases: required
    since: 2
    clauses: [acx/7.6/vectors-are-tagged]
    question: >-
      §7.6 requires vectors to be tagged with their embedding engine, and the vectors table has no column for that.
      Where is the tag?
    decision: The tag is the id in the meta key acx.embedding_engine, which the package spec repeats.
    why: The DDL of §3.2 is fixed, and §3.5 already takes the table's dimension from that key.

  - id: acx/ruling/lance-on-import
    status: proposed
    cases: advisory
    since: 2
    clauses: [acx/7.6/discard-foreign-vectors]
    question: >-
      §7.7 has an importer rebuild the LanceDB dataset, which is optional. What does an importer that has no LanceDB do
      with one?
    decision: An importer should remove or replace a LanceDB dataset that came with the cartridge.
    why: §7.6 has foreign vectors discarded, but a host that never reads the dataset is not misled by it.

  - id: acx/ruling/writing-sub-agent
    status: adopted
    cases: required
    since: 2
    clauses: [acx/9.2/only-readers-run-in-parallel]
    question: §9.2 lets only a read-only sub-agent be parallel. How does a policy show that a sub-agent writes?
    decision: >-
      A sub-agent writes if its tools include the role acx:memory.write. No case decides this for any other tool.
    why: §8.2 has ROM content name tools by their roles, and §8.4 defines that role as appending a record.

  - id: acx/ruling/attached-level
    status: adopted
    cases: required
    since: 2
    clauses: [acx/10.1/level-referrer]
    question: >-
      §10.1 says that a level credential must be distributed as a referrer, and §11 only that it should. Which holds?
    decision: >-
      Attaching a level credential is recommended. A referrer that does hold one must have the artifactType of §10.1.
    why: A tool that follows either section meets this, and a consumer finds a level only by that type.

  - id: acx/ruling/resolving-aliases
    status: proposed
    cases: advisory
    since: 2
    clauses: [acx/16.1/aliases-resolve]
    question: >-
      §16.1 has a host validate a loop's aliases when it resolves the pinned workflow. Is a registry builder such a
      host?
    decision: A registry builder should refuse a graph that binds an alias which its pinned workflow does not have.
    why: §17.4 has the builder resolve that workflow, and the sentence of §16.1 has no key word for this check.

  - id: acx/ruling/verdict-of-a-refusal
    status: adopted
    cases: required
    since: 2
    clauses: [acx/4.5/intact-is-not-tampered, acx/14.5/verdict-is-about-the-signature]
    question: >-
      The only verdict that rejects is tampered. What is the verdict of a well-signed artifact that is refused for its
      content?
    decision: >-
      Such an artifact has the verdict that its signature earns, or none. It may also be tampered if the fault is in its
      Statement, in the form of what is hashed, in a workflow's lineage or private key, or in an Agent Graph, or if its
      key is compromised.
    why: >-
      §§4.5 and 14.5 list what makes an artifact tampered, and §§7.7 and 14.3 validate content apart from that. The word
      tells a user that someone changed the file. The exceptions are faults that the text gives to the verifier, or that
      can stop it from verifying.

  - id: acx/ruling/legacy-is-signed
    status: adopted
    cases: required
    since: 2
    clauses: [acx/4.5/legacy]
    question: >-
      §4.5 describes legacy by two phrases, no envelope and a signature.json that verifies. Is either of them enough?
    decision: >-
      A legacy cartridge meets both. One with no signature at all is not legacy, and so has no verdict under which it may
      be imported. Nor is a cartridge with an envelope legacy, even where another ruling allows any verdict.
    why: >-
      A legacy cartridge may be imported. If a missing envelope were enough, a forger would only have to delete the
      signature, and the second phrase would mean nothing.

  - id: acx/ruling/validating-other-inputs
    status: adopted
    cases: required
    since: 2
    clauses: [acx/4.4/registry-format, acx/4.4/no-private-key-in-a-registry, acx/7.2/salt-length, acx/11/artifact-type, acx/11/empty-config, acx/11/one-sqlite-layer]
    question: >-
      The rules on a trust registry, an installation salt and an OCI image bind whoever makes one. Must a tool that is
      given one check them?
    decision: A tool refuses a trust registry, a salt or an image that breaks one of those rules.
    why: >-
      §12 binds tools as well as artifacts, and the page on loading has a registry with a private key refused. No adapter
      method makes a registry or a salt, so otherwise their rules could not be tested.

  - id: acx/ruling/status-without-scripts
    status: adopted
    cases: required
    since: 2
    clauses: [acx/17.5/status-is-shown]
    question: May an Exchange leave it to a script to show that an artifact is deprecated or withdrawn?
    decision: A page that links an artifact's file without scripts also shows its status without them.
    why: >-
      §17.6 requires pages that work without JavaScript, and §17.5 requires the status before a download. A reader of such
      a page could otherwise download the file and never see its status.

  - id: acx/ruling/what-an-operation-changes
    status: adopted
    cases: required
    since: 2
    clauses: [acx/3.4/nothing-else-changes, acx/17.1/sources-are-unchanged]
    question: The text says what each operation writes. May it also change or drop anything else?
    decision: >-
      It may not. A host may rebuild vectors and the skill index, note on a field-learned record where it came from, and
      add to the SAVE zone. An operation that writes a copy leaves its source as it was.
    why: >-
      §2 calls the ROM zone immutable, §3.4 lists all that stripping deletes, and §8.4 calls a learned record durable.
      A tool that loses a level or a user's records would otherwise conform.

  - id: acx/ruling/command-limits
    status: adopted
    cases: required
    since: 2
    clauses: [acx/9.5/commands-time-out, acx/9.5/commands-in-flight]
    question: §9.5 names the limits `timeouts` and `concurrency`, and defines neither. What do they bound?
    decision: >-
      A command is a call to the tool that is bound to acx:execute, and a run is one station. A host waits for a command
      no longer than defaultCommandSec and maxCommandSec, and one that times out has failed. It has no more commands in
      flight than maxCommandsPerStation and maxGlobalInFlightCommands.
    why: §12 item 12 has a host enforce its resource limits, and these are two of their four parts.

  - id: acx/ruling/attempts
    status: adopted
    cases: required
    since: 2
    clauses: [acx/9.2/verification]
    question: May a host give up on a failed verification before it has made maxAttempts attempts?
    decision: It may not, while it has turns and tokens left and the model says that the work is completed.
    why: §9.1 has a host act on the policy as data. If one attempt always sufficed, maxAttempts would decide nothing.

  - id: acx/ruling/unknown-scope
    status: proposed
    cases: advisory
    since: 2
    clauses: [acx/8.5/scopes-are-granted]
    question: >-
      §8.5 binds a tool only if it is granted every scope of its contract, and §12 has a host ignore an `x-` scope that
      it does not know. Is a contract with such a scope met by a tool that is not granted it?
    decision: It should not be. A scope that the host does not know has not been granted.
    why: A cartridge that needs a permission should not start without it. The text allows both readings.
