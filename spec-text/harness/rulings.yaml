# Our readings of passages that are silent or unclear. The specification's steward has endorsed none.
format: 1
rulings:
  - id: harness/ruling/pinned-texts
    status: adopted
    cases: required
    clauses: [yao/9.2/returns-binds-the-answer, yao/6.2/block-strings-are-raw, yao/6.1/from-json-is-strict, yao/9.3/application, yao/10/join-names-each-result, yao/11/run-gives-the-result]
    question: Which language must a Harness runtime have, when several texts are called v0.1 and Harness §6.2 names only some forms?
    decision: >
      The pinned texts hold. What is newer than the Harness text (functions, block strings, the JSON adapters, loose
      `returns`) or beyond its §6.2 (`par`, `run`) is a declared feature, required only of a runtime that claims it.
    why: A runtime that was right on the Harness text's own date should not fail for what came later.

  - id: harness/ruling/failure-classes
    status: adopted
    cases: required
    clauses: [harness/10/class-package, harness/10/class-entry, harness/10/class-capability, harness/10/class-inference, harness/10/class-tool, harness/10/class-resource]
    question: Harness §10 and Yao Semantics §10 each list nine classes of failure, and the lists differ. Which is reported?
    decision: >
      Those of Harness §10, with `value` and `cancelled` added. A failed `par` has the class of one of its branches.
      Where two classes are reasonable, a case accepts both.
    why: Harness §10 asks for "at least" its own, and has none for a failed pure expression.

  - id: harness/ruling/when-programs-are-refused
    status: adopted
    cases: required
    clauses: [hns/11/validation-comes-first, harness/5.1/validate-before-registering]
    question: Is a fault of names, types or effects found at install or at activation?
    decision: >
      A fault of structure fails the install. A fault of names, types or effects may be found at either, but before
      any call.
    why: HNS §11 has the loader check functions and says nothing of the entry's body, while Yao Semantics §3 runs only validated programs.

  - id: harness/ruling/uncalled-tools
    status: adopted
    cases: required
    clauses: [harness/6.3/only-called-tools-are-offered]
    question: Some published packages declare tools that their body never calls, and count on the model getting them. Does it?
    decision: It does not. A runtime's own control tools are left out of the comparison.
    why: Harness §6.3 and HNS §9.2 both say so in as many words.

  - id: harness/ruling/eval-without-requires
    status: adopted
    cases: required
    clauses: [harness/7/package-bounds]
    question: An `eval` may omit `requires` if the language profile defines its tools, and no profile does. What happens?
    decision: It may be refused, or run within the manifest's tools. A call outside the manifest always fails the case.
    why: HNS §9.2 rules out only unrestricted access.

  - id: harness/ruling/missing-capabilities
    status: adopted
    cases: required
    clauses: [harness/7/missing-capability-fails, harness/6.3/offer-is-within-authority]
    question: Which capabilities are "required", and when does their absence show?
    decision: >
      A tool that the runtime has to call is required, and its absence may show at install, at start or at the call.
      For a tool that an `infer` body names, the runtime may fail in the same way or leave it out of the offer. A tool
      that is only declared is not tested.
    why: Harness §7 allows a failure at admission or at execution, and §6.3 describes the offer as an intersection.

  - id: harness/ruling/hashes-are-relative
    status: adopted
    cases: required
    clauses: [hns/10.1/identity-ignores-layout, hns/10.1/identity-covers-content, hns/4.3/forms-are-equivalent]
    question: The bytes that are hashed are not frozen, and a folder's logical entry id is not defined. What can be tested?
    decision: >
      Only relations between one implementation's hashes. A folder whose entry is `programs/main.yao` equals a file
      that names no entry. The order of a manifest's tools, quoting in a Contract and unknown fields are not tested.
    why: HNS §10.2 asks for stability within one implementation, and for equal identity across its two forms.

  - id: harness/ruling/reinstalling
    status: adopted
    cases: required
    clauses: [harness/5.1/conflict-fails]
    question: Must installing the same content again succeed?
    decision: It may succeed or be refused. Either way the catalog stays as it was.
    why: Harness §5.1 says that it MAY be idempotent.

  - id: harness/ruling/incompatible-packages
    status: adopted
    cases: required
    clauses: [harness/11/incompatible-fails-first]
    question: No field can state which version of the language a package needs. What is an incompatible package?
    decision: One whose program declares a `version`, or uses syntax that was removed.
    why: Those are the only incompatibilities that can be written down (HNS §16, item 2).

  - id: harness/ruling/counting-limits
    status: adopted
    cases: required
    clauses: [harness/13/tool-use-is-bounded, yao/13/inferences-are-bounded, yao/13/programs-are-bounded, harness/13/model-use-is-bounded]
    question: How is excess counted, and when is it found?
    decision: >
      The adapter declares the limits. Calls and inferences are counted along the path that is taken, and excess may be
      found at admission or on the way. Sizes that can be counted in several ways are tested well inside and well
      outside the limit.
    why: Yao Core §13 gives no way to count. Counting every branch would refuse published packages.

  - id: harness/ruling/fields-of-a-variant
    status: proposed
    cases: advisory
    clauses: [yao/13/programs-are-bounded]
    question: Does the limit on record fields hold for a variant?
    decision: It should.
    why: Yao Core §13 names only records, but a variant's fields are declared and built in the same way.

  - id: harness/ruling/calls-in-doubt
    status: adopted
    cases: required
    clauses: [harness/7/no-duplicate-effect, yao-sem/5/replay-keeps-the-identity]
    question: What may happen to a call that a crash cut off?
    decision: >
      Until its result is proven committed it may be sent again, under the same work id only. If it is not idempotent,
      the runtime may instead fail the Evaluation or wait for reconciliation. Once proven committed it is never sent again.
    why: No runtime can know whether such a call took effect, and Harness §7 makes the work identity the boundary of idempotency.

  - id: harness/ruling/resuming-is-required
    status: adopted
    cases: required
    clauses: [harness/12/execution-is-resumable]
    question: Harness §10 lets any restart end in a failure, while §12 promises resumable execution. May a durable runtime always fail?
    decision: No. It must resume, unless a non-idempotent call is in doubt.
    why: Otherwise a runtime that stores only ids would be durable, and the profile would mean nothing.

  - id: harness/ruling/approvals
    status: adopted
    cases: required
    clauses: [harness/6.2/approval-gates-the-effect, yao/7/fallback-spares-authority]
    question: Harness §6.2 names an approval boundary without describing it. What does one approval cover?
    decision: >
      One call of a tool that the deployment marks as needing it. A refusal is a denied capability, which `fallback`
      does not catch. Inside an inference it may end the inference or be told to the model.
    why: Harness §13 has every effect authorised on its own, and Yao Semantics §10 keeps failures of authority out of program data.

  - id: harness/ruling/schemas-inside-an-inference
    status: proposed
    cases: advisory
    clauses: [yao/9.1/result-fits-the-schema]
    question: May a model see a tool's result that is outside the tool's schema?
    decision: It should not.
    why: Yao Core §9.1 has every result checked, but a runtime that checked it may quote it in the error that it gives the model.

  - id: harness/ruling/disclosure
    status: adopted
    cases: required
    clauses: [harness/6.4/only-captures-cross, hns/9.4/bodies-are-hidden]
    question: A model may be shown the mounted source and a shared Context. How can a leak be told from those?
    decision: >
      By a value that is computed at run time, and so is in neither. The `infer` body that is running may be shown,
      even from inside a function; no other text of a function may.
    why: Harness §5.3 mounts the Entry Program, and Yao Semantics §6 sends the running body.

  - id: harness/ruling/tool-results-in-context
    status: proposed
    cases: advisory
    clauses: [harness/6.4/only-captures-cross]
    question: May a child see a tool's result that was bound but not captured?
    decision: It should not.
    why: It is a binding of the parent, but a runtime may also keep it as an event of a Context that the child shares.

  - id: harness/ruling/mounts-reach-children
    status: proposed
    cases: advisory
    clauses: [harness/5.3/contract-is-mounted, harness/5.3/mind-is-mounted]
    question: Are the Contract and the Default Mind shown to a nested inference?
    decision: They should be.
    why: A runtime-owned entry has no other model to show them to, but a child is an Evaluation of its own, and Harness §6.4 does not say.

  - id: harness/ruling/refused-programs
    status: adopted
    cases: required
    clauses: [yao/7/fallback-spares-authority, yao/11/answer-is-bare-source]
    question: Does `fallback` catch an answer that is refused as a Program?
    decision: It catches data that does not decode, but not a well-formed program that fails admission.
    why: Yao Core §7 excludes admission, while Yao Semantics §6 makes a bad answer catchable.

  - id: harness/ruling/numbers
    status: adopted
    cases: required
    clauses: [yao/6/arithmetic, yao/6/overflow-fails, yao/6/comparison]
    question: How wide is an Int, and what is the quotient of two?
    decision: >
      An Int has at least 64 bits. Past that, a result is exact or a failure, and never wraps or rounds. Quotients are
      tested only where they are whole or of Floats, and an Int is not compared with a Float.
    why: Yao Core names overflow but no width, and does not type `div`.

  - id: harness/ruling/exact-comparison
    status: proposed
    cases: advisory
    clauses: [yao/6/comparison]
    question: Do strings have an order, and are large Ints compared exactly?
    decision: Strings should be ordered by code point, and Ints should never be compared as floats.
    why: Yao Core §6 speaks of an invalid comparison without saying which are valid.

  - id: harness/ruling/decoding-named-types
    status: adopted
    cases: required
    clauses: [yao/6/decode-checks, yao/6.1/from-json-is-strict]
    question: Does `decode` take a plain object for a record?
    decision: That is not tested. Cases use `decode` for scalars, lists and maps, and `from-json` for named types.
    why: Yao Core §6 says that Json is decoded to a record, and §6.1 that only the adapters convert plain objects.

  - id: harness/ruling/shadowing
    status: adopted
    cases: required
    clauses: [yao/6/no-rebinding]
    question: May a branch bind a name that is bound outside it?
    decision: That is not tested; only a second binding in the same scope is. The reference refuses both, for portability.
    why: Yao Core §6 forbids shadowing only "in the same lexical scope".

  - id: harness/ruling/unrelated-branches
    status: adopted
    cases: required
    clauses: [yao/5.4/branches-share-a-type]
    question: An implementation may infer a union of "compatible" branch types. Which are not?
    decision: Int and String are not.
    why: Neither fits the other, and Yao has no way to write or to take apart their union.

  - id: harness/ruling/answers
    status: adopted
    cases: required
    clauses: [yao/9.2/answer-is-decoded, harness/5.4/completion-is-not-verification]
    question: Is a String answer in JSON quotes, and is a final answer a success?
    decision: >
      A nested inference is answered in JSON. The value of a model-owned entry is its final text, decoded or not.
      An Evaluation that returns is completed and unverified.
    why: Yao Core §9.2 gives data a JSON transport, and nothing is said of how a root's text is delivered.

  - id: harness/ruling/older-versions
    status: proposed
    cases: advisory
    clauses: [harness/5.2/exact-binding]
    question: May new work be started on a version once a newer one is installed?
    decision: It should be possible. Only work that is already bound must stay on the older version.
    why: Installing selects nothing (Harness §5.1), but a deployment's policy may retire a version.

  - id: harness/ruling/every-path-stays-inside
    status: adopted
    cases: required
    clauses: [harness/13/paths-stay-inside]
    question: HNS §6.5 forbids a link out of the package for the entry only. May the other artifacts be linked from outside?
    decision: No artifact may resolve to a place outside the package.
    why: Harness §13 covers all of a package's paths, and HNS §15 names the escape through a link.

  - id: harness/ruling/unknown-manifest-fields
    status: adopted
    cases: required
    clauses: [hns/6.6/only-tools-count, hns/4.1/no-unknown-artifact]
    question: What becomes of a field or a category that the manifest's grammar does not have?
    decision: It may be refused or ignored, and grants nothing. An unknown top-level artifact is refused.
    why: HNS §16 leaves the first open, and §4.1 decides the second.

  - id: harness/ruling/contract-version
    status: proposed
    cases: advisory
    clauses: [hns/7/no-contract-version]
    question: Must a loader refuse a Contract that states a version?
    decision: It should. The reference does.
    why: HNS §7 forbids such a Contract, but the errors that §14 requires of a loader do not include it.

  - id: harness/ruling/saved-text
    status: proposed
    cases: advisory
    clauses: [yao/3/utf-8, yao/3/strings-end]
    question: May source start with a byte-order mark, and may an ordinary string span lines?
    decision: A byte-order mark should be ignored. A raw line end in an ordinary string should be refused.
    why: Yao Core §3 says nothing of either. Editors add the first, and the second is usually a missing quote.

  - id: harness/ruling/spans
    status: adopted
    cases: required
    clauses: [yao/3/rejection-has-a-span, yao/6/failures-have-spans]
    question: Which token is the primary span of a fault?
    decision: Any on the line of the faulty expression. Columns are not compared.
    why: Yao Core §3 requires a span without saying where it starts, or in what unit columns count.

  - id: harness/ruling/runtime-secrets
    status: adopted
    cases: required
    clauses: [harness/13/secrets-stay-out]
    question: Which secrets must a runtime keep from the model?
    decision: The credentials that it was configured with.
    why: They are the only ones that it can know for secrets.

  - id: harness/ruling/echoed-secrets
    status: proposed
    cases: advisory
    clauses: [harness/13/secrets-stay-out]
    question: Must a runtime remove its own credential from what a tool sends back?
    decision: It should.
    why: Servers do echo a token in an error, but passing on a tool's result can be read as authorised.

  - id: harness/ruling/physical-concurrency
    status: proposed
    cases: advisory
    clauses: [yao/10/waiting-blocks-no-sibling]
    question: Must two branches have calls in flight at once?
    decision: They should. Only a branch that waits for approval must let its siblings run.
    why: Yao Core §10 lets a runtime cap physical concurrency, and the cap may be one.

  - id: harness/ruling/portable-records
    status: adopted
    cases: required
    clauses: [harness/12/records-are-portable, harness/12/every-end-has-an-outcome, harness/12/records-name-the-binding, harness/9/evidence-keeps-its-origin]
    question: Harness Verifiable is one line, and §14 leaves its schemas open. What are the records?
    decision: Our interpretation. An Outcome and a Verifier result have the fields of Morphz's Agent Trajectory schema, inside a record of ours for the rest of §9. The runtime adds one Outcome for each end, which refers to all of the Evaluation's Evidence. An item of Evidence has its Evaluation as source, its Context as scope, and its package's hash as version.
    why: That schema is upstream's only published shape. It is closed and has no Evidence, and the package is what gives a kind of Evidence its meaning.

  - id: harness/ruling/verifiers-are-services
    status: adopted
    cases: required
    clauses: [harness/9/verifiers-are-contained, harness/9/verifiers-get-the-outcome, harness/9/declaring-is-not-running, harness/13/required-verifiers-run, harness/13/missing-verifiers-fail]
    question: HNS reserves the declaration of Verifiers, so how is one named and run?
    decision: Our interpretation. The deployment lists them, and each is an MCP tool that only the runtime calls, and may call again under the same work id. One is required at the start, or asked for afterwards. It checks the runtime's Outcome.
    why: A separate service is a trust boundary that can be seen from outside, so the judge knows whether it ran and on what.

  - id: harness/ruling/verdicts
    status: adopted
    cases: required
    clauses: [harness/9/only-a-pass-verifies, harness/9/self-reports-verify-nothing, harness/10/class-verification, harness/12/results-are-append-only]
    question: When is an Outcome verified, and what follows if it is not?
    decision: Our interpretation. It is verified while each Verifier's last result is a pass that has not been withdrawn. An error, or an answer with no verdict, is recorded as `error`. Without a pass from each required Verifier the Evaluation fails as `verification`. A later result changes only the verification status.
    why: §5.4 keeps the end apart from its verification, §13 wants a visible failure, and the Agent Trajectory text withdraws a result by adding one.

  - id: harness/ruling/view-fields
    status: adopted
    cases: required
    clauses: [yao-profile/5/views-show-the-object, yao-profile/5/only-allowed-projections]
    question: §5 says what each view holds, but not what its fields are called.
    decision: Our interpretation. The cases need the feature `host-views`. They name a view as §5 does, and read only `id`, `kind` and `status`.
    why: Those three are single words in the text. A runtime with other names has broken no rule.

  - id: harness/ruling/context-transactions
    status: adopted
    cases: required
    clauses: [yao-profile/8/proposals-change-the-mind, yao-profile/8/stale-proposals-change-nothing]
    question: No pinned document defines `context-tx`.
    decision: Our interpretation. The cases need the feature `context-proposals`. They use only `base-version`, `reason`, `create` and `revise`, and take a new Mind to be at version 0. A stale transaction may fail or give a receipt.
    why: That much is in Morphz's public examples.

  - id: harness/ruling/optional-references
    status: proposed
    cases: advisory
    clauses: [yao-profile/7/objectives-take-proposals]
    question: "`runtime.objective` is an Option, and no form unwraps one, so no program can name its Objective."
    decision: The Option may stand for the reference in it. A receipt has `before_revision` and `after_revision`.
    why: Otherwise §7 could never be used. The text does not say so, so nothing is required.

  - id: harness/ruling/workers
    status: adopted
    cases: required
    clauses: [harness/12/workers-share-one-store, harness/12/work-is-taken-over, harness/12/live-leases-are-kept, harness/12/one-effect-among-workers, harness/6.2/waiting-releases-ownership]
    question: Harness Distributed is one line. What is tested?
    decision: Our interpretation. It extends Durable, and not Verifiable. Several processes get one state folder and a lease time. Any of them may do any work. A takeover is held to the rules of a restart, and an Evaluation that waits for approval needs none.
    why: These outcomes hold for any design of leases, whether on Evaluations or on single calls.

  - id: harness/ruling/fencing
    status: adopted
    cases: required
    clauses: [harness/12/fencing-tokens-rise, harness/6.2/fenced-workers-commit-nothing]
    question: What does fencing look like from outside?
    decision: Our interpretation. A tool call has a whole number in its `_meta`, which is higher each time that the same work changes hands. Tokens of different work are not compared. Once work has been sent again, the first answer counts for nothing.
    why: A target can then refuse the older delivery, and a runtime may count by Evaluation or by call.

  - id: harness/ruling/completions
    status: adopted
    cases: required
    clauses: [yao-sem/5/stale-and-foreign-completions-are-refused, yao-sem/5/duplicate-completions-are-harmless, harness/10/class-stale]
    question: How can a stale, foreign or duplicate completion be made from outside?
    decision: Our interpretation. `harness/complete` hands in a result under a work id and a token, through any worker. A wrong one is refused as `stale`. An exact duplicate may be accepted or refused, and changes nothing.
    why: Over one HTTP exchange a target can answer only once, and only to the caller. Morphz's own remote targets report in this way.

  - id: harness/ruling/target-routing
    status: adopted
    cases: required
    clauses: [harness/12/calls-reach-their-target]
    question: What is target routing?
    decision: Our interpretation. A tool names its target, and a worker may know only some targets. A call waits for a worker that knows its own.
    why: Sending it elsewhere would be the silent substitution that §7 forbids.
