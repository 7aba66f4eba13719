//! Generated histories of one deployment, for bugs of the catalog, of defaults and of what a restart keeps.
//!
//! Each of the drawn [`actions`] changes a small model of the [`deployment`], and adds the steps that do the same to
//! the runtime. Whatever the runtime lets one read is compared with that model, on the way and at the end.

mod actions;
mod catalog;
mod deployment;
mod package;

use std::collections::BTreeSet;

use actions::Action;
use deployment::Deployment;
use harnesscheck_engine::Model;
use proptest::collection;
use proptest::strategy::Strategy;
use serde_json::{Value, json};

pub(crate) struct Histories;

#[derive(Debug)]
pub(crate) struct Choices(Vec<Action>);

const RULINGS: [&str; 5] = [
    "approvals",
    "authority-at-the-start",
    "hashes-are-relative",
    "reinstalling",
    "resuming-is-required",
];

impl Model for Histories {
    const NAME: &'static str = "histories";
    const PROFILE: &'static str = "harness-durable";
    /// Installs, defaults, starts, decisions, rewrites, changes of authority and restarts.
    const UNIT: &'static str = "actions";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        collection::vec(actions::action(), 0..40).prop_map(Choices)
    }

    /// Proptest tries to drop each action only once, before it has simplified the others.
    fn pruned(Choices(actions): &Choices) -> Vec<Choices> {
        let without = |index: usize| [&actions[..index], &actions[index + 1..]].concat();
        (0..actions.len()).map(without).map(Choices).collect()
    }

    fn write(Choices(actions): &Choices, claimed: &BTreeSet<String>) -> (Value, usize) {
        let mut deployment = Deployment::new(claimed);
        actions.iter().for_each(|action| deployment.take(action));
        let history = deployment.finish();
        let case = json!({
            "clauses": ["harness/5.2/exact-binding", "harness/12/records-are-durable"],
            "rulings": RULINGS.map(|id| format!("harness/ruling/{id}")),
            "features": history.features,
            "limits": history.limits,
            "why": "A generated history. The catalog, the Bindings, the ends and the effects must be those of a model.",
            "since": 2,
            // A history may hold refusals, so the control is a run of one plain package.
            "package": {"base": "minimal"},
            "edit": history.scenario,
            "expect": history.expect,
        });
        (case, history.size)
    }
}
