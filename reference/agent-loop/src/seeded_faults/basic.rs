//! Seeded faults in the loop itself: its first call, its tools and `submit`.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_clients::chat::{Chat, Message, Reply};
use harnesscheck_protocol::agent_loop::{Choose, Configure, Reason, State};
use harnesscheck_reference_common::seeded_faults::Row;
use serde_json::{Value, json};

use super::change::Change::{self, *};
use super::chat::{clip, is_a_result, rewrite, says, texts};
use super::project::{agents, schemas};
use crate::token::Token;

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("deep-by-default", &["loop/harnesses/default"],
        Agent(|agent| { agent.harness.get_or_insert("deep".into()); })),
    ("basic-is-deep", &["loop/harnesses/by-name"],
        Agent(|agent| agent.harness = agent.harness.take().map(|_| "deep".into()))),
    ("prompt-is-a-user-message", &["loop/basic/first-call"],
        Asking(|chat, _| if let Message::System { content } = &chat.messages[0] {
            chat.messages[0] = Message::user(content);
        })),
    ("only-the-latest-feedback", &["loop/basic/first-call"],
        Starting(|start| start.feedback = Vec::from_iter(start.feedback.pop()))),
    ("undeclared-inputs-are-sent", &["loop/basic/first-call"],
        Starting(|start| start.feedback.extend(start.inputs.values().cloned()))),
    ("long-inputs-are-clipped", &["loop/basic/first-call"],
        Starting(|start| start.inputs.values_mut().for_each(|input| clip(input, 1 << 16)))),
    ("empty-arguments-are-dropped", &["loop/basic/runs-tools"],
        Replied(|reply, _| rewrite(reply, |tool| tool != "submit", drop_empty_fields))),
    ("only-the-first-tool-runs", &["loop/basic/runs-tools"],
        Replied(|reply, _| reply.tool_calls.truncate(1))),
    ("equal-calls-run-once", &["loop/basic/runs-tools"],
        Replied(|reply, _| {
            let mut seen = BTreeSet::new();
            reply.tool_calls.retain(|call| seen.insert(json!(call.function).to_string()));
        })),
    ("one-tool-of-each-name", &["loop/basic/runs-tools"],
        Replied(call_the_last_of_its_name)),
    ("results-change-places", &["loop/basic/feeds-results"],
        Asking(|chat, _| reverse_parallel_results(chat))),
    ("long-results-are-clipped", &["loop/basic/feeds-results"],
        Asking(|chat, _| texts(chat, is_a_result).for_each(|text| clip(text, 8000)))),
    ("results-are-cached-by-call-id", &["loop/basic/feeds-results"],
        Asking(|chat, _| repeat_the_first_result_of_each_id(chat))),
    ("unknown-tools-are-left-out", &["loop/basic/feeds-results"],
        Replied(drop_unknown_calls_among_known)),
    ("empty-fields-leave-the-artifact", &["loop/basic/until-submit"],
        Outcome(|status| status.artifact.iter_mut().for_each(drop_empty_fields))),
    ("basic-has-no-workspace-tools", &["loop/basic/tools"],
        Agent(|agent| if agent.harness.is_none() { agent.tools.retain(|tool| !tool.starts_with("ws.")) })),
    ("every-server-is-offered", &["loop/basic/tools"],
        Project(|project| list_servers(project, |_, _| true))),
    ("servers-match-by-prefix", &["loop/basic/tools"],
        Project(|project| list_servers(project, |server, listed| listed.iter().any(|tool| server.starts_with(tool))))),
    ("one-token-for-every-server", &["loop/basic/tools"],
        Project(|project| {
            let first = project.mcp_servers.values().next().map(|server| server.token.clone()).unwrap_or_default();
            project.mcp_servers.values_mut().for_each(|server| server.token = first.clone());
        })),
    ("submit-only-beside-tools", &["loop/basic/submit-offered"],
        Asking(|chat, _| if chat.tools.len() == 1 { chat.tools.clear() })),
    ("submit-takes-anything", &["loop/basic/submit-from-schema"],
        Asking(|chat, _| chat.tools.iter_mut().filter(|tool| tool.name == "submit").for_each(|submit| {
            submit.parameters["properties"]["artifact"] = json!({"type": "object"});
        }))),
    ("first-schema-is-used", &["loop/submit/valid-artifact"],
        Project(|project| {
            let first = schemas(&mut project.manifests).next().map(|(name, _)| name.clone()).unwrap_or_default();
            agents(&mut project.manifests).for_each(|agent| agent.writes = first.clone());
        })),
    ("extra-fields-pass", &["loop/submit/valid-artifact"],
        Project(|project| {
            schemas(&mut project.manifests).for_each(|(_, schema)| schema["additionalProperties"] = true.into());
        })),
    ("only-the-first-item-is-validated", &["loop/submit/valid-artifact"],
        Project(|project| schemas(&mut project.manifests).for_each(|(_, schema)| bind_only_first_items(schema)))),
    ("numbers-are-coerced", &["loop/submit/valid-artifact"],
        Replied(|reply, _| rewrite(reply, |tool| tool == "submit", coerce))),
    ("missing-route-takes-the-first-target", &["loop/submit/route-needed"],
        Routing(|route, choose| if route.is_empty() { route.extend(choose.targets.first().cloned()) })),
    ("unknown-targets-are-dropped", &["loop/submit/route-offered"],
        Routing(|route, choose| route.retain(|target| choose.targets.contains(target)))),
    ("only-the-last-target-is-checked", &["loop/submit/route-offered"],
        Routing(|route, choose| choose.targets.extend(route.iter().rev().skip(1).cloned()))),
    ("targets-match-by-prefix", &["loop/submit/route-offered"],
        Routing(|route, choose| admit(route, choose, |offered, given| offered.starts_with(given)))),
    ("targets-match-in-any-case", &["loop/submit/route-offered"],
        Routing(|route, choose| admit(route, choose, str::eq_ignore_ascii_case))),
    ("min-is-ignored", &["loop/submit/route-min"],
        Routing(|_, choose| choose.min = 1)),
    ("correction-is-no-tool-result", &["loop/submit/corrective-result"],
        Saving(correct_with_a_note)),
    ("one-correction-too-many", &["loop/submit/retry-limit"],
        Agent(|agent| agent.limits.max_submit_retries += 1)),
    ("retries-count-attempts", &["loop/submit/retry-limit"],
        Agent(|agent| agent.limits.max_submit_retries = agent.limits.max_submit_retries.saturating_sub(1))),
    ("corrections-are-forgotten", &["loop/submit/retry-limit"],
        Loaded(|token| token.corrections = 0)),
    ("summary-resets-the-corrections", &["loop/submit/retry-limit"],
        Saving(|token| if token.frames.iter().any(|frame| frame.is_summarised) { token.corrections = 0 })),
    ("no-person-is-asked", &["loop/submit/needs-human"],
        Outcome(|status| if status.reason == Some(Reason::SubmitRetries) { status.state = State::Stopped })),
    ("prose-is-not-corrected", &["loop/submit/prose"],
        Asking(|chat, _| chat.messages.retain(|message| !says(message, "Call a tool")))),
];

