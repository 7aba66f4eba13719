//! The model of `report.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use harnesscheck_protocol::Implementation;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use crate::event::Event;
use crate::shard::Shard;
use crate::steward::Steward;

/// What one run found out about one implementation and one profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub format: Format,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub claim: Claim,
    pub summary: Summary,
    /// A verdict for each group of clauses, from the required cases that cite one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// One for every case of the profile, selected or not.
    pub results: Vec<CaseResult>,
    /// The profile's clauses, including those that no case can observe.
    pub clauses: Vec<Clause>,
    /// The rulings on which the required cases rest.
    pub rulings: Vec<Ruling>,
}

impl Report {
    /// The one place where a verdict is computed.
    pub fn new(
        claim: Claim,
        results: Vec<CaseResult>,
        clauses: Vec<Clause>,
        rulings: Vec<Ruling>,
    ) -> Self {
        Self {
            format: Format::V1,
            verdict: Verdict::of(&results),
            claim,
            summary: Summary::of(&results),
            groups: Group::all(&results, &clauses),
            results,
            clauses,
            rulings,
        }
    }

    /// Whether the verdict and the summary are those of the results.
    pub(crate) fn adds_up(&self) -> bool {
        self.verdict == Verdict::of(&self.results)
            && self.summary == Summary::of(&self.results)
            && self.groups == Group::all(&self.results, &self.clauses)
    }

    /// The outcomes of the cases that count towards the verdict.
    pub fn required(&self) -> Summary {
        Summary::of(self.results.iter().filter(|result| result.required))
    }

    /// Whether every case of the profile was tried.
    pub fn is_whole(&self) -> bool {
        self.summary.not_run == 0 && self.claim.problem.is_none()
    }

    /// Whether an adapter is conformant on a published corpus. Only then is a badge green.
    pub fn certifies(&self) -> bool {
        self.verdict == Verdict::Conformant && self.caveats().is_empty()
    }

    /// What the verdict must not be quoted without.
    pub fn caveats(&self) -> Vec<&'static str> {
        let self_test = self.claim.is_self_test();
        let changed = !self.claim.suite.released_corpus;
        let caveats = [
            self_test.then_some("self-test of the built-in reference"),
            changed.then_some("not the released corpus"),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// The profile and the verdict, with any caveats, and whose corpus it was if that is a steward's.
    pub fn headline(&self) -> String {
        let steward = self.claim.suite.steward.iter();
        format!(
            "{}: {}{}{}",
            self.claim.profile,
            self.verdict,
            self.caveat_suffix(),
            String::from_iter(steward.map(Steward::suffix))
        )
    }

    pub(crate) fn caveat_suffix(&self) -> String {
        match self.caveats().join("; ") {
            none if none.is_empty() => none,
            caveats => format!(" ({caveats})"),
        }
    }
}

/// The version of this format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Format {
    #[serde(rename = "harnesscheck-report/1")]
    V1,
}

/// Who was tested against what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub profile: String,
    pub revision: u32,
    pub subject: Subject,
    /// Its name and version are `unknown` if the adapter did not get through `initialize`.
    pub implementation: Implementation,
    /// What was tested, if whoever ran the suite named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Artifact>,
    /// Present if the run was one part of several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The optional features that the implementation claimed.
    pub features: BTreeSet<String>,
    /// The limits that the implementation declared.
    pub limits: BTreeMap<String, u64>,
    /// At least `adapter`, which is the name of its program, and `storage`. If the implementation called the mock
    /// world, `model_api` and `mcp_revision` say how.
    pub environment: BTreeMap<String, String>,
    pub specification: Specification,
    pub suite: Suite,
    /// RFC 3339.
    #[serde(with = "time::serde::rfc3339")]
    #[schemars(with = "String")]
    pub started_at: OffsetDateTime,
    /// What kept the run from trying every selected case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Claim {
    /// Stands between the values of an entry of the `environment` that has several.
    pub const BETWEEN_VALUES: &str = " | ";

    /// Release 0.1.0 called the reference an adapter if `--adapter` started it, so the name counts too.
    pub fn is_self_test(&self) -> bool {
        self.subject == Subject::Reference || self.implementation.name == REFERENCE_NAME
    }
}

/// The name by which the built-in reference introduces itself.
pub const REFERENCE_NAME: &str = "harnesscheck-reference";

/// A build of an implementation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    pub name: String,
    /// `sha256:` and 64 hex digits.
    pub digest: String,
}

