//! Playing one run of a scenario against an adapter, and noting what happens.

mod absence;
mod deployment;
mod verification;
mod waiting;
mod witness;
mod workers;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_protocol::harness::{
    self as wire, Activation, Installation, PackageRef, Selection, State, Wait,
};
use harnesscheck_reports::Mismatch;
use harnesscheck_world::{Latency, Log, Tick, Trigger, Witness, World};

use super::crash::Plan;
use super::expect::{Alternatives, Expect, Phase};
use super::judge;
use super::judge::{Extent, Judge};
use super::scenario::Scenario;
use super::seen::{Evaluation, Seen};
use super::steps::{Host, Start, Step};

/// What the Principal asks for in every Evaluation.
const INPUT: &str = "Please begin.";

/// One finished run.
pub(super) struct Played {
    pub(super) mismatches: Vec<Mismatch>,
    pub(super) log: Log,
    /// The moments at which the runtime could have been killed with no call in the way.
    pub(super) pauses: Vec<String>,
    pub(super) latency: Latency,
}

/// Why a run ends before its last step.
enum Stop {
    CaseError(CaseError),
    /// The runtime is so wrong that going on would only mean waiting.
    Wrong(Mismatch),
}

impl<E: Into<CaseError>> From<E> for Stop {
    fn from(fault: E) -> Self {
        Self::CaseError(fault.into())
    }
}

struct Driver<'d, 's, 'a> {
    scenario: &'d Scenario,
    plan: &'d Plan,
    context: &'d mut CaseContext<'s, 'a>,
    scene: Arc<World>,
    folder: PathBuf,
    /// Counts the `fresh` steps, each of which needs an empty state folder.
    generation: usize,
    host: Host,
    /// The workers that are running, and those that are frozen.
    awake: BTreeSet<String>,
    asleep: BTreeSet<String>,
    is_racing: bool,
    /// The folder that holds each package that was written.
    holders: BTreeMap<String, PathBuf>,
    seen: Seen,
    witness: witness::Progress,
    pauses: Vec<String>,
    /// What went wrong along the way, and when.
    noted: Vec<(Tick, Mismatch)>,
}

pub(super) fn play(
    scenario: &Scenario,
    plan: &Plan,
    context: &mut CaseContext<'_, '_>,
) -> Result<Played, CaseError> {
    let mut script = scenario.world.clone();
    let allowed: u64 = context
        .limits
        .values()
        .map(|limit| (*limit).min(4096))
        .sum();
    script.most_calls = 256 + 4 * allowed as usize;
    Witness::add_to(&mut script, scenario.allows_a_witness_tool()).map_err(std::io::Error::from)?;
    let scene = context.start_world(script)?;
    scene.state().triggers = plan.triggers.iter().cloned().collect();
    let folder = context.folder()?;
    let mut driver = Driver {
        scenario,
        plan,
        context,
        scene,
        folder: folder.clone(),
        generation: 0,
        host: scenario.host.clone(),
        awake: BTreeSet::new(),
        asleep: BTreeSet::new(),
        is_racing: false,
        holders: BTreeMap::new(),
        seen: Seen::default(),
        witness: witness::Progress::default(),
        pauses: Vec::new(),
        noted: Vec::new(),
    };
    let played = driver.play();
    if played.is_err() {
        // Otherwise it could write into the folder while that is being removed.
        driver.context.halt();
    }
    driver.scene.end();
    Ok(Played {
        mismatches: played?,
        latency: driver.latency(),
        log: driver.seen.log,
        pauses: driver.pauses,
    })
}

