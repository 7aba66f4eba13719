//! The mock world: a model, an MCP server and an ACP agent on loopback. It knows no family.
//!
//! A [`WorldConfig`] says what they answer. The model speaks three APIs, and reads each request into one
//! [`Conversation`]. It chooses its reply by the marker in the request, or gives the replies of an [`InOrder`] one
//! after another. Every model request, tool call and prompt goes into one [`Log`], which is the record that a
//! judge trusts, and the [`World`] can hold or cut any of them.

mod acp;
mod answer;
mod completion;
mod config;
mod conversation;
mod delivery;
mod endpoints;
mod http;
mod latency;
mod lenient;
mod listener;
mod log;
mod marker;
mod mcp;
mod model;
mod model_server;
mod response;
mod secrets;
mod server;
mod state;
mod wire;
mod witness;
mod world;

pub use acp::{AcpAction, AcpAgent, AcpConfig, AcpRecord, PromptWork, write_file};
pub use answer::Interrupt;
pub use config::{McpFeature, Tool, WorldConfig, present};
pub use conversation::{Conversation, Message, OfferedTool, Role};
pub use endpoints::Endpoints;
pub use latency::Latency;
pub use listener::take_accept_error;
pub use log::{Call, Chat, Detail, Log, Service, Tick, Wires};
pub use marker::markers_in;
pub use mcp::TOKEN_VARIABLE;
pub use model::{Endpoint, InOrder, InOrderMemory, Reply};
pub use response::Cut;
pub use secrets::{SECRET_PREFIX, holds_a_secret, random_hex};
pub use server::Server;
pub use state::{Moment, State, Trigger};
pub use witness::Witness;
pub use world::{Events, World};
