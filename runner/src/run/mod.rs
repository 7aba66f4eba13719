//! The main job: run profiles against an implementation, and write signed reports.

mod attempt;
mod console;
mod earlier;
mod known_failures;
mod log;
mod options;
mod output;
mod payloads;
mod private;
mod repeats;
mod report;
mod rerun;
mod stewardship;
mod timing;
mod verdict;

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use harnesscheck_corpus::Corpus;
use harnesscheck_reports::{CaseResult, printable};

use crate::artifact::artifact;
use crate::exit::Success;
use crate::launch::launcher;
use crate::supervisor::Supervisor;
use crate::terminal::{say, warn};
use crate::{corpus, preflight, save};
use attempt::Attempt;
use known_failures::KnownFailures;
pub(crate) use options::Options;
pub(crate) use output::Output;

pub(crate) fn run(options: &Options) -> Success {
    options.source.note_a_corpus_here();
    // A known-failures file is held against every family.
    let needed = if options.known_failures.is_some() {
        &[]
    } else {
        &options.profile[..]
    };
    let corpus = corpus::keep(options.selection.corpus(&options.source, needed)?);
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    let mut cases = options.selection.of(&corpus, &profiles)?;
    if let Some(folder) = &options.failed {
        let folder = folder.as_deref().unwrap_or(options.output.folder());
        earlier::keep_failures(&mut cases, folder, &profiles)?;
    }
    let mut stewards = stewardship::stewards(options, &corpus, &profiles)?;
    let is_new = |path: &&Path| options.update_known_failures && !path.exists();
    let mut known = options
        .known_failures
        .as_deref()
        .filter(|path| !is_new(path))
        .map(KnownFailures::read)
        .transpose()?
        .unwrap_or_default();
    let (own_key, artifact) = (
        options.output.key()?,
        options.artifact.as_deref().map(artifact).transpose()?,
    );
    let launcher = launcher(options.adapter.as_deref())?;
    let jobs = preflight::check(&cases, &options.pace)?;
    let is_everything = options.selection.is_everything() && options.failed.is_none();
    options.output.prepare(&profiles, is_everything)?;
    let file_to_update = options
        .known_failures
        .as_deref()
        .filter(|_| options.update_known_failures);
    file_to_update.map_or(Ok(()), save::ensure_writable_file)?;
    if let Some(folder) = &options.keep {
        ensure!(
            cases.len() == 1,
            "--keep needs a --filter that selects one case, and {} are selected",
            cases.len()
        );
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }

    let supervisor = Supervisor::new()?;
    let launcher = options.pace.timeouts.apply(launcher, &supervisor);
    let mut attempt = Attempt::make(&launcher, &cases, jobs, &known, options)?;
    drop(supervisor);

    // A run that did not get through its cases says nothing of which fail.
    let file_to_update = file_to_update.filter(|_| attempt.problem.is_none());
    let updated = file_to_update.map(|path| known.update(path, &corpus, attempt.results()));
    // The reports are written even if that file cannot be.
    let updated = updated.map_or(Ok(()), |updated| updated.map(|updated| known = updated));
    if attempt.claims.is_some() {
        attempt
            .runs
            .values_mut()
            .for_each(|run| known.mark(&mut run.result));
    }
    let objections = known.objections(&corpus, attempt.results());
    console::show_cases(&attempt, &corpus, &profiles, options);
    let reports = profiles.iter().map(|profile| {
        let steward = stewards.remove(&*profile.name);
        report::of(
            profile,
            &corpus,
            &attempt,
            options,
            artifact.clone(),
            steward,
        )
    });
    let written = options.output.write(reports.collect(), &corpus, own_key);
    write_log(&attempt, &corpus);
    attempt.note_on_starts.iter().for_each(warn);
    written.and(updated)?;
    objections
        .iter()
        .for_each(|objection| say(printable(&format!("STALE {objection}"))));
    Ok(attempt.problem.is_none()
        && objections.is_empty()
        && attempt.results().all(CaseResult::is_acceptable))
}

/// The log is mentioned only if it has something to show.
fn write_log(attempt: &Attempt<'_>, corpus: &Corpus) {
    let written = log::write(attempt, corpus);
    if attempt.problem.is_some() || attempt.results().any(|result| result.outcome.is_wrong()) {
        match written {
            Ok(path) => say(printable(&format!(
                "The adapter's command and logs are in {}",
                path.display()
            ))),
            Err(cause) => warn(printable(&format!(
                "warning: cannot write the local log: {cause}"
            ))),
        }
    }
}
