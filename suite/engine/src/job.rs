//! Running one case at a time against an adapter.

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use harnesscheck_corpus::{Bounds, Case, Instance};
use harnesscheck_protocol::Support;
use harnesscheck_reports::{CaseResult, Delivery, Mismatch, Outcome, printable};
use harnesscheck_world::Wires;
use sha2::{Digest, Sha256};

use crate::adapter::Adapter;
use crate::candidate::Candidate;
use crate::context::{CaseContext, Resources, Starts};
use crate::error::{CaseError, Symptom};
use crate::family::{AnyFamily, Judged};
use crate::input::Shown;
use crate::machine::check_need;
use crate::machine::watch::Period;
use crate::refusals::Refusals;
use crate::secrets::{excerpt, redact};
use crate::spares::Spares;
use crate::trace::Trace;

/// How often a case is run while a passing fault of the machine spoils it.
const ATTEMPTS: usize = 3;

/// How much of the implementation's own reason a result keeps.
const REASON_CHARACTERS: usize = 1000;

/// One of the `--jobs`: it runs cases one after another, and reuses its adapter process while that is sound.
pub struct Job<'a> {
    families: &'a [&'a dyn AnyFamily],
    resources: Resources<'a>,
    controls: Controls,
}

/// The controls that have passed since a case last went wrong. Many cases share one, and it need not run for each.
type Controls = HashSet<[u8; 32]>;

/// The result of a case, and its trace if one was asked for.
#[derive(Debug)]
pub struct CaseRun {
    pub result: CaseResult,
    pub trace: Vec<String>,
    /// Of a case that errored.
    pub symptom: Option<Symptom>,
    pub delivery: Option<Delivery>,
    /// The model APIs and the MCP revisions that the implementation used.
    pub wires: Wires,
    pub starts: Starts,
}

