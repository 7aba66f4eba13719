//! Running one case at a time against an adapter.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use harnesscheck_protocol::Support;
use harnesscheck_reports::{CaseResult, Mismatch, Outcome, printable};

use crate::adapter::Adapter;
use crate::machine::watch::Period;
use crate::stage::Stage;
use crate::trace::Trace;
use crate::world::Server;
use crate::{Candidate, Case, Fault, Symptom, redact};

/// How often a case is run while a passing fault of the machine spoils it.
const ATTEMPTS: usize = 3;

/// One job's adapter processes and mock world. They last from case to case.
pub struct Bench<'a> {
    pub(crate) candidate: &'a Candidate,
    /// By worker. Most cases have one, with the empty name.
    pub(crate) adapters: BTreeMap<String, Adapter>,
    pub(crate) server: Option<Server>,
    /// Where a case's folders are made and left, if they are not temporary.
    pub(crate) keeps_in: Option<PathBuf>,
}

/// The result of a case, and its trace if one was asked for.
#[derive(Debug)]
pub struct Examined {
    pub result: CaseResult,
    pub trace: Vec<String>,
    /// Of a case that errored.
    pub symptom: Option<Symptom>,
}

impl Case {
    /// Its result before it has run, for an implementation that claims `support`.
    pub fn not_run(&self, support: Option<&Support>) -> CaseResult {
        CaseResult {
            id: self.id.clone(),
            outcome: Outcome::NotRun,
            required: self.is_required_of(support.unwrap_or(&Support::default())),
            clauses: self.clauses.clone(),
            duration_ms: 0,
            file: self.file.clone(),
            line: self.line,
            why: self.why.clone(),
            features: self.features.clone(),
            kills: 0,
            known_failure: false,
            run: None,
            mismatches: Vec::new(),
            message: None,
            stderr: None,
            stray_line: None,
            timeline: Vec::new(),
        }
    }
}

impl<'a> Bench<'a> {
    pub fn new(candidate: &'a Candidate) -> Self {
        Self {
            candidate,
            adapters: BTreeMap::new(),
            server: None,
            keeps_in: None,
        }
    }

    /// Runs `case`, after its control if it has one. If the machine is at fault, the outcome is `not_run`.
    pub fn examine(&mut self, case: &Case, trace: bool) -> Examined {
        self.examine_and_record(case, trace).0
    }

    /// Runs `case` in `folder`, and leaves there its files, `requests.jsonl` and `trace.txt`.
    pub fn examine_in(mut self, case: &Case, folder: &Path) -> io::Result<Examined> {
        self.keeps_in = Some(folder.canonicalize()?);
        let (examined, trace) = self.examine_and_record(case, true);
        fs::write(folder.join("requests.jsonl"), trace.requests())?;
        fs::write(
            folder.join("trace.txt"),
            printable(&examined.trace.join("\n")) + "\n",
        )?;
        Ok(examined)
    }

    fn examine_and_record(&mut self, case: &Case, is_traced: bool) -> (Examined, Trace) {
        let mut attempts_left = 1..ATTEMPTS;
        loop {
            let (examined, trace, is_spoilt) = self.attempt(case, is_traced);
            if !is_spoilt || attempts_left.next().is_none() {
                return (examined, trace);
            }
        }
    }

    /// Also says whether a fault of the machine came during the attempt.
    fn attempt(&mut self, case: &Case, is_traced: bool) -> (Examined, Trace, bool) {
        let start = Instant::now();
        let mut result = case.not_run(self.candidate.support(&case.family));
        let mut stage = Stage::new(self, is_traced);
        let (played, is_spoilt) = play_fairly(&mut stage, case);
        if played
            .as_ref()
            .is_err_and(|fault| !matches!(fault, Fault::Unsupported(_)))
        {
            stage.halt();
        }
        let (trace, run) = (stage.trace.clone(), stage.describe_run());
        result.kills = stage.kills;
        drop(stage);
        result.outcome = match &played {
            Ok(mismatches) if mismatches.is_empty() => Outcome::Passed,
            Ok(_) => Outcome::Failed,
            Err(Fault::Unsupported(_)) => Outcome::Skipped,
            Err(fault) if fault.is_the_machines() => Outcome::NotRun,
            Err(_) => Outcome::Errored,
        };
        let stderr = self.tidy();
        if result.outcome.is_wrong() {
            (result.run, result.timeline) = (run, trace.timeline());
            result.stderr = stderr.as_deref().map(redact);
        }
        let mut symptom = None;
        match played {
            Ok(mismatches) => result.mismatches = mismatches.iter().map(redacted).collect(),
            Err(fault) => {
                result.message = Some(redact(&fault.to_string()));
                result.stray_line = fault.stray_line().map(String::from);
                symptom = (result.outcome == Outcome::Errored).then(|| fault.symptom());
            }
        }
        result.duration_ms = start.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let lines = if is_traced { trace.lines() } else { Vec::new() };
        (
            Examined {
                result,
                trace: lines,
                symptom,
            },
            trace,
            is_spoilt,
        )
    }

    /// Takes the case's stderr, and forgets a process that was halted, so the next case has a new one.
    fn tidy(&mut self) -> Option<String> {
        let stderr: String = self.adapters.values().map(Adapter::take_stderr).collect();
        self.adapters.retain(|_, adapter| !adapter.is_killed());
        (!stderr.trim().is_empty()).then_some(stderr)
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        std::mem::take(&mut self.adapters)
            .into_values()
            .for_each(|mut adapter| {
                adapter.dismiss();
            });
    }
}

/// Plays `case`, and blames the machine for whatever went wrong while the machine was at fault.
fn play_fairly(stage: &mut Stage<'_, '_>, case: &Case) -> (Result<Vec<Mismatch>, Fault>, bool) {
    let needs_are_met = case.needs.iter().try_for_each(|need| need.check());
    let period = match needs_are_met.and_then(|()| Period::begin()) {
        Ok(period) => period,
        Err(lack) => return (Err(Fault::Machine(lack)), false),
    };
    let played = catch_unwind(AssertUnwindSafe(|| stage.play(case))).unwrap_or_else(|_| {
        Err(Fault::Machine(
            "the runner panicked, which is a bug in harnesscheck".into(),
        ))
    });
    let has_passed = played.as_ref().is_ok_and(Vec::is_empty);
    // A suspension also lengthens the waits that a case measures, so such a case's pass is in doubt too.
    let is_sure =
        (has_passed && case.waits.is_zero()) || matches!(played, Err(Fault::Unsupported(_)));
    if is_sure {
        (played, false)
    } else if !has_passed && stage.launcher().is_interrupted() {
        (Err(Fault::Interrupted), false)
    } else if let Some(cause) = period.fault() {
        (Err(Fault::Machine(cause)), true)
    } else {
        (played, false)
    }
}

fn redacted(mismatch: &Mismatch) -> Mismatch {
    Mismatch::new(redact(&mismatch.expected), redact(&mismatch.saw))
}
