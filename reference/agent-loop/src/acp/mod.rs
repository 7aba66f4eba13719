//! The `acp` harness: an external coding agent, driven over the Agent Client Protocol, version 1.

mod artifact;
mod client;
mod messages;
mod process;

use std::convert::Infallible;

use harnesscheck_protocol::agent_loop::AcpAgentSpec;

use crate::halt::Halt;
use crate::turn::Turn;
use client::Client;
pub(crate) use client::GUARD_CALLS;

pub(crate) fn run(turn: &mut Turn<'_>, spec: &AcpAgentSpec) -> Result<Infallible, Halt> {
    if turn.token.acp.baseline.is_none() {
        turn.token.acp.baseline = Some(artifact::snapshot(&turn.config.project.workspace)?);
        let (prompt, task) = (&turn.agent.role.prompt, turn.task_message());
        turn.token.acp.due = Some(format!("{prompt}\n\n{task}"));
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
        let why = turn.complete(artifact, route)?;
        turn.token.acp.due = Some(format!(
            "Your changed files and your final message do not yet make a valid result: {why}"
        ));
        turn.count_a_correction(&why)?;
        turn.commit()?;
    }
}
