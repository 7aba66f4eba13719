//! Building a scenario's inputs, calling the adapter, and reading what the implementation wrote.

mod actions;
mod build;
mod cartridges;
mod database;
mod driver;
mod encoding;
mod exchange;
mod hosting;
mod inspect;
mod read_back;

pub(crate) use actions::drive;
