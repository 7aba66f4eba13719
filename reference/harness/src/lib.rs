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
mod error;
mod evaluation;
mod failures;
mod ids;
mod plan;
mod records;
mod runtime;
mod seeded_faults;
mod selection;
mod service;
mod store;
mod workers;

pub use error::Error;
pub use runtime::Runtime;
pub use service::Service;
pub use store::Storage;
