//! Blocking clients for an OpenAI-compatible chat endpoint and for an MCP server over Streamable HTTP.
//!
//! Neither sends a request twice by itself: whether that is safe is for the caller to know. Each
//! contacts only the URL that it is given, and keeps its credential out of every error.

pub mod chat;
mod endpoint;
mod lenient;
pub mod mcp;

pub use endpoint::{Endpoint, Error};
pub use lenient::or_default;
