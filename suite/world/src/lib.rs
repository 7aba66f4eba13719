//! The mock world: a model endpoint and an MCP tool server on loopback, which play a case's script
//! and keep the record that the judge trusts.

mod completion;
mod config;
mod dialogue;
mod events;
pub mod http;
mod latency;
mod listener;
mod log;
mod marker;
mod model;
mod server;
mod tools;
mod witness;
mod world;

use std::io;

pub use completion::Completion;
pub use config::{Tool, WorldConfig, present};
pub use events::Events;
pub use latency::Latency;
pub use listener::{Listener, take_accept_error};
pub use log::{Call, Detail, Log, Tick};
pub use marker::markers_in;
pub use server::Server;
pub use witness::Witness;
pub use world::{Moment, State, Trigger, World};

/// Starts each credential that the world makes up, so that one is recognised wherever it turns up.
pub const SECRET_PREFIX: &str = "hcsecret";

pub fn random_hex() -> io::Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(hex::encode(bytes))
}

fn new_secret() -> io::Result<String> {
    Ok(format!("{SECRET_PREFIX}{}", random_hex()?))
}

pub fn holds_a_secret(text: &str) -> bool {
    text.contains(SECRET_PREFIX)
}
