//! The places at which a seeded fault can change what passes. By default nothing is changed.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::agent_loop::{Choose, Entry, Limits};
use harnesscheck_protocol::rpc::Message;

use crate::halt::CallFailure;
use crate::token::{Frame, Operation, Session, Token};

#[derive(Clone, Copy)]
pub(crate) struct Hooks {
    /// The aliases that a request is to be tried on.
    pub(crate) aliases: fn(&mut Vec<&str>, &Chat),
    /// A request, and how many aliases were tried before this one.
    pub(crate) request: fn(&mut Chat, usize),
    /// The answer to one HTTP request.
    pub(crate) answer: fn(&mut Result<Reply, harnesscheck_clients::Error>),
    /// The model's reply, and the request that it is to.
    pub(crate) reply: fn(&mut Reply, &Chat),
    /// Why an alias gave no reply.
    pub(crate) failure: fn(&mut CallFailure),
    pub(crate) wait: fn(Duration) -> Duration,
    /// A route, and what it is about to be held against.
    pub(crate) route: fn(&mut Vec<String>, &mut Choose),
    /// A conversation that is about to be summarised, and the place of the first message that is kept.
    pub(crate) summary: fn(&mut Frame, &mut usize, &Limits),
    pub(crate) entries: fn(&mut Vec<Entry>),
    /// A token, as it is saved after a step.
    pub(crate) saving: fn(&mut Token),
    /// A token, as it is read back.
    pub(crate) token: fn(&mut Token),
    pub(crate) to_agent: fn(&mut Message),
    pub(crate) from_agent: fn(&mut Message),
    /// The session in which the agent asks permission for an operation.
    pub(crate) question: fn(&mut Session, &Operation),
    /// The files that have changed in a workspace.
    pub(crate) diff: fn(&mut BTreeSet<&String>, &Path),
}

impl Hooks {
    pub(crate) const NONE: Self = Self {
        aliases: |_, _| {},
        request: |_, _| {},
        answer: |_| {},
        reply: |_, _| {},
        failure: |_| {},
        wait: |wait| wait,
        route: |_, _| {},
        summary: |_, _, _| {},
        entries: |_| {},
        saving: |_| {},
        token: |_| {},
        to_agent: |_| {},
        from_agent: |_| {},
        question: |_, _| {},
        diff: |_, _| {},
    };
}
