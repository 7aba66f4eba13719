//! What happened in one run of a scenario.

use std::collections::BTreeMap;
use std::time::Duration;

use harnesscheck_engine::Limit;
use harnesscheck_protocol::harness::{
    Acceptance, Audit, Binding, Failure, Mind, Package, PackageRef, Records, State, Wait,
};
use harnesscheck_reports::Delivery;
use harnesscheck_world::{Call, Latency, Log, Tick, Trigger, WorldConfig};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Observed {
    pub(crate) plan: Plan,
    /// As they stood when the run ended.
    pub(crate) facts: Facts,
    pub(crate) notes: Vec<(Tick, Note)>,
    /// What `read_back` found: one reading, and perhaps another after a restart.
    pub(crate) readings: Vec<Reading>,
    /// What the run was waiting for, if it ended before its last step, and why it gave up.
    pub(crate) stall: Option<(String, Stall)>,
    /// The moments at which the runtime could have been killed with no call under way.
    pub(crate) pauses: Vec<String>,
    pub(crate) latency: Latency,
}

/// Where a run kills the runtime, beyond its `restart` steps.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) triggers: Vec<Trigger>,
    /// Which pause it kills at: each start is one, and each wait or end that is reported.
    pub(crate) pause: Option<usize>,
    /// The calls of an earlier run with no kill, in order, if there was such a run.
    pub(crate) calls_without_kill: Option<Vec<String>>,
    /// What was measured before this run.
    pub(crate) latency: Latency,
}

/// What a step found, which the facts at the end no longer show.
pub(crate) enum Note {
    /// The facts at a `check` step.
    Check(Box<Facts>),
    /// The labelled Evaluation stood like this when a step was to decide its approval.
    NoApprovalToDecide(String, Box<Evaluation>),
    /// A step waited for a call of this name, until the Evaluations stood like this.
    CallNotMade(String, Vec<Evaluation>),
    /// The plan had a kill at a call of this name, which never came.
    KillNotReached(String),
    UnknownToWorker {
        label: String,
        worker: String,
    },
}

/// All that a runtime keeps, as it was read after the last step.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) catalog: Vec<Package>,
    /// Each Evaluation that started, by label.
    pub(crate) evaluations: BTreeMap<String, Stored>,
    /// For each Objective with a default, what a new Evaluation of it was bound to. Only the last reading has them.
    pub(crate) defaults: BTreeMap<String, Result<Option<Binding>, Failure>>,
}

/// What a runtime keeps of one Evaluation.
pub(crate) struct Stored {
    pub(crate) state: State,
    pub(crate) binding: Option<Binding>,
    pub(crate) audit: Audit,
    /// Only where the case reads records.
    pub(crate) records: Option<Records>,
}

/// A request that chose a package, with the number of packages that had been accepted by then.
#[derive(Debug, Clone)]
pub(crate) struct Choice {
    pub(crate) reference: PackageRef,
    pub(crate) accepted: usize,
    /// The Objective whose default it is.
    pub(crate) objective: Option<String>,
}

pub(crate) enum Stall {
    /// The runtime made more calls than the scenario could need.
    EndlessCalls(usize),
    /// Nothing happened for the whole timeout of this limit.
    Silence(Limit, Duration, Circumstance),
}

pub(crate) enum Circumstance {
    AnotherCallWasHeld,
    /// With a lease of this length.
    WorkerWasLost(Duration),
    NothingWasRunning,
}

#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// The world's record, which outranks everything below.
    pub(crate) log: Log,
    pub(crate) installs: BTreeMap<String, Result<Package, Failure>>,
    /// The packages that the open runtime has accepted, by label.
    pub(crate) accepted: Vec<String>,
    /// The last default that the open runtime has accepted for each Objective.
    pub(crate) defaults: BTreeMap<String, Choice>,
    /// The Objectives whose default could not be set.
    pub(crate) refused_defaults: BTreeMap<String, Failure>,
    pub(crate) evaluations: BTreeMap<String, Evaluation>,
    pub(crate) catalog: Option<Vec<Package>>,
    pub(crate) first_mind: Option<Mind>,
    pub(crate) mind: Option<Mind>,
    pub(crate) kills: Vec<Kill>,
    /// When an Evaluation was seen to wait for approval of a tool, or with `None`, all had ended.
    pub(crate) idle_at: Vec<(Tick, Option<String>)>,
    /// When a call of a tool was approved.
    pub(crate) approvals: Vec<(Tick, String)>,
    /// To each `verify`, `invalidate` and `complete` step.
    pub(crate) answers: Vec<Acceptance>,
}

