//! The ways in which a case ends without an answer to judge.

use std::io;
use std::time::Duration;

use super::Limit;

/// Why an adapter gave no answer that could be judged. None of these ever passes a case.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot start `{program}`: {cause}")]
    Spawn { program: String, cause: io::Error },
    #[error("the adapter ended ({status}) before it answered {method}")]
    Exited {
        method: &'static str,
        status: String,
    },
    #[error("in answer to {method} the adapter {problem}")]
    Garbage {
        method: &'static str,
        problem: String,
    },
    #[error("the adapter answered {method} with an error: {message}")]
    Error {
        method: &'static str,
        message: String,
    },
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Handshake(String),
    #[error("{what} after {after:.1?}; if it is only slow, raise {}", limit.flag())]
    Stalled {
        what: String,
        after: Duration,
        limit: Limit,
    },
    #[error(
        "the runtime did not die: its connection stayed open after SIGKILL. Keep it in the \
         adapter's process group, or name it under `kill` in the result of initialize"
    )]
    Survived,
    #[error("cannot kill what the adapter named: {0}")]
    Kill(String),
    #[error("the runner could not set the case up: {0}")]
    SetUp(#[from] io::Error),
    #[error("the run was interrupted")]
    Interrupted,
}
