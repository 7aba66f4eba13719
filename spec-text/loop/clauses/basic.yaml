format: 1
clauses:
  - id: loop/harnesses/default
    level: must
    source: Harnesses
    rule: An Agent that names no harness runs under the basic harness.

  - id: loop/harnesses/by-name
    level: must
    source: Harnesses
    rule: The name in an Agent's `harness` field decides which harness runs the agent.

  - id: loop/harnesses/plugin
    since: 2
    level: must
    source: Harnesses
    rule: Each harness is a plugin, which the engine reaches through its harnesses port.
    untestable: The page does not describe that port, and no request or answer shows how an engine is divided inside.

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
    rule: A tool's output goes back to the model as the result of the call that asked for it.

  - id: loop/basic/until-submit
    level: must
    source: The basic harness
    rule: The agent loop continues until the model makes a valid `submit` call, and then ends with that call's artifact.

  - id: loop/basic/tools
    level: must
    source: The basic harness
    rule: An agent can use the workspace tools and the MCP servers that it lists.

  - id: loop/basic/submit-offered
    level: must
    source: The basic harness
    rule: Every model call of the agent loop offers the `submit` tool.

  - id: loop/basic/submit-from-schema
    level: must
    source: The basic harness
    rule: The parameters of the `submit` tool are made from the agent's output Schema.

  - id: loop/submit/valid-artifact
    level: must
    source: Submit, artifact and route
    rule: A submitted artifact is accepted only if it is valid against the Schema that the agent names in `writes`.

  - id: loop/submit/route-needed
    level: must
    source: Submit, artifact and route
    rule: At a node that chooses among targets (`choose`), a `submit` call must have a `route`.

  - id: loop/submit/route-offered
    level: must
    source: Submit, artifact and route
    rule: The `route` of a `submit` call holds only targets that the node offered.

  - id: loop/submit/route-min
    level: must
    source: Submit, artifact and route
    rule: The `route` of a `submit` call has at least one target, and no fewer than the edge's `min`.

  - id: loop/submit/corrective-result
    level: must
    source: Submit, artifact and route
    rule: >-
      A `submit` call with an invalid artifact or route is answered with a corrective tool result, so that the model can
      try again.

  - id: loop/submit/retry-limit
    level: must
    source: Submit, artifact and route
    rule: In one turn, the model gets `maxSubmitRetries` corrections and no more.

  - id: loop/submit/needs-human
    level: must
    source: Submit, artifact and route
    rule: >-
      When a turn needs more corrections than `maxSubmitRetries` allows, it fails and waits for a person
      (`needs_human`).
    self_reported: true

  - id: loop/submit/prose
    level: must
    source: Submit, artifact and route
    rule: A model reply that calls no tool is corrected like an invalid submit, and at most `maxSubmitRetries` times.

  - id: loop/budget/block-last
    level: must
    source: The budget block
    rule: The last message of each model call has a `<budget>` block.

  - id: loop/budget/not-saved
    level: must
    source: The budget block
    rule: A `<budget>` block is sent with one model call only, and never enters the saved history.

  - id: loop/budget/figures
    level: must
    source: The budget block
    rule: For each dimension that has a limit, the `<budget>` block shows the amount used, the limit and the percentage.

  - id: loop/budget/per-ticket
    level: must
    source: The budget block
    rule: The `<budget>` block shows cost and time for the whole ticket, as well as for the agent.

  - id: loop/budget/survives
    level: must
    source: The budget block
    rule: >-
      The figures in the `<budget>` block come from the ledger, so neither a pause nor a restart resets those figures or
      the turn.

  - id: loop/budget/halt-survives
    since: 2
    level: must
    source: The budget block
    rule: An activation that has ended, or that waits for a person, has the same status and ledger after a restart.

  - id: loop/budget/order
    level: must
    source: The budget block
    rule: >-
      A model request has the system prompt, then the history, then the volatile part (the budget block and the todo
      list).

  - id: loop/budget/tool-order
    level: must
    source: The budget block
    rule: Model requests always list the agent's tools in the same order.

  - id: loop/budget/stable-prefix
    level: must
    source: The budget block
    rule: >-
      The system prompt, the tools and the history so far are the same, byte for byte, in each later call of the turn.

  - id: loop/summarization/threshold
    level: must
    source: Summarization
    rule: Once the conversation is past `summarizeTokens` there is one summary call, and before that there is none.

  - id: loop/summarization/own-model
    level: must
    source: Summarization
    rule: The call that summarises a long conversation goes to the agent's own model.

  - id: loop/summarization/replaces
    level: must
    source: Summarization
    rule: When a conversation is summarised, the summary takes the place of its older messages.

  - id: loop/summarization/keeps
    level: must
    source: Summarization
    rule: The system prompt, the first user message and the last `summarizeKeepMessages` messages are not summarised.

  - id: loop/summarization/charged
    level: must
    source: Summarization
    rule: The call that summarises a conversation is recorded in the ledger and uses up budget.

  - id: loop/fallbacks/in-order
    level: must
    source: Model fallbacks
    rule: After a provider's error the alias's fallbacks are tried in their order, and only then does the turn fail.

  - id: loop/fallbacks/same-call
    level: must
    source: Model fallbacks
    rule: When a model call fails, the fallback alias is sent that same call.

  - id: loop/fallbacks/own-key
    since: 2
    level: must
    source: Model fallbacks
    rule: A call that goes to another alias is made as that alias, with its key and with no other.

  - id: loop/fallbacks/not-on-a-verdict
    level: must
    source: Model fallbacks
    rule: >-
      A verdict (a decision to pause or stop for the budget) is not a provider error, and no fallback alias is tried for
      it.

  - id: loop/fallbacks/every-attempt
    level: must
    source: Model fallbacks
    rule: The ledger records each attempt at a model call, whether it failed or not.
    self_reported: true

  - id: loop/fallbacks/retried-statuses
    level: must
    source: Model fallbacks
    rule: A model request that is answered with the HTTP status 429, 500, 502, 503 or 504 is retried.

  - id: loop/fallbacks/no-connection
    level: must
    source: Model fallbacks
    rule: A model request is retried if no connection to the provider can be made.

  - id: loop/fallbacks/three-retries
    level: must
    source: Model fallbacks
    rule: A failed model request is retried at most three times on one alias, all before the next fallback is tried.

  - id: loop/fallbacks/retry-after
    level: must
    source: Model fallbacks
    rule: Before a model request is retried, the engine waits as long as the provider's `Retry-After` header says.

  - id: loop/fallbacks/wait-cap
    level: must
    source: Model fallbacks
    rule: The wait that a `Retry-After` header causes before a retry is 30 seconds at most.

  - id: loop/fallbacks/backoff
    level: must
    source: Model fallbacks
    rule: If the provider sends no `Retry-After` header, the waits before the three retries are 1, 2 and 4 seconds.

  - id: loop/fallbacks/no-retry-of-4xx
    level: must
    source: Model fallbacks
    rule: A model request that is answered with a 4xx status other than 429 is not retried.

  - id: loop/fallbacks/no-retry-of-a-timeout
    level: must
    source: Model fallbacks
    rule: A model request that ends in a read timeout is not retried, since it may have been billed.

  - id: loop/fallbacks/harness-failed
    level: must
    source: Model fallbacks
    rule: >-
      A turn that fails after all retries and fallbacks goes to a person as HarnessFailed. The person may retry, take
      over or close.
