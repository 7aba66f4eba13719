format: 1
name: harness-verifiable
title: "Harness Verifiable, as we read it: Durable, with portable Outcome, Evidence and Verifier records"
family: harness
revision: 2
extends: harness-durable
features:
  host-views: "`host.view`, with the field names of our ruling (Runtime Profile §5)"
  context-proposals: "`context.propose` (Runtime Profile §8)"
  objective-proposals: "`objective.report` and the two proposals to an Objective (Runtime Profile §7)"
  optional-references: An Option of `runtime`, such as `runtime.objective`, in place of the reference inside it
clauses:
  - harness/9/evidence-keeps-its-origin
  - harness/9/outcome-identifies-itself
  - harness/9/verifiers-are-contained
  - harness/9/verifier-results-say-what-was-checked
  - harness/10/class-verification
  - harness/8/verification-changes-no-mind
  - harness/8/lessons-are-not-overwritten
  - harness/8/learning-names-its-source
  - harness/9/declaring-is-not-running
  - harness/9/verifiers-get-the-outcome
  - harness/9/only-a-pass-verifies
  - harness/9/self-reports-verify-nothing
  - harness/9/completion-is-no-ground-truth
  - harness/9/signals-say-what-they-rest-on
  - harness/12/records-are-portable
  - harness/12/records-name-the-binding
  - harness/12/every-end-has-an-outcome
  - harness/12/results-are-append-only
  - harness/12/verifiable-records-are-durable
  - harness/13/required-verifiers-run
  - harness/13/missing-verifiers-fail
  - yao-sem/9/host-effects-happen-once
  - yao-profile/5/views-show-the-object
  - yao-profile/5/only-allowed-projections
  - yao-profile/6/evidence-is-committed
  - yao-profile/6/outcomes-are-committed
  - yao-profile/6/candidates-are-pure
  - yao-profile/6/three-statuses
  - yao-profile/6/candidates-are-sealed
  - yao-profile/6/references-are-not-forged
  - yao-profile/7/objectives-take-proposals
  - yao-profile/7/proposals-count-once
  - yao-profile/8/proposals-change-the-mind
  - yao-profile/8/stale-proposals-change-nothing
  - yao-profile/8/transactions-are-sealed
  - yao-profile/10/host-effects-are-bounded
  - yao-profile/13/agents-are-isolated
  - yao-profile/13/views-hold-no-secret
