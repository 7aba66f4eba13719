//! Taking a scenario's steps, from opening the runtime to closing it.

use std::time::Duration;

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::harness::{
    self as wire, Activation, Installation, PackageRef, Selection, State, Wait,
};
use harnesscheck_world::Trigger;

use super::driver::{Driver, INPUT, Stop};
use super::package;
use crate::observed::{Choice, Evaluation, Note, Phase, Stall, Started};
use crate::scenario::{Inspection, SetDefault, Start, Step};

impl Driver<'_, '_, '_> {
    /// Returns what it waited for in vain, if it did.
    pub(super) fn run(&mut self) -> Result<Option<(String, Stall)>, CaseError> {
        self.open_all()?;
        let stall = match self.take_steps() {
            Ok(()) => None,
            Err(Stop::Stall(awaited, stall)) => Some((awaited, stall)),
            Err(Stop::CaseError(error)) => return Err(error),
        };
        let log_so_far = match stall {
            None => self.read_back()?,
            Some(_) => None,
        };
        self.close()?;
        self.facts.log = log_so_far.unwrap_or_else(|| self.world.state().log.clone());
        Ok(stall)
    }

    fn take_steps(&mut self) -> Result<(), Stop> {
        if self.scenario.reads_mind() {
            self.facts.first_mind = Some(self.context.call(&wire::ReadMind {})?);
        }
        let steps = &self.scenario.steps;
        for (index, step) in steps.iter().enumerate() {
            self.crash_if_due()?;
            self.prepare_for_a_kill(&steps[index..])?;
            self.take(step)?;
        }
        self.prepare_for_a_kill(&[])?;
        self.world.release_all();
        self.settle_all()?;
        self.watch_after_the_end()?;
        self.ask_every_worker()?;
        self.inspect(&self.scenario.at_the_end)?;
        let unreached = self.world.state().triggers.pop_front();
        if let Some(Trigger::At { name, .. }) = unreached {
            self.note(Note::KillNotReached(name));
        }
        Ok(())
    }

    fn take(&mut self, step: &Step) -> Result<(), Stop> {
        match step {
            Step::Install(label) => self.install(label)?,
            Step::Rewrite { package, with } => {
                let folder = &self.package_dirs[package];
                package::clear(folder)?;
                if let Some(other) = with {
                    package::write(&self.scenario.packages[other], folder)?;
                }
            }
            Step::Default(default) => self.set_default(default)?,
            Step::Start(start) => self.start(start)?,
            Step::Await(label) => self.settle(label)?,
            Step::Approve(label) => self.decide(label, true)?,
            Step::Deny(label) => self.decide(label, false)?,
            Step::ApproveAgain(label) => self.send_decision(label)?,
            Step::Cancel(label) => {
                if let Some(evaluation) = self.id_of(label) {
                    self.tell(&wire::Cancel { evaluation })?;
                }
            }
            Step::Hold(name) => self.world.hold(name),
            Step::Reach(name) => self.reach(name)?,
            Step::Release(name) => self.world.release(name),
            Step::Restart(changes) => {
                self.host.change(changes);
                self.world.freeze();
                self.world.release_all();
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
            Step::Check(inspection) => self.check(inspection)?,
            Step::Verify(verifier) => self.verify(verifier)?,
            Step::Invalidate(nth) => self.invalidate(*nth)?,
            Step::Via(worker) if self.running_workers.contains(worker) => {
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

    fn install(&mut self, label: &str) -> Result<(), CaseError> {
        let number = self.package_dirs.len() + 1;
        let folder = self.folder.join(format!("input-{number}"));
        let path = package::write(&self.scenario.packages[label], &folder)?;
        self.package_dirs.insert(label.to_owned(), folder);
        let installed = match self.context.call(&wire::Install { path })? {
            Installation::Installed { package } => {
                self.facts.accepted.push(label.to_owned());
                Ok(package)
            }
            Installation::Refused { failure } => Err(failure),
        };
        self.facts.installs.insert(label.to_owned(), installed);
        Ok(())
    }

    fn reference(&self, label: &str, latest: bool, hash_of: &Option<String>) -> PackageRef {
        let installed = |label: &str| self.facts.installed(label);
        let hash_of = hash_of.as_deref().and_then(installed);
        let written = &self.scenario.packages[label];
        let (id, version) = match installed(label) {
            Some(installed) => (&installed.id, &installed.version),
            None => (&written.id, &written.version),
        };
        PackageRef {
            id: id.clone(),
            version: (!latest).then(|| version.clone()),
            hash: hash_of.map(|package| package.hash.clone()),
        }
    }

    fn choice(&self, reference: PackageRef, objective: Option<String>) -> Choice {
        Choice {
            reference,
            accepted: self.facts.accepted.len(),
            objective,
        }
    }

    fn set_default(&mut self, default: &SetDefault) -> Result<(), CaseError> {
        let request = wire::SetDefault {
            objective: default.objective.clone(),
            package: self.reference(&default.package, default.latest, &default.hash_of),
        };
        let objective = default.objective.clone();
        match self.context.call(&request)? {
            Selection::Set => {
                let choice = self.choice(request.package, Some(request.objective));
                self.facts.defaults.insert(objective, choice);
            }
            Selection::Refused { failure } => {
                self.facts.refused_defaults.insert(objective, failure);
            }
        }
        Ok(())
    }

    fn start(&mut self, start: &Start) -> Result<(), CaseError> {
        let (started, package) = (self.world.tick(), start.package.as_ref());
        let id = match package.and_then(|label| self.facts.installs.get(label)) {
            Some(Err(failure)) => Err((Phase::Install, failure.clone())),
            _ => self.activate(start)?,
        };
        let (label, is_running) = (start.label(), id.is_ok());
        let named = package.map(|label| self.reference(label, start.latest, &start.hash_of));
        let default = || self.facts.defaults.get(start.objective.as_ref()?).cloned();
        let evaluation = Evaluation {
            choice: named.map(|named| self.choice(named, None)).or_else(default),
            ..Evaluation::new(package.cloned(), started, id)
        };
        self.facts.evaluations.insert(label.to_owned(), evaluation);
        if is_running {
            self.pause(format!("just after {label} was started"))?;
        }
        Ok(())
    }

    fn activate(&mut self, start: &Start) -> Result<Started, CaseError> {
        let reference = |label: &String| self.reference(label, start.latest, &start.hash_of);
        let request = wire::Start {
            package: start.package.as_ref().map(reference),
            objective: start.objective.clone(),
            input: INPUT.into(),
            lease: start.lease.clone(),
            verifiers: start.verifiers.clone(),
        };
        self.world.rewind();
        self.world.state().latency.start();
        Ok(match self.context.call(&request)? {
            Activation::Started { evaluation } => Ok(evaluation),
            Activation::Refused { failure } => Err((Phase::Start, failure)),
        })
    }

    fn decide(&mut self, label: &str, allow: bool) -> Result<(), Stop> {
        self.settle(label)?;
        let found = self.facts.evaluations[label].clone();
        let (Ok(id), State::Waiting(Wait::Approval { approval, tool })) = (&found.id, &found.state)
        else {
            self.note(Note::NoApprovalToDecide(label.into(), Box::new(found)));
            return Ok(());
        };
        if allow {
            self.facts.approvals.push((self.world.tick(), tool.clone()));
        }
        let decision = wire::Approve {
            evaluation: id.clone(),
            approval: approval.clone(),
            allow,
        };
        self.decisions.insert(label.into(), decision);
        if let Some(evaluation) = self.facts.evaluations.get_mut(label) {
            evaluation.state = State::Running;
        }
        Ok(self.send_decision(label)?)
    }

    fn send_decision(&mut self, label: &str) -> Result<(), CaseError> {
        let decision = self.decisions.get(label).cloned();
        decision.map_or(Ok(()), |decision| self.tell(&decision).map(drop))
    }

    fn check(&mut self, inspection: &Inspection) -> Result<(), CaseError> {
        if inspection.counts_calls {
            self.await_recovery()?;
        }
        for label in inspection.evaluations.keys() {
            self.poll(label, Duration::ZERO)?;
        }
        self.inspect(inspection)?;
        self.facts.log = self.world.state().log.clone();
        self.note(Note::Check(Box::new(self.facts.clone())));
        Ok(())
    }
}