impl Driver<'_, '_, '_> {
    fn play(&mut self) -> Result<Vec<Mismatch>, CaseError> {
        self.open_all()?;
        let wrong = match self.take_steps() {
            Ok(()) => None,
            Err(Stop::Wrong(mismatch)) => Some(mismatch),
            Err(Stop::CaseError(fault)) => return Err(fault),
        };
        self.close()?;
        self.seen.log = self.scene.state().log.clone();
        let judge = Judge::new(self.scenario, self.plan, &self.seen);
        Ok(wrong.map_or_else(|| judge.conclude(&self.noted), |wrong| vec![wrong]))
    }

    fn take_steps(&mut self) -> Result<(), Stop> {
        if self
            .scenario
            .expectations()
            .any(|expect| expect.mind.is_some())
        {
            self.seen.first_mind = Some(self.context.call(&wire::ReadMind {})?);
        }
        let steps = &self.scenario.steps;
        for (index, step) in steps.iter().enumerate() {
            self.crash_if_due()?;
            self.prepare_for_a_kill(&steps[index..])?;
            self.take(step)?;
        }
        self.prepare_for_a_kill(&[])?;
        self.scene.release_all();
        self.settle_all()?;
        self.watch_after_the_end()?;
        self.ask_every_worker()?;
        self.read_records(&self.scenario.expect)?;

        // A place that only the rehearsal reached is no fault, but one that the case names is,
        // unless nothing was started.
        let was_refused = self.seen.evaluations.values().any(|it| it.id.is_err());
        let unreached = self
            .scene
            .state()
            .triggers
            .pop_front()
            .filter(|_| !was_refused);
        if let (Some(Trigger::At { name, .. }), None) = (unreached, &self.plan.rehearsal) {
            self.note(Mismatch::new(
                format!("a call to {name}, to kill it at"),
                "none",
            ));
        }
        Ok(())
    }

    fn take(&mut self, step: &Step) -> Result<(), Stop> {
        match step {
            Step::Install(label) => self.install(label)?,
            Step::Rewrite { package, with } => self.rewrite(package, with.as_ref())?,
            Step::Default {
                objective,
                package,
                latest,
                hash_of,
            } => {
                self.set_default(objective, self.reference(package, *latest, hash_of))?;
            }
            Step::Start(start) => self.start(start)?,
            Step::Await(label) => self.settle(label)?,
            Step::Approve(label) => self.decide(label, true)?,
            Step::Deny(label) => self.decide(label, false)?,
            Step::ApproveAgain(label) => self.send_decision(label)?,
            Step::Cancel(label) => {
                if let Some(evaluation) = self.id_of(label) {
                    self.scene.state().latency.start();
                    self.context.call(&wire::Cancel { evaluation })?;
                }
            }
            Step::Hold(name) => self.scene.hold(name),
            Step::Reach(name) => self.reach(name)?,
            Step::Release(name) => self.scene.release(name),
            Step::Restart(changes) => {
                self.host.change(changes);
                self.scene.freeze();
                self.scene.release_all();
                self.crash()?;
            }
            Step::Authorize(changes) => {
                self.host.change(changes);
                let authority = self.authority();
                self.context.call(&wire::Authorize { authority })?;
            }
            Step::Recover => self.tell(&wire::Recover {}).map(drop)?,
            Step::Fresh => self.open_afresh()?,
            Step::Quiet => self.quiet()?,
            Step::Check(expect) => self.check(expect)?,
            Step::Verify(verifier) => self.verify(verifier)?,
            Step::Invalidate(nth) => self.invalidate(*nth)?,
            Step::Via(worker) if self.awake.contains(worker) => {
                self.context.worker.clone_from(worker)
            }
            Step::Via(_) => {}
            Step::Join(worker) => self.join(worker)?,
            Step::Kill(name) => self
                .worker(name)?
                .map_or(Ok(()), |worker| self.kill(&worker))?,
            Step::Freeze(name) => self
                .worker(name)?
                .map_or(Ok(()), |worker| self.freeze(worker))?,
            Step::Wake => self.wake()?,
            Step::Outlast => self.outlast()?,
            Step::Complete(completion) => self.complete(completion)?,
            Step::Race(step) => {
                self.is_racing = true;
                self.take(step)?;
                self.is_racing = false;
            }
        }
        Ok(())
    }

    fn note(&mut self, mismatch: Mismatch) {
        self.noted.push((self.scene.tick(), mismatch));
    }

    fn id_of(&self, label: &str) -> Option<String> {
        self.seen.evaluations.get(label)?.id.as_ref().ok().cloned()
    }

    fn install(&mut self, label: &str) -> Result<(), CaseError> {
        let holder = self
            .folder
            .join(format!("input-{}", self.holders.len() + 1));
        let path = self.scenario.packages[label].write(&holder)?;
        self.holders.insert(label.to_owned(), holder);
        let installed = match self.context.call(&wire::Install { path })? {
            Installation::Installed { package } => {
                self.seen.accepted.push(label.to_owned());
                Ok(package)
            }
            Installation::Refused { failure } => Err(failure),
        };
        self.seen.installs.insert(label.to_owned(), installed);
        Ok(())
    }

    fn rewrite(&self, label: &str, with: Option<&String>) -> Result<(), CaseError> {
        let holder = &self.holders[label];
        fs::remove_dir_all(holder).and_then(|()| fs::create_dir(holder))?;
        with.map(|other| self.scenario.packages[other].write(holder))
            .transpose()?;
        Ok(())
    }

    fn installed(&self, label: &str) -> Option<&wire::Package> {
        self.seen.installs.get(label)?.as_ref().ok()
    }

    fn reference(&self, label: &str, latest: bool, hash_of: &Option<String>) -> PackageRef {
        let hash_of = hash_of.as_ref().and_then(|label| self.installed(label));
        let written = &self.scenario.packages[label];
        let installed = self
            .installed(label)
            .map(|package| (&package.id, &package.version));
        let (id, version) = installed.unwrap_or((&written.id, &written.version));
        PackageRef {
            id: id.clone(),
            version: (!latest).then(|| version.clone()),
            hash: hash_of.map(|package| package.hash.clone()),
        }
    }

    fn set_default(&mut self, objective: &str, package: PackageRef) -> Result<(), CaseError> {
        let objective = objective.to_owned();
        let request = wire::SetDefault { objective, package };
        if let Selection::Refused { failure } = self.context.call(&request)? {
            self.seen
                .refused_defaults
                .insert(request.objective, failure);
        }
        Ok(())
    }

    fn start(&mut self, start: &Start) -> Result<(), CaseError> {
        let started = self.scene.tick();
        let install = start
            .package
            .as_ref()
            .and_then(|label| self.seen.installs.get(label));
        let id = match install {
            Some(Err(failure)) => Err((Phase::Install, failure.clone())),
            _ => self.activate(start)?,
        };
        let (label, is_running) = (start.label(), id.is_ok());
        let evaluation = Evaluation::new(start.package.clone(), started, id);
        self.seen.evaluations.insert(label.to_owned(), evaluation);
        if is_running {
            self.pause(format!("just after {label} was started"))?;
        }
        Ok(())
    }

    fn activate(
        &mut self,
        start: &Start,
    ) -> Result<Result<String, (Phase, wire::Failure)>, CaseError> {
        let request = wire::Start {
            package: start
                .package
                .as_ref()
                .map(|label| self.reference(label, start.latest, &start.hash_of)),
            objective: start.objective.clone(),
            input: INPUT.into(),
            lease: start.lease.clone(),
            verifiers: start.verifiers.clone(),
        };
        self.scene.rewind();
        self.scene.state().latency.start();
        Ok(match self.context.call(&request)? {
            Activation::Started { evaluation } => Ok(evaluation),
            Activation::Refused { failure } => Err((Phase::Start, failure)),
        })
    }

    fn decide(&mut self, label: &str, allow: bool) -> Result<(), Stop> {
        self.settle(label)?;
        let evaluation = &self.seen.evaluations[label];
        let State::Waiting(Wait::Approval { approval, tool }) = evaluation.state.clone() else {
            if !evaluation.gave_up() {
                let expected = format!("{label} to wait for approval");
                self.note(Mismatch::new(expected, judge::describe(evaluation)));
            }
            return Ok(());
        };
        if allow {
            self.seen.approvals.push((self.scene.tick(), tool));
        }
        if let Some(evaluation) = self.seen.evaluations.get_mut(label) {
            evaluation.decision = Some((approval, allow));
            evaluation.state = State::Running;
        }
        Ok(self.send_decision(label)?)
    }

    fn send_decision(&mut self, label: &str) -> Result<(), CaseError> {
        let decision = self.seen.evaluations[label].decision.clone();
        if let Some((evaluation, (approval, allow))) = self.id_of(label).zip(decision) {
            self.tell(&wire::Approve {
                evaluation,
                approval,
                allow,
            })?;
        }
        Ok(())
    }

    fn check(&mut self, expect: &Alternatives) -> Result<(), CaseError> {
        if expect.0.iter().any(Expect::limits_calls) {
            self.await_recovery()?;
        }
        for label in expect.0.iter().flat_map(|expect| expect.evaluations.keys()) {
            self.poll(label, Duration::ZERO)?;
        }
        self.read_records(expect)?;
        self.seen.log = self.scene.state().log.clone();
        let judge = Judge::new(self.scenario, self.plan, &self.seen);
        for Mismatch { expected, saw } in judge.weigh(expect, Extent::OnlyWhatIsSaid) {
            self.note(Mismatch::new(
                format!("at a check between steps, {expected}"),
                saw,
            ));
        }
        Ok(())
    }

    /// Asks only for the records that will be judged, so an adapter that lacks one loses few cases.
    fn read_records(&mut self, expect: &Alternatives) -> Result<(), CaseError> {
        let any_refused = self.seen.installs.values().any(Result::is_err);
        if any_refused || expect.0.iter().any(|expect| expect.catalog.is_some()) {
            let mut packages = self.context.call(&wire::List {})?.packages;
            packages.retain(|package| package.id != witness::PACKAGE);
            self.seen.catalog = Some(packages);
        }
        if expect.0.iter().any(|expect| expect.mind.is_some()) {
            self.seen.mind = Some(self.context.call(&wire::ReadMind {})?);
        }
        for (label, seen) in &mut self.seen.evaluations {
            let Ok(id) = &seen.id else { continue };
            let wanted = || {
                expect
                    .0
                    .iter()
                    .filter_map(|expect| expect.evaluations.get(label))
            };
            if wanted().any(|wanted| wanted.binding.is_some()) {
                let evaluation = id.clone();
                seen.binding = self
                    .context
                    .call(&wire::ReadBinding { evaluation })?
                    .binding;
            }
            if wanted().any(|wanted| wanted.audit.is_some()) {
                let evaluation = id.clone();
                seen.audit = Some(self.context.call(&wire::ReadAudit { evaluation })?);
            }
        }
        for (label, wanted) in expect.0.iter().flat_map(|expect| &expect.evaluations) {
            if wanted.records.is_some() {
                self.read_results(label)?;
            }
        }
        Ok(())
    }
}
