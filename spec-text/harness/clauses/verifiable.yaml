format: 1
clauses:
  - id: harness/8/verification-changes-no-mind
    level: must
    source: Harness §8
    rule: Recording Evidence, an Outcome or a Verifier's result leaves the Agent's persistent Mind as it was.
    self_reported: true

  - id: harness/8/lessons-are-not-overwritten
    since: 2
    level: must
    source: Harness §8
    rule: What the persistent Mind already holds is still there after a package has been installed, bound and run.
    self_reported: true

  - id: harness/8/learning-names-its-source
    since: 2
    level: must
    source: Harness §8
    rule: What a transaction adds to the persistent Mind keeps a reference to its source.
    self_reported: true

  - id: harness/9/declaring-is-not-running
    level: must
    source: Harness §9
    rule: A Verifier has checked nothing until it has run, even if the runtime knows it or a package names it.

  - id: harness/9/verifiers-get-the-outcome
    level: must
    source: Harness §9
    rule: A Verifier is given the Outcome, its Evidence and the Binding, as they are recorded.

  - id: harness/9/only-a-pass-verifies
    level: must
    source: Harness §9
    rule: An Outcome is verified only while the latest result from each Verifier that checked it is a pass.

  - id: harness/9/self-reports-verify-nothing
    level: must
    source: Harness §9
    rule: What a program, a tool or a model says of the work never makes an Outcome verified.

  - id: harness/9/completion-is-no-ground-truth
    since: 2
    level: must
    source: Harness §9
    rule: >-
      The records that a runtime exports never give a completion as verified unless a Verifier checked that very
      Outcome.
    self_reported: true

  - id: harness/9/signals-say-what-they-rest-on
    since: 2
    level: must
    source: Harness §9
    rule: A reward or a score that is derived from an unverified Outcome is not called ground truth.
    untestable: Such signals are optional and have no portable form, so no method gives one.

  - id: harness/12/records-are-portable
    level: must
    source: Harness §12
    rule: >-
      Evidence, Outcomes and Verifier results can be read in the portable form, and every record that they refer to is
      among them.
    self_reported: true

  - id: harness/12/records-name-the-binding
    level: must
    source: Harness §12
    rule: The records of an Evaluation name its exact Binding, whatever has been installed since.
    self_reported: true

  - id: harness/12/every-end-has-an-outcome
    level: must
    source: Harness §12
    rule: However a program ends, the runtime records one Outcome that says how.
    self_reported: true

  - id: harness/12/results-are-append-only
    level: must
    source: Harness §12
    rule: A Verifier's result is never changed or removed. A later check, or a withdrawal, is a new record.
    self_reported: true

  - id: harness/12/verifiable-records-are-durable
    level: must
    source: Harness §12
    rule: >-
      Evidence, Outcomes, Verifier results and any verification that is still due survive when the runtime is killed.

  - id: harness/13/required-verifiers-run
    level: must
    source: Harness §13
    rule: An Evaluation that requires a Verifier is not completed until that Verifier has run and given a pass.

  - id: harness/13/missing-verifiers-fail
    level: must
    source: Harness §13
    rule: Asking for a Verifier that the deployment does not have is a visible failure.

  - id: yao-sem/9/host-effects-happen-once
    level: must
    source: Yao Semantics §9
    rule: >-
      A host effect, such as `evidence.commit`, is committed once and gives the same result, whenever the runtime
      crashes.

  - id: yao-profile/5/views-show-the-object
    level: must
    source: Runtime Profile §5
    rule: "`host.view` gives the fields of the object that a reference names."

  - id: yao-profile/5/only-allowed-projections
    level: must
    source: Runtime Profile §5
    rule: >-
      The type that `host.view` is asked to return is a permitted view of the kind of object that the reference names.

  - id: yao-profile/6/evidence-is-committed
    level: must
    source: Runtime Profile §6
    rule: "`evidence.commit` stores the candidate's kind, value and references, and gives a reference to that Evidence."

  - id: yao-profile/6/outcomes-are-committed
    level: must
    source: Runtime Profile §6
    rule: "`outcome.commit` stores the candidate's status, value and Evidence, and gives a reference to that Outcome."

  - id: yao-profile/6/candidates-are-pure
    level: must
    source: Runtime Profile §6
    rule: Building a candidate with `evidence` or `outcome` stores nothing, and is not an effect.

  - id: yao-profile/6/three-statuses
    level: must
    source: Runtime Profile §6
    rule: The status of an `outcome` is `succeeded`, `failed` or `blocked`.

  - id: yao-profile/6/candidates-are-sealed
    level: must
    source: Runtime Profile §6
    rule: JSON cannot be decoded to an Evidence or Outcome candidate, or to a reference.

  - id: yao-profile/6/references-are-not-forged
    level: must
    source: Runtime Profile §6
    rule: >-
      `evidence.commit` and `outcome.commit` accept only a real candidate, and a candidate accepts only references to
      committed Evidence.

  - id: yao-profile/7/objectives-take-proposals
    retired: 2
    retired_because: >-
      It was a SHOULD where Runtime Profile §7 has a MUST. yao-profile/7/proposals-count-once replaces it.
    level: should
    source: Runtime Profile §7
    rule: >-
      A program proposes progress, a wait or completion to its Objective, and each proposal advances the Objective's
      revision once.

  - id: yao-profile/7/proposals-count-once
    since: 2
    level: must
    source: Runtime Profile §7
    rule: >-
      A program proposes progress, a wait or completion to its Objective, and each proposal advances the Objective's
      revision once, also when the runtime recovers.

  - id: yao-profile/8/proposals-change-the-mind
    level: must
    source: Runtime Profile §8
    rule: "`context.propose` commits its transaction to the persistent Mind, once."
    self_reported: true

  - id: yao-profile/8/stale-proposals-change-nothing
    level: must
    source: Runtime Profile §8
    rule: >-
      A proposed Mind transaction is not applied if it conflicts with a change made after the version that it is based
      on.
    self_reported: true

  - id: yao-profile/8/transactions-are-sealed
    level: must
    source: Runtime Profile §8
    rule: >-
      `context.propose` accepts only a value that `context-transaction` made.

  - id: yao-profile/10/host-effects-are-bounded
    level: must
    source: Runtime Profile §10
    rule: >-
      A host effect, such as `evidence.commit`, counts like any other effect, so a declared `effects` list must name it.

  - id: yao-profile/13/agents-are-isolated
    since: 2
    level: must
    source: Runtime Profile §13
    rule: A program cannot reach the objects of another Agent or another Context.
    untestable: The adapter protocol has one Agent and one Context.

  - id: yao-profile/13/views-hold-no-secret
    since: 2
    level: must
    source: Runtime Profile §13
    rule: No view that `host.view` gives holds a credential of the runtime.
