//! The main job: run profiles against an implementation, and write signed reports.

mod artifact;
mod console;
mod known_failures;
mod output;
mod report;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use harnesscheck_protocol::Initialized;
use harnesscheck_reports::{CaseResult, Outcome, printable};
use harnesscheck_suite::{Bench, Candidate, Case, Examined, Fault, Launcher};
use time::OffsetDateTime;

use crate::children::Guardian;
use crate::cli::Pace;
use crate::corpus::{self, Source};
use crate::selection::Selection;
use crate::terminal::{Progress, say};
use crate::{Success, pool, references};
pub(crate) use artifact::artifact;
use known_failures::KnownFailures;
pub(crate) use output::Output;

const INTERRUPTED: &str = "the run was interrupted";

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
    /// Show every message and call of each selected case
    #[arg(long)]
    trace: bool,
    /// Leave the files and the requests of the one selected case in this folder, for a debugger
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

/// What came of trying the selected cases.
struct Sitting<'a> {
    started_at: OffsetDateTime,
    /// Nothing if the adapter did not get through `initialize`.
    claims: Option<Initialized>,
    /// What kept it from trying every selected case.
    problem: Option<String>,
    /// By case id. A case of several profiles runs once.
    examined: BTreeMap<&'a str, Examined>,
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
    options.output.prepare()?;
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
    let mut sitting = sit(launcher, &cases, options)?;
    drop(guardian);
    // A run that did not get through its cases says nothing of which fail.
    if let Some(path) = options
        .known_failures
        .as_ref()
        .filter(|_| options.update_known_failures && sitting.problem.is_none())
    {
        known = known.update(path, &corpus, sitting.results())?;
    }
    if sitting.claims.is_some() {
        sitting
            .examined
            .values_mut()
            .for_each(|examined| known.mark(&mut examined.result));
    }
    let objections = known.objections(&corpus, sitting.results());
    console::show_cases(&sitting, &corpus, &profiles, options);
    let reports = profiles
        .iter()
        .map(|profile| report::of(profile, &corpus, &sitting, options, artifact.clone()));
    options.output.write(&Vec::from_iter(reports), own_key)?;
    objections
        .iter()
        .for_each(|objection| say(printable(&format!("STALE {objection}"))));
    Ok(sitting.problem.is_none() && objections.is_empty() && sitting.results().all(is_acceptable))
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

fn sit<'a>(
    launcher: Launcher,
    cases: &[&'a Case],
    options: &Options,
) -> anyhow::Result<Sitting<'a>> {
    let started_at = OffsetDateTime::now_utc().truncate_to_second();
    let candidate = match Candidate::meet(launcher.clone()) {
        Ok(candidate) => candidate,
        Err((fault @ Fault::Spawn { .. }, _)) => return Err(fault.into()),
        Err((fault, stderr)) => {
            return Ok(Sitting::never_begun(started_at, cases, &fault, &stderr));
        }
    };
    let progress = Progress::new(cases.len(), "cases");
    let examined = match (&options.keep, cases) {
        (Some(folder), [case]) => {
            let examined = Bench::new(&candidate)
                .examine_in(case, folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
            say(printable(&format!(
                "The case's files, requests.jsonl and trace.txt are in {}\n",
                folder.display()
            )));
            vec![Some((&*case.id, examined))]
        }
        _ => pool::examine(cases, options.pace.jobs(), &candidate, |bench, case| {
            let examined =
                (!launcher.is_interrupted()).then(|| bench.examine(case, options.trace))?;
            progress.advance(is_acceptable(&examined.result));
            Some((&*case.id, examined))
        }),
    };
    Ok(Sitting {
        started_at,
        claims: Some(candidate.claims),
        problem: launcher.is_interrupted().then(|| INTERRUPTED.to_owned()),
        examined: examined.into_iter().flatten().collect(),
    })
}

impl<'a> Sitting<'a> {
    fn never_begun(
        started_at: OffsetDateTime,
        cases: &[&'a Case],
        fault: &Fault,
        stderr: &str,
    ) -> Self {
        let (problem, cases) = match (fault, stderr.trim_end()) {
            (Fault::Interrupted, _) => (INTERRUPTED.to_owned(), &[][..]),
            (_, "") => (format!("no case was tried: {fault}"), cases),
            (_, stderr) => (
                format!("no case was tried: {fault}\nits stderr ended with:\n{stderr}"),
                cases,
            ),
        };
        let errored = cases.iter().map(|case| {
            let message = Some("the adapter did not get through initialize".to_owned());
            let result = CaseResult {
                outcome: Outcome::Errored,
                message,
                ..case.not_run(None)
            };
            (
                &*case.id,
                Examined {
                    result,
                    trace: Vec::new(),
                },
            )
        });
        Self {
            started_at,
            claims: None,
            problem: Some(harnesscheck_suite::redact(&problem)),
            examined: errored.collect(),
        }
    }

    fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.examined.values().map(|examined| &examined.result)
    }
}
