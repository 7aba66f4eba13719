//! The state of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_engine::{CaseContext, CaseError, Limit};
use harnesscheck_protocol::harness::{self as wire, State};
use harnesscheck_world::{Tick, Witness, World};

use crate::observed::{Facts, Note, Plan, Reading, Stall};
use crate::scenario::{Host, Scenario};

/// What the Principal asks for in every Evaluation.
pub(super) const INPUT: &str = "Please begin.";

/// Why a run ends before its last step.
pub(super) enum Stop {
    CaseError(CaseError),
    /// What it waited for will not come.
    Stall(String, Stall),
}

impl<E: Into<CaseError>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::CaseError(error.into())
    }
}

pub(super) struct Driver<'d, 's, 'a> {
    pub(super) scenario: &'d Scenario,
    pub(super) plan: Plan,
    pub(super) context: &'d mut CaseContext<'s, 'a>,
    pub(super) world: Arc<World>,
    pub(super) folder: PathBuf,
    /// Counts the `fresh` steps, each of which needs an empty state folder.
    pub(super) generation: usize,
    pub(super) host: Host,
    pub(super) running_workers: BTreeSet<String>,
    pub(super) frozen_workers: BTreeSet<String>,
    pub(super) is_racing: bool,
    /// The folder that holds each package that was written.
    pub(super) package_dirs: BTreeMap<String, PathBuf>,
    /// The last that was sent for each Evaluation.
    pub(super) decisions: BTreeMap<String, wire::Approve>,
    pub(super) witness: WitnessProgress,
    pub(super) facts: Facts,
    pub(super) notes: Vec<(Tick, Note)>,
    pub(super) readings: Vec<Reading>,
    pub(super) pauses: Vec<String>,
}

#[derive(Default)]
pub(super) struct WitnessProgress {
    pub(super) is_installed: bool,
    /// The id of the one that has started, and has not been waited for.
    pub(super) running: Option<String>,
    /// The runtime was killed while that one ran.
    pub(super) was_killed: bool,
    pub(super) has_finished: bool,
    /// The runtime cannot run one, or not beside the scenario's own Evaluations.
    pub(super) is_given_up: bool,
}

impl<'d, 's, 'a> Driver<'d, 's, 'a> {
    pub(super) fn new(
        scenario: &'d Scenario,
        plan: Plan,
        context: &'d mut CaseContext<'s, 'a>,
    ) -> io::Result<Self> {
        let mut config = scenario.world.clone();
        let limits = context.limits.values().map(|limit| (*limit).min(4096));
        config.most_calls = 256 + 4 * limits.sum::<u64>() as usize;
        Witness::add_to(&mut config, scenario.allows_a_witness_tool())?;
        let world = context.start_world(config)?;
        world.state().triggers = plan.triggers.iter().cloned().collect();
        Ok(Self {
            scenario,
            plan,
            folder: context.folder()?,
            context,
            world,
            generation: 0,
            host: scenario.host.clone(),
            running_workers: BTreeSet::new(),
            frozen_workers: BTreeSet::new(),
            is_racing: false,
            package_dirs: BTreeMap::new(),
            decisions: BTreeMap::new(),
            witness: WitnessProgress::default(),
            facts: Facts::default(),
            notes: Vec::new(),
            readings: Vec::new(),
            pauses: Vec::new(),
        })
    }

    pub(super) fn note(&mut self, note: Note) {
        self.notes.push((self.world.tick(), note));
    }

    pub(super) fn id_of(&self, label: &str) -> Option<String> {
        self.facts.evaluations.get(label)?.id.as_ref().ok().cloned()
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.facts.evaluations.keys().cloned().collect()
    }

    pub(super) fn timeout(&self, limit: Limit) -> Duration {
        self.context.launcher().timeout(limit)
    }

    /// A timeout scale below 1 never shortens it, since ordinary delays would then lose it.
    pub(super) fn lease(&self) -> Duration {
        let lease = Duration::from_millis(self.scenario.lease_ms);
        lease.max(self.context.launcher().scaled(lease))
    }

    pub(super) fn ask_state(
        &mut self,
        evaluation: String,
        timeout: Duration,
    ) -> Result<State, CaseError> {
        let timeout_ms = timeout.as_millis().try_into().unwrap_or(u64::MAX);
        let request = wire::Await {
            evaluation,
            timeout_ms,
        };
        self.context
            .poll(&request, |state| *state == State::Running)
    }
}

pub(super) fn limit_of_progress(is_after_a_kill: bool) -> Limit {
    match is_after_a_kill {
        true => Limit::Recovery,
        false => Limit::Answer,
    }
}
