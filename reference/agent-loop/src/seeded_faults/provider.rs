//! Seeded faults in retries and fallbacks.

use std::time::Duration;

use harnesscheck_clients::Error;
use harnesscheck_clients::chat::Reply;
use harnesscheck_protocol::agent_loop::Configure;
use harnesscheck_reference_common::seeded_faults::Row;

use super::change::Change::{self, *};
use super::chat::{is_a_side_call, is_a_subagents};
use super::project::{agents, models};
use crate::halt::CallFailure;

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("fallbacks-in-reverse", &["loop/fallbacks/in-order"],
        Aliases(|aliases, _| aliases[1..].reverse())),
    ("summary-has-no-fallback", &["loop/fallbacks/in-order"],
        Aliases(|aliases, chat| if is_a_side_call(chat) { aliases.truncate(1) })),
    ("fallback-gets-no-tools", &["loop/fallbacks/same-call"],
        Asking(|chat, tried| if tried > 0 { chat.tools.clear() })),
    ("fallback-gets-the-agents-key", &["loop/fallbacks/own-key"],
        Project(use_the_agents_key)),
    ("verdict-is-an-error", &["loop/fallbacks/not-on-a-verdict"],
        Failed(|failure| if let CallFailure::Verdict(_) = failure {
            *failure = CallFailure::Error("a verdict".into());
        })),
    ("limit-must-be-exceeded", &["loop/fallbacks/not-on-a-verdict"],
        Agent(|agent| agent.limits.max_tokens = agent.limits.max_tokens.map(|most| most + 1))),
    ("failures-are-not-entered", &["loop/fallbacks/every-attempt"],
        Entries(|entries| entries.retain(|entry| entry.tokens > 0))),
    ("no-retry-of-429", &["loop/fallbacks/retried-statuses"],
        Answered(|answer| if has_status(answer, |code| code == 429) { *answer = Err(status(400)) })),
    ("gateway-timeout-is-a-read-timeout", &["loop/fallbacks/retried-statuses"],
        Answered(|answer| if has_status(answer, |code| code == 504) { *answer = Err(Error::Transport("504".into())) })),
    ("no-retry-of-a-connection", &["loop/fallbacks/no-connection"],
        Answered(|answer| if let Err(Error::Unreachable(_)) = answer { *answer = Err(status(400)) })),
    ("first-alias-is-tried-twice", &["loop/fallbacks/three-retries"],
        Aliases(|aliases, _| aliases.insert(0, aliases[0]))),
    ("subagents-alias-is-tried-twice", &["loop/fallbacks/three-retries"],
        Aliases(|aliases, chat| if is_a_subagents(chat) { aliases.insert(0, aliases[0]) })),
    ("retry-after-is-in-milliseconds", &["loop/fallbacks/retry-after"],
        Answered(|answer| change_retry_after(answer, |wait| wait / 1000))),
    ("retry-after-is-doubled", &["loop/fallbacks/retry-after"],
        Answered(|answer| change_retry_after(answer, |wait| wait * 2))),
    ("long-retry-after-is-ignored", &["loop/fallbacks/wait-cap"],
        Waiting(|wait| if wait.as_secs() < 30 { wait } else { Duration::from_secs(1) })),
    ("backoff-does-not-grow", &["loop/fallbacks/backoff"],
        Waiting(|wait| wait.min(Duration::from_secs(1)))),
    ("client-errors-are-retried", &["loop/fallbacks/no-retry-of-4xx"],
        Answered(|answer| if has_status(answer, |code| code < 500) { *answer = Err(status(503)) })),
    ("timeouts-are-retried", &["loop/fallbacks/no-retry-of-a-timeout"],
        Answered(|answer| if let Err(Error::Transport(_)) = answer { *answer = Err(status(503)) })),
    ("nobody-can-take-over", &["loop/fallbacks/harness-failed"],
        Outcome(|status| status.options.iter_mut().for_each(|options| options.truncate(1)))),
];

fn status(status: u16) -> Error {
    Error::Status {
        status,
        retry_after: Some(Duration::ZERO),
        body: String::new(),
    }
}

fn has_status(answer: &Result<Reply, Error>, is_chosen: fn(u16) -> bool) -> bool {
    matches!(answer, Err(Error::Status { status, .. }) if is_chosen(*status))
}

fn change_retry_after(answer: &mut Result<Reply, Error>, change: fn(Duration) -> Duration) {
    if let Err(Error::Status { retry_after, .. }) = answer {
        *retry_after = retry_after.map(change);
    }
}

/// As one client does that is made for the agent's alias, and then given another address.
fn use_the_agents_key(project: &mut Configure) {
    let alias = agents(&mut project.manifests).find_map(|agent| agent.model.clone());
    let own = models(&mut project.manifests).find(|(name, _)| Some(*name) == alias.as_ref());
    let key = own.and_then(|(_, model)| model.api_key_env.clone());
    models(&mut project.manifests).for_each(|(_, model)| model.api_key_env = key.clone());
}