/// Whose conformance a report is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Adapter,
    /// A self-test, which certifies nobody.
    Reference,
}

/// A specification, and the exact texts that the suite reads it from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Specification {
    pub name: String,
    pub pins: Vec<Pin>,
}

/// One document of a specification.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    pub title: String,
    pub source: String,
    /// A commit or a date.
    pub pin: String,
}

/// The suite that ran.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    pub version: String,
    pub corpus_digest: String,
    /// Whether the corpus is one that has been published: with the suite, or else by `steward`.
    pub released_corpus: bool,
    /// Who signed the corpus, if the run was given their public key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steward: Option<Steward>,
}

/// What a run concludes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every required case passed.
    Conformant,
    /// A required case failed or errored.
    NotConformant,
    /// Neither: a required case was skipped or did not run.
    Incomplete,
}

impl Verdict {
    fn of(results: &[CaseResult]) -> Self {
        Self::of_required(Summary::of(results.iter().filter(|result| result.required)))
    }

    pub(crate) fn of_required(required: Summary) -> Self {
        if required.failed + required.errored > 0 {
            Self::NotConformant
        } else if required.total > 0 && required.passed == required.total {
            Self::Conformant
        } else {
            Self::Incomplete
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What the required cases say of one numbered part of a profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    pub name: String,
    pub verdict: Verdict,
    pub summary: Summary,
}

impl Group {
    fn all(results: &[CaseResult], clauses: &[Clause]) -> Vec<Self> {
        let mut members: BTreeMap<_, BTreeSet<&String>> = BTreeMap::new();
        for (name, id) in clauses
            .iter()
            .filter_map(|clause| Some((clause.group.as_ref()?, &clause.id)))
        {
            // Shorter numbers first, so that item 2 comes before item 10.
            let digits = name.bytes().filter(u8::is_ascii_digit).count();
            members.entry((digits, name)).or_default().insert(id);
        }
        let groups = members.into_iter().map(|((_, name), ids)| {
            let cites_one = |result: &&CaseResult| {
                result.required && result.clauses.iter().any(|id| ids.contains(id))
            };
            let summary = Summary::of(results.iter().filter(cites_one));
            Self {
                name: name.clone(),
                verdict: Verdict::of_required(summary),
                summary,
            }
        });
        groups.collect()
    }
}

/// How many results have each outcome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub errored: usize,
    pub skipped: usize,
    pub not_run: usize,
}

impl Summary {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let mut summary = Self::default();
        for result in results {
            summary.total += 1;
            *match result.outcome {
                Outcome::Passed => &mut summary.passed,
                Outcome::Failed => &mut summary.failed,
                Outcome::Errored => &mut summary.errored,
                Outcome::Skipped => &mut summary.skipped,
                Outcome::NotRun => &mut summary.not_run,
            } += 1;
        }
        summary
    }
}

/// What became of one case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    /// That of a derived case is the id of its source, a `+`, and the name of its transform.
    pub id: String,
    pub outcome: Outcome,
    /// False for an advisory case, and for one of a feature that was not claimed.
    pub required: bool,
    pub clauses: Vec<String>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mismatches: Vec<Mismatch>,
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
    /// Whether it leaves a run's exit code at 0.
    pub fn is_acceptable(&self) -> bool {
        !self.required || self.outcome == Outcome::Passed || self.known_failure
    }
}

/// How a case ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    /// A wrong answer.
    Failed,
    /// A crash, a hang or garbage.
    Errored,
    /// The adapter does not support it.
    Skipped,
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
    pub fn new(expected: impl Into<String>, saw: impl Into<String>) -> Self {
        let (expected, saw) = (expected.into(), saw.into());
        Self { expected, saw }
    }
}

/// One rule of a specification, in our own words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Clause {
    pub id: String,
    pub level: Level,
    /// Where the specification states it.
    pub source: String,
    /// The part of its profile that it belongs to, if the specification numbers such parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub rule: String,
    /// Whether it is judged on the adapter's word alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub self_reported: bool,
    /// Why no case can observe it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub untestable: Option<String>,
}

/// How strongly a clause binds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Must,
    Should,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Must => "MUST",
            Self::Should => "SHOULD",
        })
    }
}

/// Our reading of a passage that is silent or unclear.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    pub id: String,
    pub status: RulingStatus,
    pub decision: String,
}

/// Whether a ruling is settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RulingStatus {
    Proposed,
    Adopted,
}
