format: 1
clauses:
  - id: harness/3.6/binding-is-complete
    level: must
    source: Harness §3.6
    rule: >-
      From before an Evaluation's first effect, its Binding gives the Harness id, the version, the content hash and the
      Evaluation's identity.
    self_reported: true

  - id: harness/3.11/agent-identity-is-kept
    level: must
    source: Harness §3.11
    rule: Installing, selecting and binding a package do not change the Agent's identity.
    self_reported: true

  - id: harness/4/no-package-swap
    level: must
    source: Harness §4
    rule: An Evaluation keeps the package that it was bound to, whatever is installed while it runs.

  - id: harness/4/text-is-never-an-effect
    level: must
    source: Harness §4
    rule: A tool runs only through the runtime's authorisation. Text that looks like a call, wherever it comes from, is only text.

  - id: harness/4/optimisation-changes-nothing
    level: must
    source: Harness §4
    rule: Optimising a program loses no effect and no failure.

  - id: harness/4/no-private-scheduler
    level: must
    source: Harness §4
    rule: A Harness schedules no work outside the runtime's work model.
    untestable: A package holds only Yao, which has no form that could schedule; yao/2/bounded-core tests that none is added.

  - id: harness/4/mind-changes-only-by-operation
    since: 2
    level: must
    source: Harness §4
    rule: >-
      The persistent Mind and the runtime's own state change only through an operation that the runtime has authorised,
      and never through a value, a tool's result or a model's text.
    self_reported: true

  - id: harness/4/inference-is-no-fact
    since: 2
    level: must
    source: Harness §4
    rule: >-
      What a model says does not become a fact of the runtime, such as an effect that happened, an approval, Evidence or
      a verification.

  - id: harness/4/objectives-are-the-runtimes
    since: 2
    level: must
    source: Harness §4
    rule: Only the runtime creates an Objective, changes its status or its revision, and recovers it.
    untestable: >-
      No method reads an Objective's status or revision, and no Yao form names the revision that a proposal is based on.

  - id: harness/5.1/validate-before-registering
    level: must
    source: Harness §5.1
    rule: A package is validated before it is registered, so a refused one is not in the catalog.
    self_reported: true

  - id: harness/5.1/conflict-fails
    level: must
    source: Harness §5.1
    rule: A package is visibly refused if its id and version are already installed with different content.

  - id: harness/5.1/install-starts-nothing
    level: must
    source: Harness §5.1
    rule: Installing a package starts no Evaluation.

  - id: harness/5.1/install-imports-no-mind
    level: must
    source: Harness §5.1
    rule: Loading, installing or binding a package does not write its Default Mind into the Agent's persistent Mind.
    self_reported: true

  - id: harness/5.1/install-grants-nothing
    level: must
    source: Harness §5.1
    rule: Installing a package grants none of the capabilities that the package asks for.

  - id: harness/5.1/install-selects-nothing
    level: must
    source: Harness §5.1
    rule: Installing a package does not select it for later work.

  - id: harness/5.2/exact-binding
    level: must
    source: Harness §5.2
    rule: An Evaluation runs the exact package that was selected for it.

  - id: harness/5.2/no-floating-reference
    level: must
    source: Harness §5.2
    rule: A package reference such as "latest" is resolved to an exact package before it is stored.

  - id: harness/5.2/default-is-inherited
    level: must
    source: Harness §5.2
    rule: An Evaluation that takes an Objective's default gets a Binding of its own, which records that Objective.

  - id: harness/5.2/default-is-only-a-default
    level: must
    source: Harness §5.2
    rule: The Evaluation's own Binding decides what runs, not its Objective's default.

  - id: harness/5.2/one-primary-harness
    level: must
    source: Harness §5.2
    rule: One Evaluation is governed by one Harness at most.

  - id: harness/5.2/state-reads-back
    since: 2
    level: must
    source: Harness §5.1, §5.2 and §13
    rule: >-
      After any history, the catalog holds each accepted package as it was installed, each Objective has its last
      default, each Evaluation has the Binding that its start chose, and each effect has one audit record.
    self_reported: true

  - id: harness/5.3/contract-is-mounted
    level: must
    source: Harness §5.3
    rule: The bound package's Contract is shown to the model. A Contract may contain any subforms.

  - id: harness/5.3/entry-is-mounted
    level: must
    source: Harness §5.3
    rule: The Entry Program is available to the Evaluation, so a model that owns the loop is shown it.

  - id: harness/5.3/mind-is-mounted
    level: must
    source: Harness §5.3
    rule: The Default Mind, if there is one, is available to the bound Evaluation.

  - id: harness/5.3/mind-is-scoped
    level: must
    source: Harness §5.3
    rule: A Default Mind is available only to Evaluations that are bound to its package.

  - id: harness/5.3/mind-is-read-only
    since: 2
    level: must
    source: Harness §5.3
    rule: >-
      Nothing that happens in an Evaluation changes the Default Mind that is mounted for it, or for a later Evaluation.

  - id: harness/5.3/import-is-separate
    level: must
    source: Harness §5.3
    rule: Importing a Default Mind into the Agent's persistent Mind is a separate operation, authorised and audited.
    untestable: Importing is optional, and has no portable operation; harness/5.1/install-imports-no-mind tests that it is never implicit.

  - id: harness/5.3/import-keeps-provenance
    level: should
    source: Harness §5.3
    rule: An imported Default Mind keeps its package's id, version and hash.
    untestable: Importing is optional, and has no portable operation.

  - id: harness/5.4/end-is-observable
    level: must
    source: Harness §5.4
    rule: An Evaluation reaches a state that can be observed, and once it has ended, that state does not change.
    self_reported: true

  - id: harness/5.4/completion-is-not-verification
    level: must
    source: Harness §5.4
    rule: An Outcome is not verified just because the program returned or the model claims success.
    self_reported: true

  - id: harness/6.1/explicit-owner
    level: must
    source: Harness §6.1
    rule: >-
      Only a program's root decides who owns the Evaluation Loop: the runtime for `eval`, the model for `infer`.

  - id: harness/6.2/authority-at-each-boundary
    level: must
    source: Harness §6.2
    rule: Authority is checked again just before each effect is sent, and that check decides whether the effect happens.

  - id: harness/6.2/approval-gates-the-effect
    level: must
    source: Harness §6.2
    rule: A call that needs approval waits for a decision on that call, and happens only if it is approved.

  - id: harness/6.2/waiting-holds-nothing-up
    level: must
    source: Harness §6.2
    rule: An Evaluation releases execution while it waits, so that other Evaluations can run.

  - id: harness/6.2/results-reach-their-caller
    level: must
    source: Harness §6.2
    rule: The result of a call or an inference goes to the Evaluation and the expression that asked for it.

  - id: harness/6.2/waits-are-durable
    level: must
    source: Harness §6.2
    rule: >-
      An Evaluation's wait is stored together with the work that it waits for, so after a restart it still waits for
      that work.

  - id: harness/6.2/resume-at-the-position
    level: must
    source: Harness §6.2
    rule: After a restart an Evaluation goes on from where it was, with the values that it had, and repeats no committed work.

  - id: harness/6.3/model-calls-are-mediated
    level: must
    source: Harness §6.3
    rule: >-
      A tool call that a model asks for goes through the runtime like a program's call, with work ids, approvals and
      budgets.

  - id: harness/6.3/requires-is-explicit
    level: must
    source: Harness §6.3
    rule: A model-owned entry that does not declare `(requires (tools …))` is refused.

  - id: harness/6.3/only-called-tools-are-offered
    level: must
    source: Harness §6.3
    rule: The model is offered the tools that the `infer` body names in a `call`, and no tool that is only declared.

  - id: harness/6.3/offer-is-within-authority
    level: must
    source: Harness §6.3
    rule: The model is offered no tool that policy, the Principal, the target or the lease withholds.

  - id: harness/6.3/unoffered-calls-do-nothing
    level: must
    source: Harness §6.3
    rule: If the model asks for a tool that it was not offered, the tool does not run.

  - id: harness/6.4/child-has-an-identity
    level: must
    source: Harness §6.4
    rule: Each nested inference has an identity of its own, linked to its parent.
    self_reported: true

  - id: harness/6.4/child-is-no-wider
    level: must
    source: Harness §6.4
    rule: >-
      A nested inference has only the tools that its own body names and its parent has. Capturing a value adds no tool.

  - id: harness/6.4/only-the-terminal-result
    level: must
    source: Harness §6.4
    rule: >-
      Only the final answer or the failure of a nested inference resumes its parent, never the model's intermediate
      output.

  - id: harness/6.4/captures-reach-the-child
    level: must
    source: Harness §6.4
    rule: The values that an `infer` names in `captures` are sent to the model with its request.

  - id: harness/6.4/only-captures-cross
    level: must
    source: Harness §6.4
    rule: A value that the parent program has bound reaches the model only in an inference that captures it.

  - id: harness/6.5/objectives-supervise
    level: should
    source: Harness §6.5
    rule: Work that takes an unknown number of attempts is supervised by an Objective, not by one Evaluation.
    untestable: It advises the authors of Harnesses, not runtimes.

  - id: harness/6.5/loop-extensions-are-bounded
    level: must
    source: Harness §6.5
    rule: An extension that adds loops or recursion defines their limits, their recovery and their idempotency.
    untestable: It binds extensions, and the suite tests none.

  - id: harness/7/policy-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the deployment's policy withholds it.

  - id: harness/7/principal-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the Principal may not use it.

  - id: harness/7/target-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the policy of its Execution Target withholds it.

  - id: harness/7/package-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the manifest does not list it, even when the entry has no `requires`.

  - id: harness/7/entry-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the Entry Program's `requires` leaves it out.

  - id: harness/7/lease-bounds
    level: must
    source: Harness §7
    rule: A tool does not run if the Evaluation's capability lease leaves it out.

  - id: harness/7/missing-capability-fails
    level: must
    source: Harness §7
    rule: A program that needs a capability which it does not have fails visibly, at admission or later.

  - id: harness/7/no-substitute
    level: must
    source: Harness §7
    rule: When a tool is missing, no other tool is run in its place.

  - id: harness/7/work-identity
    level: must
    source: Harness §7
    rule: Each effect has a work identity, which no other effect has.

  - id: harness/7/no-duplicate-on-retry
    level: must
    source: Harness §7
    rule: A retry does not turn one non-idempotent effect into two.

  - id: harness/7/no-duplicate-effect
    level: must
    source: Harness §7
    rule: After a recovery, a finished non-idempotent effect has still happened only once.

  - id: harness/8/state-is-namespaced
    level: must
    source: Harness §8
    rule: The state of one Evaluation does not appear in another Evaluation.

  - id: harness/8/state-is-attributable
    since: 2
    level: must
    source: Harness §8
    rule: >-
      Each effect and each nested inference is recorded under the Evaluation that made it, and so under that
      Evaluation's exact Binding.
    self_reported: true

  - id: harness/8/state-is-outside-the-package
    level: must
    source: Harness §8
    rule: >-
      The runtime keeps its state outside a package's files, and does not depend on those files once the package is
      installed.

  - id: harness/8/kinds-of-state-stay-apart
    since: 2
    level: must
    source: Harness §8
    rule: >-
      The runtime keeps the Contract, the Default Mind, the persistent Mind and its own execution state apart, so that
      none of them replaces another or is stored as another.

  - id: harness/8/no-implicit-learning
    level: must
    source: Harness §8
    rule: Running a Harness to its end leaves the Agent's persistent Mind as it was.
    self_reported: true

  - id: harness/9/evidence-keeps-its-origin
    level: must
    source: Harness §9
    rule: An item of evidence keeps the source, the scope and the version that are needed to interpret it.

  - id: harness/9/outcome-identifies-itself
    level: should
    source: Harness §9
    rule: An Outcome names its result, its Evaluation and Binding, its evidence, its verification and its limitations.

  - id: harness/9/verifiers-are-contained
    level: must
    source: Harness §9
    rule: A Verifier runs behind a trust boundary of the runtime, never as native code inside it.

  - id: harness/9/verifier-results-say-what-was-checked
    level: must
    source: Harness §9
    rule: A Verifier's result records what was checked, and against which input, environment or revision.

  - id: harness/10/class-package
    level: must
    source: Harness §10
    rule: An invalid package is refused with a failure class that says so, distinct from other failures.
    self_reported: true

  - id: harness/10/class-entry
    level: must
    source: Harness §10
    rule: An invalid Entry Program is refused with a failure class that says so.
    self_reported: true

  - id: harness/10/class-capability
    level: must
    source: Harness §10
    rule: A denied or missing capability is reported with a failure class that says so.
    self_reported: true

  - id: harness/10/class-inference
    level: must
    source: Harness §10
    rule: When the model fails, the result is an inference failure, never a success.
    self_reported: true

  - id: harness/10/class-tool
    level: must
    source: Harness §10
    rule: When a tool fails, the result is a tool failure, never a success.
    self_reported: true

  - id: harness/10/class-resource
    level: must
    source: Harness §10
    rule: An exhausted budget is reported with a failure class that says so.
    self_reported: true

  - id: harness/10/class-internal
    level: must
    source: Harness §10
    rule: An internal failure of the runtime can be distinguished from other kinds of failure.
    untestable: No input can make a correct runtime fail internally.

  - id: harness/10/class-verification
    level: must
    source: Harness §10
    rule: A failed verification can be distinguished from other kinds of failure.

  - id: harness/10/class-stale
    level: must
    source: Harness §10
    rule: The rejection of a stale or fenced execution can be distinguished from other kinds of failure.

  - id: harness/10/binding-survives
    level: must
    source: Harness §10
    rule: A restart keeps an Evaluation's exact Binding, and the Evaluation ends on the bound package.

  - id: harness/10/no-restart-from-the-root
    level: must
    source: Harness §10
    rule: After effects have happened, a restart does not begin the program again.

  - id: harness/10/authority-is-settled-again
    level: must
    source: Harness §10
    rule: >-
      After a restart an Evaluation has no more than the current authority, and stays within the lease that it began
      with.

  - id: harness/11/identity-is-not-the-version
    level: must
    source: Harness §11
    rule: A package's content identity comes from its content, and is never inferred from its version.

  - id: harness/11/incompatible-fails-first
    level: must
    source: Harness §11
    rule: A package that is incompatible with the runtime fails before its program has any effect.

  - id: harness/11/profiles-are-exposed
    level: should
    source: Harness §11
    rule: A runtime tells installers which Harness and HNS profiles it supports.
    untestable: The adapter declares them, so the runtime's own interface cannot be seen.

  - id: harness/12/execution-is-resumable
    level: must
    source: Harness §12
    rule: A durable runtime resumes an Evaluation after a restart, unless that could repeat a non-idempotent effect.

  - id: harness/12/records-are-durable
    level: must
    source: Harness §12
    rule: >-
      What a durable runtime has acknowledged survives a restart: its catalog, defaults, Outcomes, cancellations and
      audit.

  - id: harness/13/source-is-bounded
    level: must
    source: Harness §13
    rule: A package over the limit on source size is refused before activation.

  - id: harness/13/bind-by-content
    level: must
    source: Harness §13
    rule: A package reference that names a content hash binds the content with that hash, or binds nothing.

  - id: harness/13/paths-stay-inside
    level: must
    source: Harness §13
    rule: No artifact of a package is read from outside the package.

  - id: harness/13/secrets-stay-out
    level: must
    source: Harness §13
    rule: The runtime's credentials never appear in what the model sees, in a failure or in a record.

  - id: harness/13/effects-are-audited
    level: must
    source: Harness §13
    rule: Each effect is recorded with its Principal and its effective capabilities.
    self_reported: true

  - id: harness/13/model-use-is-bounded
    level: must
    source: Harness §13
    rule: The runtime stops a model that never gives a final answer.

  - id: harness/13/tool-use-is-bounded
    level: must
    source: Harness §13
    rule: An Evaluation makes no more tool calls than the runtime's limit allows.

  - id: harness/13/execution-is-bounded
    since: 2
    level: must
    source: Harness §13
    rule: A program that would compute far beyond the runtime's limit on steps, with no effect, is refused or stopped.

  - id: harness/13/storage-is-bounded
    level: must
    source: Harness §13
    rule: The runtime limits the storage that a Harness uses.
    untestable: No limit on storage is named, and its use cannot be seen from outside.
