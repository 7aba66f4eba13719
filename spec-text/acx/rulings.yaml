# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: acx/ruling/hashed-bytes
    status: adopted
    cases: required
    clauses: [acx/3.3/manifest, acx/6.1/covered-by-the-manifest]
    question: Which bytes are hashed for a meta key or a capability, and what is sz?
    decision: A meta key is hashed as the canonical JSON of {key, value}, with the value as its stored string, and its sz is the length of the value alone. A capability is the object capability:ID of kind cartridge, over its json column. Elsewhere sz is the hashed length.
    why: §3.3 defines neither, and read literally it calls every published cartridge tampered. These are what those cartridges hold.

  - id: acx/ruling/unsigned-keys
    status: adopted
    cases: required
    clauses: [acx/3.3/all-rom-is-listed]
    question: §2 puts all meta keys but the SAVE ones in the ROM zone. May any be unlisted?
    decision: Only rom_manifest_hash, vec0_format, package_spec, lance_schema and cal_skillset, and the SAVE zone's own save_codebase_fingerprint.
    why: The first cannot be among what it hashes, and no published cartridge lists the others.

  - id: acx/ruling/unlisted-rom
    status: adopted
    cases: required
    clauses: [acx/3.3/all-rom-is-listed]
    question: §4.5 does not say that a ROM row which the manifest omits is tampered. Is it accepted?
    decision: It is refused, under any verdict or none. An exporter refuses two ROM files with equal bytes, since objects can list only one.
    why: §§2, 3.2, 5.3 and 6.1 all say that such rows are signed. Otherwise anyone could add a skill to a trusted cartridge.

  - id: acx/ruling/signer-key
    status: adopted
    cases: required
    clauses: [acx/4.5/portable]
    question: A portable verdict needs the key of a signer who is in no registry. Where is it?
    decision: In the extra column signatures.public_key_pem.
    why: The text gives no place, and every published cartridge uses this one.

  - id: acx/ruling/statement-form
    status: adopted
    cases: required
    clauses: [acx/4.2/subject-is-the-manifest, acx/4.2/predicate-fields]
    question: Is the subject's digest prefixed, and what are checksumHash and fileCount?
    decision: The digest is bare hex, and only the manifest's hash travels in the predicate. checksumHash is over the sorted lines "OID  REF", and fileCount counts the ROM objects. Both the schema's form of the predicate and that of published cartridges are read.
    why: The schema and in-toto agree on bare hex against the prose. Published cartridges have the version 0.1, prefixed hashes and an engine object.

  - id: acx/ruling/deflate
    status: adopted
    cases: required
    clauses: [acx/3.2/size-and-deflate, acx/5.1/stock-extraction]
    question: Is "Deflate" raw, or in the zlib wrapper of a stock SQLite Archive?
    decision: A reader takes both. A writer stores files, or uses the wrapper.
    why: Published cartridges are raw, while §5.1 requires that stock sqlite3 extracts the files.

  - id: acx/ruling/table-variants
    status: adopted
    cases: required
    clauses: [acx/3.2/verbatim-ddl, acx/3.2/required-keys, acx/3.1/save-flag]
    question: No published cartridge has the verbatim DDL. What must a reader take?
    decision: Also a plain vectors table, the column public_key_pem, acx_skill keyed on its path, NOT NULL in capabilities, no save_codebase_fingerprint, and a SAVE flag that disagrees with the rows.
    why: A reader that refused these could read nothing that exists. The fingerprint is "nullable" in a column that is NOT NULL.

  - id: acx/ruling/version-word
    status: adopted
    cases: required
    clauses: [acx/3.1/major-version, acx/3.1/save-flag]
    question: user_version "must be" 16777472, yet it has a flag and three version bytes. And why is the major 1 in version 0.1?
    decision: It is read as packed bytes, with the major 1. A writer sets bit 0 when there is a SAVE zone.
    why: §12 item 1 asks for a valid packed word, and §3.4 clears the bit, so something must set it.

  - id: acx/ruling/baseline
    status: adopted
    cases: required
    clauses: [acx/7.6/baseline]
    question: Where is memory-records.json?
    decision: The memory table stands in for it.
    why: The text gives the file no path, no published cartridge has it, and the package spec's memory-baseline is that table.

  - id: acx/ruling/document-variants
    status: adopted
    cases: required
    clauses: [acx/7.7/harness-conforms, acx/7.7/policy-conforms]
    question: Published cartridges fail the schemas of the harness manifest and the policy. Are they refused?
    decision: No. The policy may be /1 or /1.1 with the additions of §9.6, and the manifest may have externalTools, and lists for filesystem and network.
    why: §9.1 says /1, while §§7.7 and 9.6 say /1.1.

  - id: acx/ruling/skill-paths
    status: adopted
    cases: required
    clauses: [acx/5.1/byte-identical]
    question: Are skills under skills/ or rom/skills/?
    decision: Under rom/skills/.
    why: §3.2 allows no other root, so the command in §5.1 finds nothing as it is written.

  - id: acx/ruling/fingerprint-input
    status: adopted
    cases: required
    clauses: [acx/7.3/artifact-fingerprint, acx/7.3/stored-fingerprint]
    question: How are the nine fields joined?
    decision: As a canonical JSON object. The title, summary, source type and project label are trimmed and in lower case, and the tags are in lower case and sorted.
    why: The text's "+" gives no form to a null or a list, and this gives the fingerprints in published cartridges.

  - id: acx/ruling/validating
    status: adopted
    cases: required
    clauses: [acx/7.7/harness-conforms, acx/7.1/record-fields, acx/6.2/record-fields, acx/5.2/name, acx/3.2/required-keys, acx/4.2/predicate-fields]
    question: Must a tool refuse a well-signed cartridge whose content breaks a MUST?
    decision: "Yes, if the fault is in the Statement or in an artifact that the package spec names: identity, memory, skills, capabilities, harness or policy."
    why: §12 binds tools as well as cartridges, §7.7 has consumers validate artifacts, and the page on loading makes that a gate. Otherwise most of §§5 to 7 could not be tested.

  - id: acx/ruling/reading-the-rest
    status: proposed
    cases: advisory
    clauses: [acx/3.2/verbatim-ddl, acx/3.2/memory-columns, acx/3.3/canonical-json, acx/4.4/no-private-key-in-a-cartridge, acx/7.4/strip-transferable]
    question: Must a reader refuse other faults, such as an altered table or a column that disagrees with its payload?
    decision: It should. Only writing them is certainly wrong.
    why: The text binds the cartridge and asks nothing of a reader, but unsigned columns and triggers are where a forger would work.

  - id: acx/ruling/unsigned
    status: proposed
    cases: advisory
    clauses: [acx/4.1/signed]
    question: A cartridge with no signature fits none of the five verdicts. What is it?
    decision: It should be refused. That it is never portable, trusted or local needs no ruling.
    why: Nothing ties its content to anyone.

  - id: acx/ruling/legacy-form
    status: proposed
    cases: advisory
    clauses: [acx/4.5/legacy]
    question: The pre-standard signature.json has no format and no place. What is it?
    decision: The file save/signature.json, with publicKeyPem, packageHash and a base64 signature over the hash's hex digits.
    why: Those are the fields of the one sample that exists. It cannot be in the ROM zone, whose digest it signs.

  - id: acx/ruling/rotation-and-expiry
    status: adopted
    cases: required
    clauses: [acx/4.4/rotation, acx/4.4/expiry]
    question: Rotation keeps old signatures trusted, and expiry forbids that. Which wins after notAfter?
    decision: Either is accepted for a rotated key. Rotation is tested within the overlap, and expiry on a key with no successor.
    why: The two rules of §4.4 contradict each other there.

  - id: acx/ruling/validity-window
    status: proposed
    cases: advisory
    clauses: [acx/4.4/rotation]
    question: Is a signature trusted if it was made before the key's notBefore?
    decision: It should be portable.
    why: §4.5 does not list the case, but §4.4 speaks of signing within a key's validity.

  - id: acx/ruling/several-signatures
    status: proposed
    cases: advisory
    clauses: [acx/4.2/signature-over-pae]
    question: Which of an envelope's signatures counts?
    decision: Any that verifies should.
    why: DSSE allows several, and the text shows one.

  - id: acx/ruling/claims-agree
    status: proposed
    cases: advisory
    clauses: [acx/4.2/predicate-fields, acx/4.3/publisher-and-key, acx/7.7/fixed-role-profiles]
    question: Must the predicate's other digests, or acx.publisher_id, agree with the rest of the cartridge? And the package spec's counts?
    decision: A disagreeing digest or publisher should be refused. Counts are not compared.
    why: A consumer may read any of them in place of the other. Counts go stale as SAVE rows and attestations are added.

  - id: acx/ruling/index-drift
    status: proposed
    cases: advisory
    clauses: [acx/5.3/re-derive]
    question: acx_skill is not signed. Is a row with the right hash and another description refused?
    decision: It should be. That the host then lists the file's description needs no ruling.
    why: The description is what a model reads at start-up, so an edit to it is an unsigned prompt.

  - id: acx/ruling/compromised
    status: proposed
    cases: advisory
    clauses: [acx/4.4/compromise]
    question: §4.5 makes a compromised key portable, and so importable. Is it?
    decision: It should be refused.
    why: Anyone may hold that key, and its owner has said so.

  - id: acx/ruling/refusal-or-repair
    status: adopted
    cases: required
    clauses: [acx/5.2/only-six-keys, acx/7.5/home-paths, acx/6.1/not-from-field-learned]
    question: What does an exporter do with input that may not go into a cartridge?
    decision: Unless it is a secret, it may refuse, or repair it. The file that it writes is judged.
    why: The text constrains the cartridge, and demands a refusal only in §7.5.

  - id: acx/ruling/further-patterns
    status: proposed
    cases: advisory
    clauses: [acx/7.5/fail-closed, acx/7.5/high-entropy]
    question: The gate's patterns "include" those of §7.5. May it block more?
    decision: It may, but should pass what just misses one of them. It must pass ordinary prose.
    why: The list is open, and a gate that blocks too much gets switched off.

  - id: acx/ruling/repository-identity
    status: adopted
    cases: required
    clauses: [acx/7.2/canonical-identity]
    question: Is git's user@host:path an origin URL, and what becomes of another port?
    decision: It is the same repository as ssh://user@host/path. Another port stays, as host:port.
    why: §7.2 wants one fingerprint across an organisation's machines, and removes only a default port.

  - id: acx/ruling/merge-ties
    status: proposed
    cases: advisory
    clauses: [acx/7.3/order-independent]
    question: Which of two texts of equal length is kept?
    decision: Either, but it should be the same one in both orders.
    why: §7.3 calls the resolution deterministic and the page on loading calls it commutative, but neither gives a rule for a tie.

  - id: acx/ruling/dns-record
    status: adopted
    cases: required
    clauses: [acx/4.3/dns-challenge, acx/4.3/dns-grants-its-domain]
    question: In what form is the key published, and what does a domain grant?
    decision: The record is the key's SPKI in base64. A domain grants its own name reversed, and the names below it.
    why: The text gives no form, so an adapter translates this one. Whoever controls a domain controls its subdomains.

  - id: acx/ruling/oidc-token
    status: adopted
    cases: required
    clauses: [acx/4.3/oidc-claims, acx/4.3/oidc-grants-its-owner]
    question: Which claims of the id-token count?
    decision: Those of OpenID Connect, which are iss, aud, exp and nbf, and the owner in a sub of the form repo:OWNER/NAME.
    why: The text names only the issuer and the subject, but without the rest any service could replay a token that it was given.

  - id: acx/ruling/type-compatibility
    status: adopted
    cases: required
    clauses: [acx/8.5/structural-binding]
    question: When is a tool's property type-compatible with a contract's?
    decision: When it takes every value that the contract may send. A number takes an integer, and a property with no type takes anything.
    why: The tool must be accepting of the contract, which is this relation in JSON Schema.

  - id: acx/ruling/granted-access
    status: adopted
    cases: required
    clauses: [acx/8.5/filesystem-and-network]
    question: When is file or network access granted?
    decision: Each path and each allowed host that the cartridge lists is listed by the host, or the host allows any egress. No case has patterns that overlap in part.
    why: The text defines no matching of patterns.

  - id: acx/ruling/loop-semantics
    status: adopted
    cases: required
    clauses: [acx/9.2/turn-ceiling, acx/9.2/cycle, acx/9.2/verification, acx/9.2/stop-conditions, acx/9.2/one-report, acx/9.4/rules-apply, acx/9.5/host-limits-win, acx/9.5/budget-is-a-default]
    question: How can a loop be seen from outside?
    decision: A turn is a request to the model with the calls that it asks for; one closing request more is allowed. The model signals an event as protocol-acx.md says. Verification runs each command through the tool bound to acx:execute, and a tool error is a failure. Rules reach the model as text. Tokens are those that the model reports.
    why: The text has the policy evaluated as data, and names no interface. Item 12 means nothing without one.

  - id: acx/ruling/overlay-form
    status: proposed
    cases: advisory
    clauses: [acx/9.1/overlay-adds-rules]
    question: What is in the rule overlay?
    decision: An object whose rules are added to those of the policy. It can change nothing else.
    why: The text gives only its path and its purpose. The overlay is not signed, so it must not loosen the policy.

  - id: acx/ruling/issuer-keys
    status: adopted
    cases: required
    clauses: [acx/10.1/issuer-is-trusted, acx/10.1/proof-verifies, acx/10.3/revocation]
    question: The issuer must be in the trust registry, which has no field for a DID. Where do its key and its status list come from?
    decision: The host is given the keys of the issuers that it trusts, by verification method, and their status lists. A level with no such key or list is unproven, and its cartridge is still valid.
    why: Neither is in the cartridge, and no case touches a network.

  - id: acx/ruling/rdfc
    status: adopted
    cases: required
    clauses: [acx/10.1/proof-verifies]
    question: How is a proof of eddsa-rdfc-2022 treated?
    decision: Its shape is valid, and a host that cannot verify it leaves the level unproven. No case needs one to be verified.
    why: It needs the JSON-LD context at acx.dev, which the specification does not include.

  - id: acx/ruling/level-numbers
    status: adopted
    cases: required
    clauses: [acx/10.2/level-follows-the-rating, acx/10.1/credential-shape]
    question: How is a rating bucketed, and are mu and sigma strings?
    decision: The level is the rating rounded either way. Mu and sigma may be numbers, and an envelope may be inline.
    why: The text says only to bucket it. Real credentials differ from the schema in these forms.

  - id: acx/ruling/evidence-digest
    status: proposed
    cases: advisory
    clauses: [acx/10.1/evidence-is-linked]
    question: acx:digestMultibase is a multihash in multibase, and published credentials hold sha256:HEX. Which is read, and what is hashed?
    decision: A host should read both forms. With an inline envelope, it should compare the digest with the SHA-256 of the envelope's payload.
    why: §10.2 and the schema give the first form, and every published credential has the second, over those bytes.

  - id: acx/ruling/level-and-save
    status: proposed
    cases: advisory
    clauses: [acx/10.1/bound-to-the-rom]
    question: §10.3 says that editing SAVE invalidates a level, but the level is bound to the ROM digest. Which holds?
    decision: The binding. A cartridge keeps its level as it learns.
    why: No SAVE write changes the ROM digest, so a verifier could not tell.

  - id: acx/ruling/card-signature
    status: adopted
    cases: required
    clauses: [acx/6.3/card-is-signed]
    question: What does the card's JWS cover?
    decision: The JCS form of the card without its signatures, as in A2A 1.0, signed with EdDSA by the publisher's key. Fields at their default may be left out of it.
    why: The text says only a JWS over the card, and names A2A 1.0.

  - id: acx/ruling/layout
    status: adopted
    cases: required
    clauses: [acx/11/fallback-tag, acx/11/layer-is-the-file]
    question: How is distribution judged with no registry?
    decision: On an OCI image layout. It has no Referrers API, so any referrers are under the fallback tag too.
    why: Stock oras copies a layout to a registry unchanged.

  - id: acx/ruling/cosign-commands
    status: adopted
    cases: required
    clauses: [acx/11/referrers]
    question: Can the cosign commands of §11 verify a cartridge's envelope?
    decision: Not as written. The envelope is verified with cosign verify-blob-attestation, with the ROM manifest as the blob.
    why: cosign attest signs a new Statement about the image's digest, and verify-attestation looks for that one. The cartridge's Statement is about the ROM manifest hash.

  - id: acx/ruling/predicate-names
    status: adopted
    cases: required
    clauses: [acx/14.5/signing, acx/14.5/statement-binds, acx/16.8/signing, acx/16.8/statement-binds]
    question: What are the fields of a document's predicate called?
    decision: As in the published documents, such as workflowId, workflowDigest, agentGraphVersion and knowledgeModules.
    why: The text lists what is bound and names only acxSchemaVersion. Signatures could not be exchanged otherwise.

  - id: acx/ruling/roles
    status: adopted
    cases: required
    clauses: [acx/14.2/every-constraint]
    question: Where is a cartridge's role?
    decision: In the signed key acx.role, or among the roles that its skill set plays. Cases give both.
    why: The text names only the skill set, which is optional, and published cartridges have the key.

  - id: acx/ruling/condition-variables
    status: proposed
    cases: advisory
    clauses: [acx/14.3/references-resolve]
    question: Must the var of a condition be declared?
    decision: Its first part should be a variable's name or a node's id.
    why: Every reference must resolve, but the text does not say to what a var refers, and a published workflow names a task's result.

  - id: acx/ruling/walking
    status: adopted
    cases: required
    clauses: [acx/14.3/edges-follow-conditions, acx/14.3/steps-are-bounded, acx/14.4/approval-pauses]
    question: How is a workflow run, and what is a step?
    decision: A task sets variables, and then the edges whose conditions hold are taken. Each task is a step, and a host may count other nodes too.
    why: The text has a host bound and pause a run, and leaves the rest to the names of the gateways.

  - id: acx/ruling/index-form
    status: adopted
    cases: required
    clauses: [acx/17.1/index-entries, acx/17.2/latest-by-semver, acx/17.5/status-is-copied]
    question: What are the index's fields called?
    decision: As in schemas/registry-index.schema.json.
    why: The text names the format and lists its content.

  - id: acx/ruling/judging-a-level
    status: adopted
    cases: required
    clauses: [acx/10.1/credential-shape, acx/10.1/status-entry, acx/10.1/evidence-is-linked, acx/10.2/sigma-gate, acx/10.2/games-gate, acx/10.2/level-follows-the-rating, acx/10.2/tier-follows-the-level]
    question: These rules bind the issuer. Must a host check them too?
    decision: Yes. A well-signed credential that visibly breaks one proves no level.
    why: §12 item 13 has an implementation represent a level only so, and §17.6 has it resolve the evidence. Issuance cannot be seen, so otherwise the item could not be tested.
