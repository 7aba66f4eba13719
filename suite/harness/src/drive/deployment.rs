//! Opening, killing, reopening and closing the runtime.

use std::collections::BTreeSet;
use std::fs;

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::harness::{self as wire, Authority, Configure, Principal};
use harnesscheck_world::{Tick, Tool, World};

use super::driver::Driver;
use crate::observed::Kill;
use crate::scenario::{PRINCIPAL, PROPERTY, TARGET};

impl Driver<'_, '_, '_> {
    /// Opens every worker that is there from the start, and goes on with the first.
    pub(super) fn open_all(&mut self) -> Result<(), CaseError> {
        if self.scenario.workers.is_empty() {
            return self.open("");
        }
        let workers = self.scenario.workers.iter().rev();
        let mut workers = workers.filter(|(_, worker)| !worker.late);
        workers.try_for_each(|(name, _)| self.open(name))
    }

    fn open(&mut self, worker: &str) -> Result<(), CaseError> {
        worker.clone_into(&mut self.context.worker);
        let configure = self.configuration();
        fs::create_dir_all(&configure.state_dir)?;
        let configured = self.context.call_first(&configure)?;
        self.context.also_kill(configured.kill);
        self.running_workers.insert(worker.to_owned());
        Ok(())
    }

    pub(super) fn close(&mut self) -> Result<(), CaseError> {
        self.world.hold_witness(false);
        for worker in std::mem::take(&mut self.frozen_workers) {
            self.context.worker = worker;
            self.context.forget();
        }
        for worker in std::mem::take(&mut self.running_workers) {
            self.context.worker = worker;
            self.context.call(&wire::Close {})?;
            self.context.also_kill(None);
        }
        Ok(())
    }

    pub(super) fn open_afresh(&mut self) -> Result<(), CaseError> {
        if self.witness.running.is_some() {
            self.finish_witness()?;
        }
        self.close()?;
        self.witness = Default::default();
        self.generation += 1;
        self.facts.accepted.clear();
        self.facts.defaults.clear();
        self.open_all()
    }

    pub(super) fn kill(&mut self, worker: &str) -> Result<(), CaseError> {
        worker.clone_into(&mut self.context.worker);
        self.context.kill(&self.world)?;
        self.lose(worker, self.world.thaw(worker));
        Ok(())
    }

    /// Notes that a worker has been killed or frozen, and goes on with another if there is one.
    pub(super) fn lose(&mut self, worker: &str, at: Tick) {
        let mut unfinished = self.labels();
        unfinished.retain(|label| self.facts.evaluations[label].is_unfinished());
        self.facts.kills.push(Kill {
            at,
            worker: worker.to_owned(),
            unfinished,
        });
        self.running_workers.remove(worker);
        self.witness.was_killed = self.witness.running.is_some();
        self.world.state().latency.start_after(self.lease());
        if let Some(other) = self.running_workers.first() {
            self.context.worker.clone_from(other);
        }
    }

    pub(super) fn join(&mut self, worker: &str) -> Result<(), CaseError> {
        self.open(worker)?;
        let mut world = self.world.state();
        // Among workers, what was cut off goes on only once its lease is over.
        if self.scenario.workers.is_empty() || self.facts.kills.is_empty() {
            world.latency.start();
        }
        world.witness.latency.start();
        drop(world);
        self.context.call(&wire::Recover {}).map(drop)
    }

    /// Kills the worker that is being talked to, and starts it again.
    pub(super) fn crash(&mut self) -> Result<(), CaseError> {
        let worker = self.context.worker.clone();
        self.kill(&worker)?;
        self.join(&worker)
    }

    /// Kills the runtime if a trigger has fired, and says whether one had.
    pub(super) fn crash_if_due(&mut self) -> Result<bool, CaseError> {
        let Some(worker) = self.world.state().kill_is_due.clone() else {
            return Ok(false);
        };
        self.context.worker = worker;
        self.crash().map(|()| true)
    }

    /// Counts a moment with no call in the way, and kills the runtime if this run's plan says here.
    pub(super) fn pause(&mut self, name: String) -> Result<bool, CaseError> {
        let is_planned = self.plan.pause == Some(self.pauses.len());
        self.pauses.push(name);
        if is_planned {
            self.crash()?;
        }
        Ok(is_planned)
    }

    pub(super) fn authority(&self) -> Authority {
        let mut host = self.host.clone();
        if let Some(worker) = self.scenario.workers.get(&self.context.worker) {
            host.change(&worker.host);
        }
        let tools = self.world.config.tools.iter();
        let tools = tools.filter(|(_, tool)| tool.verifier.is_none());
        let all = || tools.clone().map(|(name, _)| name.clone()).collect();
        Authority {
            policy: host.policy.unwrap_or_else(all),
            principal: Principal {
                id: PRINCIPAL.into(),
                tools: host.principal.unwrap_or_else(all),
            },
            target: host.target.unwrap_or_else(all),
        }
    }

    fn configuration(&self) -> Configure {
        let name = &self.context.worker;
        let worker = self.scenario.workers.get(name);
        let (mut tools, mut verifiers) = (Vec::new(), Vec::new());
        let mut targets = BTreeSet::from([TARGET]);
        let served = self.world.config.tools.iter();
        for (name, tool) in served.filter(|(_, tool)| !tool.missing) {
            let (name, target) = (name.clone(), tool.target.as_deref().unwrap_or(TARGET));
            targets.insert(target);
            match tool.verifier.clone() {
                Some(version) => verifiers.push(wire::Verifier {
                    name,
                    version,
                    property: PROPERTY.into(),
                    target: target.into(),
                }),
                None => tools.push(wire::Tool {
                    name,
                    description: Tool::DESCRIPTION.into(),
                    target: target.into(),
                    input_schema: tool.input_schema(),
                    output_schema: tool.output_schema.clone(),
                    idempotent: tool.idempotent,
                    needs_approval: tool.needs_approval,
                }),
            }
        }
        targets.retain(|target| worker.is_none_or(|worker| worker.reaches(target)));
        let targets = targets.into_iter().map(|id| wire::Target {
            id: id.into(),
            url: self.world.tools_url(name, id),
            token: self.world.token_of(id).into(),
        });
        Configure {
            state_dir: self.folder.join(format!("state-{}", self.generation + 1)),
            model: wire::Model {
                base_url: self.world.model_url(name),
                name: World::MODEL_NAME.into(),
                api_key: self.world.api_key.clone(),
            },
            targets: targets.collect(),
            tools,
            authority: self.authority(),
            verifiers,
            worker: worker.map(|_| wire::Worker {
                id: name.clone(),
                lease_ms: self.lease().as_millis() as u64,
            }),
        }
    }
}