impl<'a> Job<'a> {
    pub fn new(candidate: &'a Candidate, families: &'a [&'a dyn AnyFamily]) -> Self {
        Self {
            families,
            resources: Resources {
                candidate,
                adapters: BTreeMap::new(),
                spares: None,
                server: None,
                keeps_in: None,
            },
            controls: Controls::new(),
        }
    }

    pub fn with_spares(mut self, spares: &'a Spares) -> Self {
        self.resources.spares = Some(spares);
        self
    }

    /// Runs `case`, after its control if it has one. If the machine is at fault, the outcome is `not_run`.
    pub fn run(&mut self, case: &Case, is_traced: bool) -> CaseRun {
        self.run_and_record(case, is_traced).0
    }

    /// Runs `case` in `folder`, and leaves there its files, `requests.jsonl` and `trace.txt`.
    pub fn run_in(mut self, case: &Case, folder: &Path) -> io::Result<CaseRun> {
        self.resources.keeps_in = Some(folder.to_owned());
        let (run, trace) = self.run_and_record(case, true);
        fs::write(folder.join("requests.jsonl"), trace.requests())?;
        let text = printable(&run.trace.join("\n")) + "\n";
        fs::write(folder.join("trace.txt"), text)?;
        Ok(run)
    }

    fn run_and_record(&mut self, case: &Case, is_traced: bool) -> (CaseRun, Trace) {
        let mut attempts_left = 1..ATTEMPTS;
        loop {
            let trace = Trace::new(is_traced);
            let (mut run, is_spoilt) = self.attempt(case, &trace);
            if !is_spoilt || attempts_left.next().is_none() {
                run.trace = if is_traced { trace.lines() } else { Vec::new() };
                return (run, trace);
            }
        }
    }

    /// Also says whether a fault of the machine came during the attempt.
    fn attempt(&mut self, case: &Case, trace: &Trace) -> (CaseRun, bool) {
        let start = Instant::now();
        let support = self.resources.candidate.support(&case.family);
        let mut families = self.families.iter();
        let family = families.find(|family| family.name() == case.family);
        let mut context = CaseContext::new(&mut self.resources, trace.clone());
        context.may_kill = case.kills();
        let controls = &mut self.controls;
        let (judged, is_spoilt) = match family.zip(support) {
            Some((family, support)) => run_fairly(case, *family, support, controls, &mut context),
            None => {
                let why = format!("the adapter does not declare the family {}", case.family);
                (Err(CaseError::Unsupported(why)), false)
            }
        };
        let (refusals, wires) = context.world.take().map_or_else(Default::default, |world| {
            let log = &world.state().log;
            (Refusals::in_log(log), log.wires.clone())
        });
        let judged = refusals.diagnose(judged);
        let outcome = outcome_of(&judged);
        if !matches!(outcome, Outcome::Passed | Outcome::Skipped) {
            // The process may be in a state in which it refuses everything.
            controls.clear();
        }
        if matches!(outcome, Outcome::Errored | Outcome::NotRun) {
            context.halt();
        }
        let (kills, which_run) = (context.kills, context.run.take());
        let (reason, delivery, starts) = (context.reason.take(), context.delivery, context.starts);
        let limits = std::mem::take(&mut context.limits);
        drop(context);

        let mut result = case.not_run(support);
        (result.outcome, result.kills) = (outcome, kills);
        let stderr = self.tidy();
        if outcome.is_wrong() {
            (result.run, result.timeline) = (which_run, trace.timeline());
            result.stderr = stderr.as_deref().map(redact);
            let reason = reason.filter(|reason| !reason.trim().is_empty());
            result.reason = reason.map(|reason| excerpt(&reason, REASON_CHARACTERS));
            let shown = family.and_then(|family| Shown::of(case, *family, &limits));
            result.input = shown.map(|shown| shown.input(case, result.ended_in_control()));
        }
        let mut symptom = None;
        match judged {
            Ok(mismatches) => result.mismatches = mismatches.iter().map(redacted).collect(),
            Err(error) => {
                result.message = Some(redact(&refusals.explain(&error)));
                result.stray_line = error.stray_line().map(String::from);
                symptom = (outcome == Outcome::Errored).then(|| error.symptom());
            }
        }
        result.duration_ms = start.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let run = CaseRun {
            result,
            trace: Vec::new(),
            symptom,
            delivery,
            wires,
            starts,
        };
        (run, is_spoilt)
    }

    /// Takes the case's stderr, and forgets a process that was halted, so the next case has a new one.
    fn tidy(&mut self) -> Option<String> {
        let adapters = &mut self.resources.adapters;
        let stderr: String = adapters.values().map(Adapter::take_stderr).collect();
        adapters.retain(|_, adapter| !adapter.is_killed());
        (!stderr.trim().is_empty()).then_some(stderr)
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        for adapter in self.resources.adapters.values_mut() {
            adapter.dismiss();
        }
    }
}

fn outcome_of(judged: &Judged) -> Outcome {
    match judged {
        Ok(mismatches) if mismatches.is_empty() => Outcome::Passed,
        Ok(_) => Outcome::Failed,
        Err(CaseError::Unsupported(_)) => Outcome::Skipped,
        Err(error) if error.is_the_machines() => Outcome::NotRun,
        Err(_) => Outcome::Errored,
    }
}

/// Runs the control, if there is one, and then the scenario under test.
fn run_case(
    case: &Case,
    family: &dyn AnyFamily,
    support: &Support,
    controls: &mut Controls,
    context: &mut CaseContext<'_, '_>,
) -> Judged {
    let skip = |why| Err(CaseError::Unsupported(why));
    if let Some(feature) = case.unclaimed_feature(support) {
        return skip(format!("the adapter does not claim the feature {feature}"));
    }
    for (name, &Bounds { least, most }) in &case.limits {
        match support.limits.get(name).copied() {
            None => return skip(format!("the adapter declares no limit {name}")),
            Some(declared) if declared > most => {
                return skip(format!("the suite tests {name} only up to {most}"));
            }
            Some(declared) if declared < least => {
                let expected = format!("a limit on {name} of at least {least}");
                let saw = format!("{declared} declared");
                return Ok(vec![Mismatch::new(expected, saw)]);
            }
            Some(declared) => context.limits.insert(name.clone(), declared),
        };
    }
    for instance in case.instances(&context.limits).map_err(io::Error::other)? {
        let is_control = instance.is_control;
        let digest = is_control.then(|| digest(&case.family, &instance));
        if digest.is_some_and(|digest| controls.contains(&digest)) {
            context.note("the control has passed in an earlier case");
            continue;
        } else if is_control {
            context.note("the control");
        } else if case.is_negative() {
            context.note("the edited scenario");
        }
        (context.run, context.world, context.reason) = (None, None, None);
        let judged = family.run(instance, context);
        if outcome_of(&judged) != Outcome::Passed {
            if is_control {
                let control = CaseResult::CONTROL;
                let run = context.run.take().map(|run| format!("{control}; {run}"));
                context.run = run.or(Some(control.into()));
            }
            return judged;
        }
        controls.extend(digest);
    }
    Ok(Vec::new())
}

fn digest(
    family: &str,
    Instance {
        scenario, expect, ..
    }: &Instance,
) -> [u8; 32] {
    Sha256::digest(format!("{family} {scenario} {expect}")).into()
}

/// Runs the case, and blames the machine for whatever went wrong while the machine was at fault. Says whether it did.
fn run_fairly(
    case: &Case,
    family: &dyn AnyFamily,
    support: &Support,
    controls: &mut Controls,
    context: &mut CaseContext<'_, '_>,
) -> (Judged, bool) {
    let needs_are_met = case.needs().try_for_each(check_need);
    let period = match needs_are_met.and_then(|()| Period::begin()) {
        Ok(period) => period,
        Err(lack) => return (Err(CaseError::Machine(lack)), false),
    };
    let run = AssertUnwindSafe(|| run_case(case, family, support, controls, context));
    let bug = "the runner panicked, which is a bug in harnesscheck";
    let judged = catch_unwind(run).unwrap_or_else(|_| Err(CaseError::Machine(bug.into())));
    let outcome = outcome_of(&judged);
    // A suspension also lengthens the waits that a case measures, so such a case's pass is in doubt too.
    if outcome == Outcome::Skipped || (outcome == Outcome::Passed && case.waits().is_zero()) {
        (judged, false)
    } else if outcome != Outcome::Passed && context.launcher().is_interrupted() {
        (Err(CaseError::Interrupted), false)
    } else if let Some(cause) = period.incident() {
        (Err(CaseError::Machine(cause)), true)
    } else {
        (judged, false)
    }
}

fn redacted(mismatch: &Mismatch) -> Mismatch {
    Mismatch::new(redact(&mismatch.expected), redact(&mismatch.saw))
}
