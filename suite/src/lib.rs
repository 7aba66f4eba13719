//! The conformance suite: loads the corpus, drives an adapter, and judges what it did.
//!
//! Data flows one way. A [`Corpus`] gives a [`Profile`] its [`Case`]s. A [`Candidate`] is an adapter
//! that has been through `initialize`, and a [`Bench`] runs one case at a time against it, playing
//! the model and the tools. The case's family then judges what was observed.
//!
//! This crate does not depend on any reference implementation, so it cannot ask one what is right.

mod acx;
mod adapter;
mod agent_loop;
mod bench;
mod candidate;
mod corpus;
mod explore;
mod family;
mod harness;
mod json;
mod kapso;
mod machine;
mod pattern;
mod secrets;
mod shape;
mod smoke;
mod stage;
mod trace;
mod world;

pub use adapter::{Fault, Launcher, Limit, SIGNING_KEY_VARIABLE, Symptom};
pub use bench::{Bench, Examined};
pub use candidate::Candidate;
pub use corpus::{Case, Corpus, CorpusError, Draft, Files, Lock, Profile, Ruling, schemas};
pub use explore::{Explorer, Specimen};
pub use machine::Need;
pub use pattern::{Pattern, PatternError};
pub use secrets::{redact, redact_known};
pub use smoke::{Probe, smoke};
