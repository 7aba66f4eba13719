format: 1
clauses:
  - id: loop/harnesses/default
    level: must
    source: Harnesses
    rule: An Agent that names no harness runs under basic.

  - id: loop/harnesses/by-name
    level: must
    source: Harnesses
    rule: The name in `harness` decides which loop runs the agent.

  - id: loop/basic/first-call
    level: must
    source: The basic harness
    rule: The model is first sent the system prompt, the inputs that the agent declares, and all feedback.

  - id: loop/basic/runs-tools
    level: must
    source: The basic harness
    rule: Each tool that the model asks for is run, once, with the model's arguments.

  - id: loop/basic/feeds-results
    level: must
    source: The basic harness
    rule: What a tool gave goes back to the model as that call's result.

  - id: loop/basic/until-submit
    level: must
    source: The basic harness
    rule: The loop lasts until a valid submit, and then ends with that artifact.

  - id: loop/basic/tools
    level: must
    source: The basic harness
    rule: An agent can use the workspace tools and the MCP servers that it lists.

  - id: loop/basic/submit-offered
    level: must
    source: The basic harness
    rule: Every call of the loop offers `submit`.

  - id: loop/basic/submit-from-schema
    level: must
    source: The basic harness
    rule: The parameters of `submit` are made from the output Schema.

  - id: loop/submit/valid-artifact
    level: must
    source: Submit, artifact and route
    rule: Only an artifact that is valid against the Schema in `writes` is accepted.

  - id: loop/submit/route-needed
    level: must
    source: Submit, artifact and route
    rule: At a node that chooses, a submit must have a route.

  - id: loop/submit/route-offered
    level: must
    source: Submit, artifact and route
    rule: A route holds only targets that were offered.

  - id: loop/submit/route-min
    level: must
    source: Submit, artifact and route
    rule: A route has at least one target, and no fewer than the edge's `min`.

  - id: loop/submit/corrective-result
    level: must
    source: Submit, artifact and route
    rule: A bad artifact or route is answered with a tool result, so that the model can try again.

  - id: loop/submit/retry-limit
    level: must
    source: Submit, artifact and route
    rule: A turn gets `maxSubmitRetries` corrections and no more.

  - id: loop/submit/needs-human
    level: must
    source: Submit, artifact and route
    rule: When the corrections are used up, the turn fails and waits for a person.
    self_reported: true

  - id: loop/submit/prose
    level: must
    source: Submit, artifact and route
    rule: A reply that calls no tool is corrected like a bad submit, and only as often.

  - id: loop/budget/block-last
    level: must
    source: The budget block
    rule: The last message of each model call has a `<budget>` block.

  - id: loop/budget/not-saved
    level: must
    source: The budget block
    rule: A block belongs to one call, and never enters the history.

  - id: loop/budget/figures
    level: must
    source: The budget block
    rule: For each dimension that has a limit, the block shows the use, the limit and the percentage.

  - id: loop/budget/per-ticket
    level: must
    source: The budget block
    rule: Cost and time are shown for the whole ticket too.

  - id: loop/budget/survives
    level: must
    source: The budget block
    rule: The figures come from the ledger, so neither a pause nor a restart resets them or the turn.

  - id: loop/budget/order
    level: must
    source: The budget block
    rule: A request has the system prompt, then the history, then what is volatile.

  - id: loop/budget/tool-order
    level: must
    source: The budget block
    rule: The tools are always in the same order.

  - id: loop/budget/stable-prefix
    level: must
    source: The budget block
    rule: The system prompt, the tools and the history so far are the same, byte for byte, in each later call of the turn.

  - id: loop/summarization/threshold
    level: must
    source: Summarization
    rule: Once the conversation is past `summarizeTokens` there is one summary call, and before that there is none.

  - id: loop/summarization/own-model
    level: must
    source: Summarization
    rule: The summary is asked of the agent's own model.

  - id: loop/summarization/replaces
    level: must
    source: Summarization
    rule: The summary takes the place of the older messages.

  - id: loop/summarization/keeps
    level: must
    source: Summarization
    rule: The system prompt, the first user message and the last `summarizeKeepMessages` messages are not summarised.

  - id: loop/summarization/charged
    level: must
    source: Summarization
    rule: The summary call is in the ledger and uses up budget.

  - id: loop/fallbacks/in-order
    level: must
    source: Model fallbacks
    rule: After a provider's error the alias's fallbacks are tried in their order, and only then does the turn fail.

  - id: loop/fallbacks/same-call
    level: must
    source: Model fallbacks
    rule: A fallback is sent the call that failed.

  - id: loop/fallbacks/not-on-a-verdict
    level: must
    source: Model fallbacks
    rule: A verdict is no error, and no fallback is tried for it.

  - id: loop/fallbacks/every-attempt
    level: must
    source: Model fallbacks
    rule: The ledger has each attempt, failed or not.
    self_reported: true

  - id: loop/fallbacks/retried-statuses
    level: must
    source: Model fallbacks
    rule: The statuses 429, 500, 502, 503 and 504 are retried.

  - id: loop/fallbacks/no-connection
    level: must
    source: Model fallbacks
    rule: A connection that cannot be made is retried.

  - id: loop/fallbacks/three-retries
    level: must
    source: Model fallbacks
    rule: An alias is retried at most three times, all before its fallback is tried.

  - id: loop/fallbacks/retry-after
    level: must
    source: Model fallbacks
    rule: A retry waits as long as `Retry-After` says.

  - id: loop/fallbacks/wait-cap
    level: must
    source: Model fallbacks
    rule: That wait is 30 seconds at most.

  - id: loop/fallbacks/backoff
    level: must
    source: Model fallbacks
    rule: With no such header, the waits are 1, 2 and 4 seconds.

  - id: loop/fallbacks/no-retry-of-4xx
    level: must
    source: Model fallbacks
    rule: No other 4xx is retried.

  - id: loop/fallbacks/no-retry-of-a-timeout
    level: must
    source: Model fallbacks
    rule: A read timeout is not retried, since it may have been billed.

  - id: loop/fallbacks/harness-failed
    level: must
    source: Model fallbacks
    rule: A turn that fails after all that goes to a person as HarnessFailed, who may retry, take over or close.
