//! The reply that the model has chosen, before it is put into a wire format.

use crate::answer::Hold;
use crate::chat::Completion;
use crate::http::Response;

pub(crate) struct Choice {
    /// The marker or the endpoint.
    pub(crate) name: String,
    /// Which of the configured turns or replies it is.
    pub(crate) turn: Option<usize>,
    pub(crate) reply: Result<Completion, Response>,
    pub(crate) hold: Hold,
}
