//! The steps of a scenario with several workers.

use std::time::Duration;

use harnesscheck_engine::{CaseError, poll};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::harness::{self as wire, Acceptance};

use super::driver::{Driver, Stop};
use crate::observed::Note;
use crate::scenario::Completion;

impl Driver<'_, '_, '_> {
    /// Sends a request, in a race through every worker.
    pub(super) fn tell<M: Method<Result: Send> + Sync>(
        &mut self,
        params: &M,
    ) -> Result<Vec<M::Result>, CaseError> {
        self.world.state().latency.start();
        match self.is_racing {
            true => self.context.call_at_once(&self.running_workers, params),
            false => Ok(vec![self.context.call(params)?]),
        }
    }

    /// The worker of this name, or the one whose call of this name is held.
    pub(super) fn worker(&mut self, name: &str) -> Result<Option<String>, Stop> {
        if self.scenario.workers.contains_key(name) {
            return Ok(self.running_workers.get(name).cloned());
        }
        self.reach(name)?;
        let world = self.world.state();
        let held = world.held_calls().rfind(|call| call.name == name);
        Ok(held.map(|call| call.worker.clone()))
    }

    pub(super) fn freeze(&mut self, worker: String) -> Result<(), CaseError> {
        self.context.set_frozen(&worker, true)?;
        self.lose(&worker, self.world.put_to_sleep(&worker));
        self.frozen_workers.insert(worker);
        Ok(())
    }

    /// Lets each frozen worker go on with the answers that it was waiting for, and gives it time to act on them.
    pub(super) fn wake(&mut self) -> Result<(), CaseError> {
        for worker in std::mem::take(&mut self.frozen_workers) {
            self.world.wake(&worker);
            self.context.set_frozen(&worker, false)?;
            self.running_workers.insert(worker);
        }
        self.ask_every_worker()?;
        self.quiet()
    }

    /// Lets more than two leases pass. A worker that then takes over wrongly gets its time to act.
    pub(super) fn outlast(&mut self) -> Result<(), CaseError> {
        poll(self.lease().mul_f64(2.5), || {
            self.context.launcher().is_interrupted()
        });
        self.quiet()
    }

    /// An end that one worker has reported must be what each of them reports.
    pub(super) fn ask_every_worker(&mut self) -> Result<(), CaseError> {
        let current = self.context.worker.clone();
        let mut others = self.running_workers.clone();
        others.remove(&current);
        for worker in others {
            self.context.worker.clone_from(&worker);
            for label in self.labels() {
                self.poll(&label, Duration::ZERO)?;
                if self.facts.evaluations[&label].state == wire::State::Unknown {
                    let worker = worker.clone();
                    self.note(Note::UnknownToWorker { label, worker });
                }
            }
        }
        self.context.worker = current;
        Ok(())
    }

    pub(super) fn complete(&mut self, completion: &Completion) -> Result<(), CaseError> {
        let calls = self.world.state().log.calls.clone();
        let mut deliveries = calls.iter().filter(|call| call.name == completion.call);
        let delivery = deliveries.nth(completion.nth.unwrap_or(1).saturating_sub(1));
        let identity = delivery.and_then(|call| call.work_id().zip(call.fence()));
        let evaluation = self.id_of(completion.evaluation());
        // The judge finds whatever is missing in the other facts.
        let Some((evaluation, (work_id, fence))) = evaluation.zip(identity) else {
            return Ok(());
        };
        let answers = self.tell(&wire::Complete {
            evaluation,
            work_id: completion.work.as_deref().unwrap_or(work_id).to_owned(),
            fence: fence.saturating_add_signed(completion.fence),
            result: completion.result.clone(),
        })?;
        // In a race one acceptance is enough: the others are its duplicates.
        let is_refusal = |answer: &Acceptance| *answer != Acceptance::Accepted;
        let best = answers.into_iter().min_by_key(is_refusal);
        self.facts.answers.extend(best);
        Ok(())
    }
}
