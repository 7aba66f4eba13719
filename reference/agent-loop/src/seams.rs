//! The places at which a seeded fault can change what passes. By default nothing is changed.

use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::agent_loop::Entry;
use serde_json::Value;

use crate::provider::Miss;

#[derive(Clone, Copy)]
pub(crate) struct Seams {
    /// The aliases that a request is to be tried on.
    pub(crate) aliases: fn(&mut Vec<&str>, &Chat),
    /// A request, and how many aliases were tried before this one.
    pub(crate) request: fn(&mut Chat, usize),
    /// The answer to one HTTP request.
    pub(crate) answer: fn(&mut Result<Reply, harnesscheck_clients::Error>),
    /// Why an alias gave no reply.
    pub(crate) miss: fn(&mut Miss),
    pub(crate) wait: fn(Duration) -> Duration,
    pub(crate) entries: fn(&mut Vec<Entry>),
    /// A token, as it is read back.
    pub(crate) token: fn(&mut Value),
    pub(crate) to_agent: fn(&mut Value),
    pub(crate) from_agent: fn(&mut Value),
}

impl Seams {
    pub(crate) const SOUND: Self = Self {
        aliases: |_, _| {},
        request: |_, _| {},
        answer: |_| {},
        miss: |_| {},
        wait: |wait| wait,
        entries: |_| {},
        token: |_| {},
        to_agent: |_| {},
        from_agent: |_| {},
    };
}
