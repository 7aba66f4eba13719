format: 1
group: §12 item 16, Agent Graphs
clauses:
  - id: acx/16.1/required-parts
    level: must
    source: ACX §16.1
    rule: >-
      An Agent Graph has its schemaVersion, a lower-case id, actors, knowledge and routes. It has no task payload, and
      grants no permission.

  - id: acx/16.1/discovery-profile
    level: must
    source: ACX §16.1
    rule: A published graph has a SemVer version, a name, a description, a licence, a named author and a lower-case tag. A homepage is an absolute URI.

  - id: acx/16.1/unique-ids
    level: must
    source: ACX §16.1
    rule: In an Agent Graph, ids are unique within each of actors, knowledge, routes, loops and convergence.

  - id: acx/16.1/references-resolve
    level: must
    source: ACX §16.1
    rule: In an Agent Graph, every reference to an actor, a knowledge module, a route or a loop resolves.

  - id: acx/16.1/nothing-unused
    level: must
    source: ACX §16.1
    rule: >-
      An Agent Graph is rejected if an actor takes no part in it, or if a knowledge module is on no route, is in no loop
      binding and is no convergence point's output.

  - id: acx/16.1/secret-scan
    level: must
    source: ACX §16.1
    rule: A graph with anything like a secret in it is not published. A pinned digest is no secret.

  - id: acx/16.2/actors
    level: must
    source: ACX §16.2
    rule: >-
      An actor has an id, one of the five kinds of §16.2 and a description. An actor's cardinality, if present, has a
      min or a max.

  - id: acx/16.2/seats-are-exposed
    level: must
    source: ACX §16.2
    rule: A host shows who fills each actor's seat, and never treats a match of an actor's selector as a permission.
    untestable: Selectors are fuzzy by design, so no filling of a seat is wrong.

  - id: acx/16.3/modules
    level: must
    source: ACX §16.3
    rule: >-
      A knowledge module has an id, one of the eleven kinds of §16.3, a description and a steward. If its freshness is
      periodic, that has a maxAgeMs.

  - id: acx/16.3/no-content
    level: must
    source: ACX §16.3
    rule: A knowledge module with embedded content, or with any unknown property, is rejected.

  - id: acx/16.4/routes
    level: must
    source: ACX §16.4
    rule: >-
      A route has a source, targets, an intent, an obligation, a purpose and knowledge to carry. Its weight, if present,
      is from 0 to 1.

  - id: acx/16.4/structured-triggers
    level: must
    source: ACX §16.4
    rule: A route has at least one trigger, and each is exactly an event, an interval or manual.

  - id: acx/16.4/responses-return
    level: must
    source: ACX §16.4
    rule: >-
      A route that declares returns names, in expects.via, a route from one of its targets back to its source. That
      return route carries every returned module.

  - id: acx/16.4/no-self-route
    level: must
    source: ACX §16.4
    rule: No route targets its own source.

  - id: acx/16.4/one-director
    level: must
    source: ACX §16.4
    rule: >-
      For each knowledge module, an actor receives mandatory direction (intent direct, obligation must) from at most one
      source.

  - id: acx/16.4/direction-is-acyclic
    level: must
    source: ACX §16.4
    rule: For each knowledge module, the routes of mandatory direction (intent direct, obligation must) form no cycle.

  - id: acx/16.4/other-cycles-are-valid
    level: must
    source: ACX §16.4
    rule: In an Agent Graph, cycles of reports, advice or optional direction are valid.

  - id: acx/16.4/fan-out
    level: must
    source: ACX §16.4
    rule: No route has more targets than limits.maxFanout.

  - id: acx/16.5/loop-bindings
    level: must
    source: ACX §16.5
    rule: >-
      A loop binding has an id, a kind, a description and an import or an export. It has a workflowRef if, and only if,
      its kind is acx-workflow.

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
    rule: >-
      A convergence point's inputs come from at least two distinct loops, and each loop exports the knowledge that is
      taken from it.

  - id: acx/16.6/inputs-reach-the-steward
    level: must
    source: ACX §16.6
    rule: For each input of a convergence point, a route carries that knowledge to the convergence point's steward.

  - id: acx/16.6/outputs-are-synthesised
    level: must
    source: ACX §16.6
    rule: >-
      No output of a convergence point is also one of its inputs, and the convergence point's steward is a steward of
      each output.

  - id: acx/16.6/waiting-is-bounded
    level: must
    source: ACX §16.6
    rule: A host stops waiting or iterating at a convergence point's limits.
    untestable: The trigger and the policy are prose, so a host has no defined rounds to count.

  - id: acx/16.7/positive-limits
    level: must
    source: ACX §16.7
    rule: An Agent Graph's maxPropagationHops and maxFanout are positive integers.

  - id: acx/16.7.1/event-envelope
    level: must
    source: ACX §16.7.1
    rule: >-
      A route event has an eventId, a correlationId, the verified graph's digest, a route, a hop count and references to
      knowledge. It never carries the knowledge's content.
    self_reported: true

  - id: acx/16.7.1/hops-are-bounded
    level: must
    source: ACX §16.7.1
    rule: No route event is forwarded beyond the graph's maxPropagationHops.
    self_reported: true

  - id: acx/16.7.1/events-are-deduplicated
    level: must
    source: ACX §16.7.1
    rule: A route event that is delivered again within its correlation counts only once.
    self_reported: true

  - id: acx/16.7.1/correlations-stay-apart
    level: must
    source: ACX §16.7.1
    rule: A convergence point never combines inputs that have different correlationId values.
    self_reported: true

  - id: acx/16.8/signing
    level: must
    source: ACX §16.8
    rule: A signer binds the graph's id, version, publisher, digest, time and five counts, in a Statement with one subject.

  - id: acx/16.8/digest-from-live-content
    level: must
    source: ACX §16.8
    rule: A verifier recomputes a graph's digest from its content, so any edit makes the graph tampered.

  - id: acx/16.8/signature-verifies
    level: must
    source: ACX §16.8
    rule: The DSSE signature of a graph verifies with the key that its keyid names.

  - id: acx/16.8/statement-binds
    level: must
    source: ACX §16.8
    rule: The Statement's subject, predicate type, identity, time and counts are those of the graph.
