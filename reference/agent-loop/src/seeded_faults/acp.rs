//! Seeded faults in the `acp` harness.

use harnesscheck_protocol::agent_loop::{
    AcpAgentSpec, AgentSpec, Answer, Configure, EntryKind, Permission, Reason, State,
};
use harnesscheck_protocol::rpc::{Message, Request, Response};
use harnesscheck_reference_common::seeded_faults::{Row, items};
use serde_json::{Value, json};

use super::change::Change::{self, *};
use super::project::{acp_agents, agents, aliases};
use crate::token::{Operation, Session};

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("arguments-are-split", &["loop/acp/runs-the-command"],
        Project(|project| change_acp_agents(project, |spec| {
            spec.command = spec.command.join(" ").split(' ').map(String::from).collect();
        }))),
    ("error-ends-the-turn-like-any-other", &["loop/acp/runs-the-command"],
        FromAgent(|message| if let Message::Response(Response { answer: answer @ Err(_), .. }) = message {
            *answer = Ok(json!({"stopReason": "end_turn"}));
        })),
    ("feedback-is-not-in-the-prompt", &["loop/acp/runs-the-command"],
        Starting(|start| start.feedback.clear())),
    ("terminal-is-offered", &["loop/acp/no-filesystem"],
        ToAgent(|message| set(message, "/clientCapabilities/terminal", true))),
    ("every-request-is-served", &["loop/acp/no-filesystem"],
        ToAgent(|message| if let Message::Response(Response { answer: answer @ Err(_), .. }) = message {
            *answer = Ok(json!({}));
        })),
    ("no-variables", &["loop/acp/env-by-name"],
        Project(|project| change_acp_agents(project, |spec| spec.env.clear()))),
    ("first-acp-agent-runs", &["loop/acp/by-name"],
        Project(run_the_first_acp_agent)),
    ("acp-model-is-an-alias", &["loop/acp/model-is-no-alias"],
        Project(take_the_acp_model_for_an_alias)),
    ("acp-model-is-ignored", &["loop/acp/model"],
        Project(|project| change_acp_agents(project, |spec| spec.model = None))),
    ("no-limits-without-cost", &["loop/acp/without-cost"],
        Project(drop_limits_without_cost)),
    ("every-cost-is-believed", &["loop/acp/cost-is-ignored"],
        Project(|project| change_acp_agents(project, |spec| spec.reports_cost = true))),
    ("tool-calls-are-not-entered", &["loop/acp/ledger"],
        Entries(|entries| entries.retain(|entry| entry.kind != EntryKind::ToolCall))),
    ("resumed-turn-replaces-the-cancelled-one", &["loop/acp/ledger"],
        Forgetting("DELETE FROM ledger WHERE place = (SELECT max(place) FROM ledger WHERE entry ->> 'kind' = 'acp_turn')
            AND (SELECT status ->> 'reason' FROM activations WHERE id = activation) = 'permission'")),
    ("cost-is-charged-again", &["loop/acp/ledger"],
        Loaded(|token| token.acp.cost = 0.0)),
    ("threshold-only-for-tokens", &["loop/acp/threshold"],
        Agent(|agent| { agent.limits.pause_at_percent.take_if(|_| agent.limits.max_tokens.is_none()); })),
    ("tickets-limit-is-ignored", &["loop/acp/limit"],
        Starting(|start| start.ticket.max_cost_usd = None)),
    ("limit-only-pauses", &["loop/acp/limit"],
        Outcome(|status| if status.reason == Some(Reason::Limit) { status.state = State::Paused })),
    ("guard-goes-by-id", &["loop/acp/loop-guard"],
        FromAgent(|message| {
            let id = param(message, "/update/toolCallId").cloned().unwrap_or_default();
            set(message, "/update/title", id);
        })),
    ("guard-ignores-input", &["loop/acp/loop-guard"],
        FromAgent(|message| set(message, "/update/rawInput", json!({})))),
    ("guard-counts-only-successes", &["loop/acp/loop-guard"],
        FromAgent(|message| if let Some(status) = param(message, "/update/status") && status == "failed" {
            *status = Value::Null;
        })),
    ("options-go-by-their-ids", &["loop/permissions/deny"],
        FromAgent(|message| param(message, "/options").into_iter().flat_map(items).for_each(guess_the_kind))),
    ("allow-asks", &["loop/permissions/allow"],
        Agent(|agent| swap(agent, Permission::Allow, Permission::Ask))),
    ("deny-allows", &["loop/permissions/deny"],
        Agent(|agent| swap(agent, Permission::Deny, Permission::Allow))),
    ("ask-denies", &["loop/permissions/ask"],
        Agent(|agent| swap(agent, Permission::Ask, Permission::Deny))),
    ("unmapped-kinds-are-denied", &["loop/permissions/default-ask"],
        Agent(|agent| for kind in KINDS.split(' ') {
            agent.permissions.entry(kind.into()).or_insert(Permission::Deny);
        })),
    ("reading-needs-no-permission", &["loop/permissions/default-ask"],
        Agent(|agent| { agent.permissions.entry("read".into()).or_insert(Permission::Allow); })),
    ("every-answer-allows", &["loop/permissions/answer-replayed"],
        Resuming(|resume| resume.answer = resume.answer.map(|_| Answer::Allow))),
    ("one-answer-settles-every-question", &["loop/permissions/answer-replayed"],
        Questioned(apply_the_last_answer)),
    ("answer-goes-to-the-next-question", &["loop/permissions/answer-replayed"],
        Questioned(|session, operation| if let Some((about, Some(_))) = &mut session.asked {
            *about = operation.clone();
        })),
    ("second-question-replaces-the-first", &["loop/permissions/answer-replayed"],
        Questioned(|session, operation| if let Some((about, None)) = &mut session.asked {
            *about = operation.clone();
        })),
    ("deleted-files-are-left-out", &["loop/artifact/files"],
        Diffing(|changed, workspace| changed.retain(|path| workspace.join(path).exists()))),
    ("whatever-begins-with-git-is-left-out", &["loop/artifact/files"],
        Diffing(|changed, _| changed.retain(|path| !path.starts_with(".git")))),
    ("baseline-is-forgotten", &["loop/artifact/files"],
        Loaded(|token| token.acp.baseline = Some(Default::default()))),
    ("thoughts-are-messages", &["loop/artifact/summary"],
        FromAgent(|message| {
            if let Some(kind) = param(message, "/update/sessionUpdate") && kind == "agent_thought_chunk" {
                *kind = "agent_message_chunk".into();
            }
        })),
    ("message-ids-are-ignored", &["loop/artifact/summary"],
        FromAgent(|message| set(message, "/update/messageId", Value::Null))),
    ("extraction-is-by-the-first-alias", &["loop/artifact/extraction"],
        Project(|project| {
            let first = aliases(&mut project.manifests).into_iter().next();
            agents(&mut project.manifests).for_each(|agent| agent.model = agent.model.take().and(first.clone()));
        })),
    ("extraction-is-free", &["loop/artifact/extraction-charged"],
        Entries(|entries| entries.retain(|entry| entry.kind != EntryKind::ModelCall))),
    ("corrections-begin-again-after-a-crash", &["loop/artifact/corrections"],
        Loaded(|token| if token.acp.id.is_some() { token.corrections = 0 })),
    ("any-model-will-do", &["loop/artifact/needs-a-model"],
        Project(assign_any_model)),
    ("session-id-is-lost", &["loop/artifact/session-load"],
        Loaded(|token| token.acp.id = None)),
    ("transcript-is-lost", &["loop/artifact/transcript"],
        Loaded(|token| token.acp.transcript.clear())),
    ("every-halt-reopens-as-a-pause", &["loop/artifact/halt-survives"],
        Opening("UPDATE activations SET status = json_object('state', 'running')
            WHERE status ->> 'state' = 'needs_human'")),
    ("paid-turn-is-repeated", &["loop/artifact/paid-once"],
        Loaded(|token| token.acp.due = Some("Go on.".into()))),
];

const KINDS: &str = "read edit delete move search execute think fetch switch_mode other";

fn param<'a>(message: &'a mut Message, pointer: &str) -> Option<&'a mut Value> {
    match message {
        Message::Request(Request { params, .. }) => params.pointer_mut(pointer),
        Message::Response(_) => None,
    }
}

fn set(message: &mut Message, pointer: &str, value: impl Into<Value>) {
    if let Some(field) = param(message, pointer) {
        *field = value.into();
    }
}

fn swap(agent: &mut AgentSpec, from: Permission, to: Permission) {
    agent
        .permissions
        .values_mut()
        .filter(|permission| **permission == from)
        .for_each(|permission| *permission = to);
}

/// From words in its id, which most agents choose so.
fn guess_the_kind(option: &mut Value) {
    match option["optionId"].as_str() {
        Some(id) if id.contains("allow") => option["kind"] = "allow_once".into(),
        Some(id) if id.contains("reject") => option["kind"] = "reject_once".into(),
        _ => {}
    }
}

/// The prompt that is due tells the agent of the person's answer, until its turn ends.
fn apply_the_last_answer(session: &mut Session, operation: &Operation) {
    if let Some(prompt) = session
        .due
        .as_ref()
        .filter(|prompt| prompt.starts_with("You asked for"))
    {
        session.asked = Some((operation.clone(), Some(prompt.contains("has allowed"))));
    }
}

fn change_acp_agents(project: &mut Configure, change: fn(&mut AcpAgentSpec)) {
    acp_agents(&mut project.manifests).for_each(|(_, spec)| change(spec));
}

fn assign_any_model(project: &mut Configure) {
    let any = aliases(&mut project.manifests).pop();
    agents(&mut project.manifests)
        .filter(|agent| agent.model.is_none())
        .for_each(|agent| agent.model = any.clone());
}

/// The name and the `spec` of the first AcpAgent.
fn first_acp_agent(project: &mut Configure) -> Option<(String, AcpAgentSpec)> {
    let first = acp_agents(&mut project.manifests).next();
    first.map(|(name, spec)| (name.clone(), spec.clone()))
}

fn run_the_first_acp_agent(project: &mut Configure) {
    let first = first_acp_agent(project).map(|(name, _)| name);
    agents(&mut project.manifests).for_each(|agent| agent.agent = first.clone());
}

fn take_the_acp_model_for_an_alias(project: &mut Configure) {
    if let Some(model) = first_acp_agent(project).and_then(|(_, spec)| spec.model) {
        agents(&mut project.manifests).for_each(|agent| agent.model = Some(model.clone()));
    }
}

fn drop_limits_without_cost(project: &mut Configure) {
    if first_acp_agent(project).is_some_and(|(_, spec)| !spec.reports_cost) {
        agents(&mut project.manifests).for_each(|agent| agent.limits.max_seconds = None);
    }
}
