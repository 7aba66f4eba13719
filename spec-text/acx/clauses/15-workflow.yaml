format: 1
group: §12 item 15, workflows
clauses:
  - id: acx/14.1/required-parts
    level: must
    source: ACX §14.1
    rule: A workflow has the schemaVersion acx.cal/1, an id, participants, a start, nodes and edges.

  - id: acx/14.1/discovery-profile
    level: must
    source: ACX §14.1
    rule: A published workflow has a SemVer version, a name, a description, a licence, a named author and a lower-case tag.

  - id: acx/14.1/published-is-signed
    level: must
    source: ACX §§14.1 and 16.1
    rule: A published workflow or Agent Graph is signed.

  - id: acx/14.1/extensions
    level: must
    source: ACX §14.1
    rule: A workflow's extensions are keyed by reverse-DNS names, and unknown ones are ignored.

  - id: acx/14.2/participants
    level: must
    source: ACX §14.2
    rule: A workflow's participant is pinned by a well-formed ROM digest, or is a slot with constraints.

  - id: acx/14.2/hash-pins
    level: must
    source: ACX §14.2
    rule: A participant that is pinned by a ROM digest is filled by the cartridge with that digest, and by no other.

  - id: acx/14.2/every-constraint
    level: must
    source: ACX §14.2
    rule: A slot is filled only by a cartridge that meets its role and each of its capabilities.

  - id: acx/14.2/levels-are-proven
    level: must
    source: ACX §14.2
    rule: A slot's minLevel is met only by a level that is proven.

  - id: acx/14.2/selection-is-exposed
    level: must
    source: ACX §14.2
    rule: A host shows which cartridge it chose for each participant.
    self_reported: true

  - id: acx/14.2/required-participants
    level: must
    source: ACX §14.2
    rule: A workflow is ready only when each participant is filled, except those that are not required.

  - id: acx/14.2/skill-set
    level: should
    source: ACX §14.2
    rule: A cartridge's rom/cal/skillset.json, if it has one, is an acx.cal-skillset/1.

  - id: acx/14.3/nodes
    level: must
    source: ACX §14.3
    rule: >-
      A workflow's node is a task with one participant, a gateway (exclusive, parallel or inclusive), or an event
      (start, end, stop, handoff or timer).

  - id: acx/14.3/one-completion
    level: must
    source: ACX §14.3
    rule: A task has exactly one well-formed completion contract.

  - id: acx/14.3/closed-conditions
    level: must
    source: ACX §14.3
    rule: >-
      A condition has exactly one of six shapes, which are a comparison, all, any, not, racAvailable and always. An
      expression string is never accepted.

  - id: acx/14.3/conditions-evaluate
    level: must
    source: ACX §14.3
    rule: >-
      A host evaluates each shape of condition (a comparison, all, any, not, racAvailable and always) with its ordinary
      meaning.

  - id: acx/14.3/unique-names
    level: must
    source: ACX §14.3
    rule: >-
      Within a workflow, no two participants share an alias, no two nodes share an id, no two RAC items share an id, and
      no two variables share a name.

  - id: acx/14.3/references-resolve
    level: must
    source: ACX §14.3
    rule: Every reference in a workflow resolves.

  - id: acx/14.3/reachable
    level: must
    source: ACX §14.3
    rule: Every node of a workflow can be reached from its start node.

  - id: acx/14.3/path-to-an-end
    level: must
    source: ACX §14.3
    rule: From every node of a workflow, a path leads to an end event or a stop event.

  - id: acx/14.3/terminal-events
    level: must
    source: ACX §14.3
    rule: No edge leaves an end or a stop event.

  - id: acx/14.3/cycles-are-bounded
    level: must
    source: ACX §14.3
    rule: A workflow with a cycle declares a positive limits.maxSteps.

  - id: acx/14.3/edges-follow-conditions
    level: must
    source: ACX §14.3
    rule: A host takes an edge only if its condition holds.
    self_reported: true

  - id: acx/14.3/steps-are-bounded
    level: must
    source: ACX §14.3
    rule: A host stops a workflow before it runs a step beyond limits.maxSteps.
    self_reported: true

  - id: acx/14.3/time-and-parallelism
    level: must
    source: ACX §14.3
    rule: A host runs a workflow within its maxDurationMs and maxParallel.
    untestable: The text defines no way to run a task, so the suite has no work that takes time or overlaps.

  - id: acx/14.3/validity-needs-no-team
    level: must
    source: ACX §14.3
    rule: A workflow's validity does not depend on whether any cartridges can staff it.

  - id: acx/14.3/readiness-covers-tasks
    level: must
    source: ACX §14.3
    rule: A workflow is ready only if each participant has the skills and capabilities that its tasks require.

  - id: acx/14.4/approval-pauses
    level: must
    source: ACX §14.4
    rule: A host pauses before a task whose approval field is "always", until a person approves that task.
    self_reported: true

  - id: acx/14.4/signatures-grant-nothing
    level: must
    source: ACX §14.4
    rule: A signed workflow gets no permission beyond the host's own policy.
    untestable: A workflow has no field that asks for a permission, and the text defines no host policy.

  - id: acx/14.4/descriptions-only
    level: must
    source: ACX §14.4
    rule: >-
      A RAC (Required Available Context) item describes its context, with optional OKF metadata, and never carries the
      content itself.

  - id: acx/14.5/signing
    level: must
    source: ACX §14.5
    rule: >-
      A signer hashes the workflow's JCS form without its integrity block, and signs an in-toto Statement that binds the
      id, version, publisher, time and counts.

  - id: acx/14.5/integrity-block
    level: must
    source: ACX §14.5
    rule: >-
      A workflow's integrity block has its schemaVersion, the digest, the publisher, the keyid, the public key, the
      signing time and a DSSE envelope with no extra fields.

  - id: acx/14.5/digest-from-live-content
    level: must
    source: ACX §14.5
    rule: >-
      A verifier recomputes a workflow's digest from its content. Any edit to the content makes it tampered, and a
      change of JSON layout does not.

  - id: acx/14.5/key-matches-keyid
    level: must
    source: ACX §14.5
    rule: The keyid in a workflow's integrity block is that of the public key in the block.

  - id: acx/14.5/signature-verifies
    level: must
    source: ACX §14.5
    rule: A workflow's DSSE signature verifies with the public key in its integrity block.

  - id: acx/14.5/statement-binds
    level: must
    source: ACX §14.5
    rule: The Statement's subject, predicate type, id, version, publisher and time are those of the workflow.

  - id: acx/14.5/trust-follows-the-registry
    level: must
    source: ACX §14.5
    rule: A validly signed workflow is trusted only under the trust registry's rules, and is otherwise portable.

  - id: acx/14.5/no-private-key
    level: must
    source: ACX §14.5
    rule: No private key is in a workflow or an Agent Graph.

  - id: acx/6.2/self-declared-is-unproven
    level: must
    since: 2
    source: ACX §6.2
    rule: >-
      A capability that is not verified may be published. Whatever its score, it is shown as unproven, and it meets no
      requirement that needs proof.

  - id: acx/14.1/spdx-license
    level: must
    since: 2
    source: ACX §§14.1 and 16.1
    rule: The licence of a published workflow or Agent Graph is an SPDX expression.

  - id: acx/14.1/published-is-valid
    level: must
    since: 2
    source: ACX §§14.1 and 16.8
    rule: >-
      A published workflow or Agent Graph keeps every structural rule. A valid signature does not excuse it from any.

  - id: acx/14.4/safety-declarations
    level: must
    since: 2
    source: ACX §14.4
    rule: >-
      A task's sideEffects, if present, is none, workspace or external. Its approval, if present, is never, on-request
      or always.

  - id: acx/14.5/verdict-is-about-the-signature
    level: must
    since: 2
    source: ACX §§14.5 and 16.8
    rule: >-
      A workflow or an Agent Graph is tampered only for a mismatch that its verifier must look for. It is portable or
      trusted only if it is signed, and it is never legacy.
