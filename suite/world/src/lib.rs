//! The mock world: a model, an MCP server and an ACP agent on loopback. It knows no family.
//!
//! A [`WorldConfig`] says what they answer. The model chooses its reply by the marker in the request, or gives the
//! replies of an [`InOrder`] one after another. Every model request, tool call and prompt goes into one [`Log`], which
//! is the record that a judge trusts, and the [`World`] can hold any of them until the runner has acted.

mod acp;
mod answer;
mod chat;
mod config;
mod delivery;
mod endpoints;
mod http;
mod latency;
mod lenient;
mod listener;
mod log;
mod marker;
mod mcp_server;
mod model;
mod model_server;
mod secrets;
mod server;
mod state;
mod witness;
mod world;

pub use acp::{AcpAction, AcpAgent, AcpConfig, AcpRecord, write_file};
pub use answer::Interrupt;
pub use chat::{ChatMessage, ChatRequest, Role};
pub use config::{Tool, WorldConfig, present};
pub use endpoints::Endpoints;
pub use latency::Latency;
pub use listener::take_accept_error;
pub use log::{Call, Chat, Detail, Log, Tick};
pub use marker::markers_in;
pub use mcp_server::TOKEN_VARIABLE;
pub use model::{Endpoint, InOrder, InOrderMemory, Reply};
pub use secrets::{SECRET_PREFIX, holds_a_secret, random_hex};
pub use server::Server;
pub use state::{Moment, State, Trigger};
pub use witness::Witness;
pub use world::{Events, World};
