//! Faults of the `acp` harness.

use harnesscheck_protocol::agent_loop::{
    AcpAgentSpec, AgentSpec, Answer, Configure, EntryKind, Manifest, Permission,
};
use serde_json::{Value, json};

use super::Seam::*;
use super::{Row, agents, aliases};

#[rustfmt::skip]
pub(super) const FLAWS: &[Row] = &[
    ("arguments-are-split", &["loop/acp/runs-the-command"],
        Project(|it| acp_agents(it, |spec| spec.command = spec.command.join(" ").split(' ').map(String::from).collect()))),
    ("no-mcp-servers", &["loop/acp/runs-the-command"],
        ToAgent(|it| set(it, "/params/mcpServers", Value::Null))),
    ("terminal-is-offered", &["loop/acp/no-filesystem"],
        ToAgent(|it| set(it, "/params/clientCapabilities/terminal", true))),
    ("every-request-is-served", &["loop/acp/no-filesystem"],
        ToAgent(|it| if it.get("error").is_some() { *it = json!({"jsonrpc": "2.0", "id": it["id"], "result": {}}) })),
    ("no-variables", &["loop/acp/env-by-name"],
        Project(|it| acp_agents(it, |spec| spec.env.clear()))),
    ("tool-calls-are-not-entered", &["loop/acp/ledger"],
        Entries(|it| it.retain(|entry| entry.kind != EntryKind::ToolCall))),
    ("turns-are-not-entered", &["loop/acp/ledger"],
        Entries(|it| it.retain(|entry| entry.kind != EntryKind::AcpTurn))),
    ("cost-is-charged-again", &["loop/acp/ledger"],
        Token(|it| it["acp"]["cost"] = 0.into())),
    ("no-threshold", &["loop/acp/threshold"],
        Agent(|it| it.limits.pause_at_percent = None)),
    ("no-limit-on-cost", &["loop/acp/limit"],
        Agent(|it| it.limits.max_cost_usd = None)),
    ("guard-goes-by-id", &["loop/acp/loop-guard"],
        FromAgent(|it| { let id = it["params"]["update"]["toolCallId"].clone(); set(it, "/params/update/title", id) })),
    ("guard-ignores-input", &["loop/acp/loop-guard"],
        FromAgent(|it| set(it, "/params/update/rawInput", json!({})))),
    ("allow-asks", &["loop/permissions/allow"],
        Agent(|it| swap(it, Permission::Allow, Permission::Ask))),
    ("deny-allows", &["loop/permissions/deny"],
        Agent(|it| swap(it, Permission::Deny, Permission::Allow))),
    ("ask-denies", &["loop/permissions/ask"],
        Agent(|it| swap(it, Permission::Ask, Permission::Deny))),
    ("fetch-is-allowed-by-default", &["loop/permissions/default-ask"],
        Agent(|it| { it.permissions.entry("fetch".into()).or_insert(Permission::Allow); })),
    ("every-answer-allows", &["loop/permissions/answer-replayed"],
        Resuming(|it| it.answer = it.answer.map(|_| Answer::Allow))),
    ("a-file-is-left-out", &["loop/artifact/files"],
        Outcome(|it| drop(it.artifact.as_mut().and_then(|it| it.get_mut("files")?.as_array_mut()?.pop())))),
    ("baseline-is-forgotten", &["loop/artifact/files"],
        Token(|it| it["acp"]["baseline"] = json!({}))),
    ("thoughts-are-messages", &["loop/artifact/summary"],
        FromAgent(|it| if it["params"]["update"]["sessionUpdate"] == "agent_thought_chunk" { set(it, "/params/update/sessionUpdate", "agent_message_chunk") })),
    ("extraction-is-shown-nothing", &["loop/artifact/extraction"],
        Asking(|chat, _| chat.messages.truncate(1))),
    ("extraction-is-free", &["loop/artifact/extraction-charged"],
        Entries(|it| it.retain(|entry| entry.kind != EntryKind::ModelCall))),
    ("any-model-will-do", &["loop/artifact/needs-a-model"],
        Project(lend_a_model)),
    ("session-id-is-lost", &["loop/artifact/session-load"],
        Token(|it| it["acp"]["id"] = Value::Null)),
    ("transcript-is-lost", &["loop/artifact/transcript"],
        Token(|it| it["acp"]["transcript"] = "".into())),
    ("paid-turn-is-repeated", &["loop/artifact/paid-once"],
        Token(|it| it["acp"]["due"] = "Go on.".into())),
];

fn set(message: &mut Value, pointer: &str, value: impl Into<Value>) {
    if let Some(field) = message.pointer_mut(pointer) {
        *field = value.into();
    }
}

fn swap(agent: &mut AgentSpec, from: Permission, to: Permission) {
    agent
        .permissions
        .values_mut()
        .filter(|it| **it == from)
        .for_each(|it| *it = to);
}

fn acp_agents(project: &mut Configure, change: fn(&mut AcpAgentSpec)) {
    for manifest in &mut project.manifests {
        if let Manifest::AcpAgent { spec, .. } = manifest {
            change(spec);
        }
    }
}

fn lend_a_model(project: &mut Configure) {
    let any = aliases(&project.manifests).pop();
    agents(&mut project.manifests)
        .filter(|it| it.model.is_none())
        .for_each(|it| it.model = any.clone());
}
