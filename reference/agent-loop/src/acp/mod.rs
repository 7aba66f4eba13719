//! The `acp` harness: an external coding agent, driven over the Agent Client Protocol, version 1.

mod artifact;
mod client;
mod process;

use std::collections::BTreeMap;
use std::convert::Infallible;

use harnesscheck_protocol::agent_loop::AcpAgentSpec;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::turn::{Halt, Turn};
pub(crate) use artifact::Field;
use client::Client;

/// The loop guard trips at this many equal tool calls in a row.
pub(crate) const GUARD_CALLS: u64 = 3;

/// The part of the token that is this harness's.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Session {
    id: Option<String>,
    /// The digest of each file before the first prompt.
    baseline: Option<BTreeMap<String, String>>,
    /// The prompt whose turn has not ended.
    due: Option<String>,
    /// All that was said, for a new session to take over from.
    transcript: String,
    final_message: String,
    /// The running total that this session last reported.
    cost: f64,
    /// The last tool call, and how often in a row it was made.
    repeated: (Operation, u64),
    /// What a person was asked about, and then their answer. It is used once.
    asked: Option<(Operation, Option<bool>)>,
}

/// A tool call, whatever its id.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Operation {
    kind: String,
    title: String,
    input: Value,
}

impl Session {
    pub(crate) fn decide(&mut self, is_allowed: bool) {
        if let Some((operation, answer)) = &mut self.asked {
            *answer = Some(is_allowed);
            let verdict = if is_allowed {
                "allowed it, so do it now"
            } else {
                "denied it"
            };
            self.due = Some(format!(
                "You asked for: {}. A person has {verdict}. Go on with the task.",
                operation.title
            ));
        }
    }
}

pub(crate) fn run(turn: &mut Turn<'_>, spec: &AcpAgentSpec) -> Result<Infallible, Halt> {
    if turn.token.acp.baseline.is_none() {
        turn.token.acp.baseline = Some(artifact::snapshot(&turn.config.project.workspace)?);
        turn.token.acp.due = Some(format!("{}\n\n{}", turn.agent.role.prompt, turn.briefing()));
        turn.commit()?;
    }
    // It is started only for a prompt, so a turn that is recorded is never asked for again.
    let mut client = None;
    loop {
        if let Some(prompt) = turn.token.acp.due.clone() {
            turn.may_spend()?;
            match &mut client {
                Some(client) => client,
                none => none.insert(Client::connect(turn, spec)?),
            }
            .prompt(turn, &prompt)?;
        }
        let (artifact, route) = artifact::read(turn)?;
        let mut objections = turn.agent.objections(&artifact);
        objections.extend(turn.objection_to(&route));
        if objections.is_empty() {
            return Err(Halt::completed(
                artifact,
                turn.start.choose.is_some().then_some(route),
            ));
        }
        let why = objections.join("; ");
        turn.token.acp.due = Some(format!(
            "Your changed files and your final message do not yet make a valid result: {why}"
        ));
        turn.count_a_correction(&why)?;
        turn.commit()?;
    }
}
