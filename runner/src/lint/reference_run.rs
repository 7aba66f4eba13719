//! Running cases on the reference, before a closed revision holds every implementation to them.

use anyhow::{bail, ensure};
use harnesscheck_corpus::{Case, Corpus};
use harnesscheck_engine::Candidate;
use harnesscheck_reports::{CaseResult, Length, Outcome, printable};

use crate::options::Pace;
use crate::supervisor::Supervisor;
use crate::terminal::{Progress, say};
use crate::{pool, preflight, references, suggest};

/// Whether the cases that the reference does not pass are exactly those that are `acknowledged`.
pub(super) fn agrees(
    corpus: &Corpus,
    cases: &[&Case],
    acknowledged: &[String],
    pace: &Pace,
) -> anyhow::Result<bool> {
    let ids = || cases.iter().map(|case| &*case.id);
    for id in acknowledged {
        ensure!(
            ids().any(|known| known == id),
            "--acknowledge: no case `{id}` is being closed or amended{}",
            suggest::did_you_mean(id, ids())
        );
    }
    if cases.is_empty() {
        return Ok(true);
    }
    let (results, mut all_is_well) = (run(cases, pace)?, true);
    for result in &results {
        let id = &result.id;
        match (result.outcome == Outcome::Passed, acknowledged.contains(id)) {
            (true, false) | (false, true) => continue,
            (true, true) => say(printable(&format!(
                "The reference passes {id}, so do not acknowledge it."
            ))),
            (false, false) => {
                let mut details = corpus.details(result, Length::Whole);
                details.line(
                    "remedy",
                    &format!("mend the case or, if the reference is wrong, add --acknowledge {id}"),
                );
                say(format_args!("{}\n{details}", result.heading()));
            }
        }
        all_is_well = false;
    }
    let passed = results
        .iter()
        .filter(|result| result.outcome == Outcome::Passed)
        .count();
    say(format_args!(
        "The reference passes {passed} of the {} new or amended cases.",
        results.len()
    ));
    Ok(all_is_well)
}

/// A case that did not run is an error, since nothing is then known of it.
fn run(cases: &[&Case], pace: &Pace) -> anyhow::Result<Vec<CaseResult>> {
    let (jobs, supervisor) = (preflight::check(cases, pace)?, Supervisor::new()?);
    let launcher = pace
        .timeouts
        .apply(references::launcher(None)?, &supervisor);
    let candidate = Candidate::meet(launcher.clone()).map_err(|(cause, _)| cause)?;
    let progress = Progress::new(cases.len(), "cases");
    let results = pool::run_cases(cases, jobs, &candidate, |job, case| {
        let result = (!launcher.is_interrupted()).then(|| job.run(case, false).result)?;
        progress.advance(result.outcome == Outcome::Passed);
        Some(result)
    });
    ensure!(!launcher.is_interrupted(), "interrupted");
    let mut results = Vec::from_iter(results.into_iter().flatten());
    if let Some(result) = results
        .iter()
        .find(|result| result.outcome == Outcome::NotRun)
    {
        bail!(
            "{} did not run: {}",
            result.id,
            result.message.as_deref().unwrap_or_default()
        );
    }
    results.sort_by(|one, other| one.id.cmp(&other.id));
    Ok(results)
}
