//! What a Harness case expects, as written.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use harnesscheck_corpus::lay_over;
use harnesscheck_protocol::harness::{Class, Owner, VerifierStatus};
use harnesscheck_world::{WorldConfig, present};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::names::MAIN;
use super::package::Package;
use crate::observed::Phase;

/// The keys of [`Evaluation`], which stand for those of `main` at the top of an expectation.
const EVALUATION_KEYS: [&str; 8] = [
    "state",
    "value",
    "value_has",
    "failure",
    "binding",
    "audit",
    "verified",
    "records",
];

/// All that a case expects, and what the judge must know of its scenario.
pub struct Expectations {
    /// One for each `check` step.
    pub(crate) checks: Vec<Alternatives>,
    pub(crate) last: Alternatives,
    pub(crate) packages: BTreeMap<String, Package>,
    pub(crate) world: WorldConfig,
    pub(crate) has_workers: bool,
}

/// The lawful outcomes of a scenario. One of them must hold.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Expect")]
pub(crate) struct Alternatives(pub(crate) Vec<Expect>);

impl<'de> Deserialize<'de> for Alternatives {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut shared = Map::deserialize(deserializer)?;
        let choices = shared.remove("any_of").unwrap_or(json!([{}]));
        let choices = choices.as_array().filter(|choices| !choices.is_empty());
        let choices = choices.ok_or_else(|| D::Error::custom("`any_of` must list expectations"))?;
        let expand = |choice: &Value| {
            let mut expect = Value::Object(shared.clone());
            lay_over(&mut expect, choice.clone());
            for key in EVALUATION_KEYS {
                if let Some(value) = expect.as_object_mut().and_then(|top| top.remove(key)) {
                    lay_over(&mut expect, json!({"evaluations": {MAIN: {key: value}}}));
                }
            }
            harnesscheck_corpus::parse("", expect).map_err(D::Error::custom)
        };
        let expanded: Result<_, _> = choices.iter().map(expand).collect();
        expanded.map(Self)
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expect {
    pub(crate) evaluations: BTreeMap<String, Evaluation>,
    pub(crate) effects: Option<Vec<Call>>,
    pub(crate) calls: Option<Vec<Call>>,
    pub(crate) never: Vec<String>,
    pub(crate) at_most: BTreeMap<String, usize>,
    pub(crate) at_least: BTreeMap<String, usize>,
    pub(crate) exactly: BTreeMap<String, usize>,
    /// For a tool, each delivery counts, also under a known work id.
    pub(crate) deliveries_at_most: BTreeMap<String, usize>,
    /// The classes that no Evaluation may have failed with.
    pub(crate) never_fails_as: Vec<Class>,
    pub(crate) requests: BTreeMap<String, Requests>,
    pub(crate) never_shown: Vec<Word>,
    pub(crate) installs: BTreeMap<String, Install>,
    pub(crate) defaults: BTreeMap<String, Any>,
    pub(crate) same_hash: Vec<String>,
    pub(crate) distinct_hash: Vec<String>,
    pub(crate) catalog: Option<Vec<String>>,
    pub(crate) mind: Option<Mind>,
    /// One for each `verify`, `invalidate` and `complete` step.
    pub(crate) answers: Option<Vec<Answer>>,
}

impl Expect {
    pub(crate) fn accepts_failure(&self) -> bool {
        // An acceptance in the same run is as good as a control.
        let accepts_none = |answers: &Vec<Answer>| !answers.contains(&Answer::Accepted);
        self.answers.iter().any(accepts_none)
            || self.evaluations.values().any(|end| end.failure.is_some())
            || self.installs.values().any(|end| end.failure.is_some())
    }

    /// Whether one call more could break it.
    pub(super) fn limits_calls(&self) -> bool {
        self.effects.is_some()
            || self.calls.is_some()
            || !self.never.is_empty()
            || !self.at_most.is_empty()
            || !self.exactly.is_empty()
            || !self.deliveries_at_most.is_empty()
            || !self.never_shown.is_empty()
    }

    pub(super) fn asks_nothing(&self) -> bool {
        !self.limits_calls()
            && self.evaluations.is_empty()
            && self.requests.is_empty()
            && self.at_least.is_empty()
            && self.never_fails_as.is_empty()
            && self.package_labels().is_empty()
            && self.catalog.is_none()
            && self.mind.is_none()
            && self.answers.is_none()
    }

    /// Every tool and marker that it names.
    pub(super) fn call_names(&self) -> Vec<&String> {
        let listed = self.effects.iter().chain(&self.calls).flatten();
        let mut names = Vec::from_iter(listed.map(|call| &call.name).chain(&self.never));
        names.extend(self.at_most.keys().chain(self.exactly.keys()));
        names.extend(self.at_least.keys().chain(self.deliveries_at_most.keys()));
        for (marker, requests) in &self.requests {
            names.extend(requests.tools.iter().flatten().chain([marker]));
        }
        for records in self.evaluations.values().flat_map(|wanted| &wanted.records) {
            names.extend(records.results.iter().flat_map(BTreeMap::keys));
        }
        names
    }