/// As a test of truth does, in a language where null, false, zero and what is empty are all false.
fn drop_empty_fields(value: &mut Value) {
    let empty = [
        json!(null),
        json!(false),
        json!(0),
        json!(""),
        json!([]),
        json!({}),
    ];
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !empty.contains(field));
    }
}

fn coerce(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(coerce),
        Value::String(text) if let Ok(number) = text.parse::<i64>() => *value = number.into(),
        _ => {}
    }
}

fn bind_only_first_items(schema: &mut Value) {
    if let Value::Object(keywords) = schema {
        keywords.values_mut().for_each(bind_only_first_items);
        if let Some(items) = keywords.get_mut("items") {
            let first = std::mem::replace(items, json!({}));
            keywords.entry("prefixItems").or_insert(json!([first]));
        }
    }
}

/// Takes each target of `route` for offered if it `is_like` one that is.
fn admit(route: &[String], choose: &mut Choose, is_like: fn(&str, &str) -> bool) {
    let offered = choose.targets.clone();
    let alike = route
        .iter()
        .filter(|given| offered.iter().any(|target| is_like(target, given)));
    choose.targets.extend(alike.cloned());
}

/// Gives each agent every configured server that `is_listed` among its tools.
fn list_servers(project: &mut Configure, is_listed: fn(&str, &[String]) -> bool) {
    for agent in agents(&mut project.manifests) {
        let servers = project.mcp_servers.keys().map(|name| format!("mcp:{name}"));
        let more = Vec::from_iter(servers.filter(|server| is_listed(server, &agent.tools)));
        agent.tools.extend(more);
    }
}

/// As a table of MCP tools does that is keyed by their own names.
fn call_the_last_of_its_name(reply: &mut Reply, chat: &Chat) {
    let own = |name: &str| name.split_once("__").map(|(_, own)| own.to_owned());
    for function in reply.tool_calls.iter_mut().map(|call| &mut call.function) {
        let wanted = own(&function.name);
        if let Some(tool) = chat
            .tools
            .iter()
            .rfind(|tool| wanted.is_some() && own(&tool.name) == wanted)
        {
            function.name = tool.name.clone();
        }
    }
}

fn drop_unknown_calls_among_known(reply: &mut Reply, chat: &Chat) {
    let mut known = reply.tool_calls.clone();
    known.retain(|call| {
        chat.tools
            .iter()
            .any(|tool| tool.name == call.function.name)
    });
    if !known.is_empty() {
        reply.tool_calls = known;
    }
}

/// As pairing them with the calls in the order in which they finish can.
fn reverse_parallel_results(chat: &mut Chat) {
    for run in chat
        .messages
        .chunk_by_mut(|one, next| is_a_result(one) && is_a_result(next))
    {
        let given = run.to_vec();
        for pair in run.iter_mut().zip(given.into_iter().rev()) {
            if let (Message::Tool { content, .. }, Message::Tool { content: other, .. }) = pair {
                *content = other;
            }
        }
    }
}

fn repeat_the_first_result_of_each_id(chat: &mut Chat) {
    let mut first = BTreeMap::new();
    for message in &mut chat.messages {
        if let Message::Tool {
            tool_call_id,
            content,
        } = message
        {
            *content = first
                .entry(tool_call_id.clone())
                .or_insert(content.clone())
                .clone();
        }
    }
}

/// A `submit` that was refused leaves the history, and the reason comes as a message of the user.
fn correct_with_a_note(token: &mut Token) {
    if let Some(frame) = token.frames.first_mut()
        && let [
            ..,
            Message::Assistant { tool_calls, .. },
            Message::Tool { content, .. },
        ] = &frame.messages[..]
        && matches!(&tool_calls[..], [call] if call.function.name == "submit")
    {
        let note = Message::user(content);
        frame.messages.splice(frame.messages.len() - 2.., [note]);
    }
}
