//! The types that a case is parsed into, and the checks that are made on loading it.

mod checks;
pub(crate) mod expect;
mod names;
mod package;
mod read;
mod setup;
mod show;
mod steps;

pub(crate) use expect::{Expect, Expectations};
pub(crate) use names::{MAIN, PACKAGE_DIR, PRINCIPAL, PROPERTY, TARGET};
pub(crate) use package::{Extra, Package, fill};
pub(crate) use read::{Written, read};
pub(crate) use setup::Scenario;
pub(crate) use show::show;
pub(crate) use steps::{
    Completion, Crash, Host, Inspection, ReadBack, SetDefault, Start, Step, Sweep,
};
