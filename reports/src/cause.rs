//! Cases that probably went wrong for one reason.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{CaseResult, Labelled, Mismatch, Outcome, Report, clip, counted, source_of};

/// How many of a cause's other cases are named, and how many characters a title has of each text.
const MOST_NAMED: usize = 3;
const TITLE_CHARACTERS: usize = 120;

/// A guess at which failures one bug explains. It never changes a verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// What these cases have in common and few of those that passed have, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared: Vec<String>,
    /// Their ids. The first is the smallest, which views show in full.
    pub cases: Vec<String>,
}

/// A [`Cause`], with the results of its cases.
#[derive(Debug, Clone)]
pub struct Cluster<'a> {
    pub shared: &'a [String],
    pub example: &'a CaseResult,
    pub others: Vec<&'a CaseResult>,
}

impl<'a> Cluster<'a> {
    /// One for each of `causes`, and one for each wrong result that none of them has.
    pub fn all(
        causes: &'a [Cause],
        results: impl IntoIterator<Item = &'a CaseResult>,
    ) -> Vec<Self> {
        let wrong = results
            .into_iter()
            .filter(|result| result.outcome.is_wrong());
        let mut left = BTreeMap::from_iter(wrong.map(|result| (&result.id, result)));
        let mut clusters = Vec::new();
        for cause in causes {
            let mut members = cause.cases.iter().filter_map(|id| left.remove(id));
            clusters.extend(members.next().map(|example| Self {
                shared: &cause.shared,
                example,
                others: members.collect(),
            }));
        }
        clusters.extend(left.into_values().map(|example| Self {
            shared: &[],
            example,
            others: Vec::new(),
        }));
        clusters
    }

    pub fn results(&self) -> impl Iterator<Item = &'a CaseResult> {
        [self.example].into_iter().chain(self.others.clone())
    }

    /// Whether it makes a run exit with 1.
    pub fn fails_the_run(&self) -> bool {
        !self.results().all(CaseResult::is_acceptable)
    }

    /// How many cases it has, and how many of those are derived or not required.
    pub fn size(&self) -> String {
        let all = self.others.len() + 1;
        let count = |is_meant: fn(&&CaseResult) -> bool| self.results().filter(is_meant).count();
        let kinds = [
            (count(|result| source_of(&result.id).is_some()), "derived"),
            (count(|result| !result.required), "not required"),
            (count(|result| result.known_failure), "known to fail"),
        ];
        let notes = kinds.iter().filter(|(count, _)| *count > 0);
        let notes = notes.map(|(count, kind)| match *count == all {
            true => format!(", {kind}"),
            false => format!(", {count} of them {kind}"),
        });
        counted(all, "case") + &String::from_iter(notes)
    }

    /// What was seen in its example, in one line.
    pub fn title(&self) -> String {
        let line = |text: &str| clip(text.lines().next().unwrap_or_default(), TITLE_CHARACTERS);
        let example = self.example;
        let seen = match example.mismatches.first() {
            _ if example.outcome == Outcome::Errored => {
                return line(example.message.as_deref().unwrap_or_default());
            }
            Some(first) if first.expected == Mismatch::LAWFUL_REQUESTS => {
                return format!("a request was refused with {}", line(&first.saw));
            }
            Some(first) => format!(
                "expected {}; saw {}",
                line(&first.expected),
                line(&first.saw)
            ),
            None => String::new(),
        };
        match example.ended_in_control() {
            true => format!("a control, which must be accepted, went wrong: {seen}"),
            false => seen,
        }
    }

    /// What its cases share, and some of their ids. Of a case and those derived from it, only one is named.
    pub fn details(&self) -> Labelled {
        let mut details = Labelled::default();
        if !self.shared.is_empty() {
            details.line("shared", &self.shared.join("\n"));
        }
        let mut sources = BTreeSet::from([self.example.source()]);
        let others = self.others.iter();
        let named = others.filter(|result| sources.insert(result.source()));
        let ids = Vec::from_iter(named.map(|result| &*result.id).take(MOST_NAMED));
        let more = match self.others.len() - ids.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        if !ids.is_empty() {
            details.line("also", &(ids.join(", ") + &more));
        }
        details
    }
}

impl Report {
    /// Its wrong results, by cause.
    pub fn clusters(&self) -> Vec<Cluster<'_>> {
        Cluster::all(&self.causes, &self.results)
    }
}
