format: 1
group: §12 item 9, the package spec, its artifacts and vectors
clauses:
  - id: acx/3.5/dimension-from-the-engine
    level: must
    source: ACX §3.5
    rule: The vectors table has the dimension of the embedding engine, and not the 384 of the DDL's template.

  - id: acx/6.1/covered-by-the-manifest
    level: must
    source: ACX §6.1
    rule: Each capability record is in the signed manifest.

  - id: acx/6.1/row-matches-record
    level: must
    source: ACX §6.1
    rule: A row of the capabilities table has the id and the hash of the record that it holds.

  - id: acx/6.1/not-from-field-learned
    level: must
    source: ACX §6.1
    rule: No capability is minted from a memory record that is not portable.

  - id: acx/6.2/record-fields
    level: must
    source: ACX §6.2
    rule: A capability record has the fields of acx.capability/1, each within its range.

  - id: acx/6.2/deterministic-id
    level: must
    source: ACX §6.2
    rule: A capability's id is cap- and 16 hex digits of the SHA-256 of its task type, sorted stack and domain.

  - id: acx/6.2/stack-order
    level: must
    source: ACX §6.2
    rule: The order of a capability's stack has no meaning. The stack is sorted before it is hashed.

  - id: acx/6.2/task-type
    level: must
    source: ACX §6.2
    rule: A capability's task type that has no namespace is one of the seventeen that §6.2 lists.

  - id: acx/6.2/namespaced-task-types
    level: must
    source: ACX §6.2
    rule: A capability's task type is accepted if it has a reverse-DNS prefix.

  - id: acx/6.2/stack-of-purls
    level: must
    source: ACX §6.2
    rule: A capability's stack is a list of Package URLs. The list may be empty.

  - id: acx/6.2/registered-purl-types
    level: must
    source: ACX §6.2
    rule: Each Package URL in a capability's stack has a registered type.

  - id: acx/6.2/aliases
    level: must
    source: ACX §6.2
    rule: "An author's name for a technology is normalised: Airflow is pkg:pypi/apache-airflow, and a service is pkg:generic/NAME."

  - id: acx/6.2/domain
    level: must
    source: ACX §6.2
    rule: A capability's domain is one of the seven that §6.2 lists.

  - id: acx/6.2/verified-needs-an-attestation
    level: must
    source: ACX §6.2
    rule: A capability record is marked verified only if it cites a level attestation.

  - id: acx/7.6/baseline
    level: must
    source: ACX §7.6
    rule: A cartridge always carries its memory records as JSON.

  - id: acx/7.6/re-index-every-record
    level: must
    source: ACX §7.6
    rule: An importer computes the embedding of every memory record itself.

  - id: acx/7.6/discard-foreign-vectors
    level: must
    source: ACX §7.6
    rule: An importer discards the vectors that came with the cartridge.

  - id: acx/7.7/package-spec
    level: must
    source: ACX §7.7
    rule: A cartridge carries rom/package-spec.json.

  - id: acx/7.7/closed-top-level
    level: must
    source: ACX §7.7
    rule: The package spec has exactly its five top-level fields, and the version acx.package-spec/1.

  - id: acx/7.7/matches-metadata
    level: must
    source: ACX §7.7
    rule: The package spec's cartridge id, spec version and embedding engine are exactly those of the signed metadata.

  - id: acx/7.7/eight-roles
    level: must
    source: ACX §7.7
    rule: The package spec lists each of the eight artifact roles once, and no other role.

  - id: acx/7.7/fixed-role-profiles
    level: must
    source: ACX §7.7
    rule: Each role's entry in the package spec has exactly the fields and values that are prescribed for that role.

  - id: acx/7.7/required-artifacts-present
    level: must
    source: ACX §7.7
    rule: Every artifact that the package spec marks as required is present in the cartridge.

  - id: acx/7.7/harness-conforms
    level: must
    source: ACX §7.7
    rule: The harness manifest conforms to acx.harness.v1, with the four required roles.

  - id: acx/7.7/policy-conforms
    level: must
    source: ACX §7.7
    rule: The loop policy conforms to its schema.

  - id: acx/7.7/lance-descriptor
    level: must
    source: ACX §7.7
    rule: rom/schema/lance-memory.json pins the fourteen LanceDB columns with their types, the cosine metric and the embedding engine.

  - id: acx/7.7/lance-dataset
    level: must
    source: ACX §7.7
    rule: A LanceDB dataset has exactly the fourteen columns of acx.lance-memory/1.
    untestable: The dataset is optional and derived, and the text gives no operation that must produce one.

  - id: acx/7.7/local-hash-128
    level: must
    source: ACX §7.7
    rule: >-
      The embedding engine local-hash-128 hashes each token of a record's title and summary to +1 or -1 in one
      dimension, and normalises the sum.

  - id: acx/6.2/spdx-license
    level: must
    since: 2
    source: ACX §6.2
    rule: A capability's license, if present, is an SPDX expression.

  - id: acx/7.6/vectors-are-tagged
    level: must
    since: 2
    source: ACX §7.6
    rule: A cartridge that carries vectors names the embedding engine that made them.

  - id: acx/7.6/vectors-are-unsigned
    level: must
    since: 2
    source: ACX §7.6
    rule: Vectors are outside the ROM manifest, so neither changing nor rebuilding them affects the signature.
