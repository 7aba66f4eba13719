//! Generated programs and kills, for bugs of recovery.
//!
//! The [`choices`] of a scenario are written as a [`program`] whose calls and result are known by construction, and
//! that becomes a [`case`].

mod case;
mod choices;
mod program;

use std::collections::BTreeSet;

use choices::Choices;
use harnesscheck_engine::Model;
use proptest::strategy::Strategy;
use serde_json::Value;

pub(crate) struct Programs;

impl Model for Programs {
    const NAME: &'static str = "programs";
    const PROFILE: &'static str = "harness-durable";
    /// Calls and inferences. One in a loop counts once.
    const UNIT: &'static str = "effects";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        choices::choices()
    }

    fn pruned(choices: &Choices) -> Vec<Choices> {
        choices.pruned()
    }

    fn write(choices: &Choices, claimed: &BTreeSet<String>) -> (Value, usize) {
        case::write(choices, claimed)
    }
}
