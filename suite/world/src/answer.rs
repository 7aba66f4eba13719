//! What a mock service makes of a call, before the world logs it and delivers the response.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::chat::Completion;
use crate::http::Response;
use crate::log::Detail;

/// What the runner does to the implementation while a call is held.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interrupt {
    Kill,
    Pause,
}

/// The reply that the model has chosen, before it is put into a wire format.
pub(crate) struct Choice {
    /// The marker or the endpoint.
    pub(crate) name: String,
    /// Which of the configured turns or replies it is.
    pub(crate) turn: Option<usize>,
    pub(crate) reply: Result<Completion, Response>,
    pub(crate) hold: Hold,
}

pub(crate) struct Answer {
    pub(crate) name: String,
    pub(crate) detail: Detail,
    pub(crate) succeeds: bool,
    pub(crate) response: Response,
    pub(crate) hold: Hold,
}

/// For how long a response is kept back: first for `delay`, and then until the runner has done `interrupt`.
#[derive(Default)]
pub(crate) struct Hold {
    pub(crate) delay: Duration,
    pub(crate) interrupt: Option<Interrupt>,
}
