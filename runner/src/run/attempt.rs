//! Trying the selected cases on an adapter.

use std::collections::BTreeMap;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use harnesscheck_corpus::Case;
use harnesscheck_engine::{
    Candidate, CaseError, CaseRun, Job, Launcher, Limit, Starts, Symptom, Wires, redact,
};
use harnesscheck_protocol::Initialized;
use harnesscheck_reports::{CaseResult, Labelled, Outcome, printable};
use time::OffsetDateTime;

use super::known_failures::KnownFailures;
use super::options::Options;
use super::repeats::Repeats;
use super::timing::Timing;
use crate::families::FAMILIES;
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
    pub(super) runs: BTreeMap<&'a str, CaseRun>,
    pub(super) note_on_starts: Option<String>,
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
            runs: BTreeMap::new(),
            note_on_starts: None,
        };
        match meet(launcher) {
            Ok(candidate) => {
                (attempt.runs, attempt.note_on_starts) =
                    run_cases(&candidate, launcher, cases, jobs, known, options)?;
                attempt.claims = Some(candidate.claims);
                attempt.problem = attempt.why_some_did_not_run();
            }
            Err((CaseError::Interrupted, _)) => attempt.problem = Some(INTERRUPTED.into()),
            Err((error, _)) if error.is_the_machines() => return Err(error.into()),
            Err((error, stderr)) => attempt.fail_to_start(cases, &error, &stderr),
        }
        Ok(attempt)
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.runs.values().map(|run| &run.result)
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

    fn fail_to_start(&mut self, cases: &[&'a Case], error: &CaseError, stderr: &str) {
        self.problem = Some(redact(&format!("no case was tried: {error}")));
        for (label, text) in [
            ("stdout", error.stray_line().unwrap_or_default()),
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
        self.runs = cases.iter().map(errored).collect();
    }
}

fn untried(result: CaseResult, outcome: Outcome, message: String) -> CaseRun {
    let result = CaseResult {
        outcome,
        message: Some(message),
        ..result
    };
    CaseRun {
        result,
        trace: Vec::new(),
        symptom: None,
        delivery: None,
        wires: Wires::new(),
        starts: Starts::default(),
    }
}

fn meet(launcher: &Launcher) -> Result<Candidate, (CaseError, String)> {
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

/// Also gives what there is to say of the adapter's starts.
fn run_cases<'a>(
    candidate: &Candidate,
    launcher: &Launcher,
    cases: &[&'a Case],
    jobs: usize,
    known: &KnownFailures,
    options: &Options,
) -> anyhow::Result<(BTreeMap<&'a str, CaseRun>, Option<String>)> {
    if let (Some(folder), [case]) = (&options.keep, cases) {
        let run = Job::new(candidate, FAMILIES).run_in(case, folder);
        let run = run.with_context(|| format!("cannot write to {}", folder.display()))?;
        say(printable(&format!(
            "The case's files, requests.jsonl and trace.txt are in {}\n",
            folder.display()
        )));
        return Ok(([(&*case.id, run)].into(), None));
    }
    // A known-failures file is only right if every case was tried.
    let may_stop = !options.keep_going && !options.update_known_failures;
    let (progress, seen) = (
        Progress::new(cases.len(), "cases"),
        Mutex::new((Repeats::default(), Vec::new(), Timing::new(cases, jobs))),
    );
    let seen = || seen.lock().unwrap_or_else(PoisonError::into_inner);
    let runs = pool::run_cases(cases, jobs, candidate, |job, case| {
        let repeated = seen().0.reason_to_leave_out(case).filter(|_| may_stop);
        if let Some(reason) = launcher
            .is_interrupted()
            .then(|| INTERRUPTED.into())
            .or(repeated)
        {
            let result = case.not_run(candidate.support(&case.family));
            return (&*case.id, untried(result, Outcome::NotRun, reason));
        }
        let mut run = job.run(case, options.trace);
        known.mark(&mut run.result);
        let (repeats, noted, timing) = &mut *seen();
        repeats.add(case, &run);
        timing.add(case, &run);
        let is_news = |symptom: &Symptom| {
            !noted.contains(symptom) && noted.len() < MOST_EARLY_NOTES && !symptom.is_conclusive()
        };
        if let Some(symptom) = run.symptom.filter(is_news)
            && !run.result.known_failure
            && cases.len() > 1
        {
            noted.push(symptom);
            progress.note(&early_note(&run.result));
        }
        progress.advance_expecting(run.result.is_acceptable(), timing.time_left());
        (&*case.id, run)
    });
    let note = seen().2.note_on_starts(candidate.start_time());
    Ok((runs.into_iter().collect(), note))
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
