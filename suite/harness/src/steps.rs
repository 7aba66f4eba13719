//! What a Harness case does: its host, its steps and its crashes, as written.

use std::collections::BTreeSet;

use harnesscheck_world::{Moment, Trigger};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

/// The tools that each of the host's three bounds allows. `None` is all of them.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Host {
    pub(super) policy: Option<BTreeSet<String>>,
    pub(super) principal: Option<BTreeSet<String>>,
    pub(super) target: Option<BTreeSet<String>>,
}

impl Host {
    /// The bounds that it sets.
    pub(super) fn lists(&self) -> impl Iterator<Item = &BTreeSet<String>> {
        [&self.policy, &self.principal, &self.target]
            .into_iter()
            .flatten()
    }

    pub(super) fn change(&mut self, changes: &Self) {
        self.policy = changes.policy.clone().or(self.policy.take());
        self.principal = changes.principal.clone().or(self.principal.take());
        self.target = changes.target.clone().or(self.target.take());
    }
}

/// One of several processes on one store.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Worker {
    /// It is not there until a `join` step.
    pub(super) late: bool,
    /// The targets that it can reach. `None` is all of them.
    pub(super) targets: Option<BTreeSet<String>>,
    /// How its authority differs from the others'.
    pub(super) host: Host,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    Install(String),
    Rewrite {
        package: String,
        with: Option<String>,
    },
    Default {
        objective: String,
        package: String,
        #[serde(default)]
        latest: bool,
        hash_of: Option<String>,
    },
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
    Check(Box<super::expect::Alternatives>),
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

/// A result that is handed in for a call that the world has seen.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Completion {
    pub(super) call: String,
    /// Which delivery's work id and token it bears. By default the first's.
    pub(super) nth: Option<usize>,
    pub(super) result: Value,
    /// The Evaluation that it is sent to, if not `main`.
    pub(super) to: Option<String>,
    /// What is added to the token.
    #[serde(default)]
    pub(super) fence: i64,
    /// A work id to bear instead.
    pub(super) work: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Start {
    #[serde(rename = "as")]
    label: Option<String>,
    pub(super) package: Option<String>,
    pub(super) objective: Option<String>,
    pub(super) lease: Option<BTreeSet<String>>,
    #[serde(default)]
    pub(super) latest: bool,
    pub(super) hash_of: Option<String>,
    #[serde(default)]
    pub(super) verifiers: BTreeSet<String>,
}

impl Start {
    pub(super) fn label(&self) -> &str {
        self.label
            .as_deref()
            .or(self.package.as_deref())
            .unwrap_or(super::MAIN)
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
pub(super) enum Crash {
    Sweep(Sweep),
    One(Point),
    Several(Vec<Point>),
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Sweep {
    Everywhere,
    EachCall,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub(super) enum Point {
    During { during: String, nth: Option<usize> },
    After { after: String, nth: Option<usize> },
}

impl Crash {
    /// The triggers of its first run.
    pub(super) fn triggers(&self) -> Vec<Trigger> {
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
