//! The machine that the runner is on. Its faults must never be taken for the implementation's.

pub(crate) mod cleanup;
mod needs;
pub(crate) mod watch;

pub use needs::{check_need, find_program, python};
