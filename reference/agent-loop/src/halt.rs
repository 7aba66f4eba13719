//! The ways in which a turn stops.

use std::time::Duration;

use harnesscheck_protocol::agent_loop::{Answer, Reason, State, Status};
use serde_json::Value;

use crate::error::Error;

/// How often a wait looks for a pause.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// Why a turn goes no further. It travels as an error, so that any step can end with it.
pub(crate) struct Halt(pub(crate) Box<Status>);

impl Halt {
    pub(crate) fn new(reason: Reason, message: impl ToString) -> Self {
        let (state, options) = match reason {
            Reason::Requested | Reason::Threshold => (State::Paused, None),
            Reason::Limit => (State::Stopped, None),
            Reason::Permission => (State::NeedsHuman, Some(vec![Answer::Allow, Answer::Deny])),
            Reason::LoopGuard | Reason::SubmitRetries | Reason::HarnessFailed => (
                State::NeedsHuman,
                Some(vec![Answer::Retry, Answer::TakeOver, Answer::Close]),
            ),
        };
        Self(Box::new(Status {
            state,
            reason: Some(reason),
            options,
            message: Some(message.to_string()),
            ..Status::default()
        }))
    }

    pub(crate) fn failed(why: impl ToString) -> Self {
        Self::new(Reason::HarnessFailed, why)
    }

    pub(crate) fn completed(artifact: Value, route: Option<Vec<String>>) -> Self {
        Self(Box::new(Status {
            state: State::Completed,
            artifact: Some(artifact),
            route,
            ..Status::default()
        }))
    }
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(cause: E) -> Self {
        Self::failed(cause.into())
    }
}

/// Why a call to one model alias gave no reply.
pub(crate) enum CallFailure {
    /// The provider failed, so the next alias is tried.
    Error(String),
    Verdict(Halt),
}
