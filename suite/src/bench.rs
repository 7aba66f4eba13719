//! Running one case at a time against one adapter process.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use harnesscheck_protocol::{Kill, Method, Support};
use harnesscheck_reports::{CaseResult, Mismatch, Outcome};

use crate::adapter::{Adapter, poll};
use crate::trace::Trace;
use crate::world::{self, Scene, Script, Server};
use crate::{Candidate, Case, Fault, Launcher};

/// How long a killed runtime's connections may take to close.
const CLOSING: Duration = Duration::from_secs(1);

/// One job's adapter process and mock world. Both last from case to case.
pub struct Bench<'a> {
    candidate: &'a Candidate,
    adapter: Option<Adapter>,
    server: Option<Server>,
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
        }
    }
}

impl<'a> Bench<'a> {
    pub fn new(candidate: &'a Candidate) -> Self {
        Self {
            candidate,
            adapter: None,
            server: None,
        }
    }

    /// Runs `case`, after its control if it has one.
    pub fn examine(&mut self, case: &Case, trace: bool) -> Examined {
        let start = Instant::now();
        let mut result = case.not_run(self.candidate.support(&case.family));
        let mut stage = Stage {
            bench: self,
            trace: Trace::new(trace),
            limits: BTreeMap::new(),
            in_control: false,
            run: None,
            kills: 0,
        };
        let played = stage.play(case);
        let (trace, run) = (stage.trace.lines(), stage.describe_run());
        result.kills = stage.kills;
        result.outcome = match &played {
            Ok(mismatches) if mismatches.is_empty() => Outcome::Passed,
            Ok(_) => Outcome::Failed,
            Err(Fault::Unsupported(_)) => Outcome::Skipped,
            Err(Fault::Interrupted) => Outcome::NotRun,
            Err(_) => Outcome::Errored,
        };
        let stderr = self.tidy();
        if matches!(result.outcome, Outcome::Failed | Outcome::Errored) {
            result.run = run;
            result.stderr = stderr.as_deref().map(world::redact);
        }
        match played {
            Ok(mismatches) => result.mismatches = mismatches.iter().map(redacted).collect(),
            Err(fault) => result.message = Some(world::redact(&fault.to_string())),
        }
        result.duration_ms = start.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let trace = trace.iter().map(|line| world::redact(line)).collect();
        Examined { result, trace }
    }

    /// Takes the case's stderr, and forgets a process that was halted, so the next case has a new one.
    fn tidy(&mut self) -> Option<String> {
        let stderr = self.adapter.as_ref()?.take_stderr();
        self.adapter.take_if(|adapter| adapter.is_killed());
        (!stderr.trim().is_empty()).then_some(stderr)
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        if let Some(adapter) = self.adapter.take() {
            adapter.dismiss();
        }
    }
}

fn redacted(mismatch: &Mismatch) -> Mismatch {
    Mismatch::new(
        world::redact(&mismatch.expected),
        world::redact(&mismatch.saw),
    )
}

/// What a family's scenario is played on: the bench, for the length of one case.
pub(crate) struct Stage<'s, 'a> {
    bench: &'s mut Bench<'a>,
    pub(crate) trace: Trace,
    /// The declared limits that the case uses.
    pub(crate) limits: BTreeMap<String, u64>,
    in_control: bool,
    /// Which of a scenario's runs is being played, if it has several.
    pub(crate) run: Option<String>,
    kills: usize,
}

impl Stage<'_, '_> {
    fn play(&mut self, case: &Case) -> Result<Vec<Mismatch>, Fault> {
        let unsupported = |why: String| Err(Fault::Unsupported(why));
        let Some(support) = self.bench.candidate.support(&case.family) else {
            return unsupported(format!(
                "the adapter does not declare the family {}",
                case.family
            ));
        };
        if let Some(feature) = case.unclaimed_feature(support) {
            return unsupported(format!("the adapter does not claim the feature {feature}"));
        }
        for (name, bounds) in &case.limits {
            let (least, most) = (bounds.least, bounds.most);
            match support.limits.get(name).copied() {
                None => return unsupported(format!("the adapter declares no limit {name}")),
                Some(declared) if declared > most => {
                    return unsupported(format!("the suite tests {name} only up to {most}"));
                }
                Some(declared) if declared < least => {
                    let expected = format!("a limit on {name} of at least {least}");
                    return Ok(vec![Mismatch::new(
                        expected,
                        format!("{declared} declared"),
                    )]);
                }
                Some(declared) => self.limits.insert(name.clone(), declared),
            };
        }

        let fitted = case.fit(&self.limits).map_err(io::Error::other)?;
        if let Some(control) = fitted.control {
            self.in_control = true;
            self.trace.add(format_args!("the control"));
            let mismatches = control.play(self)?;
            if !mismatches.is_empty() {
                return Ok(mismatches);
            }
            (self.in_control, self.run) = (false, None);
            self.trace.add(format_args!("the edited scenario"));
        }
        fitted.scenario.play(self)
    }

    fn describe_run(&self) -> Option<String> {
        let control = "the control, which is the scenario without its edit and must be accepted";
        let parts = [self.in_control.then_some(control), self.run.as_deref()];
        let parts: Vec<&str> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    pub(crate) fn launcher(&self) -> &Launcher {
        &self.bench.candidate.launcher
    }

    /// Has the mock world play `script` from now on.
    pub(crate) fn set_scene(&mut self, script: Script) -> io::Result<Arc<Scene>> {
        let server = match &mut self.bench.server {
            Some(server) => server,
            none => none.insert(Server::start()?),
        };
        server.set_scene(script, self.trace.clone())
    }

    /// Calls the adapter, starting a process if there is none.
    pub(crate) fn call<M: Method>(&mut self, params: &M) -> Result<M::Result, Fault> {
        let candidate = self.bench.candidate;
        let adapter = match &mut self.bench.adapter {
            Some(adapter) => adapter,
            none => {
                let adapter = none.insert(Adapter::spawn(&candidate.launcher)?);
                candidate.recognise(&adapter.initialize(&self.trace)?)?;
                adapter
            }
        };
        adapter.call(params, &self.trace)
    }

    /// Makes the first call of a scenario. What an earlier one left behind, a stray line or a process
    /// that has since exited, is not held against it.
    pub(crate) fn call_first<M: Method>(&mut self, params: &M) -> Result<M::Result, Fault> {
        let used = self.bench.adapter.is_some();
        match self.call(params) {
            Err(Fault::Exited { .. } | Fault::Garbage { .. }) if used => {
                self.bench.adapter = None;
                self.call(params)
            }
            result => result,
        }
    }

    /// Sets what else a kill must reach during this scenario.
    pub(crate) fn also_kill(&mut self, named: Option<Kill>) {
        if let Some(adapter) = &mut self.bench.adapter {
            adapter.named_for_now = named;
        }
    }

    /// Kills the adapter after a fault, when nothing is known of its state.
    pub(crate) fn halt(&mut self) {
        // The case already has a fault to report.
        let _ = self.bench.adapter.as_mut().map(Adapter::kill);
    }

    /// Crashes the implementation, and checks by the calls that `scene` holds that it died.
    pub(crate) fn kill(&mut self, scene: &Scene) -> Result<(), Fault> {
        scene.freeze();
        self.trace.add(format_args!("SIGKILL"));
        self.kills += 1;
        if let Some(adapter) = &mut self.bench.adapter {
            adapter.kill()?;
        }
        if !poll(self.launcher().scaled(CLOSING), || {
            scene.held_callers_are_gone("")
        }) {
            return Err(Fault::Survived);
        }
        self.bench.adapter = None;
        Ok(())
    }
}
