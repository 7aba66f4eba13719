//! What a Harness case expects, as written.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_corpus::lay_over;
use harnesscheck_protocol::harness::{Class, Owner, VerifierStatus};
use harnesscheck_world::present;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use super::MAIN;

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

/// The lawful outcomes of a scenario. One of them must hold.
#[derive(Debug, JsonSchema)]
#[schemars(with = "Expect")]
pub(super) struct Alternatives(pub(super) Vec<Expect>);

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
        choices
            .iter()
            .map(expand)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    pub(super) evaluations: BTreeMap<String, Evaluation>,
    pub(super) effects: Option<Vec<Call>>,
    pub(super) calls: Option<Vec<Call>>,
    pub(super) never: Vec<String>,
    pub(super) at_most: BTreeMap<String, usize>,
    pub(super) exactly: BTreeMap<String, usize>,
    pub(super) requests: BTreeMap<String, Requests>,
    pub(super) never_shown: Vec<Word>,
    pub(super) installs: BTreeMap<String, Install>,
    pub(super) defaults: BTreeMap<String, Any>,
    pub(super) same_hash: Vec<String>,
    pub(super) distinct_hash: Vec<String>,
    pub(super) catalog: Option<Vec<String>>,
    pub(super) mind: Option<Mind>,
    /// One for each `verify`, `invalidate` and `complete` step.
    pub(super) answers: Option<Vec<Answer>>,
}

impl Expect {
    pub(super) fn accepts_failure(&self) -> bool {
        // An acceptance in the same run is as good as a control.
        self.answers
            .as_ref()
            .is_some_and(|answers| !answers.contains(&Answer::Accepted))
            || self
                .evaluations
                .values()
                .any(|evaluation| evaluation.failure.is_some())
            || self
                .installs
                .values()
                .any(|install| install.failure.is_some())
    }

    /// Whether one call more could break it.
    pub(super) fn limits_calls(&self) -> bool {
        self.effects.is_some()
            || self.calls.is_some()
            || !self.never.is_empty()
            || !self.at_most.is_empty()
            || !self.exactly.is_empty()
            || !self.never_shown.is_empty()
    }

    /// Every tool and marker that it names.
    pub(super) fn call_names(&self) -> impl Iterator<Item = &String> {
        let listed = self
            .effects
            .iter()
            .chain(&self.calls)
            .flatten()
            .map(|call| &call.name);
        let records = self
            .evaluations
            .values()
            .filter_map(|it| it.records.as_ref()?.results.as_ref());
        let counted = self
            .at_most
            .keys()
            .chain(self.exactly.keys())
            .chain(records.flat_map(BTreeMap::keys));
        let offered = self
            .requests
            .values()
            .flat_map(|requests| requests.tools.iter().flatten());
        listed
            .chain(counted)
            .chain(&self.never)
            .chain(self.requests.keys())
            .chain(offered)
    }

    /// Every package that it names.
    pub(super) fn package_labels(&self) -> impl Iterator<Item = &String> {
        let bound = self
            .evaluations
            .values()
            .flat_map(|evaluation| &evaluation.binding);
        (self
            .installs
            .keys()
            .chain(&self.same_hash)
            .chain(&self.distinct_hash))
        .chain(self.catalog.iter().flatten())
        .chain(bound.map(|binding| &binding.package))
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Evaluation {
    pub(super) state: Option<State>,
    #[serde(deserialize_with = "present")]
    pub(super) value: Option<Value>,
    pub(super) value_has: Option<Word>,
    pub(super) failure: Option<Failure>,
    pub(super) binding: Option<Binding>,
    pub(super) audit: Option<Audit>,
    pub(super) verified: Option<bool>,
    pub(super) records: Option<Records>,
}

/// A number stands for the item of `evidence` at that place, from 1.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Records {
    pub(super) evidence: Option<Vec<Evidence>>,
    /// Those that the program committed.
    pub(super) outcomes: Option<Vec<Outcome>>,
    /// For each Verifier, the statuses of its results.
    pub(super) results: Option<BTreeMap<String, Vec<VerifierStatus>>>,
    /// That of the first result.
    #[serde(deserialize_with = "present")]
    pub(super) output: Option<Value>,
    /// Whether the runtime's Outcome names a limitation.
    pub(super) limitations: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Evidence {
    pub(super) kind: String,
    pub(super) value: Value,
    #[serde(default)]
    pub(super) refs: BTreeSet<usize>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Outcome {
    pub(super) status: String,
    pub(super) value: Value,
    #[serde(default)]
    pub(super) evidence: BTreeSet<usize>,
}

/// What a runtime says to a request that it may refuse.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Answer {
    Accepted,
    Refused,
    /// Refused, with that class.
    Stale,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    Running,
    Completed,
    Waiting,
    Cancelled,
    Any,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Failure {
    pub(super) class: Vec<Class>,
    pub(super) phase: Vec<Phase>,
    pub(super) at: Option<String>,
    #[serde(default)]
    pub(super) code: bool,
    #[serde(default)]
    pub(super) message_has: Vec<Word>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Install,
    Start,
    Run,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Binding {
    pub(super) package: String,
    pub(super) inherited_from: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Audit {
    pub(super) effects: Option<AuditedEffects>,
    pub(super) inferences: Option<usize>,
    pub(super) branches: Option<BTreeMap<String, Branch>>,
    pub(super) programs: Option<Vec<Word>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AuditedEffects {
    pub(super) scope: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Branch {
    Value(Value),
    Failure(Vec<Class>),
}

/// A tool or a marker, and perhaps the tool's arguments.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub(super) struct Call {
    pub(super) name: String,
    pub(super) arguments: Option<Value>,
}

impl TryFrom<Value> for Call {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let call = match written {
            Value::String(name) => Some((name, None)),
            Value::Object(one) if one.len() == 1 => one
                .into_iter()
                .next()
                .map(|(name, arguments)| (name, Some(arguments))),
            _ => None,
        };
        let (name, arguments) = call.ok_or("expected a name, or {name: arguments}")?;
        Ok(Self { name, arguments })
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Requests {
    pub(super) has: Vec<Word>,
    pub(super) lacks: Vec<Word>,
    pub(super) tools: Option<BTreeSet<String>>,
}

/// Text to look for. A number stands for its digits.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
pub(super) struct Word(pub(super) String);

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
pub(super) struct Install {
    #[serde(skip)]
    pub(super) may_be_refused: bool,
    pub(super) failure: Option<Failure>,
    pub(super) id: Option<String>,
    pub(super) version: Option<String>,
    pub(super) title: Option<String>,
    pub(super) entry: Option<String>,
    pub(super) owner: Option<Owner>,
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
pub(super) enum Any {
    Any,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Mind {
    Unchanged,
    Changed {
        has: Vec<Word>,
        #[serde(default)]
        lacks: Vec<Word>,
    },
}
