//! The command, end to end, as a user would run it.

mod adapters;
mod cartridges;
mod check;
mod corpus;
mod desk;
mod exchange;
mod exploring;
mod harnesses;
mod known_failures;
mod running;
mod signing;
