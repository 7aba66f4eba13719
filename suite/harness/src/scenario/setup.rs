//! A scenario as the driver runs it, and where a witness can run without changing what it tests.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_world::WorldConfig;

use super::names::TARGET;
use super::package::Package;
use super::steps::{Crash, Host, Inspection, ReadBack, Step, Worker};

/// The most tools that a case may have: some runtimes can register no more.
pub(super) const MAX_TOOLS: usize = 16;

pub struct Scenario {
    pub(crate) packages: BTreeMap<String, Package>,
    pub(crate) world: WorldConfig,
    pub(crate) host: Host,
    pub(crate) workers: BTreeMap<String, Worker>,
    pub(crate) lease_ms: u64,
    pub(crate) steps: Vec<Step>,
    pub(crate) crash: Option<Crash>,
    pub(crate) read_back: Option<ReadBack>,
    /// What to look at after the last step.
    pub(crate) at_the_end: Inspection,
}

impl Scenario {
    fn has_step(&self, is_meant: fn(&Step) -> bool) -> bool {
        self.steps.iter().any(is_meant)
    }

    pub(crate) fn kills(&self) -> bool {
        self.crash.is_some()
            || !self.workers.is_empty()
            || self.has_step(Step::is_restart)
            || self.read_back == Some(ReadBack::AlsoAfterARestart)
    }

    pub(crate) fn reads_mind(&self) -> bool {
        self.at_the_end.mind
            || self.has_step(|step| matches!(step, Step::Check(check) if check.mind))
    }

    /// Each list of allowed tools that the host, a worker or a change of authority has.
    pub(super) fn tool_lists(&self) -> impl Iterator<Item = &BTreeSet<String>> {
        let changes = self.steps.iter().filter_map(|step| match step {
            Step::Restart(host) | Step::Authorize(host) => Some(host),
            _ => None,
        });
        let of_workers = self.workers.values().map(|worker| &worker.host);
        let hosts = changes.chain(of_workers).chain([&self.host]);
        hosts
            .flat_map(|host| [&host.policy, &host.principal, &host.target])
            .flatten()
    }

    /// A runtime may count the Evaluations that it has run in the version of its Mind.
    pub(crate) fn allows_a_witness(&self) -> bool {
        !self.reads_mind()
    }

    /// Among workers it would have a lease of its own, and the kill might not reach its worker.
    pub(crate) fn allows_a_suspended_witness(&self) -> bool {
        self.allows_a_witness() && self.workers.is_empty()
    }

    /// A list of allowed tools stays as it is written: an empty one tests something of its own.
    pub(crate) fn allows_a_witness_tool(&self) -> bool {
        let is_reached = self.workers.values().all(|worker| worker.reaches(TARGET));
        is_reached && self.world.tools.len() < MAX_TOOLS && self.tool_lists().next().is_none()
    }

    /// Whether a recovery or a takeover could go wrong with no witness to show when it is over.
    pub(crate) fn recovers_without_a_witness(&self) -> bool {
        if self.has_step(Step::is_restart) {
            return !self.allows_a_suspended_witness();
        }
        let recovers = self.has_step(|step| match step {
            Step::Race(step) => matches!(**step, Step::Recover),
            step => matches!(step, Step::Recover | Step::Join(_) | Step::Outlast),
        });
        // Measuring takes a kill. A `recover` with no work under way is also asked of runtimes that
        // cannot outlive one.
        recovers && (self.kills() || self.has_step(|step| matches!(step, Step::Hold(_))))
    }
}
