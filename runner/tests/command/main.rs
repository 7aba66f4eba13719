//! The command, end to end, as a user would run it.

mod adapters;
mod cartridges;
mod check;
mod corpus;
mod desk;
mod editing;
mod exchange;
mod exploring;
mod harnesses;
mod implementing;
mod known_failures;
mod limits;
mod publishing;
mod released_formats;
mod running;
mod signing;
