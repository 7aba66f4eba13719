//! A profile's cases as tests.

use std::cmp::Reverse;
use std::error::Error;
use std::sync::{Arc, Mutex, PoisonError};

use harnesscheck_engine::{Candidate, Job, Launcher};
use harnesscheck_reports::{Length, Outcome};
use libtest_mimic::Trial;

use crate::corpus;
use crate::corpus::Source;
use crate::families::FAMILIES;

/// One trial for each case of `profile`, run against the adapter that the words of `command` start.
///
/// A trial is named by its case's id. One that is advisory, or needs a feature that the adapter does not
/// claim, is ignored. A skipped case fails. With a `revision`, later releases add no trial.
///
/// ```no_run
/// // tests/conformance.rs, with `harness = false`
/// use harnesscheck::libtest_mimic::{Arguments, run};
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let trials = harnesscheck::trials("harness-core", Some(1), &["./my-adapter", "--stdio"])?;
///     run(&Arguments::from_args(), trials).exit()
/// }
/// ```
///
/// # Errors
///
/// If there is no such profile or revision, or the adapter does not get through `initialize`.
pub fn trials(
    profile: &str,
    revision: Option<u32>,
    command: &[&str],
) -> Result<Vec<Trial>, Box<dyn Error>> {
    let mut corpus = Source::default().load_for(&[profile.to_owned()])?;
    revision
        .into_iter()
        .for_each(|revision| corpus.pin(revision));
    let profiles = corpus::profiles(&corpus, &[profile.to_owned()])?;
    corpus::ensure_revision(&profiles, revision)?;
    corpus::check(&corpus::cases(&corpus, &profiles))?;
    let (program, arguments) = command
        .split_first()
        .ok_or("the adapter's command is empty")?;
    let launcher = Launcher::new(
        *program,
        arguments
            .iter()
            .map(|argument| (*argument).to_owned())
            .collect(),
    );
    let candidate = Candidate::meet(launcher).map_err(|(error, stderr)| {
        format!(
            "{error}\n{}{stderr}",
            error.stray_line().unwrap_or_default()
        )
    })?;

    let mut places = Vec::from_iter((0..corpus.cases().len()).filter(|at| {
        profiles
            .iter()
            .any(|profile| profile.includes(&corpus.cases()[*at]))
    }));
    places.sort_by_key(|at| Reverse(corpus.cases()[*at].waits()));
    // A trial may not borrow, and a job must outlast the trial that made it for the next one to reuse its adapter.
    let candidate: &'static Candidate = Box::leak(Box::new(candidate));
    let shared = Arc::new((corpus, Mutex::new(Vec::new())));
    let trial = |at: usize| {
        let (own, case) = (shared.clone(), &shared.0.cases()[at]);
        let trial = Trial::test(&case.id, move || {
            let (corpus, idle_jobs) = &*own;
            let idle = || idle_jobs.lock().unwrap_or_else(PoisonError::into_inner);
            let job = idle().pop();
            let mut job = job.unwrap_or_else(|| Job::new(candidate, FAMILIES));
            let result = job.run(&corpus.cases()[at], false).result;
            idle().push(job);
            if result.outcome == Outcome::Passed {
                return Ok(());
            }
            let details = corpus.details(&result, Length::Whole);
            Err(format!("{}\n{details}", result.heading()).into())
        });
        trial.with_ignored_flag(!case.not_run(candidate.support(&case.family)).required)
    };
    Ok(places.into_iter().map(trial).collect())
}
