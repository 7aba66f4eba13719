format: 1
group: §12 item 16, Agent Graphs
clauses:
  - id: acx/16.1/required-parts
    level: must
    source: ACX §16.1
    rule: A graph has its schemaVersion, a lower-case id, actors, knowledge and routes, and no task payload or grant.

  - id: acx/16.1/discovery-profile
    level: must
    source: ACX §16.1
    rule: A published graph has a SemVer version, a name, a description, a licence, a named author and a lower-case tag. A homepage is an absolute URI.

  - id: acx/16.1/unique-ids
    level: must
    source: ACX §16.1
    rule: Ids are unique within each of the five collections.

  - id: acx/16.1/references-resolve
    level: must
    source: ACX §16.1
    rule: Every reference to an actor, a module, a route or a loop resolves.

  - id: acx/16.1/nothing-unused
    level: must
    source: ACX §16.1
    rule: An actor that takes no part, or a module that is not routed, bound or produced, is rejected.

  - id: acx/16.1/secret-scan
    level: must
    source: ACX §16.1
    rule: A graph with anything like a secret in it is not published. A pinned digest is no secret.

  - id: acx/16.2/actors
    level: must
    source: ACX §16.2
    rule: An actor has an id, one of five kinds and a description. A cardinality has a min or a max.

  - id: acx/16.2/seats-are-exposed
    level: must
    source: ACX §16.2
    rule: A host shows who fills each seat, and takes no selector for a grant.
    untestable: Selectors are fuzzy by design, so no filling of a seat is wrong.

  - id: acx/16.3/modules
    level: must
    source: ACX §16.3
    rule: A module has an id, one of eleven kinds, a description and a steward. Periodic freshness has a maxAgeMs.

  - id: acx/16.3/no-content
    level: must
    source: ACX §16.3
    rule: A module with content, or with any unknown property, is rejected.

  - id: acx/16.4/routes
    level: must
    source: ACX §16.4
    rule: A route has a source, targets, an intent, an obligation, a purpose and knowledge to carry. A weight is from 0 to 1.

  - id: acx/16.4/structured-triggers
    level: must
    source: ACX §16.4
    rule: A route has at least one trigger, and each is exactly an event, an interval or manual.

  - id: acx/16.4/responses-return
    level: must
    source: ACX §16.4
    rule: A route that returns knowledge expects a route from a target back to its source, which carries all of it.

  - id: acx/16.4/no-self-route
    level: must
    source: ACX §16.4
    rule: No route targets its own source.

  - id: acx/16.4/one-director
    level: must
    source: ACX §16.4
    rule: For one module, an actor is under the mandatory direction of one source at most.

  - id: acx/16.4/direction-is-acyclic
    level: must
    source: ACX §16.4
    rule: For one module, mandatory direction has no cycle.

  - id: acx/16.4/other-cycles-are-valid
    level: must
    source: ACX §16.4
    rule: Cycles of reports, advice or optional direction are valid.

  - id: acx/16.4/fan-out
    level: must
    source: ACX §16.4
    rule: No route has more targets than limits.maxFanout.

  - id: acx/16.5/loop-bindings
    level: must
    source: ACX §16.5
    rule: A loop binding has an id, a kind, a description and an import or an export. It has a workflowRef just if it is an acx-workflow.

  - id: acx/16.5/published-pins
    level: must
    source: ACX §16.5
    rule: In a published graph, a workflowRef has a publisher, a version and a digest.

  - id: acx/16.5/one-seat
    level: must
    source: ACX §16.5
    rule: Within a loop binding, a participant is bound to one actor at most.

  - id: acx/16.6/convergence-points
    level: must
    source: ACX §16.6
    rule: A convergence point has a steward, a policy, outputs, a trigger and positive limits.

  - id: acx/16.6/inputs-from-two-loops
    level: must
    source: ACX §16.6
    rule: Its inputs come from at least two distinct loops, each of which exports what is taken from it.

  - id: acx/16.6/inputs-reach-the-steward
    level: must
    source: ACX §16.6
    rule: A route carries each input to its steward.

  - id: acx/16.6/outputs-are-synthesised
    level: must
    source: ACX §16.6
    rule: Each output is no input, and is stewarded by the same steward.

  - id: acx/16.6/waiting-is-bounded
    level: must
    source: ACX §16.6
    rule: A host stops waiting or iterating at a convergence point's limits.
    untestable: The trigger and the policy are prose, so a host has no defined rounds to count.

  - id: acx/16.7/positive-limits
    level: must
    source: ACX §16.7
    rule: maxPropagationHops and maxFanout are positive integers.

  - id: acx/16.7.1/event-envelope
    level: must
    source: ACX §16.7.1
    rule: An event has its ids, the verified graph's digest, a route, a hop count and references to knowledge, never content.
    self_reported: true

  - id: acx/16.7.1/hops-are-bounded
    level: must
    source: ACX §16.7.1
    rule: No event is forwarded beyond maxPropagationHops.
    self_reported: true

  - id: acx/16.7.1/events-are-deduplicated
    level: must
    source: ACX §16.7.1
    rule: An event that is delivered again within its correlation counts once.
    self_reported: true

  - id: acx/16.7.1/correlations-stay-apart
    level: must
    source: ACX §16.7.1
    rule: Inputs of different correlations never converge.
    self_reported: true

  - id: acx/16.8/signing
    level: must
    source: ACX §16.8
    rule: A signer binds the graph's id, version, publisher, digest, time and five counts, in a Statement with one subject.

  - id: acx/16.8/digest-from-live-content
    level: must
    source: ACX §16.8
    rule: A verifier recomputes the digest from the graph's content, so any edit is tampered.

  - id: acx/16.8/signature-verifies
    level: must
    source: ACX §16.8
    rule: The DSSE signature of a graph verifies with the key that its keyid names.

  - id: acx/16.8/statement-binds
    level: must
    source: ACX §16.8
    rule: The Statement's subject, predicate type, identity, time and counts are those of the graph.
