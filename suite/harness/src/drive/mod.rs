//! Running a scenario against an adapter, and recording what happens.
//!
//! `driver` has the state of one run. Each later file adds to it, and uses only those before it: `witness`,
//! `deployment`, `waiting`, `absence`, `records`, `read_back`, `workers`, `steps`.
//! `runs` decides which runs a scenario has.

mod absence;
mod deployment;
mod driver;
mod package;
mod read_back;
mod records;
mod runs;
mod steps;
mod waiting;
mod witness;
mod workers;

pub(crate) use runs::{first_run, later_plans, run};
