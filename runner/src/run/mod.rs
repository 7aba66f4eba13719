//! The main job: run profiles against an implementation, and write signed reports.

mod artifact;
mod attempt;
mod console;
mod known_failures;
mod log;
mod output;
mod preflight;
mod private;
mod repeats;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use harnesscheck_reports::{CaseResult, Outcome, printable};
use harnesscheck_suite::{Corpus, Launcher};

use crate::children::Guardian;
use crate::cli::Pace;
use crate::corpus::{self, Source};
use crate::selection::Selection;
use crate::terminal::{say, warn};
use crate::{Success, references, save};
pub(crate) use artifact::artifact;
use attempt::Attempt;
use known_failures::KnownFailures;
pub(crate) use output::Output;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The profile to run, or `all`; `harnesscheck list` has the names. May be repeated
    #[arg(long, short, value_name = "NAME", required = true)]
    profile: Vec<String>,
    /// The implementation under test: a command, split like a shell but started without one
    /// [default: the built-in reference, as a self-test]
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: Option<String>,
    /// The build under test, whose digest goes in the claim: a file, or NAME@sha256:HEX
    #[arg(long, value_name = "ARTIFACT")]
    artifact: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
    /// Cases that are expected not to pass, one glob a line. It changes the exit code, never the verdict
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write or refresh that file from this run, and keep its comments
    #[arg(long, requires = "known_failures")]
    update_known_failures: bool,
    #[command(flatten)]
    pace: Pace,
    /// Try every case, even if the adapter has the same fault in one after another
    #[arg(long)]
    keep_going: bool,
    /// Show every message and call of each selected case
    #[arg(long)]
    trace: bool,
    /// Leave the files and the requests of the one selected case in this folder, for a debugger
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn run(options: &Options) -> Success {
    // A known-failures file is held against every family.
    let needed = if options.known_failures.is_some() {
        &[]
    } else {
        &options.profile[..]
    };
    let corpus = options.selection.corpus(&options.source, needed)?;
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    let cases = options.selection.of(&corpus, &profiles)?;
    let is_new = |path: &&Path| options.update_known_failures && !path.exists();
    let mut known = options
        .known_failures
        .as_deref()
        .filter(|it| !is_new(it))
        .map(KnownFailures::read)
        .transpose()?
        .unwrap_or_default();
    let (own_key, artifact) = (
        options.output.key()?,
        options.artifact.as_deref().map(artifact).transpose()?,
    );
    let launcher = launcher(options.adapter.as_deref())?;
    let jobs = preflight::check(&cases, &options.pace)?;
    options
        .output
        .prepare(&profiles, options.selection.is_everything())?;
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

    let guardian = Guardian::new()?;
    let launcher = options.pace.timeouts.apply(launcher, &guardian);
    let mut attempt = Attempt::make(&launcher, &cases, jobs, &known, options)?;
    drop(guardian);

    // A run that did not get through its cases says nothing of which fail.
    let file_to_update = file_to_update.filter(|_| attempt.problem.is_none());
    let updated = file_to_update.map(|path| known.update(path, &corpus, attempt.results()));
    // The reports are written even if that file cannot be.
    let updated = updated.map_or(Ok(()), |updated| updated.map(|updated| known = updated));
    if attempt.claims.is_some() {
        attempt
            .examined
            .values_mut()
            .for_each(|examined| known.mark(&mut examined.result));
    }
    let objections = known.objections(&corpus, attempt.results());
    console::show_cases(&attempt, &corpus, &profiles, options);
    let reports = profiles
        .iter()
        .map(|profile| report::of(profile, &corpus, &attempt, options, artifact.clone()));
    let written = options.output.write(reports.collect(), own_key);
    write_log(&attempt, &corpus);
    written.and(updated)?;
    objections
        .iter()
        .for_each(|objection| say(printable(&format!("STALE {objection}"))));
    Ok(attempt.problem.is_none() && objections.is_empty() && attempt.results().all(is_acceptable))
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

pub(crate) fn is_acceptable(result: &CaseResult) -> bool {
    !result.required || result.outcome == Outcome::Passed || result.known_failure
}

pub(crate) fn launcher(adapter: Option<&str>) -> anyhow::Result<Launcher> {
    let Some(command) = adapter else {
        return Ok(references::launcher(None)?);
    };
    let mut words = shlex::split(command)
        .context("--adapter has a quote that is never closed")?
        .into_iter();
    // An unset variable in a script must not turn into a self-test.
    let program = words
        .next()
        .context("--adapter is empty; leave it out to run the reference")?;
    Ok(Launcher::new(program, words.collect()))
}
