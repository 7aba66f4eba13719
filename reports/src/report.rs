//! The model of `report.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CaseResult, Cause, Claim, Clause, Outcome, Ruling, Steward};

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
    /// The cases that failed or errored, grouped by their probable cause. What to mend first comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// One for every case of the profile, selected or not.
    pub results: Vec<CaseResult>,
    /// The profile's clauses, including those that no case can observe.
    pub clauses: Vec<Clause>,
    /// The rulings on which the required cases rest, and those of any other case that went wrong.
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
            causes: Vec::new(),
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

    /// Those of the cases that only advise.
    pub fn advisory(&self) -> Summary {
        let not_required = self.results.iter().filter(|result| !result.required);
        Summary::of(not_required.filter(|result| self.claims_the_features_of(result)))
    }

    /// How many cases need a feature that the implementation does not claim.
    pub fn unclaimed(&self) -> usize {
        let results = self.results.iter();
        results
            .filter(|result| !self.claims_the_features_of(result))
            .count()
    }

    fn claims_the_features_of(&self, result: &CaseResult) -> bool {
        let mut needed = result.features.iter();
        needed.all(|feature| self.claim.features.contains(feature))
    }

    /// The optional features that some case needs, and that the implementation does not claim.
    pub fn unclaimed_features(&self) -> BTreeSet<&String> {
        let needed = self.results.iter().flat_map(|result| &result.features);
        needed
            .filter(|feature| !self.claim.features.contains(*feature))
            .collect()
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
