//! The reference Harness runtime: HNS packages on SQLite or PostgreSQL, an OpenAI-compatible model and MCP tools.
//!
//! A [`Runtime`] keeps each Evaluation as one durable record: its machines, its budgets and the work
//! that it waits for. Every event loads that record, advances it without I/O, commits it, and only
//! then sends what is due. So a process may die at any point, and another goes on from the record.
//!
//! [`Service`] answers the adapter protocol with it. Nothing here knows of any case.

mod authority;
mod deployment;
mod dispatch;
mod engine;
mod evaluation;
mod faults;
mod plan;
mod records;
mod runtime;
mod service;
mod store;
mod workers;

pub use runtime::Runtime;
pub use service::Service;
pub use store::Storage;

/// Why the runtime could not do what it was asked. A refusal is no error, but a result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the store failed: {0}")]
    Store(Box<dyn std::error::Error + Send + Sync>),
    #[error("the configuration is wrong: {0}")]
    Configuration(String),
    #[error("another process has changed the record")]
    Conflict,
    #[error("the runtime is not open")]
    Closed,
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// The names of some tools.
type Tools = std::collections::BTreeSet<String>;

/// `sha256:` and the hash of a value in the canonical form of RFC 8785.
fn digest(value: &serde_json::Value) -> String {
    let canonical = serde_json_canonicalizer::to_vec(value).expect("a `Value` is JSON");
    harnesscheck_reference_common::sha256(canonical)
}

/// Random, so that ids differ between runtimes that share a store or a tool server.
fn new_id(kind: &str) -> Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Store(cause.to_string().into()))?;
    Ok(format!("{kind}-{}", hex::encode(bytes)))
}
