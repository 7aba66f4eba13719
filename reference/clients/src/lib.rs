//! Blocking clients for a model and for an MCP server over Streamable HTTP.
//!
//! Neither repeats a request that the server may have acted on: whether that is safe is for the caller to know. Each
//! contacts only the URL that it is given, and keeps its credential out of every error.

pub mod chat;
mod endpoint;
mod events;
mod lenient;
pub mod mcp;

pub use endpoint::{Endpoint, Error, crypto_provider};
pub use lenient::or_default;
