//! One report from those of several runs of one build.

use std::collections::{BTreeMap, BTreeSet};

use crate::{CaseResult, Claim, Delivery, Outcome, Report, Shard};

/// Why reports do not add up to one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    #[error("there is no report")]
    Nothing,
    #[error("the runs differ in their {0}")]
    Mixed(&'static str),
    #[error("shard {0} is missing")]
    Gap(Shard),
    #[error("shard {0} is there twice")]
    ShardTwice(Shard),
    #[error("one report is there twice")]
    Twice,
    #[error("shard {0} ran {1}, which belongs to another")]
    Stray(Shard, String),
    #[error("no run tried {0} of the required cases, such as {1}")]
    Untried(usize, String),
}

/// The report of all that the runs tried. They must be all the shards of a run, or have tried every required case.
///
/// Where several tried one case, the worst result stands: otherwise a case that passes only now and then could be run
/// until it does. The report has no `causes`.
pub fn merge(reports: &[Report]) -> Result<Report, MergeError> {
    let first = reports.first().ok_or(MergeError::Nothing)?;
    let mut results = first.results.clone();
    for (at, report) in reports.iter().enumerate() {
        check(report, &reports[..at])?;
        for (merged, own) in results.iter_mut().zip(&report.results) {
            if weight(own) > weight(merged) {
                merged.clone_from(own);
            }
        }
    }
    check_coverage(reports, &results)?;
    let rulings = reports.iter().flat_map(|report| &report.rulings);
    let rulings = BTreeMap::from_iter(rulings.map(|ruling| (&ruling.id, ruling.clone())));
    Ok(Report::new(
        claim(reports, &results),
        results,
        first.clauses.clone(),
        rulings.into_values().collect(),
    ))
}

/// Of two results of one case, the heavier stands.
fn weight(result: &CaseResult) -> u8 {
    match result.outcome {
        Outcome::NotRun => result.was_cut_short().into(),
        Outcome::Passed => 2,
        Outcome::Skipped => 3,
        Outcome::Errored => 4,
        Outcome::Failed => 5,
    }
}

fn check(report: &Report, earlier: &[Report]) -> Result<(), MergeError> {
    if let Some(what) = earlier.first().and_then(|first| difference(first, report)) {
        return Err(MergeError::Mixed(what));
    }
    let shard = report.claim.shard;
    if earlier.contains(report) {
        return Err(shard.map_or(MergeError::Twice, MergeError::ShardTwice));
    }
    let Some(shard) = shard else { return Ok(()) };
    let is_stray =
        |result: &&CaseResult| result.outcome != Outcome::NotRun && !shard.has(&result.id);
    match report.results.iter().find(is_stray) {
        Some(stray) => Err(MergeError::Stray(shard, stray.id.clone())),
        None => Ok(()),
    }
}

fn check_coverage(reports: &[Report], results: &[CaseResult]) -> Result<(), MergeError> {
    let is_untried = |result: &&CaseResult| result.required && result.outcome == Outcome::NotRun;
    let untried = Vec::from_iter(results.iter().filter(is_untried));
    let Some(example) = untried.first() else {
        return Ok(());
    };
    let shards = Option::<Vec<Shard>>::from_iter(reports.iter().map(|report| report.claim.shard));
    match shards.as_deref() {
        // All the shards of one run stand for that run, whatever it left out.
        Some(shards @ [Shard { of, .. }, ..]) if shards.iter().all(|shard| shard.of == *of) => {
            let mut all = (1..=*of).map(|index| Shard { index, of: *of });
            let missing = all.find(|shard| !shards.contains(shard));
            missing.map_or(Ok(()), |shard| Err(MergeError::Gap(shard)))
        }
        _ => Err(MergeError::Untried(untried.len(), example.id.clone())),
    }
}

fn claim(reports: &[Report], results: &[CaseResult]) -> Claim {
    let claims = || reports.iter().map(|report| &report.claim);
    let mut claim = reports[0].claim.clone();
    claim.shard = None;
    // An adapter that never started has left a problem too, and no case that was cut short.
    let never_started = claim.implementation.name == Claim::UNKNOWN;
    let is_short = never_started || results.iter().any(CaseResult::was_cut_short);
    let problem = claims().find_map(|claim| claim.problem.clone());
    claim.problem = problem.filter(|_| is_short);
    claim.delivery = Delivery::of(claims().map(|claim| claim.delivery), results);
    let starts = claims().map(|claim| claim.started_at);
    claim.started_at = starts.fold(claim.started_at, Ord::min);
    // Machines may differ, so each value that any of them had is kept.
    let mut values: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (key, value) in claims().flat_map(|claim| &claim.environment) {
        let all = values.entry(key.clone()).or_default();
        all.extend(value.split(Claim::BETWEEN_VALUES));
    }
    let joined = |(key, all)| (key, Vec::from_iter(all).join(Claim::BETWEEN_VALUES));
    claim.environment = values.into_iter().map(joined).collect();
    claim
}

fn difference(one: &Report, other: &Report) -> Option<&'static str> {
    let (a, b) = (&one.claim, &other.claim);
    let exams = [one, other].map(|report| {
        let results = report.results.iter();
        Vec::from_iter(results.map(|result| (&result.id, result.required)))
    });
    let parts = [
        (
            "profile or revision",
            (&a.profile, a.revision) == (&b.profile, b.revision),
        ),
        ("corpus or suite version", a.suite == b.suite),
        (
            "implementation",
            (a.subject, &a.implementation) == (b.subject, &b.implementation),
        ),
        ("artifact", a.artifact == b.artifact),
        (
            "features or limits",
            (&a.features, &a.limits) == (&b.features, &b.limits),
        ),
        ("cases", exams[0] == exams[1]),
    ];
    let mut parts = parts.into_iter();
    parts.find_map(|(what, is_the_same)| (!is_the_same).then_some(what))
}
