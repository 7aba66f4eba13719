//! What earlier runs found: the cases for `--failed`, and what has been fixed or broken since.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, ensure};
use harnesscheck_corpus::{Case, Profile};
use harnesscheck_reports::{self as reports, CaseResult, Outcome, Report};

/// Keeps those of `cases` that the newest reports in `out` leave to be done.
pub(super) fn keep_failures(
    cases: &mut Vec<&Case>,
    out: &Path,
    profiles: &[&Profile],
) -> anyhow::Result<()> {
    let mut unfinished = BTreeSet::new();
    for profile in profiles {
        let mut folder = out.join(&profile.name);
        if !folder.exists() && out.ends_with(&profile.name) {
            folder = out.to_owned();
        }
        let report = reports::read(&folder).with_context(|| {
            format!(
                "--failed needs the report of an earlier run in {}",
                folder.display()
            )
        })?;
        let results = report.results.into_iter();
        unfinished.extend(results.filter(is_unfinished).map(|result| result.id));
    }
    cases.retain(|case| unfinished.contains(&case.id));
    ensure!(
        !cases.is_empty(),
        "no selected case went wrong in the last run, so --failed selects nothing; run without it to get a verdict"
    );
    Ok(())
}

fn is_unfinished(result: &CaseResult) -> bool {
    let is_lacking = result.required && result.outcome == Outcome::Skipped;
    result.outcome.is_wrong() || result.was_cut_short() || is_lacking
}

/// The cases of a report whose outcome is not what it was.
#[derive(Default)]
pub(super) struct Changes<'a> {
    pub(super) fixed: Vec<&'a str>,
    pub(super) broke: Vec<&'a str>,
    /// How many did not pass then, and do not now.
    pub(super) unfixed: usize,
}

impl<'a> Changes<'a> {
    /// A whole run is compared with the last whole one. A partial run is compared with each case's newest result.
    /// The oldest of the `earlier` reports comes first.
    pub(super) fn since<'b>(earlier: impl Iterator<Item = &'b Report>, report: &'a Report) -> Self {
        let name = &report.claim.implementation.name;
        let mut earlier =
            Vec::from_iter(earlier.filter(|old| old.claim.implementation.name == *name));
        if report.is_whole() && earlier.iter().any(|old| old.is_whole()) {
            earlier.retain(|old| old.is_whole());
        }
        let results = earlier.iter().flat_map(|old| &old.results);
        let tried = results.filter(|old| old.outcome != Outcome::NotRun);
        let before = BTreeMap::from_iter(tried.map(|old| (&old.id, old)));
        let mut changes = Self::default();
        for new in report
            .results
            .iter()
            .filter(|new| new.outcome != Outcome::NotRun)
        {
            match before.get(&new.id) {
                Some(old) if is_unfinished(old) && new.outcome == Outcome::Passed => {
                    changes.fixed.push(&new.id);
                }
                Some(old) if is_unfinished(old) && is_unfinished(new) => changes.unfixed += 1,
                Some(old) if old.outcome == Outcome::Passed && is_unfinished(new) => {
                    changes.broke.push(&new.id);
                }
                _ => {}
            }
        }
        changes
    }
}
