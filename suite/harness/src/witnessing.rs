//! Where a witness can run without changing what a scenario tests.

use super::TARGET;
use super::scenario::{MAX_TOOLS, Scenario};
use super::steps::{Host, Step};

impl Scenario {
    /// A runtime may count the Evaluations that it has run in the version of its Mind.
    pub(super) fn allows_a_witness(&self) -> bool {
        self.expectations().all(|expect| expect.mind.is_none())
    }

    /// Among workers it would have a lease of its own, and the kill might not reach its worker.
    pub(super) fn allows_a_suspended_witness(&self) -> bool {
        self.allows_a_witness() && self.workers.is_empty()
    }

    /// A list of allowed tools stays as it is written: an empty one tests something of its own.
    pub(super) fn allows_a_witness_tool(&self) -> bool {
        let is_reached = self.workers.values().all(|worker| {
            worker
                .targets
                .as_ref()
                .is_none_or(|targets| targets.contains(TARGET))
        });
        is_reached
            && self.world.tools.len() < MAX_TOOLS
            && self.hosts().all(|host| host.lists().next().is_none())
    }

    /// Whether a recovery or a takeover could go wrong with no witness to show when it is over.
    pub(super) fn recovers_without_a_witness(&self) -> bool {
        let has = |is_meant: fn(&Step) -> bool| self.steps.iter().any(is_meant);
        if has(|step| matches!(step, Step::Restart(_))) {
            return !self.allows_a_suspended_witness();
        }
        let recovers = has(|step| match step {
            Step::Race(step) => matches!(**step, Step::Recover),
            step => matches!(step, Step::Recover | Step::Join(_) | Step::Outlast),
        });
        // Measuring takes a kill. A `recover` with no work under way is also asked of runtimes that
        // cannot outlive one.
        let is_durable = !self.workers.is_empty()
            || self.crash.is_some()
            || has(|step| matches!(step, Step::Hold(_)));
        recovers && is_durable
    }

    /// The host, and every change to it.
    pub(super) fn hosts(&self) -> impl Iterator<Item = &Host> {
        let changes = self.steps.iter().filter_map(|step| match step {
            Step::Restart(host) | Step::Authorize(host) => Some(host),
            _ => None,
        });
        let of_workers = self.workers.values().map(|worker| &worker.host);
        changes.chain(of_workers).chain([&self.host])
    }
}