    /// Every package that it names.
    pub(super) fn package_labels(&self) -> Vec<&String> {
        let bindings = self.evaluations.values().flat_map(|wanted| &wanted.binding);
        let mut labels = Vec::from_iter(bindings.map(|binding| &binding.package));
        labels.extend(self.installs.keys().chain(self.catalog.iter().flatten()));
        labels.extend(self.same_hash.iter().chain(&self.distinct_hash));
        labels
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Evaluation {
    pub(crate) state: Option<State>,
    #[serde(deserialize_with = "present")]
    pub(crate) value: Option<Value>,
    pub(crate) value_has: Option<Word>,
    pub(crate) failure: Option<Failure>,
    pub(crate) binding: Option<Binding>,
    pub(crate) audit: Option<Audit>,
    pub(crate) verified: Option<bool>,
    pub(crate) records: Option<Records>,
}

impl Evaluation {
    pub(crate) fn names_a_value(&self) -> bool {
        self.value.is_some() || self.value_has.is_some()
    }
}

/// A number stands for the item of `evidence` at that place, from 1.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Records {
    pub(crate) evidence: Option<Vec<Evidence>>,
    /// Those that the program committed.
    pub(crate) outcomes: Option<Vec<Outcome>>,
    /// For each Verifier, the statuses of its results.
    pub(crate) results: Option<BTreeMap<String, Vec<VerifierStatus>>>,
    /// That of the first result.
    #[serde(deserialize_with = "present")]
    pub(crate) output: Option<Value>,
    /// Whether the runtime's Outcome names a limitation.
    pub(crate) limitations: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Evidence {
    pub(crate) kind: String,
    pub(crate) value: Value,
    #[serde(default)]
    pub(crate) refs: BTreeSet<usize>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outcome {
    pub(crate) status: String,
    pub(crate) value: Value,
    #[serde(default)]
    pub(crate) evidence: BTreeSet<usize>,
}

/// What a runtime says to a request that it may refuse.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Answer {
    Accepted,
    Refused,
    /// Refused, with that class.
    Stale,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Running,
    Completed,
    Waiting,
    /// It waits for someone to find out whether a call took effect.
    Reconciling,
    Cancelled,
    Any,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Failure {
    pub(crate) class: Vec<Class>,
    pub(crate) phase: Vec<Phase>,
    pub(crate) at: Option<String>,
    #[serde(default)]
    pub(crate) code: bool,
    #[serde(default)]
    pub(crate) message_has: Vec<Word>,
    /// Whether it must be reported as the failure of a `par`.
    pub(crate) parallel: Option<bool>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Binding {
    pub(crate) package: String,
    pub(crate) inherited_from: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Audit {
    pub(crate) effects: Option<AuditedEffects>,
    pub(crate) inferences: Option<usize>,
    pub(crate) branches: Option<BTreeMap<String, Branch>>,
    pub(crate) programs: Option<Vec<Word>>,
    /// How many different inferences its Program Values came from.
    pub(crate) producers: Option<usize>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AuditedEffects {
    pub(crate) scope: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Branch {
    Value(Value),
    Failure(Vec<Class>),
}

/// A tool or a marker, and perhaps the tool's arguments.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) arguments: Option<Value>,
}

impl TryFrom<Value> for Call {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let call = match written {
            Value::String(name) => Some((name, None)),
            Value::Object(one) if one.len() == 1 => {
                (one.into_iter().next()).map(|(name, arguments)| (name, Some(arguments)))
            }
            _ => None,
        };
        let (name, arguments) = call.ok_or("expected a name, or {name: arguments}")?;
        Ok(Self { name, arguments })
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Requests {
    pub(crate) has: Vec<Word>,
    pub(crate) lacks: Vec<Word>,
    pub(crate) last_has: Vec<Word>,
    pub(crate) tools: Option<BTreeSet<String>>,
}

/// Text to look for. A number stands for its digits.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub(crate) struct Word(pub(crate) String);

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl TryFrom<Value> for Word {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        match written {
            Value::String(text) if !text.is_empty() => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("expected a word or a number"),
        }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub(crate) struct Install {
    #[serde(skip)]
    pub(crate) may_be_refused: bool,
    pub(crate) failure: Option<Failure>,
    pub(crate) id: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) entry: Option<String>,
    pub(crate) owner: Option<Owner>,
}

impl<'de> Deserialize<'de> for Install {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            any if any == "any" => Ok(Self {
                may_be_refused: true,
                ..Self::default()
            }),
            other => Self::deserialize(other).map_err(D::Error::custom),
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Any {
    Any,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Mind {
    Unchanged,
    Changed {
        has: Vec<Word>,
        #[serde(default)]
        lacks: Vec<Word>,
        /// The labels of Evaluations that it must name among its sources.
        #[serde(default)]
        sources: Vec<String>,
    },
}
