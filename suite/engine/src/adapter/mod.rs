//! One adapter process, and the conversation with it.

mod connection;
mod process;
mod response;
mod starts;

pub(crate) use connection::Adapter;
pub use process::{enclosing_run, own_run};
pub(crate) use starts::{StartCost, StartSlot, processor_time_of_children};
