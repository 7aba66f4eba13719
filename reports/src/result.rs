//! The result of one case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::event::Event;

/// What became of one case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    /// That of a derived case is the id of its source, a `+`, and the name of its transform.
    pub id: String,
    pub outcome: Outcome,
    /// False for an advisory case, and for one of a feature that was not claimed.
    pub required: bool,
    pub clauses: Vec<String>,
    /// The rulings on which it rests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rulings: Vec<String>,
    pub duration_ms: u64,
    /// The fixture's file, inside the corpus.
    pub file: String,
    pub line: usize,
    /// The mistake that the case is there to catch.
    pub why: String,
    /// The optional features that it needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// How often the implementation was killed.
    pub kills: usize,
    /// Whether a known-failures file lists it. That never changes the verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known_failure: bool,
    /// Which of the case's runs went wrong, if it has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// What the implementation was given, if it failed or errored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mismatches: Vec<Mismatch>,
    /// The implementation's own reason for a refusal or a failure, if the case failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Why it errored, was skipped, or could not be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The end of the adapter's stderr, if it failed or errored. Only release 0.1.0 stored it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// What the adapter wrote to stdout in place of a response. It may be a log, so it is never stored.
    #[serde(skip)]
    pub stray_line: Option<String>,
    /// Its last calls and kills, if it failed or errored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Event>,
}

/// In the id of a derived case, this stands between the id of its source and the name of its transform.
pub const DERIVED: char = '+';

/// The id of the written case from which this one is derived, if it is.
pub fn source_of(id: &str) -> Option<&str> {
    id.split_once(DERIVED).map(|(source, _)| source)
}

impl CaseResult {
    /// How `run` begins if the case went wrong in its control.
    pub const CONTROL: &str =
        "the control, which is the scenario without its edit and must be accepted";

    /// The id of the written case that it is, or is derived from.
    pub fn source(&self) -> &str {
        source_of(&self.id).unwrap_or(&self.id)
    }

    /// Whether its control did not pass, so that its edit was never tried.
    pub fn ended_in_control(&self) -> bool {
        let run = self.run.as_ref();
        run.is_some_and(|run| run.starts_with(Self::CONTROL))
    }

    /// Whether it was selected, and the run ended before it could be judged.
    pub fn was_cut_short(&self) -> bool {
        self.outcome == Outcome::NotRun && self.message.is_some()
    }

    /// Whether it leaves a run's exit code at 0.
    pub fn is_acceptable(&self) -> bool {
        !self.required || self.outcome == Outcome::Passed || self.known_failure
    }
}

/// The scenario of a case that went wrong, as text for a person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    /// A long one is cut short.
    pub text: String,
    /// The same without the parts that it takes unchanged from a base, if it is long and has such parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brief: Option<String>,
    /// How it differs from its control, which the implementation accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
}

/// How a case ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    /// A wrong answer.
    Failed,
    /// A crash, a hang or garbage.
    Errored,
    /// The adapter does not support it.
    Skipped,
    #[default]
    NotRun,
}

impl Outcome {
    /// Whether the implementation was tried, and failed or errored.
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Failed | Self::Errored)
    }
}

/// One difference between the specification and what happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mismatch {
    pub expected: String,
    pub saw: String,
}

impl Mismatch {
    /// What is `expected` where the mock world refused a request.
    pub const LAWFUL_REQUESTS: &str = "requests that the real service would take";

    pub fn new(expected: impl Into<String>, saw: impl Into<String>) -> Self {
        let (expected, saw) = (expected.into(), saw.into());
        Self { expected, saw }
    }
}