impl Facts {
    pub(crate) fn installed(&self, label: &str) -> Option<&Package> {
        self.installs.get(label)?.as_ref().ok()
    }

    pub(crate) fn any_install_was_refused(&self) -> bool {
        self.installs.values().any(Result::is_err)
    }

    /// That of a refused install, or else of an Evaluation.
    pub(crate) fn first_failure(&self) -> Option<&Failure> {
        let refusals = self
            .installs
            .values()
            .filter_map(|install| install.as_ref().err());
        let failures = self.evaluations.values().filter_map(Evaluation::failure);
        refusals.chain(failures.map(|(_, failure)| failure)).next()
    }

    /// What became of the non-idempotent calls that were interrupted, if there were any.
    pub(crate) fn delivery(&self, world: &WorldConfig) -> Option<Delivery> {
        let calls = self.log.calls.iter().enumerate();
        let effects =
            calls.filter(|(_, call)| call.is_tool() && world.is_non_idempotent(&call.name));
        let deliveries = effects.map(|(index, call)| {
            let was_killed = self.log.killed_between(call.arrived, Tick::MAX);
            if self.is_retry(index) {
                Some(Delivery::AtLeastOnce)
            } else {
                (was_killed && call.answered.is_none()).then_some(Delivery::AtMostOnce)
            }
        });
        deliveries.max().flatten()
    }

    /// Whether a call only repeats an earlier one: a tool call under a known work id, or a model
    /// request for the turn that its marker was last asked, with nothing new from that runtime between.
    pub(crate) fn is_retry(&self, index: usize) -> bool {
        let (earlier, call) = (&self.log.calls[..index], &self.log.calls[index]);
        if call.is_tool() {
            return call.work_id().is_some()
                && earlier.iter().any(|other| other.is_same_work(call));
        }
        let Some(last) = earlier.iter().rposition(|other| other.name == call.name) else {
            return false;
        };
        earlier[last].is_same_work(call) && (earlier[last].answered.is_none() || last + 1 == index)
    }

    /// Each call but the retries, with its place in the log.
    pub(crate) fn distinct_calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        let calls = self.log.calls.iter().enumerate();
        calls.filter(|(index, _)| !self.is_retry(*index))
    }

    /// The first delivery of each tool effect.
    pub(crate) fn effects(&self) -> Vec<&Call> {
        let calls = self.distinct_calls().map(|(_, call)| call);
        calls.filter(|call| call.is_tool()).collect()
    }
}

/// A kill, or a freeze.
#[derive(Clone)]
pub(crate) struct Kill {
    pub(crate) at: Tick,
    pub(crate) worker: String,
    /// The Evaluations that had started, and were not known to have ended.
    pub(crate) unfinished: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    Install,
    Start,
    Run,
}

/// The runtime's id for an Evaluation, or the refusal that kept it from starting.
pub(crate) type Started = Result<String, (Phase, Failure)>;

#[derive(Debug, Clone)]
pub(crate) struct Evaluation {
    /// The label of the package that `start` named.
    pub(crate) package: Option<String>,
    /// What its start named, or else its Objective's default at that time.
    pub(crate) choice: Option<Choice>,
    pub(crate) started: Tick,
    pub(crate) id: Started,
    pub(crate) state: State,
    /// The first terminal state that was reported.
    pub(crate) first_end: Option<State>,
    pub(crate) binding: Option<Binding>,
    pub(crate) audit: Option<Audit>,
    /// Each reading of them.
    pub(crate) records: Vec<Records>,
}

impl Evaluation {
    pub(crate) fn new(package: Option<String>, started: Tick, id: Started) -> Self {
        Self {
            package,
            choice: None,
            started,
            id,
            state: State::Running,
            first_end: None,
            binding: None,
            audit: None,
            records: Vec::new(),
        }
    }

    pub(crate) fn failure(&self) -> Option<(Phase, &Failure)> {
        match (&self.id, &self.state) {
            (Err((phase, failure)), _) => Some((*phase, failure)),
            (Ok(_), State::Failed { failure }) => Some((Phase::Run, failure)),
            (Ok(_), _) => None,
        }
    }

    /// Whether it stopped short, so that the steps which were to steer it have nothing to do.
    pub(crate) fn gave_up(&self) -> bool {
        self.failure().is_some() || self.state == State::Waiting(Wait::Reconciliation)
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        self.id.is_ok() && self.first_end.is_none()
    }

    pub(crate) fn waits_for_approval(&self) -> bool {
        matches!(self.state, State::Waiting(Wait::Approval { .. }))
    }

    pub(crate) fn was_refused_at_install(&self) -> bool {
        matches!(self.id, Err((Phase::Install, _)))
    }
}
