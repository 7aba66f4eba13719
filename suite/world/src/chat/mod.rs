//! The wire format of OpenAI's Chat Completions. No other part of the world knows it.

mod completion;
mod request;

pub(crate) use completion::{Completion, MODEL_NAME, list_models};
pub use request::{ChatMessage, ChatRequest, Role};
