//! Running one case at a time against an adapter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use harnesscheck_protocol::Support;
use harnesscheck_reports::{CaseResult, Mismatch, Outcome, printable};

use crate::adapter::Adapter;
use crate::stage::Stage;
use crate::trace::Trace;
use crate::world::Server;
use crate::{Candidate, Case, Fault, redact};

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

    /// Runs `case`, after its control if it has one.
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
        let start = Instant::now();
        let mut result = case.not_run(self.candidate.support(&case.family));
        let mut stage = Stage::new(self, is_traced);
        let played = stage.play(case);
        let (trace, run) = (stage.trace.clone(), stage.describe_run());
        result.kills = stage.kills;
        result.outcome = match &played {
            Ok(mismatches) if mismatches.is_empty() => Outcome::Passed,
            Ok(_) => Outcome::Failed,
            Err(Fault::Unsupported(_)) => Outcome::Skipped,
            Err(Fault::Interrupted) => Outcome::NotRun,
            Err(_) => Outcome::Errored,
        };
        let stderr = self.tidy();
        if result.outcome.is_wrong() {
            (result.run, result.timeline) = (run, trace.timeline());
            result.stderr = stderr.as_deref().map(redact);
        }
        match played {
            Ok(mismatches) => result.mismatches = mismatches.iter().map(redacted).collect(),
            Err(fault) => result.message = Some(redact(&fault.to_string())),
        }
        result.duration_ms = start.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        (
            Examined {
                result,
                trace: if is_traced { trace.lines() } else { Vec::new() },
            },
            trace,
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
            .for_each(|adapter| {
                adapter.dismiss();
            });
    }
}

fn redacted(mismatch: &Mismatch) -> Mismatch {
    Mismatch::new(redact(&mismatch.expected), redact(&mismatch.saw))
}
