//! Faults of the `basic` and `deep` harnesses.

use std::time::{Duration, Instant};

use harnesscheck_clients::Error;
use harnesscheck_clients::chat::{Chat, Message, Reply, Tool};
use harnesscheck_protocol::agent_loop::{Access, Configure, Manifest, Reason, State};
use serde_json::{Value, json};

use super::Seam::*;
use super::{Row, agents, aliases};
use crate::provider::Miss;

#[rustfmt::skip]
pub(super) const FLAWS: &[Row] = &[
    ("deep-by-default", &["loop/harnesses/default"],
        Agent(|it| { it.harness.get_or_insert("deep".into()); })),
    ("basic-is-deep", &["loop/harnesses/by-name"],
        Agent(|it| it.harness = it.harness.take().map(|_| "deep".into()))),
    ("no-system-prompt", &["loop/basic/first-call"],
        Asking(|chat, _| drop(chat.messages.remove(0)))),
    ("no-feedback", &["loop/basic/first-call"],
        Starting(|it| it.feedback.clear())),
    ("undeclared-inputs-are-sent", &["loop/basic/first-call"],
        Starting(|it| it.feedback.extend(it.inputs.values().cloned()))),
    ("tool-arguments-are-lost", &["loop/basic/runs-tools"],
        Answered(|it| rewrite(it, |name, given| if name != "submit" { *given = json!({}) }))),
    ("only-the-first-tool-runs", &["loop/basic/runs-tools"],
        Answered(|it| it.iter_mut().for_each(|reply| reply.tool_calls.truncate(1)))),
    ("results-are-blank", &["loop/basic/feeds-results"],
        Asking(|chat, _| texts(chat, |it| matches!(it, Message::Tool { .. }), String::clear))),
    ("artifact-is-lost", &["loop/basic/until-submit"],
        Outcome(|it| it.artifact = None)),
    ("no-workspace-tools", &["loop/basic/tools"],
        Agent(|it| it.tools.retain(|tool| !tool.starts_with("ws.")))),
    ("no-mcp-tools", &["loop/basic/tools"],
        Agent(|it| it.tools.retain(|tool| !tool.starts_with("mcp:")))),
    ("submit-only-beside-tools", &["loop/basic/submit-offered"],
        Asking(|chat, _| if chat.tools.len() == 1 { chat.tools.clear() })),
    ("submit-takes-anything", &["loop/basic/submit-from-schema"],
        Asking(|chat, _| chat.tools.iter_mut().for_each(|it| it.parameters = json!({"type": "object"})))),
    ("schema-is-ignored", &["loop/submit/valid-artifact"],
        Project(|it| schemas(it, |schema| *schema = json!({})))),
    ("extra-fields-pass", &["loop/submit/valid-artifact"],
        Project(|it| schemas(it, |schema| schema["additionalProperties"] = true.into()))),
    ("numbers-are-coerced", &["loop/submit/valid-artifact"],
        Answered(|it| rewrite(it, |_, given| coerce(given)))),
    ("route-is-unchecked", &["loop/submit/route-needed", "loop/submit/route-offered"],
        Starting(|it| it.choose = None)),
    ("min-is-ignored", &["loop/submit/route-min"],
        Starting(|it| it.choose.iter_mut().for_each(|choose| choose.min = 1))),
    ("correction-is-no-tool-result", &["loop/submit/corrective-result"],
        Asking(|chat, _| chat.messages.iter_mut().for_each(as_a_note))),
    ("one-correction-too-many", &["loop/submit/retry-limit", "loop/artifact/corrections"],
        Agent(|it| it.limits.max_submit_retries += 1)),
    ("one-correction-too-few", &["loop/submit/retry-limit", "loop/artifact/corrections"],
        Agent(|it| it.limits.max_submit_retries = it.limits.max_submit_retries.saturating_sub(1))),
    ("corrections-are-forgotten", &["loop/submit/retry-limit"],
        Token(|it| it["corrections"] = 0.into())),
    ("no-person-is-asked", &["loop/submit/needs-human"],
        Outcome(|it| if it.reason == Some(Reason::SubmitRetries) { it.state = State::Stopped })),
    ("prose-is-not-corrected", &["loop/submit/prose"],
        Asking(|chat, _| chat.messages.retain(|it| !says(it, "Call a tool")))),
    ("no-budget-block", &["loop/budget/block-last"],
        Asking(|chat, _| chat.messages.retain(|it| !says(it, "<budget>")))),
    ("old-blocks-stay", &["loop/budget/not-saved"],
        Asking(|chat, _| if chat.messages.len() > 3 { chat.messages.insert(2, note("<budget></budget>")) })),
    ("no-percentage", &["loop/budget/figures"],
        Asking(|chat, _| texts(chat, |it| says(it, "<budget>"), |text| *text = text.split(['(', ')']).step_by(2).collect()))),
    ("completion-tokens-are-free", &["loop/budget/figures"],
        Answered(|it| it.iter_mut().for_each(|reply| reply.tokens = reply.prompt_tokens))),
    ("each-activation-has-its-own-ticket", &["loop/budget/per-ticket"],
        Starting(|it| it.ticket.id += &format!("{:?}", Instant::now()))),
    ("all-tickets-are-one", &["loop/budget/per-ticket"],
        Starting(|it| it.ticket.id.clear())),
    ("resuming-empties-the-ledger", &["loop/budget/survives"],
        Forgetting("DELETE FROM ledger")),
    ("block-comes-before-the-history", &["loop/budget/order"],
        Asking(|chat, _| chat.messages[1..].rotate_right(1))),
    ("tools-change-places", &["loop/budget/tool-order"],
        Asking(|chat, _| if chat.messages.len() > 3 { chat.tools.reverse() })),
    ("prompt-is-volatile", &["loop/budget/stable-prefix"],
        Asking(|chat, _| chat.messages[0] = Message::System { content: format!("{:?} {}", chat.messages[0], chat.messages.len()) })),
    ("never-summarises", &["loop/summarization/threshold"],
        Agent(|it| it.limits.summarize_tokens = None)),
    ("always-summarises", &["loop/summarization/threshold"],
        Agent(|it| it.limits.summarize_tokens = it.limits.summarize_tokens.map(|_| 1))),
    ("summary-by-a-fallback", &["loop/summarization/own-model"],
        Aliases(|aliases, chat| if chat.tools.is_empty() { aliases.reverse() })),
    ("summary-is-dropped", &["loop/summarization/replaces"],
        Asking(|chat, _| chat.messages.retain(|it| !says(it, SUMMARY)))),
    ("first-message-is-summarised", &["loop/summarization/keeps"],
        Asking(|chat, _| if chat.messages.iter().any(|it| says(it, SUMMARY)) { chat.messages.remove(1); })),
    ("fewer-messages-are-kept", &["loop/summarization/keeps"],
        Agent(|it| it.limits.summarize_keep_messages /= 2)),
    ("prose-is-free", &["loop/summarization/charged", "loop/subagents/same-ledger"],
        Answered(|it| it.iter_mut().filter(|reply| reply.tool_calls.is_empty()).for_each(|reply| reply.tokens = 0))),
    ("fallbacks-in-reverse", &["loop/fallbacks/in-order"],
        Aliases(|aliases, _| aliases[1..].reverse())),
    ("fallback-gets-no-tools", &["loop/fallbacks/same-call"],
        Asking(|chat, tried| if tried > 0 { chat.tools.clear() })),
    ("verdict-is-an-error", &["loop/fallbacks/not-on-a-verdict"],
        Missed(|it| *it = Miss::Error("a verdict".into()))),
    ("failures-are-not-entered", &["loop/fallbacks/every-attempt"],
        Entries(|it| it.retain(|entry| entry.tokens > 0))),
    ("no-retry-of-429", &["loop/fallbacks/retried-statuses"],
        Answered(as_final::<429>)),
    ("no-retry-of-500", &["loop/fallbacks/retried-statuses"],
        Answered(as_final::<500>)),
    ("no-retry-of-502", &["loop/fallbacks/retried-statuses"],
        Answered(as_final::<502>)),
    ("no-retry-of-503", &["loop/fallbacks/retried-statuses"],
        Answered(as_final::<503>)),
    ("no-retry-of-504", &["loop/fallbacks/retried-statuses"],
        Answered(as_final::<504>)),
    ("no-retry-of-a-connection", &["loop/fallbacks/no-connection"],
        Answered(|it| if let Err(Error::Unreachable(_)) = it { *it = Err(status(400)) })),
    ("first-alias-is-tried-twice", &["loop/fallbacks/three-retries"],
        Aliases(|aliases, _| aliases.insert(0, aliases[0]))),
    ("retry-after-is-ignored", &["loop/fallbacks/retry-after"],
        Answered(|it| if let Err(Error::Status { retry_after, .. }) = it { *retry_after = Some(Duration::ZERO) })),
    ("waits-too-long", &["loop/fallbacks/retry-after"],
        Waiting(|wait| wait * 3)),
    ("long-retry-after-is-ignored", &["loop/fallbacks/wait-cap"],
        Waiting(|wait| if wait.as_secs() < 30 { wait } else { Duration::from_secs(1) })),
    ("backoff-does-not-grow", &["loop/fallbacks/backoff"],
        Waiting(|wait| wait.min(Duration::from_secs(1)))),
    ("client-errors-are-retried", &["loop/fallbacks/no-retry-of-4xx"],
        Answered(|it| if let Err(Error::Status { status: 400..500, .. }) = it { *it = Err(status(503)) })),
    ("timeouts-are-retried", &["loop/fallbacks/no-retry-of-a-timeout"],
        Answered(|it| if let Err(Error::Transport(_)) = it { *it = Err(status(503)) })),
    ("nobody-can-take-over", &["loop/fallbacks/harness-failed"],
        Outcome(|it| it.options.iter_mut().for_each(|options| options.truncate(1)))),
    ("resuming-starts-afresh", &["loop/budget/survives"],
        Token(|it| it["frames"] = json!([]))),
    ("deep-has-no-budget-block", &["loop/deep/keeps-basic"],
        Asking(|chat, _| if offers(chat, "write_todos") { chat.messages.pop(); })),
    ("anyone-may-write", &["loop/deep/file-tools"],
        Agent(|it| it.workspace_access = Access::Write)),
    ("nobody-may-write", &["loop/deep/file-tools"],
        Agent(|it| it.workspace_access = Access::Read)),
    ("writing-allows-executing", &["loop/deep/exec-tools"],
        Agent(|it| it.execute |= it.workspace_access == Access::Write)),
    ("plan-is-not-shown", &["loop/deep/plan-shown"],
        Asking(|chat, _| texts(chat, |it| says(it, "<budget>"), |text| text.truncate(text.find("<todos>").unwrap_or(text.len()))))),
    ("plan-is-not-kept", &["loop/deep/plan-is-state"],
        Token(|it| it["todos"] = json!([]))),
    ("subagent-has-the-agents-prompt", &["loop/deep/task"],
        Agent(|it| it.subagents.iter_mut().for_each(|sub| sub.system_prompt_file = it.system_prompt_file.clone()))),
    ("subagents-answer-is-lost", &["loop/deep/task-answer"],
        Answered(|it| it.iter_mut().for_each(|reply| reply.text = None))),
    ("stray-tools-are-dropped", &["loop/subagents/tools-subset"],
        Agent(|it| it.subagents.iter_mut().for_each(|sub| sub.tools.retain(|tool| it.tools.contains(tool))))),
    ("missing-prompt-is-forgiven", &["loop/subagents/prompt-exists"],
        Project(forgive_prompts)),
    ("unknown-alias-is-forgiven", &["loop/subagents/model-exists"],
        Project(forgive_aliases)),
    ("subagents-model-is-ignored", &["loop/subagents/model"],
        Agent(|it| it.subagents.iter_mut().for_each(|sub| sub.model = None))),
    ("subagent-is-offered-task", &["loop/subagents/no-submit"],
        Asking(|chat, _| if !offers(chat, "submit") { chat.tools.push(Tool { name: "task".into(), description: String::new(), parameters: json!({}) }) })),
    ("sub-turn-starts-afresh", &["loop/subagents/resumes-inside"],
        Token(|it| it["frames"].as_array_mut().into_iter().for_each(|frames| frames.truncate(1)))),
];

