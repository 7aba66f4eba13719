//! What a Harness case does: its host, its steps and its crashes, as written.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_world::{Moment, Trigger};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::expect::Alternatives;
use super::names::MAIN;

/// The tools that each of the host's three bounds allows. `None` is all of them.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Host {
    pub(crate) policy: Option<BTreeSet<String>>,
    pub(crate) principal: Option<BTreeSet<String>>,
    pub(crate) target: Option<BTreeSet<String>>,
}

impl Host {
    pub(crate) fn change(&mut self, changes: &Self) {
        self.policy = changes.policy.clone().or(self.policy.take());
        self.principal = changes.principal.clone().or(self.principal.take());
        self.target = changes.target.clone().or(self.target.take());
    }
}

/// One of several processes on one store.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Worker {
    /// It is not there until a `join` step.
    pub(crate) late: bool,
    /// The targets that it can reach. `None` is all of them.
    pub(crate) targets: Option<BTreeSet<String>>,
    /// How its authority differs from the others'.
    pub(crate) host: Host,
}

impl Worker {
    pub(crate) fn reaches(&self, target: &str) -> bool {
        self.targets.iter().all(|targets| targets.contains(target))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    Install(String),
    Rewrite {
        package: String,
        with: Option<String>,
    },
    Default(SetDefault),
    Start(Start),
    Await(String),
    Approve(String),
    Deny(String),
    ApproveAgain(String),
    Cancel(String),
    Hold(String),
    Reach(String),
    Release(String),
    Restart(Host),
    Authorize(Host),
    Recover,
    Fresh,
    Quiet,
    Check(#[schemars(with = "Alternatives")] Inspection),
    /// Has this Verifier check `main`.
    Verify(String),
    /// Withdraws the nth Verifier result of `main`.
    Invalidate(usize),
    Via(String),
    Join(String),
    /// A worker, or the one whose call of this name is held.
    Kill(String),
    Freeze(String),
    Wake,
    Outlast,
    Complete(Completion),
    /// Sends the step's request through every worker at once.
    Race(Box<Step>),
}

impl Step {
    pub(crate) fn is_restart(&self) -> bool {
        matches!(self, Self::Restart(_))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetDefault {
    pub(crate) objective: String,
    pub(crate) package: String,
    #[serde(default)]
    pub(crate) latest: bool,
    pub(crate) hash_of: Option<String>,
}

/// How often all state is read after the last step, to be compared with what the steps made.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReadBack {
    Once,
    AlsoAfterARestart,
}

/// What the driver must look at, so that an expectation can be judged. It asks the adapter for nothing else, so an
/// adapter that lacks one method loses few cases.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Alternatives")]
pub(crate) struct Inspection {
    /// One call more could break the expectation, so late calls must be waited for.
    pub(crate) counts_calls: bool,
    pub(crate) catalog: bool,
    pub(crate) mind: bool,
    pub(crate) evaluations: BTreeMap<String, Reads>,
}

/// What to read of an Evaluation, beside its state.
#[derive(Debug, Default)]
pub(crate) struct Reads {
    pub(crate) binding: bool,
    pub(crate) audit: bool,
    pub(crate) records: bool,
}

impl Inspection {
    pub(super) fn of(alternatives: &Alternatives) -> Self {
        let mut all = Self::default();
        for expect in &alternatives.0 {
            all.counts_calls |= expect.limits_calls();
            all.catalog |= expect.catalog.is_some();
            all.mind |= expect.mind.is_some();
            for (label, wanted) in &expect.evaluations {
                let reads = all.evaluations.entry(label.clone()).or_default();
                reads.binding |= wanted.binding.is_some();
                reads.audit |= wanted.audit.is_some();
                reads.records |= wanted.records.is_some();
            }
        }
        all
    }
}

impl From<Alternatives> for Inspection {
    fn from(alternatives: Alternatives) -> Self {
        Self::of(&alternatives)
    }
}

/// A result that is handed in for a call that the world has seen.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Completion {
    pub(crate) call: String,
    /// Which delivery's work id and token it bears. By default the first's.
    pub(crate) nth: Option<usize>,
    pub(crate) result: Value,
    /// The Evaluation that it is sent to, if not `main`.
    to: Option<String>,
    /// What is added to the token.
    #[serde(default)]
    pub(crate) fence: i64,
    /// A work id to bear instead.
    pub(crate) work: Option<String>,
}

impl Completion {
    pub(crate) fn evaluation(&self) -> &str {
        self.to.as_deref().unwrap_or(MAIN)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(crate) struct Start {
    #[serde(rename = "as")]
    label: Option<String>,
    pub(crate) package: Option<String>,
    pub(crate) objective: Option<String>,
    pub(crate) lease: Option<BTreeSet<String>>,
    #[serde(default)]
    pub(crate) latest: bool,
    pub(crate) hash_of: Option<String>,
    #[serde(default)]
    pub(crate) verifiers: BTreeSet<String>,
}

impl Start {
    pub(crate) fn label(&self) -> &str {
        let label = self.label.as_ref().or(self.package.as_ref());
        label.map_or(MAIN, String::as_str)
    }
}

impl<'de> Deserialize<'de> for Start {
    /// A string names the package.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let long_form = match Value::deserialize(deserializer)? {
            Value::String(package) => json!({"package": package}),
            other => other,
        };
        Self::deserialize(long_form).map_err(D::Error::custom)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "everywhere, each-call, {during}, {after} or a list of those two"
)]
pub(crate) enum Crash {
    Sweep(Sweep),
    One(Point),
    Several(Vec<Point>),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sweep {
    Everywhere,
    EachCall,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub(crate) enum Point {
    During { during: String, nth: Option<usize> },
    After { after: String, nth: Option<usize> },
}

impl Crash {
    /// The triggers of its first run.
    pub(crate) fn triggers(&self) -> Vec<Trigger> {
        match self {
            Self::Sweep(Sweep::Everywhere) => vec![],
            Self::Sweep(Sweep::EachCall) => vec![Trigger::EachCall],
            Self::One(point) => vec![point.trigger()],
            Self::Several(points) => points.iter().map(Point::trigger).collect(),
        }
    }
}

impl Point {
    fn trigger(&self) -> Trigger {
        let (moment, name, nth) = match self {
            Self::During { during, nth } => (Moment::During, during, nth),
            Self::After { after, nth } => (Moment::After, after, nth),
        };
        Trigger::At {
            moment,
            name: name.clone(),
            nth: nth.unwrap_or(1),
        }
    }
}
