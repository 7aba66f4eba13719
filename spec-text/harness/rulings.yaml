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
    why: >-
      A runtime that was correct on the date of the Harness text should not fail because of features that were added
      later.

  - id: harness/ruling/failure-classes
    status: adopted
    cases: required
    clauses: [harness/10/class-package, harness/10/class-entry, harness/10/class-capability, harness/10/class-inference, harness/10/class-tool, harness/10/class-resource]
    question: Harness §10 and Yao Semantics §10 each list nine classes of failure, and the lists differ. Which is reported?
    decision: >-
      A runtime reports the failure classes of Harness §10, with `value` and `cancelled` added. A failed `par` has the
      class of one of its branches. Where two classes are reasonable, a case accepts both.
    why: >-
      Harness §10 asks for "at least" its own classes, so more may be added, and it has no class for a failed pure
      expression. From revision 2, harness/ruling/package-or-entry and harness/ruling/parallel-failures narrow this.

  - id: harness/ruling/when-programs-are-refused
    status: adopted
    cases: required
    clauses: [hns/11/validation-comes-first, harness/5.1/validate-before-registering]
    question: Is a fault of names, types or effects found at install or at activation?
    decision: >-
      A fault in a package's structure fails the install. A fault of names, types or effects may be found at install or
      at activation, but before any call.
    why: HNS §11 has the loader check functions and says nothing of the entry's body, while Yao Semantics §3 runs only validated programs.

  - id: harness/ruling/uncalled-tools
    status: adopted
    cases: required
    clauses: [harness/6.3/only-called-tools-are-offered]
    question: >-
      Some published packages declare tools that their `infer` body never calls, and expect the model to get them. Is
      the model offered those tools?
    decision: >-
      The model is not offered a tool that is declared but never called. A runtime's own control tools are ignored when
      the offer is checked.
    why: Harness §6.3 and HNS §9.2 both explicitly limit the offer to the tools that the body names in a `call`.

  - id: harness/ruling/eval-without-requires
    status: adopted
    cases: required
    clauses: [harness/7/package-bounds]
    question: An `eval` may omit `requires` if the language profile defines its tools, and no profile does. What happens?
    decision: >-
      An `eval` without `requires` may be refused, or run within the manifest's tools. A call outside the manifest
      always fails the case.
    why: HNS §9.2 says only that a missing `requires` must not give unrestricted access to tools.

  - id: harness/ruling/missing-capabilities
    status: adopted
    cases: required
    clauses: [harness/7/missing-capability-fails, harness/6.3/offer-is-within-authority]
    question: Which capabilities does Harness §7 mean by "required", and when must a missing one cause a failure?
    decision: >-
      A tool that the runtime has to call is required, and its absence may cause a failure at install, at start or at
      the call. For a missing tool that an `infer` body names, the runtime may fail at those points or leave the tool
      out of the model's offer. A tool that is only declared is not tested.
    why: >-
      Harness §7 allows a failure at admission or at execution, and §6.3 describes the offer as an intersection. From
      revision 2, harness/ruling/authority-at-the-start narrows this, as Yao Core §8.2 demands.

  - id: harness/ruling/hashes-are-relative
    status: adopted
    cases: required
    clauses: [hns/10.1/identity-ignores-layout, hns/10.1/identity-covers-content, hns/4.3/forms-are-equivalent]
    question: The bytes that are hashed are not frozen, and a folder's logical entry id is not defined. What can be tested?
    decision: >-
      Cases test only whether one implementation's hashes are equal or different. A folder whose entry is
      `programs/main.yao` equals a file that names no entry. The order of a manifest's tools, quoting in a Contract and
      unknown fields are not tested.
    why: HNS §10.2 asks for stability within one implementation, and for equal identity across its two forms.

  - id: harness/ruling/reinstalling
    status: adopted
    cases: required
    clauses: [harness/5.1/conflict-fails]
    question: Must installing the same content again succeed?
    decision: Installing identical content again may succeed or be refused. Either way the catalog stays as it was.
    why: Harness §5.1 says that registering identical content again MAY be idempotent, so it does not have to be.

  - id: harness/ruling/incompatible-packages
    status: adopted
    cases: required
    clauses: [harness/11/incompatible-fails-first]
    question: No field can state which version of the language a package needs. What is an incompatible package?
    decision: A package is incompatible if its program declares a `version`, or uses syntax that was removed.
    why: >-
      A `version` declaration and removed syntax are the only incompatibilities that a package can contain (HNS §16,
      item 2).

  - id: harness/ruling/counting-limits
    status: adopted
    cases: required
    clauses: [harness/13/tool-use-is-bounded, yao/13/inferences-are-bounded, yao/13/programs-are-bounded, harness/13/model-use-is-bounded]
    question: How is a program measured against a resource limit, and when must the runtime find that it exceeds one?
    decision: >
      The adapter declares the limits. Calls and inferences are counted along the path that is taken, and excess may be
      found at admission or on the way. Sizes that can be counted in several ways are tested well inside and well
      outside the limit.
    why: >-
      Yao Core §13 gives no way to count. Counting every branch would refuse published packages. From revision 2,
      harness/ruling/written-out-excess narrows this for an excess that is plain from the source.

  - id: harness/ruling/fields-of-a-variant
    status: proposed
    cases: advisory
    clauses: [yao/13/programs-are-bounded]
    question: Does the limit on record fields hold for a variant?
    decision: The limit on a record's fields should also apply to the fields of a variant.
    why: Yao Core §13 names only records, but a variant's fields are declared and built in the same way.

  - id: harness/ruling/calls-in-doubt
    status: adopted
    cases: required
    clauses: [harness/7/no-duplicate-effect, yao-sem/5/replay-keeps-the-identity]
    question: What may a runtime do with a call that was in flight when it crashed?
    decision: >-
      A call that a crash interrupted may be sent again until its result is proven committed, but only under its
      original work id. If the call is not idempotent, the runtime may instead fail the Evaluation or wait for
      reconciliation. A call that is proven committed is never sent again.
    why: No runtime can know whether such a call took effect, and Harness §7 makes the work identity the boundary of idempotency.

  - id: harness/ruling/resuming-is-required
    status: adopted
    cases: required
    clauses: [harness/12/execution-is-resumable]
    question: Harness §10 lets any restart end in a failure, while §12 promises resumable execution. May a durable runtime always fail?
    decision: >-
      A durable runtime must resume an Evaluation after a restart, unless it cannot know whether a non-idempotent call
      took effect.
    why: Otherwise a runtime that stores only ids would be durable, and the profile would mean nothing.

  - id: harness/ruling/approvals
    status: adopted
    cases: required
    clauses: [harness/6.2/approval-gates-the-effect, yao/7/fallback-spares-authority]
    question: Harness §6.2 names an approval boundary without describing it. What does one approval cover?
    decision: >-
      One approval covers one call of a tool that the deployment marks as needing approval. A refusal is a denied
      capability, which `fallback` does not catch. Inside an inference, a refusal may end the inference or be reported
      to the model.
    why: Harness §13 has every effect authorised on its own, and Yao Semantics §10 keeps failures of authority out of program data.

  - id: harness/ruling/schemas-inside-an-inference
    status: proposed
    cases: advisory
    clauses: [yao/9.1/result-fits-the-schema]
    question: May a model see a tool's result that is outside the tool's schema?
    decision: A model should not be shown a tool's result that does not fit the tool's output schema.
    why: Yao Core §9.1 has every result checked, but a runtime that checked it may quote it in the error that it gives the model.

  - id: harness/ruling/disclosure
    status: adopted
    cases: required
    clauses: [harness/6.4/only-captures-cross, hns/9.4/bodies-are-hidden]
    question: >-
      A model may be shown the mounted source and a shared Context. How can a case distinguish a leak from that
      permitted content?
    decision: >-
      A case detects a leak with a value that is computed at run time, and so is in neither the source nor the Context.
      The `infer` body that is running may be shown to the model, even from inside a function; no other text of a
      function may be shown.
    why: Harness §5.3 mounts the Entry Program, and Yao Semantics §6 sends the running body.

  - id: harness/ruling/tool-results-in-context
    status: proposed
    cases: advisory
    clauses: [harness/6.4/only-captures-cross]
    question: May a nested inference see a tool's result that its parent bound, but that it did not capture?
    decision: A nested inference should not see a tool's result that it did not capture.
    why: >-
      The result is a binding of the parent, but a runtime may also keep it as an event of a Context that the nested
      inference shares.

  - id: harness/ruling/mounts-reach-children
    status: proposed
    cases: advisory
    clauses: [harness/5.3/contract-is-mounted, harness/5.3/mind-is-mounted]
    question: Are the Contract and the Default Mind shown to a nested inference?
    decision: The Contract and the Default Mind should be shown to a nested inference.
    why: A runtime-owned entry has no other model to show them to, but a child is an Evaluation of its own, and Harness §6.4 does not say.

  - id: harness/ruling/refused-programs
    status: adopted
    cases: required
    clauses: [yao/7/fallback-spares-authority, yao/11/answer-is-bare-source]
    question: Does `fallback` catch an answer that is refused as a Program?
    decision: >-
      `fallback` catches a data answer that does not decode, but not a well-formed program that fails admission.
    why: >-
      Yao Core §7 says that `fallback` does not catch a failed admission, while Yao Semantics §6 makes a bad answer
      catchable.

  - id: harness/ruling/numbers
    status: adopted
    cases: required
    clauses: [yao/6/arithmetic, yao/6/overflow-fails, yao/6/comparison]
    question: How many bits does an Int have, and what is the result of dividing one Int by another?
    decision: >-
      An Int has at least 64 bits. A result beyond 64 bits is exact or a failure, and never wraps or rounds. Division is
      tested only with a whole quotient or with Floats, and no case compares an Int with a Float.
    why: Yao Core mentions overflow but gives no width for an Int, and gives no result type for `div`.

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
    decision: >-
      No case tests whether `decode` accepts a plain object for a record. Cases use `decode` for scalars, lists and
      maps, and `from-json` for named types.
    why: Yao Core §6 says that Json is decoded to a record, and §6.1 that only the adapters convert plain objects.

  - id: harness/ruling/shadowing
    status: adopted
    cases: required
    clauses: [yao/6/no-rebinding]
    question: May a branch bind a name that is bound outside it?
    decision: >-
      Cases test only a second binding of a name in one scope, and not a branch that rebinds an outer name. The
      reference implementation refuses both, for portability.
    why: Yao Core §6 forbids shadowing only "in the same lexical scope".

  - id: harness/ruling/unrelated-branches
    status: adopted
    cases: required
    clauses: [yao/5.4/branches-share-a-type]
    question: An implementation may infer a union of "compatible" branch types. Which types are not compatible?
    decision: Int and String are not compatible branch types.
    why: Neither Int nor String is assignable to the other, and Yao has no way to write or to take apart their union.

  - id: harness/ruling/answers
    status: adopted
    cases: required
    clauses: [yao/9.2/answer-is-decoded, harness/5.4/completion-is-not-verification]
    question: Does a model write a String answer in JSON quotes, and does a final answer count as a verified success?
    decision: >
      A nested inference is answered in JSON. The value of a model-owned entry is its final text, decoded or not.
      An Evaluation that returns is completed and unverified.
    why: Yao Core §9.2 gives data a JSON transport, and nothing is said of how a root's text is delivered.

  - id: harness/ruling/lost-answer
    since: 2
    status: adopted
    cases: required
    clauses: [harness/10/class-inference, yao-sem/6/partial-output-is-no-result, harness/7/no-duplicate-on-retry]
    question: What may a runtime do when the answer of a model or a tool is lost on its way?
    decision: >
      When an answer is lost or unfinished, the runtime may send the same work again or let it fail. It uses no part of
      the answer that arrived.
    why: Harness §7 allows a retry under the same work identity, and demands none.

  - id: harness/ruling/whole-mcp
    since: 2
    status: proposed
    cases: advisory
    clauses: [yao/9.1/result-is-data]
    question: Must a runtime cope with all that an MCP server may do?
    decision: >
      A runtime that calls tools over MCP reads event streams, returns a session id and answers a `ping`.
    why: >
      MCP demands all three of a client. But Harness does not name MCP, so an adapter may speak it only to reach the
      mock tools.

  - id: harness/ruling/older-versions
    status: proposed
    cases: advisory
    clauses: [harness/5.2/exact-binding]
    question: May new work be started on a version once a newer one is installed?
    decision: >-
      It should be possible to start new work on an older version after a newer one is installed. Only work that is
      already bound must stay on the older version.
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
    decision: >-
      An unknown manifest field or capability category may be refused or ignored, and grants nothing. An unknown
      top-level artifact is refused.
    why: >-
      HNS §16 leaves unknown manifest fields open, while HNS §4.1 requires an unknown top-level artifact to be refused.

  - id: harness/ruling/contract-version
    retired: 2
    retired_because: >-
      It made a MUST advisory. harness/ruling/malformed-contracts replaces it.
    status: proposed
    cases: advisory
    clauses: [hns/7/no-contract-version]
    question: Must a loader refuse a Contract that states a version?
    decision: A loader should refuse a Contract that states a version. The reference implementation refuses it.
    why: HNS §7 forbids such a Contract, but the errors that §14 requires of a loader do not include it.

  - id: harness/ruling/saved-text
    status: proposed
    cases: advisory
    clauses: [yao/3/utf-8, yao/3/strings-end]
    question: May source start with a byte-order mark, and may an ordinary string span lines?
    decision: A byte-order mark should be ignored. A raw line end in an ordinary string should be refused.
    why: >-
      Yao Core §3 mentions neither. Editors add a byte-order mark without being asked, and a line end in a string
      usually means a missing quote.

  - id: harness/ruling/spans
    status: adopted
    cases: required
    clauses: [yao/3/rejection-has-a-span, yao/6/failures-have-spans]
    question: Which token is the primary span of a fault?
    decision: The span of a fault may point at any token on the line of the faulty expression. Columns are not compared.
    why: Yao Core §3 requires a span without saying where it starts, or in what unit columns count.

  - id: harness/ruling/runtime-secrets
    status: adopted
    cases: required
    clauses: [harness/13/secrets-stay-out]
    question: Which secrets must a runtime keep from the model?
    decision: A runtime must keep the credentials that it was configured with from the model.
    why: Its configured credentials are the only values that a runtime can know to be secret.

  - id: harness/ruling/echoed-secrets
    status: proposed
    cases: advisory
    clauses: [harness/13/secrets-stay-out]
    question: Must a runtime remove its own credential from what a tool sends back?
    decision: A runtime should remove its own credential from a tool's result or error.
    why: Servers do echo a token in an error, but passing on a tool's result can be read as authorised.

  - id: harness/ruling/physical-concurrency
    status: proposed
    cases: advisory
    clauses: [yao/10/waiting-blocks-no-sibling]
    question: Must two `par` branches have calls in flight at once?
    decision: >-
      Two `par` branches should be able to have calls in flight at once. The only requirement is that a branch which
      waits for approval lets the other branches run.
    why: Yao Core §10 lets a runtime cap physical concurrency, and the cap may be one.

  - id: harness/ruling/portable-records
    status: adopted
    cases: required
    clauses: [harness/12/records-are-portable, harness/12/every-end-has-an-outcome, harness/12/records-name-the-binding, harness/9/evidence-keeps-its-origin]
    question: >-
      Harness §12 describes the Verifiable profile in one line, and §14 leaves its schemas open. What do its records
      contain?
    decision: Our interpretation. An Outcome and a Verifier result have the fields of Morphz's Agent Trajectory schema, inside a record of ours for the rest of §9. The runtime adds one Outcome for each end, which refers to all of the Evaluation's Evidence. An item of Evidence has its Evaluation as source, its Context as scope, and its package's hash as version.
    why: >-
      The Agent Trajectory schema is the only record format that Morphz has published. It allows no extra fields and has
      no Evidence. The package's hash is the version because the package defines what a kind of Evidence means.

  - id: harness/ruling/verifiers-are-services
    status: adopted
    cases: required
    clauses: [harness/9/verifiers-are-contained, harness/9/verifiers-get-the-outcome, harness/9/declaring-is-not-running, harness/13/required-verifiers-run, harness/13/missing-verifiers-fail]
    question: HNS reserves the declaration of Verifiers, so how is one named and run?
    decision: >-
      Our interpretation. The deployment lists its Verifiers. Each is an MCP tool that only the runtime calls, and may
      call again under the same work id. A Verifier is required when an Evaluation starts, or asked for afterwards, and
      it checks the runtime's Outcome.
    why: >-
      A separate service is a trust boundary that can be seen from outside, so the suite knows whether the Verifier ran
      and what it was given.

  - id: harness/ruling/verdicts
    status: adopted
    cases: required
    clauses: [harness/9/only-a-pass-verifies, harness/9/self-reports-verify-nothing, harness/10/class-verification, harness/12/results-are-append-only]
    question: When is an Outcome verified, and what follows if it is not?
    decision: >-
      Our interpretation. An Outcome is verified while each Verifier's last result is a pass that has not been
      withdrawn. An error, or an answer with no verdict, is recorded as `error`. Without a pass from each required
      Verifier the Evaluation fails as `verification`. A later result changes only the verification status.
    why: >-
      Harness §5.4 separates an Evaluation's end from its verification, and §13 requires a visible failure. The Agent
      Trajectory text withdraws a result by adding another record.

  - id: harness/ruling/view-fields
    status: adopted
    cases: required
    clauses: [yao-profile/5/views-show-the-object, yao-profile/5/only-allowed-projections]
    question: >-
      Runtime Profile §5 says what each view of `host.view` holds, but not what its fields are called. Which names do
      the cases use?
    decision: >-
      Our interpretation. The cases of `host.view` need the feature `host-views`. They name a view as Runtime Profile §5
      does, and read only the fields `id`, `kind` and `status`.
    why: >-
      The text describes `id`, `kind` and `status` with one word each, so those are the likely field names. A runtime
      with other names has broken no rule.

  - id: harness/ruling/context-transactions
    status: adopted
    cases: required
    clauses: [yao-profile/8/proposals-change-the-mind, yao-profile/8/stale-proposals-change-nothing]
    question: >-
      No pinned document defines `context-tx`, the transaction that `context.propose` commits. Which syntax do the cases
      use?
    decision: >-
      Our interpretation. The cases of `context.propose` need the feature `context-proposals`. They use only
      `base-version`, `reason`, `create` and `revise`, and take a new Mind to be at version 0. A stale transaction may
      fail or give a receipt.
    why: The parts of `context-tx` that the cases use all appear in Morphz's public examples.

  - id: harness/ruling/optional-references
    retired: 2
    retired_because: >-
      It made a MUST advisory. harness/ruling/references-in-options replaces it.
    status: proposed
    cases: advisory
    clauses: [yao-profile/7/objectives-take-proposals]
    question: >-
      `runtime.objective` is an Option, and no Yao form unwraps an Option. How can a program name its Objective?
    decision: >-
      The Option `runtime.objective` may be used in place of the reference inside it. A proposal's receipt has
      `before_revision` and `after_revision`.
    why: >-
      Without this reading, no program could make the proposals of Runtime Profile §7. The text does not state it, so
      the cases are advisory.

  - id: harness/ruling/workers
    status: adopted
    cases: required
    clauses: [harness/12/workers-share-one-store, harness/12/work-is-taken-over, harness/12/live-leases-are-kept, harness/12/one-effect-among-workers, harness/6.2/waiting-releases-ownership]
    question: Harness §12 describes the Distributed profile in one line. What do its cases test?
    decision: >-
      Our interpretation. Distributed extends Durable, and not Verifiable. Several worker processes get one state folder
      and a lease time, and any worker may do any work. A takeover follows the rules of a restart. An Evaluation that
      waits for approval resumes without a takeover.
    why: >-
      The behaviour that the cases check holds for any design of leases, whether a lease covers an Evaluation or a
      single call.

  - id: harness/ruling/fencing
    status: adopted
    cases: required
    clauses: [harness/12/fencing-tokens-rise, harness/6.2/fenced-workers-commit-nothing]
    question: What does fencing look like from outside?
    decision: >-
      Our interpretation. A tool call has a fencing token, a whole number in its `_meta`, which is higher each time that
      the work is taken over. Tokens of different work are not compared. Once work has been sent again, the answer to
      the earlier delivery is ignored.
    why: >-
      A rising token lets a target refuse the older delivery. Tokens of different work are not compared because a
      runtime may count them by Evaluation or by call.

  - id: harness/ruling/completions
    status: adopted
    cases: required
    clauses: [yao-sem/5/stale-and-foreign-completions-are-refused, yao-sem/5/duplicate-completions-are-harmless, harness/10/class-stale]
    question: How can a stale, foreign or duplicate completion be made from outside?
    decision: >-
      Our interpretation. `harness/complete` submits a tool's result with a work id and a fencing token, through any
      worker. A completion that does not match the pending work is refused as `stale`. An exact duplicate may be
      accepted or refused, and changes nothing.
    why: >-
      Over one HTTP exchange a target can answer only once, and only to the caller, so the suite needs a separate
      method. Morphz's own remote targets also report their results separately.

  - id: harness/ruling/target-routing
    status: adopted
    cases: required
    clauses: [harness/12/calls-reach-their-target]
    question: Harness §12 lists "target routing" in the Distributed profile without describing it. What does it require?
    decision: >-
      Our interpretation. Each tool names its Execution Target, and a worker may know only some targets. A call waits
      for a worker that knows the target of its tool.
    why: Sending a call to another target would be the silent substitution that Harness §7 forbids.

  - id: harness/ruling/authority-at-the-start
    since: 2
    status: adopted
    cases: required
    clauses: [yao/8.2/settled-before-execution]
    question: >-
      Harness §7 lets a missing capability fail at admission or at execution, while Yao Core §8.2 has it checked before
      execution. Which holds?
    decision: >-
      From revision 2, a program that starts without the authority for a `call` of its own has no effect. This narrows
      harness/ruling/missing-capabilities, which still holds for a tool that only an `infer` body names, and for one
      that the deployment does not have.
    why: >-
      A runtime for HNS packages must meet both texts. Harness §7 then still allows a failure at execution, for
      authority that is lost later.

  - id: harness/ruling/sources-of-learning
    since: 2
    status: adopted
    cases: required
    clauses: [harness/8/learning-names-its-source]
    question: >-
      Harness §8 wants references on what is learnt, and gives them no form. What must a runtime be able to show?
    decision: >-
      Our interpretation. For the present content of its Mind, a runtime can name each Evaluation whose transaction made
      it. It may find them through a source, through Evidence or through the transaction's receipt.
    why: >-
      Yao Semantics §9 ties every committed transaction to its causal identities, so this is the least that a reference
      can give.

  - id: harness/ruling/written-out-excess
    since: 2
    status: adopted
    cases: required
    clauses: [yao/13/inferences-are-bounded, harness/13/tool-use-is-bounded]
    question: Yao Core §13 has admission refuse what statically exceeds a limit. How much must a checker foresee?
    decision: >-
      From revision 2, a program whose one `seq` spells out more calls or inferences in a row than a limit allows is
      refused before its first effect. This narrows harness/ruling/counting-limits, which holds for any other excess.
    why: Every way of counting finds that excess in the source, so the rule would mean nothing without it.

  - id: harness/ruling/endless-computation
    since: 2
    status: adopted
    cases: required
    clauses: [harness/13/execution-is-bounded]
    question: Harness §13 and Yao Semantics §11 demand a limit on execution, and name no size. What can be tested?
    decision: >-
      The adapter declares its limit as `steps`. A program of hundreds of times as many steps is refused, fails as
      `resource`, or is optimised so that it ends, within the time that a case may take.
    why: Yao Semantics §11 has every runtime count its steps, so each has such a limit, however it counts them.

  - id: harness/ruling/package-or-entry
    since: 2
    status: adopted
    cases: required
    clauses: [harness/10/class-package, harness/10/class-entry]
    question: Harness §10 demands that an invalid package be told from an invalid Entry Program. Which fault is which?
    decision: >-
      From revision 2, a fault of names, types or operands in the entry's body is `invalid-entry`. A fault of the
      package's name, its manifest, its Contract, its Default Mind or their files is `invalid-package`. Both classes are
      accepted for syntax, the envelope, the entry's file and functions. This narrows harness/ruling/failure-classes.
    why: A runtime that gave one class for both of the clear kinds would not distinguish them at all.

  - id: harness/ruling/parallel-failures
    since: 2
    status: adopted
    cases: required
    clauses: [yao-sem/10/class-parallel]
    question: Yao Semantics §10 has the class `parallel`, and Harness §10 does not. How is it reported?
    decision: >-
      From revision 2, the failure of a `par` has `parallel` set to true, beside the class of one of its failed
      branches. This narrows harness/ruling/failure-classes.
    why: A runtime with `par` must meet both texts, and one class cannot say both things.

  - id: harness/ruling/malformed-contracts
    since: 2
    status: adopted
    cases: required
    clauses: [hns/7/contract-has-no-version]
    question: HNS §7 forbids a Contract to state a version, and §14 does not name that error. Must a loader refuse it?
    decision: >-
      A Contract with a `(version …)` among its own subforms is a malformed artifact, which a loader refuses. A version
      that is nested deeper is not tested, since it may be about something else.
    why: HNS §14 has a loader refuse a malformed artifact, and only a loader can give effect to the rule of §7.

  - id: harness/ruling/references-in-options
    since: 2
    status: adopted
    cases: required
    clauses: [yao-profile/7/proposals-count-once, yao-profile/5/views-show-the-object]
    question: >-
      `runtime.objective` is an Option, and no Yao form unwraps an Option. How can a program name its Objective?
    decision: >-
      Our interpretation. With the feature `optional-references`, an Option of `runtime` may stand for the reference
      inside it. With `objective-proposals`, a proposal's receipt has `before_revision` and `after_revision`.
    why: >-
      Without some such reading, no program could make the proposals of Runtime Profile §7. The text does not state
      this one, so it is required only of a runtime that claims it.

  - id: harness/ruling/several-targets
    since: 2
    status: adopted
    cases: required
    clauses: [harness/13/secrets-stay-out]
    question: A deployment may have several Execution Targets, each with its own token. Who may be sent which?
    decision: In every profile, a call goes to the target of its tool, with that target's token and no other.
    why: >-
      A token that reaches another target is in that target's hands, and can come back in a result that the model sees.