const SUMMARY: &str = "A summary of";

fn note(text: &str) -> Message {
    Message::User {
        content: text.into(),
    }
}

fn says(message: &Message, start: &str) -> bool {
    matches!(message, Message::User { content } if content.starts_with(start))
}

fn offers(chat: &Chat, name: &str) -> bool {
    chat.tools.iter().any(|it| it.name == name)
}

fn as_a_note(message: &mut Message) {
    if let Message::Tool { content, .. } = message {
        *message = note(content);
    }
}

fn texts(chat: &mut Chat, is_chosen: fn(&Message) -> bool, change: fn(&mut String)) {
    for message in chat.messages.iter_mut().filter(|it| is_chosen(it)) {
        if let Message::User { content } | Message::Tool { content, .. } = message {
            change(content);
        }
    }
}

/// Changes the arguments of each call of a reply.
fn rewrite(answer: &mut Result<Reply, Error>, change: fn(&str, &mut Value)) {
    for function in answer
        .iter_mut()
        .flat_map(|it| &mut it.tool_calls)
        .map(|it| &mut it.function)
    {
        if let Ok(mut given) = function.arguments.parse() {
            change(&function.name, &mut given);
            function.arguments = given.to_string();
        }
    }
}

fn coerce(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(coerce),
        Value::String(text) if let Ok(number) = text.parse::<i64>() => *value = number.into(),
        _ => {}
    }
}

fn status(status: u16) -> Error {
    Error::Status {
        status,
        retry_after: Some(Duration::ZERO),
        body: String::new(),
    }
}

fn as_final<const STATUS: u16>(answer: &mut Result<Reply, Error>) {
    if matches!(answer, Err(Error::Status { status, .. }) if *status == STATUS) {
        *answer = Err(status(400));
    }
}

fn schemas(project: &mut Configure, change: fn(&mut Value)) {
    for manifest in &mut project.manifests {
        if let Manifest::Schema { spec, .. } = manifest {
            change(spec);
        }
    }
}

fn forgive_prompts(project: &mut Configure) {
    for agent in agents(&mut project.manifests) {
        let missing = agent
            .subagents
            .iter_mut()
            .filter(|it| !project.config_dir.join(&it.system_prompt_file).exists());
        missing.for_each(|it| it.system_prompt_file = agent.system_prompt_file.clone());
    }
}

fn forgive_aliases(project: &mut Configure) {
    let known = aliases(&project.manifests);
    agents(&mut project.manifests)
        .flat_map(|it| &mut it.subagents)
        .for_each(|it| drop(it.model.take_if(|alias| !known.contains(alias))));
}
