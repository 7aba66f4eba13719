//! What a model that answers in order is told to say.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use crate::answer::Interrupt;
use crate::response::Cut;

/// One list of replies behind several endpoints. Each request gets the next reply, whichever endpoint it comes to.
#[derive(Debug, Clone)]
pub struct InOrder {
    pub endpoints: BTreeMap<String, Endpoint>,
    pub replies: Vec<Reply>,
    /// Requests that differ only in a last message with all of these tags count as the same request.
    pub trailer_tags: &'static [&'static str],
    /// Structured output goes under this key, if the tool that asks for it has a parameter of that name.
    pub structured_key: &'static str,
}

/// How one endpoint behaves.
#[derive(Debug, Clone, Default)]
pub struct Endpoint {
    /// The statuses of its first requests. With 200, the request gets the next reply.
    pub statuses: Vec<u16>,
    /// The status of every later request.
    pub always: Option<u16>,
    pub retry_after: Option<String>,
    /// `Retry-After` as the date that is this far away.
    pub retry_at: Option<Duration>,
    /// It takes only a key that no other endpoint has.
    pub has_own_key: bool,
    /// It takes requests, and never answers.
    pub stalls: bool,
    /// Its port refuses connections for this long after the first request to any endpoint.
    pub closed_for: Duration,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub text: Option<String>,
    /// Each tool, by the case's name for it, and its arguments.
    pub calls: Vec<(String, Value)>,
    /// It is sent as a call of the first tool that the request offers, or else as text.
    pub structured: Option<Value>,
    /// Of the request, and of the reply.
    pub tokens: [u64; 2],
    pub delay: Duration,
    /// It is done once, while the first request for this reply is held.
    pub interrupt: Option<Interrupt>,
    /// How its first delivery is lost. The next request gets it whole.
    pub cut: Option<Cut>,
}
