//! The types that a case is parsed into, and the checks that are made on loading it.

mod expect;
mod read;
mod setup;
mod show;
mod steps;
mod tree;

pub(crate) use expect::{Expect, Refusal, WantedFinding};
pub(crate) use read::{VARIABLES, read};
pub(crate) use setup::{Campaign, Scenario, SessionRun};
pub(crate) use show::show;
pub(crate) use steps::{Commit, HookCall, Inspection, Options, Remotes, Step};
pub(crate) use tree::{Entry, Special, Tree};
