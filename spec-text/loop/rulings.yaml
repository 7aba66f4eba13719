# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: loop/ruling/unknown-names
    status: proposed
    cases: advisory
    clauses: [loop/harnesses/by-name, loop/basic/tools]
    question: What comes of a harness, a Schema or a model that does not exist?
    decision: The configuration does not load.
    why: The page says so only of a subagent's prompt and model, and any other default would run what nobody asked for.

  - id: loop/ruling/wire
    status: adopted
    cases: required
    clauses: [loop/basic/first-call, loop/basic/tools, loop/basic/submit-from-schema]
    question: What is the model port on the wire, and what are the tools' names and arguments?
    decision: OpenAI chat completions. `submit` takes `artifact` and `route`. An adapter may declare other names for the built-in tools and their arguments.
    why: The page names no wire format, and function names may hold no dot or colon. Nothing can be observed without one.

  - id: loop/ruling/gates
    status: adopted
    cases: required
    clauses: [loop/basic/tools, loop/deep/file-tools, loop/deep/exec-tools]
    question: Which workspace tools does an agent get?
    decision: Those that it lists and whose gate is open. Under basic no gate opens. A call to any other tool does nothing.
    why: The page gives basic "workspace tools", and then says that deep adds the ones that write and execute.

  - id: loop/ruling/confined
    status: proposed
    cases: advisory
    clauses: [loop/basic/tools, loop/deep/file-tools]
    question: May a workspace tool reach outside the workspace?
    decision: No, neither by `..` nor through a link.
    why: The page leaves it to the tools' name.

  - id: loop/ruling/validation
    status: adopted
    cases: required
    clauses: [loop/submit/valid-artifact, loop/submit/route-min]
    question: In which dialect is a Schema, and how are targets counted?
    decision: JSON Schema 2020-12, with no coercion. A target that is named twice counts once.
    why: An artifact that had to be changed to be valid was not valid, and `min` would mean nothing if one target could be repeated.

  - id: loop/ruling/retry-count
    status: adopted
    cases: required
    clauses: [loop/submit/retry-limit, loop/submit/prose, loop/artifact/corrections]
    question: Does `maxSubmitRetries` count corrections or attempts?
    decision: Corrections, so N allows N + 1 attempts. Bad artifacts and bad routes share one count for the turn. Prose may be corrected in any role.
    why: It is named for retries, and prose gets the same treatment but has no call to answer.

  - id: loop/ruling/one-count
    status: proposed
    cases: advisory
    clauses: [loop/submit/prose]
    question: Is prose counted together with bad submits, or apart?
    decision: Together.
    why: "\"The same treatment\" suggests one count, but allows two."

  - id: loop/ruling/block-layout
    status: adopted
    cases: required
    clauses: [loop/budget/block-last, loop/budget/figures, loop/budget/per-ticket]
    question: What does the block look like, and which calls have it?
    decision: Anything between `<budget>` and `</budget>`, in any role, with figures in tokens, dollars and seconds and percentages right to within 1. A summary or an extraction call needs no block and no `submit`.
    why: The page gives the tag and the content, and no layout.

  - id: loop/ruling/same-bytes
    status: adopted
    cases: required
    clauses: [loop/budget/stable-prefix, loop/budget/tool-order, loop/fallbacks/same-call]
    question: Which bytes must stay the same?
    decision: Those of the list of tools and of each earlier message, as JSON with its keys in order. The tools need not be sorted.
    why: That is what a provider's cache sees. The rest of the body is not in the prefix.

  - id: loop/ruling/summary-trigger
    status: adopted
    cases: required
    clauses: [loop/summarization/threshold, loop/summarization/keeps]
    question: How are tokens counted for `summarizeTokens`?
    decision: "In any way: a case makes both the text and the reported usage far larger or far smaller."
    why: The page does not say, and tokenisers differ.

  - id: loop/ruling/whole-exchanges
    status: proposed
    cases: advisory
    clauses: [loop/summarization/keeps]
    question: What if the kept messages would begin with a tool result?
    decision: Its call is kept too.
    why: Providers refuse a result that has no call.

  - id: loop/ruling/fallback-scope
    status: adopted
    cases: required
    clauses: [loop/fallbacks/in-order, loop/fallbacks/every-attempt]
    question: Which failures lead to a fallback, and what is an attempt?
    decision: Every error does, a 4xx and a timeout included. The ledger needs an entry for each alias tried, and may have one for each request.
    why: The page sets only verdicts apart, and puts retries inside the provider.

  - id: loop/ruling/fallback-chain
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/in-order]
    question: Are a fallback's own fallbacks tried, and where does the next call begin?
    decision: They are not, and it begins at the agent's alias again.
    why: The page speaks of one list, and of one call.

  - id: loop/ruling/verdict
    status: adopted
    cases: required
    clauses: [loop/fallbacks/not-on-a-verdict, loop/acp/threshold, loop/acp/limit]
    question: What are a verdict and a threshold?
    decision: A verdict is the ledger's decision to pause, at `pauseAtPercent` of a limit, or to stop, at the limit. One call may overshoot, and no paid call begins after it.
    why: The page uses both words and defines neither, and cost is known only after a call.

  - id: loop/ruling/retry-edges
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/retry-after, loop/fallbacks/retried-statuses]
    question: What of a `Retry-After` that is a date or is nonsense, and of 501?
    decision: A date is obeyed, nonsense counts as no header, and 501 is not retried.
    why: HTTP allows a date, and 501 is not in the page's list.

  - id: loop/ruling/retry-resumes
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/harness-failed]
    question: Does a person's retry begin the turn again?
    decision: No. It goes on with the call that failed.
    why: The tools that had run would run twice, but the page does not say.

  - id: loop/ruling/other-version
    status: proposed
    cases: advisory
    clauses: [loop/acp/runs-the-command]
    question: What if the agent answers in a version of ACP that the engine did not offer?
    decision: The turn fails, with no session.
    why: ACP says only that a client should disconnect.

  - id: loop/ruling/plan-once
    status: adopted
    cases: required
    clauses: [loop/deep/plan-shown, loop/deep/plan-is-state]
    question: Is the plan shown once, or afresh in every call?
    decision: It must be in the next call, and may be in later ones, but only in their volatile end.
    why: "\"On the next call only\" can mean either, and the paragraph on order counts the plan as volatile."

  - id: loop/ruling/sub-turn-end
    status: adopted
    cases: required
    clauses: [loop/deep/task-answer, loop/subagents/no-submit]
    question: How does a subagent finish, having no `submit`?
    decision: Its first reply with no tool call is its answer. An unknown subagent is an error for the model to see.
    why: There is no other way for it to give a final answer.

  - id: loop/ruling/subset-example
    status: adopted
    cases: required
    clauses: [loop/subagents/tools-subset]
    question: The page's example gives a subagent `ws.exec`, which its agent lacks. Does it load?
    decision: No. The subset is of the tools that the agent really has.
    why: The rule is stated outright, and an example cannot repeal it.

  - id: loop/ruling/crash
    status: adopted
    cases: required
    clauses: [loop/budget/survives, loop/subagents/resumes-inside, loop/artifact/paid-once]
    question: What may be repeated after a crash or a pause?
    decision: Only the work in flight. A step is over once a later request shows its result.
    why: The page promises that recorded work stands, and does not say when it is recorded.

  - id: loop/ruling/unlisted-variables
    status: proposed
    cases: advisory
    clauses: [loop/acp/env-by-name]
    question: Does the agent get variables that `env` does not list?
    decision: No, but for such as PATH and HOME.
    why: The list would have little point otherwise, but the page does not say so.

  - id: loop/ruling/acp-cost
    status: adopted
    cases: required
    clauses: [loop/acp/ledger]
    question: ACP reports a session's running total. What is charged?
    decision: Each increase. The total outlives a load and begins again with a new session, and what a load replays is not counted. A turn is one prompt.
    why: Anything else would charge for the same work twice.

  - id: loop/ruling/loop-guard
    status: adopted
    cases: required
    clauses: [loop/acp/loop-guard]
    question: How many repeats trip the guard, and what is a repeat?
    decision: The adapter declares how many calls in a row do. Calls are the same if their kind, title and final input are.
    why: The page gives no number, and agents send a call's input in pieces.

  - id: loop/ruling/permission-options
    status: adopted
    cases: required
    clauses: [loop/permissions/allow, loop/permissions/deny, loop/permissions/ask, loop/permissions/answer-replayed]
    question: Which of the agent's options is an answer, and what happens to the question during a pause?
    decision: One of the right kind, whatever its id. A request that names no kind of tool has that of the earlier `tool_call`, or else `other`. The question may be held open, or cancelled and answered when it is asked again. A person's answer is good once, for that operation.
    why: ACP leaves the ids to the agent, and a pause may outlast the process.

  - id: loop/ruling/once-only
    status: proposed
    cases: advisory
    clauses: [loop/permissions/allow]
    question: May `allow` be answered with `allow_always`?
    decision: No.
    why: Later calls would never be put to the engine.

  - id: loop/ruling/artifact-fields
    status: adopted
    cases: required
    clauses: [loop/artifact/files, loop/artifact/summary]
    question: Which names are file-like and summary-like, and what do they hold?
    decision: Only `files`, `paths`, `summary` and `message` are tested. Files are the relative paths that were added, changed or deleted. The final message is the last one's chunks, with no thoughts.
    why: The page's lists of names are open, and it says that files come from the diff.
