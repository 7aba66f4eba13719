//! The types that a fixture is parsed into, and the checks that are made when it is loaded.

mod action;
mod checks;
mod expect;
pub(crate) mod inputs;
pub(crate) mod keys;
mod markers;
mod read;
pub(crate) mod recipe;
mod variables;

pub(crate) use action::Action;
pub(crate) use expect::{Acceptance, Again, COMPONENTS, Expect, ExpectedLeak, Property, Records};
pub(crate) use read::{Scenario, read};
pub(crate) use variables::VARIABLES;
