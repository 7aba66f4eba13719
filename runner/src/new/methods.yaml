# The methods that `new adapter` writes a handler for, each with what that must do.
- profiles: [harness-core]
  page: protocol-harness.md
  methods:
    harness/configure: open the runtime on `state_dir`, with this model, these tools and this authority.
    harness/install: admit the package at `path`, or refuse it with a failure.
    harness/list: list the installed packages.
    harness/set_default: set an Objective's default package.
    harness/start: bind and start an Evaluation. Do not wait for it.
    harness/await: report the Evaluation's present state.
    harness/approve: decide a pending approval.
    harness/cancel: cancel an Evaluation. Do not wait for its calls.
    harness/authorize: with the feature `live-revocation`, replace the authority.
    harness/binding: read an Evaluation's Binding.
    harness/mind: read the Agent's id and its persistent Mind.
    harness/audit: read an Evaluation's effects, inferences, branches and programs.
    harness/close: stop all work, and let go of `state_dir`.
- profiles: [harness-durable]
  page: protocol-harness.md
  methods:
    harness/recover: take up the unfinished work in `state_dir`. Do not wait for it.
- profiles: [harness-verifiable]
  page: protocol-harness-verifiable.md
  methods:
    harness/verify: have a Verifier check a completed Evaluation. Do not wait for it.
    harness/invalidate: withdraw a Verifier result.
    harness/records: read an Evaluation's Evidence, Outcomes and Verifier results.
- profiles: [harness-distributed]
  page: protocol-harness-distributed.md
  methods:
    harness/complete: take a tool's result out of band, or refuse it as stale.
- profiles: [acx-core]
  page: protocol-acx.md
  methods:
    acx/verify: run every check that comes before the use of a cartridge.
    acx/read_registry: load a trust registry.
    acx/install_skills: write each of a cartridge's skills under `into`.
    acx/export: write a signed cartridge of an agent.
    acx/strip: write a copy of a cartridge without its SAVE zone.
    acx/learn: add a field-learned record to a cartridge.
    acx/reindex: rebuild a cartridge's vectors.
    acx/import: import a cartridge's memory.
    acx/merge: merge two lists of records.
    acx/fingerprint_record: give a record's fingerprint.
    acx/fingerprint_codebase: give a repository's fingerprint.
    acx/embed: with the feature `local-hash-128`, embed a record.
    acx/prove_namespace: with the feature `registrar`, judge a claim to a namespace.
- profiles: [acx-host]
  page: protocol-acx.md
  methods:
    acx/handshake: negotiate a cartridge's requirements with this host.
    acx/run: boot a cartridge, and run its loop until it ends.
    acx/add_rule: keep a rule that was learned in the field.
    acx/prove_level: resolve a cartridge's level.
    acx/make_card: describe a cartridge as an A2A agent.
- profiles: [acx-exchange]
  page: protocol-acx.md
  methods:
    acx/write_image: write a cartridge as an OCI image layout.
    acx/verify_image: verify a layout, and the cartridges in it.
    acx/check_document: validate a workflow or an Agent Graph.
    acx/sign_document: write a signed copy of a workflow or an Agent Graph.
    acx/remix: with the feature `remix`, write a draft that descends from a signed document.
    acx/staff: staff a workflow from these cartridges.
    acx/evaluate: evaluate the condition of an edge.
    acx/walk: run a workflow, with these results in place of its agents' work.
    acx/route: with the feature `route-events`, offer each event to its route.
    acx/build_index: validate a registry folder, and write its index.
    acx/compare_registries: compare a proposed registry with the accepted one.
    acx/build_site: build a static Exchange from a registry.
- profiles: [kapso-check]
  page: protocol-kapso.md
  methods:
    kapso/check: check the harness at `reference`, and give the findings.
    kapso/load: load the harness at `reference`.
    kapso/update: fetch the harness at `reference` again.
- profiles: [kapso-staging]
  page: protocol-kapso.md
  methods:
    kapso/build: launch a campaign, up to the end of setup.
    kapso/session: stage and run one session of ideation or implementation.
    kapso/attempt: take a finished attempt through verification and the judge.
    kapso/deliver: end the campaign.
    kapso/resume: resume the campaign from its checkpoint.
    kapso/deploy: deploy, with one session.
    kapso/learn: do a harvest, a mining run and an update run.
- profiles: [loop-basic, loop-acp]
  page: protocol-loop.md
  methods:
    loop/configure: load these manifests, and open the engine on `state_dir`.
    loop/start: begin an activation. Do not wait for it.
    loop/await: report the activation's present status.
    loop/pause: ask the activation to pause.
    loop/resume: go on after a pause, a crash or a person's answer.
    loop/ledger: list the activation's model calls and tool calls.
    loop/close: stop all work.
