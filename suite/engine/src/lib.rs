//! Runs cases against an adapter, whatever their family.
//!
//! A [`Candidate`] is an adapter that has been through `initialize`. A [`Job`] runs one case at a time against it: it
//! gives the case's [`Family`] a [`CaseContext`], through which the family calls the adapter, kills it, and starts the
//! mock world. The family then judges what it observed, often with a [`Pattern`].
//!
//! This crate knows no family and no reference implementation, so it cannot ask one what is right.

mod adapter;
mod candidate;
mod context;
mod defects;
mod error;
mod explore;
mod family;
mod input;
mod job;
mod launcher;
mod machine;
mod pattern;
mod poll;
mod refusals;
mod secrets;
mod smoke;
mod spares;
mod trace;

pub use adapter::{enclosing_run, own_run};
pub use candidate::Candidate;
pub use context::{CLOSING, CaseContext, Starts};
pub use defects::{Change, Defect, Defective, edit_between, with_one_less};
pub use error::{CaseError, Symptom};
pub use explore::{AnyModel, GeneratedCase, Model, Series, register_model};
pub use family::{AnyFamily, Family, register};
pub use harnesscheck_world::{Service, Wires};
pub use input::{Shown, change_between, lay_out};
pub use job::{CaseRun, Job};
pub use launcher::{Launcher, Limit};
pub use machine::{check_need, find_program, python};
pub use pattern::{Outline, Pattern, Vocabulary};
pub use poll::{TICK, poll};
pub use secrets::{SIGNING_KEY_VARIABLE, redact, redact_known};
pub use smoke::{Finding, Probe, smoke};
pub use spares::Spares;
