//! Grouping the failures of a run by their probable cause. `docs/failures.md` gives the method.

mod facets;
mod grouping;
mod shared;
mod symptom;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use harnesscheck_corpus::{Case, Corpus};
use harnesscheck_reports::{CaseResult, Cause, Outcome};

use facets::{Facet, Kind};
use grouping::{Background, Suspect};
use symptom::Conclusive;

/// What to mend first comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Crash,
    RefusedRequest,
    FailedControl,
    Mismatch,
    /// It has the facet of a larger cause, and may well be part of that.
    Lookalike,
}

struct Group<'a> {
    /// The smallest first.
    results: Vec<&'a CaseResult>,
    shared: Vec<String>,
    urgency: Urgency,
}

impl Group<'_> {
    fn rank(&self) -> impl Ord + use<> {
        let (example, size) = (self.results[0], self.results.len());
        let standing = (example.known_failure, !example.required);
        (standing, self.urgency, Reverse(size), example.id.clone())
    }
}

type Cases<'a> = HashMap<&'a str, &'a Case>;

/// Without the `corpus`, it goes by the results alone.
pub(crate) fn find<'a>(
    results: impl IntoIterator<Item = &'a CaseResult>,
    corpus: Option<&Corpus>,
) -> Vec<Cause> {
    let cases = corpus.into_iter().flat_map(Corpus::cases);
    let cases = Cases::from_iter(cases.map(|case| (&*case.id, case)));
    let mut families: BTreeMap<_, Vec<&CaseResult>> = BTreeMap::new();
    for result in results {
        families
            .entry(result.id.split('/').next())
            .or_default()
            .push(result);
    }
    let mut groups = Vec::new();
    for results in families.values_mut() {
        results.sort_by_key(|result| &result.id);
        // A known failure must not hide a new one.
        for is_known in [false, true] {
            let is_meant = |result: &&CaseResult| {
                result.outcome.is_wrong() && result.known_failure == is_known
            };
            let wrong = Vec::from_iter(results.iter().copied().filter(is_meant));
            let background = match wrong.len() {
                0 | 1 => Background::default(),
                _ => background(results, &cases),
            };
            groups.extend(group(&wrong, &background, &cases));
        }
    }
    groups.sort_by_cached_key(Group::rank);
    let cause = |group: Group<'_>| Cause {
        shared: group.shared,
        cases: Vec::from_iter(group.results.iter().map(|result| result.id.clone())),
    };
    groups.into_iter().map(cause).collect()
}

/// A case that was not selected counts as passed. After `--failed` it did pass, and nothing else would show what is rare.
fn background(results: &[&CaseResult], cases: &Cases<'_>) -> Background {
    let passed = Vec::from_iter(results.iter().filter(|result| match result.outcome {
        Outcome::Passed => true,
        Outcome::NotRun => !result.was_cut_short(),
        _ => false,
    }));
    let mut passes = HashMap::new();
    for result in &passed {
        for facet in facets::of(result, cases.get(&*result.id).copied()) {
            *passes.entry(facet).or_default() += 1;
        }
    }
    Background {
        passes,
        passed: passed.len(),
        failed: results
            .iter()
            .filter(|result| result.outcome.is_wrong())
            .count(),
    }
}

/// Each failure with those that are derived from it. A derived case stands alone if its source passed, or if only one
/// of the two crashed.
fn fold<'a>(wrong: &[&'a CaseResult]) -> Vec<Vec<&'a CaseResult>> {
    let by_id = HashMap::<&str, _>::from_iter(wrong.iter().map(|result| (&*result.id, *result)));
    let mut folded: BTreeMap<&str, Vec<&CaseResult>> = BTreeMap::new();
    for result in wrong {
        let source = by_id.get(result.source());
        let source =
            source.filter(|source| symptom::conclusive(source) == symptom::conclusive(result));
        folded
            .entry(&source.unwrap_or(result).id)
            .or_default()
            .push(result);
    }
    folded.into_values().collect()
}

fn group<'a>(
    wrong: &[&'a CaseResult],
    background: &Background,
    cases: &Cases<'_>,
) -> Vec<Group<'a>> {
    let (folded, case) = (fold(wrong), |result: &CaseResult| {
        cases.get(&*result.id).copied()
    });
    let suspects = Vec::from_iter(folded.iter().map(|results| Suspect {
        facets: facets::of(results[0], case(results[0])),
        kind_of_mismatch: symptom::kind_of_mismatch(results[0]),
    }));
    let make = |members: &[usize], urgency: Urgency| {
        let mut results = Vec::from_iter(members.iter().flat_map(|at| folded[*at].iter().copied()));
        results.sort_by_cached_key(|result| {
            let size =
                (result.input.as_ref()).map_or(result.timeline.len(), |input| input.text.len());
            (
                !result.required,
                result.source() != result.id,
                size,
                &result.id,
            )
        });
        let is_a_control =
            urgency == Urgency::Mismatch && results.iter().any(|result| result.ended_in_control());
        Group {
            urgency: if is_a_control {
                Urgency::FailedControl
            } else {
                urgency
            },
            shared: shared::in_words(members, &suspects, background),
            results,
        }
    };

    let mut by_symptom: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, results) in folded.iter().enumerate() {
        by_symptom
            .entry(symptom::conclusive(results[0]))
            .or_default()
            .push(at);
    }
    let open = by_symptom.remove(&None).unwrap_or_default();
    let mut groups = Vec::from_iter(by_symptom.iter().map(|(symptom, members)| match symptom {
        Some(Conclusive::Crash(_)) => make(members, Urgency::Crash),
        _ => make(members, Urgency::RefusedRequest),
    }));

    let others = split(&open, &suspects, background);
    groups.extend(
        others
            .iter()
            .map(|(members, urgency)| make(members, *urgency)),
    );
    groups
}

/// Divides the `open` suspects, whose symptoms name no cause, by their facets.
fn split(
    open: &[usize],
    suspects: &[Suspect],
    background: &Background,
) -> Vec<(Vec<usize>, Urgency)> {
    let (chosen, mut parts): (Vec<_>, Vec<_>) = grouping::by_facets(suspects, open, background)
        .into_iter()
        .unzip();
    let taken = HashSet::<usize>::from_iter(parts.iter().flatten().copied());
    parts.extend(
        open.iter()
            .filter(|at| !taken.contains(at))
            .map(|at| vec![*at]),
    );
    let with_urgency = |(place, members): (usize, Vec<usize>)| {
        let all_have = |facet: &Facet| {
            members
                .iter()
                .all(|at| suspects[*at].facets.contains(facet))
        };
        let mut of_the_first = suspects[members[0]].facets.iter();
        let urgency = if of_the_first.any(|facet| facet.kind == Kind::Traceback && all_have(facet))
        {
            Urgency::Crash
        } else if chosen.iter().take(place).any(|facet| all_have(facet)) {
            Urgency::Lookalike
        } else {
            Urgency::Mismatch
        };
        (members, urgency)
    };
    parts.into_iter().enumerate().map(with_urgency).collect()
}
