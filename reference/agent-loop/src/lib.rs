//! An engine with the `basic`, `deep` and `acp` harnesses.
//!
//! An activation is one turn of one agent. Each step of it is committed to SQLite together with what
//! it cost, so a pause or a crash loses only the step in flight. [`Service`] is the engine as an
//! adapter, with or without a seeded fault.

mod acp;
mod budget;
mod config;
mod engine;
mod error;
mod field;
mod halt;
mod hooks;
mod native;
mod provider;
mod sandbox;
mod seeded_faults;
mod service;
mod store;
mod token;
mod turn;
mod workspace;

pub use service::Service;
