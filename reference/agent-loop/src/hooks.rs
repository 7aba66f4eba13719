//! The places at which a seeded fault can change what passes. By default nothing is changed.

use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::agent_loop::Entry;
use harnesscheck_protocol::rpc::Message;

use crate::halt::CallFailure;
use crate::token::Token;

#[derive(Clone, Copy)]
pub(crate) struct Hooks {
    /// The aliases that a request is to be tried on.
    pub(crate) aliases: fn(&mut Vec<&str>, &Chat),
    /// A request, and how many aliases were tried before this one.
    pub(crate) request: fn(&mut Chat, usize),
    /// The answer to one HTTP request.
    pub(crate) answer: fn(&mut Result<Reply, harnesscheck_clients::Error>),
    /// Why an alias gave no reply.
    pub(crate) failure: fn(&mut CallFailure),
    pub(crate) wait: fn(Duration) -> Duration,
    pub(crate) entries: fn(&mut Vec<Entry>),
    /// A token, as it is read back.
    pub(crate) token: fn(&mut Token),
    pub(crate) to_agent: fn(&mut Message),
    pub(crate) from_agent: fn(&mut Message),
}

impl Hooks {
    pub(crate) const NONE: Self = Self {
        aliases: |_, _| {},
        request: |_, _| {},
        answer: |_| {},
        failure: |_| {},
        wait: |wait| wait,
        entries: |_| {},
        token: |_| {},
        to_agent: |_| {},
        from_agent: |_| {},
    };
}
