//! Trying the selected cases on an adapter.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use harnesscheck_protocol::Initialized;
use harnesscheck_reports::{CaseResult, Labelled, Outcome, printable};
use harnesscheck_suite::{
    Bench, Candidate, Case, Examined, Fault, Launcher, Limit, Symptom, redact,
};
use time::OffsetDateTime;

use super::known_failures::KnownFailures;
use super::repeats::Repeats;
use super::{Options, is_acceptable};
use crate::pool;
use crate::terminal::{Progress, say, warn};

const INTERRUPTED: &str = "the run was interrupted";

/// After this long, the user is told what the runner is waiting for.
const SLOW_START: Duration = Duration::from_secs(5);

/// How many different faults are shown as they happen.
const MOST_EARLY_NOTES: usize = 5;

/// What came of trying the selected cases.
pub(super) struct Attempt<'a> {
    pub(super) started_at: OffsetDateTime,
    /// Nothing if the adapter did not get through `initialize`.
    pub(super) claims: Option<Initialized>,
    /// What kept it from trying every selected case.
    pub(super) problem: Option<String>,
    /// What an adapter that did not get through `initialize` wrote. It is for the terminal and the log alone.
    pub(super) last_output: Labelled,
    /// By case id. A case of several profiles runs once.
    pub(super) examined: BTreeMap<&'a str, Examined>,
}

impl<'a> Attempt<'a> {
    pub(super) fn make(
        launcher: &Launcher,
        cases: &[&'a Case],
        jobs: usize,
        known: &KnownFailures,
        options: &Options,
    ) -> anyhow::Result<Self> {
        let mut attempt = Self {
            started_at: OffsetDateTime::now_utc().truncate_to_second(),
            claims: None,
            problem: None,
            last_output: Labelled::default(),
            examined: BTreeMap::new(),
        };
        match meet(launcher) {
            Ok(candidate) => {
                attempt.examined = examine(&candidate, launcher, cases, jobs, known, options)?;
                attempt.claims = Some(candidate.claims);
                attempt.problem = attempt.why_some_did_not_run();
            }
            Err((Fault::Interrupted, _)) => attempt.problem = Some(INTERRUPTED.into()),
            Err((fault, _)) if fault.is_the_machines() => return Err(fault.into()),
            Err((fault, stderr)) => attempt.fail_to_start(cases, &fault, &stderr),
        }
        Ok(attempt)
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.examined.values().map(|examined| &examined.result)
    }

    /// The commonest reason.
    fn why_some_did_not_run(&self) -> Option<String> {
        let mut reasons = BTreeMap::<&str, usize>::new();
        for result in self
            .results()
            .filter(|result| result.outcome == Outcome::NotRun)
        {
            *reasons
                .entry(result.message.as_deref().unwrap_or_default())
                .or_default() += 1;
        }
        let (total, (reason, _)) = (
            reasons.values().sum::<usize>(),
            reasons.iter().max_by_key(|(_, count)| **count)?,
        );
        Some(format!(
            "{total} of the selected cases did not run: {reason}"
        ))
    }

    fn fail_to_start(&mut self, cases: &[&'a Case], fault: &Fault, stderr: &str) {
        self.problem = Some(redact(&format!("no case was tried: {fault}")));
        for (label, text) in [
            ("stdout", fault.stray_line().unwrap_or_default()),
            ("stderr", stderr),
        ] {
            if !text.trim().is_empty() {
                self.last_output.line(label, &redact(text));
            }
        }
        let message = "the adapter did not get through initialize";
        let errored = |case: &&'a Case| {
            (
                &*case.id,
                untried(case.not_run(None), Outcome::Errored, message.into()),
            )
        };
        self.examined = cases.iter().map(errored).collect();
    }
}

fn untried(result: CaseResult, outcome: Outcome, message: String) -> Examined {
    let result = CaseResult {
        outcome,
        message: Some(message),
        ..result
    };
    Examined {
        result,
        trace: Vec::new(),
        symptom: None,
    }
}

fn meet(launcher: &Launcher) -> Result<Candidate, (Fault, String)> {
    let (_meeting, ended) = mpsc::channel::<()>();
    let timeout = launcher.timeout(Limit::Start);
    // The note is a courtesy, so it does not matter if no thread is to be had.
    let _ = thread::Builder::new().spawn(move || {
        if ended.recv_timeout(SLOW_START) == Err(RecvTimeoutError::Timeout) {
            warn(format_args!(
                "Waiting up to {timeout:.0?} for the adapter to answer initialize."
            ));
        }
    });
    Candidate::meet(launcher.clone())
}

fn examine<'a>(
    candidate: &Candidate,
    launcher: &Launcher,
    cases: &[&'a Case],
    jobs: usize,
    known: &KnownFailures,
    options: &Options,
) -> anyhow::Result<BTreeMap<&'a str, Examined>> {
    if let (Some(folder), [case]) = (&options.keep, cases) {
        let examined = Bench::new(candidate).examine_in(case, folder);
        let examined = examined.with_context(|| format!("cannot write to {}", folder.display()))?;
        say(printable(&format!(
            "The case's files, requests.jsonl and trace.txt are in {}\n",
            folder.display()
        )));
        return Ok([(&*case.id, examined)].into());
    }
    // A known-failures file is only right if every case was tried.
    let may_stop = !options.keep_going && !options.update_known_failures;
    let (progress, seen) = (
        Progress::new(cases.len(), "cases"),
        Mutex::<(Repeats<'a>, Vec<Symptom>)>::default(),
    );
    let seen = || seen.lock().unwrap_or_else(PoisonError::into_inner);
    let examined = pool::examine(cases, jobs, candidate, |bench, case| {
        let repeated = seen().0.reason_to_leave_out(case).filter(|_| may_stop);
        if let Some(reason) = launcher
            .is_interrupted()
            .then(|| INTERRUPTED.into())
            .or(repeated)
        {
            let result = case.not_run(candidate.support(&case.family));
            return (&*case.id, untried(result, Outcome::NotRun, reason));
        }
        let mut examined = bench.examine(case, options.trace);
        known.mark(&mut examined.result);
        let (repeats, noted) = &mut *seen();
        repeats.add(case, &examined);
        let is_news =
            |symptom: &Symptom| !noted.contains(symptom) && noted.len() < MOST_EARLY_NOTES;
        if let Some(symptom) = examined.symptom.filter(is_news)
            && !examined.result.known_failure
            && cases.len() > 1
        {
            noted.push(symptom);
            progress.note(&early_note(&examined.result));
        }
        progress.advance(is_acceptable(&examined.result));
        (&*case.id, examined)
    });
    Ok(examined.into_iter().collect())
}

fn early_note(result: &CaseResult) -> String {
    let mut details = Labelled::default();
    for (label, text) in [("cause", &result.message), ("stdout", &result.stray_line)] {
        if let Some(text) = text {
            details.line(label, text);
        }
    }
    format!(
        "{} errored, and the run goes on.\n{}",
        printable(&result.id),
        details.to_string().trim_end()
    )
}
