//! Running a scenario against the adapter, and collecting what happened.

mod accounts;
mod activation;
mod driver;
mod histories;
mod observe;
mod project;
mod requests;
mod world_config;

pub(crate) use driver::{drive, measure_recovery};
