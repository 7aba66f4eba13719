//! A report by clause and by section, which the HTML page and the matrix share.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{CaseResult, Clause, Report, Summary, Verdict};

#[derive(Serialize)]
pub(crate) struct Section<'a> {
    pub(crate) name: &'a str,
    /// Of the required cases that cite any of its clauses.
    pub(crate) summary: Summary,
    clauses: Vec<Standing<'a>>,
    /// Those cases, by their ids.
    #[serde(skip)]
    pub(crate) results: Vec<&'a CaseResult>,
}

#[derive(Serialize)]
struct Standing<'a> {
    #[serde(flatten)]
    clause: &'a Clause,
    /// From its required cases, if it has any.
    verdict: Option<Verdict>,
}

/// In the order of their numbers, so that 2 comes before 10.
pub(crate) fn sections(report: &Report) -> Vec<Section<'_>> {
    let mut citing: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    for result in report.results.iter().filter(|result| result.required) {
        result
            .clauses
            .iter()
            .for_each(|id| citing.entry(id).or_default().push(result));
    }
    let mut members: BTreeMap<_, Vec<&Clause>> = BTreeMap::new();
    for clause in &report.clauses {
        let name = clause
            .id
            .rsplit_once('/')
            .map_or(&*clause.id, |(section, _)| section);
        let order = Vec::from_iter(
            name.split(['/', '.'])
                .map(|part| (part.parse().unwrap_or(u32::MAX), part)),
        );
        members.entry((order, name)).or_default().push(clause);
    }
    let cases = |clause: &Clause| citing.get(&*clause.id).into_iter().flatten().copied();
    let sections = members.into_iter().map(|((_, name), clauses)| {
        let distinct = BTreeMap::from_iter(
            clauses
                .iter()
                .flat_map(|clause| cases(clause))
                .map(|result| (&result.id, result)),
        );
        let verdict = |clause| {
            Some(Summary::of(cases(clause)))
                .filter(|tally| tally.total > 0)
                .map(Verdict::of_required)
        };
        let clauses = clauses
            .into_iter()
            .map(|clause| Standing {
                clause,
                verdict: verdict(clause),
            })
            .collect();
        Section {
            name,
            summary: Summary::of(distinct.values().copied()),
            results: distinct.into_values().collect(),
            clauses,
        }
    });
    sections.collect()
}
