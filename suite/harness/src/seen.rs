//! What was observed in one run of a scenario. The judge sees nothing else.

use std::collections::BTreeMap;

use harnesscheck_protocol::harness::{
    Acceptance, Audit, Binding, Failure, Mind, Package, Records, State, Wait,
};
use harnesscheck_world::{Log, Tick};

use super::expect::Phase;

#[derive(Debug, Default)]
pub(super) struct Seen {
    /// The world's record, which outranks everything below.
    pub(super) log: Log,
    pub(super) installs: BTreeMap<String, Result<Package, Failure>>,
    /// The packages that the open runtime has accepted, by label.
    pub(super) accepted: Vec<String>,
    /// The Objectives whose default could not be set.
    pub(super) refused_defaults: BTreeMap<String, Failure>,
    pub(super) evaluations: BTreeMap<String, Evaluation>,
    pub(super) catalog: Option<Vec<Package>>,
    pub(super) first_mind: Option<Mind>,
    pub(super) mind: Option<Mind>,
    pub(super) kills: Vec<Kill>,
    /// When an Evaluation was seen to wait for approval of a tool, or with `None`, all had ended.
    pub(super) rests: Vec<(Tick, Option<String>)>,
    /// When a call of a tool was approved.
    pub(super) approvals: Vec<(Tick, String)>,
    /// To each `verify`, `invalidate` and `complete` step.
    pub(super) answers: Vec<Acceptance>,
}

/// A kill, or a freeze.
#[derive(Debug)]
pub(super) struct Kill {
    pub(super) at: Tick,
    pub(super) worker: String,
    /// The Evaluations that had started, and were not known to have ended.
    pub(super) unfinished: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Evaluation {
    /// The label of the package that `start` named.
    pub(super) package: Option<String>,
    pub(super) started: Tick,
    /// The runtime's id for it, or the refusal that kept it from starting.
    pub(super) id: Result<String, (Phase, Failure)>,
    pub(super) state: State,
    /// The first terminal state that was reported.
    pub(super) first_end: Option<State>,
    /// The approval that was last decided, and how.
    pub(super) decision: Option<(String, bool)>,
    pub(super) binding: Option<Binding>,
    pub(super) audit: Option<Audit>,
    /// Each reading of them.
    pub(super) records: Vec<Records>,
}

impl Evaluation {
    pub(super) fn new(
        package: Option<String>,
        started: Tick,
        id: Result<String, (Phase, Failure)>,
    ) -> Self {
        Self {
            package,
            started,
            id,
            state: State::Running,
            first_end: None,
            decision: None,
            binding: None,
            audit: None,
            records: Vec::new(),
        }
    }

    pub(super) fn failure(&self) -> Option<(Phase, &Failure)> {
        match (&self.id, &self.state) {
            (Err((phase, failure)), _) => Some((*phase, failure)),
            (Ok(_), State::Failed { failure }) => Some((Phase::Run, failure)),
            (Ok(_), _) => None,
        }
    }

    /// Whether it stopped short, so that the steps which were to steer it have nothing to do.
    pub(super) fn gave_up(&self) -> bool {
        self.failure().is_some() || self.state == State::Waiting(Wait::Reconciliation)
    }

    pub(super) fn is_unfinished(&self) -> bool {
        self.id.is_ok() && self.first_end.is_none()
    }
}
