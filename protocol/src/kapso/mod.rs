//! The methods of the `kapso` family: checking and loading a harness, and the engine around it.

mod campaign;
mod loading;
mod machine;

pub use campaign::*;
pub use loading::*;
pub use machine::*;

/// The family's name in `initialize`.
pub const FAMILY: &str = "kapso";

crate::methods::methods! {
    "kapso/check": Check => Report,
    "kapso/load": Load => Loaded,
    "kapso/update": Update => Updated,
    "kapso/build": Build => Outcome,
    "kapso/session": RunSession => Outcome,
    "kapso/attempt": Attempt => Judged,
    "kapso/deliver": Deliver => Delivery,
    "kapso/resume": Resume => Outcome,
    "kapso/deploy": Deploy => Outcome,
    "kapso/learn": Learn => Learned,
}
