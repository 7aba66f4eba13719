//! The mock world: a model endpoint and an MCP tool server on loopback, which play a case's script
//! and keep the record that the judge trusts.

mod completion;
mod dialogue;
pub(crate) mod http;
mod latency;
mod listener;
mod log;
mod marker;
mod model;
mod scene;
mod script;
mod server;
mod tools;
mod witness;

use std::io;

pub(crate) use completion::Completion;
pub(crate) use latency::Latency;
pub(crate) use listener::Listener;
pub(crate) use log::{Call, Detail, Log, Tick};
pub(crate) use marker::markers_in;
pub(crate) use scene::{Moment, Scene, State, Trigger};
pub(crate) use script::{Script, Tool, present};
pub(crate) use server::Server;
pub(crate) use witness::Witness;

/// Starts each credential that the world makes up, so that one is recognised wherever it turns up.
pub(crate) const SECRET_PREFIX: &str = "hcsecret";

pub(crate) fn random_hex() -> io::Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(hex::encode(bytes))
}

fn new_secret() -> io::Result<String> {
    Ok(format!("{SECRET_PREFIX}{}", random_hex()?))
}

pub(crate) fn holds_a_secret(text: &str) -> bool {
    text.contains(SECRET_PREFIX)
}
