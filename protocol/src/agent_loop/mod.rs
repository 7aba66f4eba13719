//! The methods of the `loop` family: the operations of an engine with the basic, deep and acp harnesses.

mod activation;
mod manifest;
mod project;

pub use crate::harness::Done;
pub use activation::*;
pub use manifest::*;
pub use project::*;

/// The family's name in `initialize`.
pub const FAMILY: &str = "loop";

/// The declared limit that says at which identical tool call the loop guard trips.
pub const LOOP_GUARD_CALLS: &str = "loop_guard_calls";

crate::methods::methods! {
    "loop/configure": Configure => Configured,
    "loop/close": Close => Done,
    "loop/start": Start => Started,
    "loop/await": Await => Status,
    "loop/pause": Pause => Done,
    "loop/resume": Resume => Done,
    "loop/ledger": ReadLedger => Ledger,
}
