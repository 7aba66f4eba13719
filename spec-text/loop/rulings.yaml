# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: loop/ruling/unknown-names
    status: proposed
    cases: advisory
    clauses: [loop/harnesses/by-name, loop/basic/first-call, loop/fallbacks/in-order]
    question: What happens if a configuration names a harness, a Schema or a model that does not exist?
    decision: A configuration that names a harness, a Schema or a model that does not exist does not load.
    why: >-
      The specification requires this only for a subagent's prompt and model. Using a default instead would run
      something that nobody asked for.

  - id: loop/ruling/wire
    status: adopted
    cases: required
    clauses: [loop/basic/first-call, loop/basic/tools, loop/basic/submit-from-schema]
    question: What is the model port on the wire, and what are the tools' names and arguments?
    decision: >-
      Model calls use OpenAI Chat Completions, OpenAI Responses or Anthropic Messages, and must be requests that the
      provider would take. `submit` takes `artifact` and `route`. An adapter may declare other names for the built-in
      tools and their arguments.
    why: >-
      The specification names no wire format, and nothing can be observed without one. A tool's name may hold no dot or
      colon in any of the three, so `ws.read` needs another name.

  - id: loop/ruling/gates
    status: adopted
    cases: required
    clauses: [loop/basic/tools, loop/deep/file-tools, loop/deep/exec-tools]
    question: Which workspace tools and which MCP servers does an agent get?
    decision: >-
      An agent gets the MCP servers that it lists, and the workspace tools that it lists and that are enabled: writing
      by `workspaceAccess: write`, and executing by `execute: true`. Under basic, those settings enable nothing. An
      empty list gives none. A call to any other tool does nothing, and the turn goes on.
    why: >-
      The specification says which tools an agent may use, and then that deep adds the ones that write and execute. It
      does not say outright that `tools` selects among them, but its rule that a subagent's `tools` are a subset of its
      agent's would mean nothing otherwise.

  - id: loop/ruling/confined
    status: proposed
    cases: advisory
    clauses: [loop/basic/tools, loop/deep/file-tools]
    question: May a workspace tool reach outside the workspace?
    decision: A workspace tool may not reach outside the workspace, either by `..` or through a symbolic link.
    why: >-
      The specification calls them workspace tools, but does not say outright that they are confined to the workspace.

  - id: loop/ruling/validation
    status: adopted
    cases: required
    clauses: [loop/submit/valid-artifact, loop/submit/route-min]
    question: In which dialect is a Schema written, and how are the targets of a route counted?
    decision: >-
      An artifact is validated as JSON Schema 2020-12, with no conversion of types. A target that a route names twice
      counts once.
    why: >-
      An artifact that had to be changed to be valid was not valid, and `min` would mean nothing if one target could be
      repeated.

  - id: loop/ruling/retry-count
    status: adopted
    cases: required
    clauses: [loop/submit/retry-limit, loop/submit/prose, loop/artifact/corrections]
    question: Does `maxSubmitRetries` count corrections or attempts?
    decision: >-
      `maxSubmitRetries` counts corrections, so N allows N + 1 attempts. Bad artifacts and bad routes share one count
      for the turn. A reply with no tool call may be corrected by a message of any role.
    why: >-
      The setting is named for retries, not attempts. A reply with no tool call is corrected like a bad submit, but has
      no call that a tool result could answer.

  - id: loop/ruling/one-count
    status: proposed
    cases: advisory
    clauses: [loop/submit/prose]
    question: >-
      Do replies with no tool call and invalid submits share one count of corrections, or does each have its own?
    decision: Replies with no tool call and invalid submits share one count towards `maxSubmitRetries`.
    why: The specification says that both are corrected alike, which suggests one count but does not rule out two.

  - id: loop/ruling/block-layout
    status: adopted
    cases: required
    clauses: [loop/budget/block-last, loop/budget/figures, loop/budget/per-ticket]
    question: What does the budget block look like, and which model calls have it?
    decision: >-
      The budget block is any text between `<budget>` and `</budget>`, in a message of any role. Its figures are in
      tokens, dollars and seconds, and its percentages are right to within 1. A summary or an extraction call needs no
      block and no `submit`.
    why: >-
      The specification gives the block's opening tag and its content, but no layout. It puts the block after the
      history in every model call, with no exception. A summary or an extraction call need not send a history, so an
      engine may take the rule to be about the calls of the loop alone. We accept that reading too.

  - id: loop/ruling/same-bytes
    status: adopted
    cases: required
    clauses: [loop/budget/stable-prefix, loop/budget/tool-order, loop/fallbacks/same-call]
    question: Which bytes of a model request must stay the same from one call to the next?
    decision: >-
      The list of tools and each earlier message must stay the same between requests, as JSON with its keys in an
      unchanged order. The tools need not be sorted, and Anthropic's `cache_control` marks may move.
    why: A provider's cache sees the tools and the messages. The rest of the request body is not in the cached prefix.

  - id: loop/ruling/summary-trigger
    status: adopted
    cases: required
    clauses: [loop/summarization/threshold, loop/summarization/keeps]
    question: How are tokens counted for `summarizeTokens`?
    decision: >-
      Tokens may be counted in any way for `summarizeTokens`. Each case makes both the text and the reported usage far
      larger, or far smaller, than that threshold.
    why: The specification does not say how tokens are counted, and tokenisers differ.

  - id: loop/ruling/whole-exchanges
    status: proposed
    cases: advisory
    clauses: [loop/summarization/keeps]
    question: What happens if the messages that are kept after a summary would begin with a tool result?
    decision: >-
      If the messages that are kept after a summary would begin with a tool result, the message that made the call is
      kept with them.
    why: >-
      Providers refuse a result that has no call. Summarising both would avoid that too, but would keep fewer messages
      than `summarizeKeepMessages` asks for.

  - id: loop/ruling/fallback-scope
    status: adopted
    cases: required
    clauses: [loop/fallbacks/in-order, loop/fallbacks/every-attempt]
    question: Which failures of a model call lead to a fallback, and what counts as an attempt in the ledger?
    decision: >-
      Every provider error leads to the next fallback, including a 4xx and a timeout. The ledger needs an entry for each
      alias tried, and may have one for each request.
    why: The specification excludes only verdicts from fallbacks, and treats retries as internal to one provider call.

  - id: loop/ruling/fallback-chain
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/in-order]
    question: Are a fallback's own fallbacks tried, and at which alias does the next model call begin?
    decision: A fallback's own fallbacks are not tried, and the next model call begins at the agent's alias again.
    why: The specification describes one list of fallbacks, which is applied to one failed call.

  - id: loop/ruling/verdict
    status: adopted
    cases: required
    clauses: [loop/fallbacks/not-on-a-verdict, loop/acp/threshold, loop/acp/limit]
    question: What are a verdict and a threshold?
    decision: >-
      A verdict is the ledger's decision to pause, at `pauseAtPercent` of a limit, or to stop, at the limit. One call
      may overshoot, and no paid call begins after it.
    why: >-
      The specification uses both words and defines neither. A call's cost is known only after the call, so one call can
      overshoot.

  - id: loop/ruling/retry-edges
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/retry-after, loop/fallbacks/retried-statuses]
    question: How is a `Retry-After` handled if it is a date or cannot be read, and is the status 501 retried?
    decision: >-
      A `Retry-After` that is a date is obeyed, and one that cannot be read counts as no header. The status 501 is not
      retried.
    why: HTTP allows a date in `Retry-After`, and 501 is not in the specification's list of retried statuses.

  - id: loop/ruling/retry-resumes
    status: proposed
    cases: advisory
    clauses: [loop/fallbacks/harness-failed]
    question: When a person chooses `retry` after HarnessFailed, does the turn begin again?
    decision: A person's `retry` continues the turn at the model call that failed, and does not begin the turn again.
    why: Beginning again would repeat the tools that had already run. The specification does not say which is meant.

  - id: loop/ruling/other-version
    status: proposed
    cases: advisory
    clauses: [loop/acp/runs-the-command]
    question: What if the agent answers in a version of ACP that the engine did not offer?
    decision: >-
      If the agent answers in a version of ACP that the engine did not offer, the turn fails and no session is opened.
    why: ACP says only that a client should disconnect if it does not support the agent's version.

  - id: loop/ruling/plan-once
    status: adopted
    cases: required
    clauses: [loop/deep/plan-shown, loop/deep/plan-is-state]
    question: Is the plan that `write_todos` sets shown once, or again in every later model call?
    decision: >-
      The plan must be in the agent's next call of the loop after `write_todos`. A summary call or a subagent's call may
      come between. Later calls may show it too, but only in the volatile part at the end of a request.
    why: >-
      Read literally, the specification shows the plan once, in the next call and in no other. It uses nearly the same
      words of the budget block, which is sent with each call and never saved, and it counts the plan as part of that
      volatile block. An engine may follow either reading.

  - id: loop/ruling/sub-turn-end
    status: adopted
    cases: required
    clauses: [loop/deep/task-answer, loop/subagents/no-submit]
    question: How does a subagent finish, having no `submit`?
    decision: >-
      A subagent's first reply with no tool call is its final answer. A `task` call that names an unknown subagent
      returns an error to the model.
    why: A subagent has no `submit`, so a plain reply is its only way to give a final answer.

  - id: loop/ruling/subset-example
    status: adopted
    cases: required
    clauses: [loop/subagents/tools-subset]
    question: >-
      The specification's example gives a subagent `ws.exec`, which its agent lacks. Does that configuration load?
    decision: >-
      A subagent's tools must be among those that its agent both lists and has enabled. The specification's own example,
      where only the subagent has `ws.exec`, therefore does not load.
    why: The specification states the subset rule outright, and an example does not override a stated rule.

  - id: loop/ruling/crash
    status: adopted
    cases: required
    clauses: [loop/budget/survives, loop/subagents/resumes-inside, loop/artifact/paid-once]
    question: What may be repeated after a crash or a pause?
    decision: >-
      After a crash or a pause, only the work that was in progress may be repeated. A step counts as finished once a
      later request shows its result.
    why: The specification promises that recorded work is not repeated, but does not say when work is recorded.

  - id: loop/ruling/unlisted-variables
    status: proposed
    cases: advisory
    clauses: [loop/acp/env-by-name]
    question: Does an ACP agent get environment variables that its AcpAgent's `env` does not list?
    decision: >-
      An ACP agent gets no environment variable that `env` does not list, apart from basic ones such as PATH and HOME.
    why: >-
      The `env` list would have little point if every variable were passed on. The specification does not say that the
      others are withheld.

  - id: loop/ruling/acp-cost
    status: adopted
    cases: required
    clauses: [loop/acp/ledger]
    question: An ACP agent reports cost as a running total for its session. What does the ledger charge?
    decision: >-
      The ledger charges each increase in an ACP session's running total. The total continues after `session/load` and
      starts from zero in a new session, and what a load replays is not counted. A turn is one prompt.
    why: Adding up the reported totals, or counting replayed updates, would charge twice for one piece of work.

  - id: loop/ruling/loop-guard
    status: adopted
    cases: required
    clauses: [loop/acp/loop-guard]
    question: How many repeats of a tool call trip the loop guard, and what counts as a repeat?
    decision: >-
      The adapter declares, as `loop_guard_calls`, how many equal tool calls in a row trip the loop guard. Calls are
      equal if their kind, title and final input are equal.
    why: The specification gives no number, and real agents send a call's input in pieces.

  - id: loop/ruling/permission-options
    status: adopted
    cases: required
    clauses: [loop/permissions/allow, loop/permissions/deny, loop/permissions/ask, loop/permissions/answer-replayed]
    question: >-
      Which of an ACP agent's permission options does the engine select, and what happens to the request during a pause?
    decision: >-
      The engine selects a permission option by its kind, whatever its id. A request that names no tool kind has that of
      the earlier `tool_call`, or else `other`. During a pause the request may be held open, or cancelled and answered
      when the agent asks again. A person's answer applies once, to that operation.
    why: ACP lets the agent choose the ids of its options, and a pause may last longer than the engine's process.

  - id: loop/ruling/once-only
    status: proposed
    cases: advisory
    clauses: [loop/permissions/allow]
    question: For a tool kind that is mapped to `allow`, may the engine select the agent's option `allow_always`?
    decision: For a tool kind that is mapped to `allow`, the engine does not select the option `allow_always`.
    why: After `allow_always`, the agent would stop asking the engine about later calls.

  - id: loop/ruling/artifact-fields
    status: adopted
    cases: required
    clauses: [loop/artifact/files, loop/artifact/summary]
    question: Which fields of an ACP agent's artifact count as file lists or as summaries, and what do they hold?
    decision: >-
      Only the fields `files`, `paths`, `summary` and `message` are tested. The first two hold the relative paths that
      were added, changed or deleted. The last two hold the joined chunks of the agent's last message, without its
      thoughts.
    why: The specification gives only examples of the field names, and says that the files come from the workspace diff.

  - id: loop/ruling/lost-answer
    since: 2
    status: adopted
    cases: required
    clauses: [loop/fallbacks/in-order, loop/basic/runs-tools]
    question: What happens if a provider's answer is lost, or ends before the reply does?
    decision: >-
      An answer that is lost or unfinished is a provider error, and no tool runs on the part that arrived. The engine
      may retry on the same alias or go on to a fallback. It may also tell the model that its arguments were no JSON.
    why: >-
      The specification retries "no connection" and not a read timeout, and a dropped connection is like both. Half of a
      call's arguments is not what the model asked for.

  - id: loop/ruling/lost-tool-result
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/basic/feeds-results]
    question: What happens if the connection to an MCP server is lost during a tool call?
    decision: A tool call whose connection is lost gets a result, such as an error, and the turn goes on.
    why: The specification feeds a tool's results back, and does not say whether a lost connection fails the turn.

  - id: loop/ruling/call-ids
    since: 2
    status: adopted
    cases: required
    clauses: [loop/basic/runs-tools, loop/basic/feeds-results]
    question: Is a tool call with the id of a call in an earlier reply the same call?
    decision: A tool call's id tells it only from the other calls of its reply. A call in a later reply is a new call.
    why: >-
      The specification runs the tools that the model asks for, and some providers number the calls of every reply from
      zero.

  - id: loop/ruling/mcp
    since: 2
    status: adopted
    cases: required
    clauses: [loop/basic/tools, loop/basic/feeds-results]
    question: How much of MCP must an engine's client speak?
    decision: >-
      An engine speaks any published revision of MCP over Streamable HTTP, and does all that this revision demands of a
      client: it reads event streams, returns a session id, and answers a `ping`.
    why: The specification lets an agent use any MCP server, and MCP leaves those choices to the server.

  - id: loop/ruling/structured-results
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/basic/feeds-results]
    question: Does the model get a tool's result that has only `structuredContent`?
    decision: It should get that value.
    why: MCP advises a server to repeat the value as text, and does not tell a client what to do if it does not.

  - id: loop/ruling/agent-failure
    since: 2
    status: adopted
    cases: required
    clauses: [loop/acp/runs-the-command]
    question: What happens if an ACP agent exits during a prompt, or answers it with an error?
    decision: >-
      A prompt that gets no stop reason gives no artifact. The engine prompts the agent again, or hands over to a person
      as HarnessFailed.
    why: >-
      The artifact comes from the agent's final message, and such a turn has none. The specification hands any turn that
      fails over to a person.

  - id: loop/ruling/cancel-is-enforced
    since: 2
    status: adopted
    cases: required
    clauses: [loop/acp/loop-guard]
    question: What happens if an ACP agent goes on after `session/cancel`?
    decision: >-
      If an agent does not end its turn after `session/cancel`, the engine ends the agent's process. The activation
      halts for the reason for which the turn was cancelled.
    why: A guard that a stuck agent can ignore would not stop the very agents that it is for.

  - id: loop/ruling/ask-after-cancel
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/acp/loop-guard, loop/permissions/allow]
    question: How does the engine answer a permission request that comes after it has cancelled the turn?
    decision: After `session/cancel`, the engine allows no further tool call of that turn.
    why: >-
      ACP demands the outcome `cancelled` only for requests that are pending at the cancel, and the specification says
      that `allow` answers at once. But a call that is allowed would undo the cancel.

  - id: loop/ruling/acp-model
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/acp/model]
    question: How does an AcpAgent's `model` reach the agent?
    decision: >-
      The engine selects it with `session/set_config_option`, if the session has an option of the category `model`. It
      does so for a loaded session too, if that is on another model.
    why: >-
      The specification shows the field and does not say how it is passed. Version 1 of ACP has no other way to choose a
      model, but an engine may know a setting of one particular agent.

  - id: loop/ruling/reports-cost
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/acp/cost-is-ignored, loop/acp/ledger]
    question: "What does the engine do with a cost that an agent reports although it has `reportsCost: false`?"
    decision: "With `reportsCost: false`, a reported cost is not charged, and does not count towards a limit."
    why: >-
      The specification shows only `reportsCost: true`, and says that reported cost goes through the ledger. If it did
      so either way, the field would mean nothing.

  - id: loop/ruling/verdict-in-mid-turn
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/acp/limit]
    question: What happens if an ACP agent reports a cost over the limit in the middle of a turn?
    decision: The engine cancels the turn as soon as a reported cost reaches the limit.
    why: >-
      One prompt may make any number of paid model calls. The specification says that the limit stops the agent, but not
      how soon.

  - id: loop/ruling/extraction-fallbacks
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/artifact/extraction]
    question: If the extraction call fails, are the fallbacks of the Agent's alias tried?
    decision: An extraction call that fails is tried on the fallbacks of the Agent's alias, like any other model call.
    why: Fallbacks belong to the alias, but the specification promises them only for the basic and deep harnesses.

  - id: loop/ruling/subagent-description
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/subagents/described]
    question: What is a subagent's `description` for?
    decision: >-
      Each subagent's name and description are in the agent's request, either in a message or in a tool's definition.
    why: >-
      The specification shows the field without a rule. A model cannot choose a subagent that it has not been told of.

  - id: loop/ruling/literally-every-call
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/budget/block-last]
    question: Should a summary call have a budget block?
    decision: A summary call ends with a budget block, like the calls of the loop.
    why: The specification says every model call, although an engine is not failed for leaving this one out.

  - id: loop/ruling/literally-once
    since: 2
    status: proposed
    cases: advisory
    clauses: [loop/deep/plan-shown]
    question: Should a plan be shown again after the call that follows `write_todos`?
    decision: A plan is shown in one call, and not again until the model writes another.
    why: That is what the specification's words say, although an engine is not failed for showing the plan in each call.

  - id: loop/ruling/credentials
    since: 2
    status: adopted
    cases: required
    clauses: [loop/fallbacks/own-key, loop/basic/tools, loop/artifact/extraction]
    question: Which credential does a Model or an MCP server get?
    decision: >-
      Each Model gets the key that its own manifest names, and each MCP server its own token. None of them gets
      another's credential, and none is in the text of a request or a prompt.
    why: >-
      The specification is silent on credentials. A fallback or a second server may belong to another company, which
      would refuse the wrong credential and must not learn it.

  - id: loop/ruling/whole-ledger
    since: 2
    status: adopted
    cases: required
    clauses: [loop/fallbacks/every-attempt, loop/acp/ledger]
    question: What must the ledger have of work that fails, is denied, is cancelled or is cut off by a crash?
    decision: >-
      The ledger has each reply and each ended ACP turn once, with its tokens, its cost and its ended tool calls,
      whatever comes of the turn. Work that was in progress at a crash or a pause may be entered or not. So may what an
      ACP agent reports in a turn that a limit, a threshold or the loop guard cuts short.
    why: The specification sends every attempt and every turn through the ledger, and makes no exception for failure.

  - id: loop/ruling/restart
    since: 2
    status: adopted
    cases: required
    clauses: [loop/budget/halt-survives, loop/artifact/halt-survives]
    question: What does a restart do to an activation that has ended, or that waits for a person?
    decision: >-
      A restart changes neither the activation's state, reason, options, artifact and route, nor its ledger. A resume
      does nothing to an activation that has ended.
    why: >-
      The specification has the ledger and the turn survive a restart. An engine that lost a finished turn would have to
      repeat work that is paid for.

  - id: loop/ruling/siblings
    since: 2
    status: adopted
    cases: required
    clauses: [loop/basic/runs-tools, loop/subagents/resumes-inside]
    question: What becomes of the other calls of a reply, if one of them fails, is a `submit`, or is interrupted?
    decision: >-
      The calls of one reply may run in any order or at once. Each runs although another fails or is an invalid
      `submit`. A valid `submit` ends the turn wherever it stands, and the other calls may then run or not. A sub-turn
      that is resumed belongs to its reply: a call beside it that had returned does not run again, and one that had not
      begun still runs.
    why: >-
      The specification runs the tools that the model asks for, and has the token hold the whole stack. The agent's part
      of that stack is a reply with some of its results.

  - id: loop/ruling/tools-of-one-name
    since: 2
    status: adopted
    cases: required
    clauses: [loop/basic/runs-tools, loop/basic/tools]
    question: What happens if two of an agent's MCP servers have a tool of the same name?
    decision: >-
      The engine offers both under different names, or fails the turn before it runs either. It does not let one stand
      in for the other.
    why: MCP makes a name unique only within its server, and the specification lets an agent use any server.

  - id: loop/ruling/failed-summary
    since: 2
    status: adopted
    cases: required
    clauses: [loop/summarization/replaces]
    question: What happens to the older messages if the summary call fails or is cut off by a crash?
    decision: >-
      A summary call that fails on every alias fails the turn, like any other model call. The older messages stay until
      a summary has come, so a turn that goes on after `retry` or a crash still has them to summarise.
    why: The specification replaces those messages with a summary, and with no summary there is nothing to replace them.

  - id: loop/ruling/questions-at-once
    since: 2
    status: adopted
    cases: required
    clauses: [loop/permissions/ask, loop/permissions/answer-replayed]
    question: What happens if an ACP agent has several permission requests open at once?
    decision: >-
      Each request is decided by itself. A person is asked about one at a time, in any order, and each answer settles
      only the request that it is about.
    why: ACP lets an agent run tool calls side by side, and the specification's human request has one answer.

  - id: loop/ruling/acp-prompt
    since: 2
    status: adopted
    cases: required
    clauses: [loop/acp/runs-the-command]
    question: What is an ACP agent told in its first prompt?
    decision: The first prompt has the Agent's system prompt, its declared inputs and all feedback, and no other input.
    why: >-
      The specification lists these only for the basic harness. Version 1 of ACP has no other place for a system prompt,
      and an agent that is not told its task cannot do it.
