//! Seeded faults in what the `deep` harness adds.

use harnesscheck_clients::chat::{Message, Tool, ToolCall};
use harnesscheck_protocol::agent_loop::{Access, AgentSpec, Configure, Subagent};
use harnesscheck_reference_common::seeded_faults::Row;
use serde_json::json;

use super::change::Change::{self, *};
use super::chat::{is_a_result, is_a_subagents, is_the_budget, offers, texts};
use super::project::{agents, aliases};
use crate::token::Token;

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("deep-has-no-budget-block", &["loop/deep/keeps-basic"],
        Asking(|chat, _| if offers(chat, "write_todos") { chat.messages.pop(); })),
    ("anyone-may-write", &["loop/deep/file-tools"],
        Agent(|agent| agent.workspace_access = Access::Write)),
    ("write-access-brings-every-file-tool", &["loop/deep/file-tools"],
        Agent(|agent| agent.tools.extend(["ws.write", "ws.edit", "ws.delete"].map(String::from)))),
    ("writing-allows-executing", &["loop/deep/exec-tools"],
        Agent(|agent| agent.execute |= agent.workspace_access == Access::Write)),
    ("plan-is-not-shown", &["loop/deep/plan-shown"],
        Asking(|chat, _| texts(chat, is_the_budget).for_each(|text| {
            text.truncate(text.find("<todos>").unwrap_or(text.len()));
        }))),
    ("sub-turn-uses-up-the-plan", &["loop/deep/plan-shown"],
        Saving(|token| token.is_plan_shown |= token.frames.len() > 1)),
    ("plan-is-not-kept", &["loop/deep/plan-is-state"],
        Loaded(|token| token.todos.clear())),
    ("subagent-has-the-agents-prompt", &["loop/deep/task"],
        Agent(|agent| {
            agent.subagents.iter_mut().for_each(|sub| sub.system_prompt_file = agent.system_prompt_file.clone());
        })),
    ("subagents-match-by-prefix", &["loop/deep/task"],
        Agent(take_the_first_with_that_prefix)),
    ("answer-is-only-its-first-line", &["loop/deep/task-answer"],
        Replied(|reply, chat| if let Some(text) = reply.text.as_mut().filter(|_| is_a_subagents(chat)) {
            text.truncate(text.find('\n').unwrap_or(text.len()));
        })),
    ("built-in-subagent", &["loop/subagents/declared"],
        Agent(add_a_general_subagent)),
    ("subagents-are-not-described", &["loop/subagents/described"],
        Agent(|agent| agent.subagents.iter_mut().for_each(|sub| sub.description.clear()))),
    ("stray-tools-are-dropped", &["loop/subagents/tools-subset"],
        Agent(|agent| agent.subagents.iter_mut().for_each(|sub| sub.tools.retain(|tool| agent.tools.contains(tool))))),
    ("only-the-first-subagents-tools-are-checked", &["loop/subagents/tools-subset"],
        Agent(|agent| {
            agent.subagents.iter_mut().skip(1).for_each(|sub| sub.tools.retain(|tool| agent.tools.contains(tool)));
        })),
    ("missing-prompt-is-forgiven", &["loop/subagents/prompt-exists"],
        Project(replace_missing_prompts)),
    ("unknown-alias-is-forgiven", &["loop/subagents/model-exists"],
        Project(drop_unknown_aliases)),
    ("subagents-model-is-ignored", &["loop/subagents/model"],
        Agent(|agent| agent.subagents.iter_mut().for_each(|sub| sub.model = None))),
    ("subagent-is-offered-task", &["loop/subagents/no-submit"],
        Asking(|chat, _| if is_a_subagents(chat) {
            chat.tools.push(Tool { name: "task".into(), description: String::new(), parameters: json!({}) });
        })),
    ("subagents-calls-are-free", &["loop/subagents/same-ledger"],
        Replied(|reply, chat| if is_a_subagents(chat) { (reply.tokens, reply.prompt_tokens) = (0, 0) })),
    ("sub-turn-starts-afresh", &["loop/subagents/resumes-inside"],
        Loaded(|token| token.frames.truncate(1))),
    ("finished-siblings-run-again", &["loop/subagents/resumes-inside"],
        Loaded(|token| change_the_open_reply(token, |calls, _, results| {
            calls.rotate_left(results.len());
            results.clear();
        }))),
    ("unfinished-siblings-are-forgotten", &["loop/subagents/resumes-inside"],
        Loaded(|token| change_the_open_reply(token, |calls, open, _| calls.truncate(open + 1)))),
];

/// Changes the agent's reply that a sub-turn is part of: its calls, the place of that `task`, and the results so far.
fn change_the_open_reply(
    token: &mut Token,
    change: fn(&mut Vec<ToolCall>, usize, &mut Vec<Message>),
) {
    if let [agent, _] = &mut token.frames[..] {
        let messages = &mut agent.messages;
        let open = messages
            .iter()
            .rev()
            .take_while(|message| is_a_result(message))
            .count();
        let mut results = messages.split_off(messages.len() - open);
        if let Some(Message::Assistant { tool_calls, .. }) = messages.last_mut() {
            change(tool_calls, open, &mut results);
        }
        messages.extend(results);
    }
}

fn take_the_first_with_that_prefix(agent: &mut AgentSpec) {
    let declared = agent.subagents.clone();
    for subagent in &mut agent.subagents {
        if let Some(first) = declared
            .iter()
            .find(|other| other.name.starts_with(&subagent.name))
        {
            *subagent = Subagent {
                name: subagent.name.clone(),
                ..first.clone()
            };
        }
    }
}

/// As some agent libraries do, unasked.
fn add_a_general_subagent(agent: &mut AgentSpec) {
    if !agent.subagents.is_empty() {
        agent.subagents.push(Subagent {
            name: "general-purpose".into(),
            description: "Does any task.".into(),
            system_prompt_file: agent.system_prompt_file.clone(),
            tools: agent.tools.clone(),
            model: None,
        });
    }
}

fn replace_missing_prompts(project: &mut Configure) {
    for agent in agents(&mut project.manifests) {
        let missing = agent
            .subagents
            .iter_mut()
            .filter(|sub| !project.config_dir.join(&sub.system_prompt_file).exists());
        missing.for_each(|sub| sub.system_prompt_file = agent.system_prompt_file.clone());
    }
}

fn drop_unknown_aliases(project: &mut Configure) {
    let known = aliases(&mut project.manifests);
    agents(&mut project.manifests)
        .flat_map(|agent| &mut agent.subagents)
        .for_each(|sub| drop(sub.model.take_if(|alias| !known.contains(alias))));
}
