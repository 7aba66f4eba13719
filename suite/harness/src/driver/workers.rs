//! The steps of a scenario with several workers.

use std::thread;
use std::time::Duration;

use harnesscheck_engine::{CaseError, TICK, poll};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::harness::{self as wire, Acceptance};
use harnesscheck_reports::Mismatch;

use super::{Driver, Stop};
use crate::MAIN;
use crate::steps::Completion;

impl Driver<'_, '_, '_> {
    /// Impatience never shortens it, since ordinary delays would then lose it.
    pub(super) fn lease(&self) -> Duration {
        let lease = Duration::from_millis(self.scenario.lease_ms);
        lease.max(self.context.launcher().scaled(lease))
    }

    /// Sends a request, in a race through every worker.
    pub(super) fn tell<M: Method<Result: Send> + Sync>(
        &mut self,
        params: &M,
    ) -> Result<Vec<M::Result>, CaseError> {
        self.scene.state().latency.start();
        match self.is_racing {
            true => self.context.call_at_once(&self.awake, params),
            false => Ok(vec![self.context.call(params)?]),
        }
    }

    /// The worker of this name, or the one whose call of this name is held.
    pub(super) fn worker(&mut self, name: &str) -> Result<Option<String>, Stop> {
        if self.scenario.workers.contains_key(name) {
            return Ok(self.awake.get(name).cloned());
        }
        self.reach(name)?;
        let world = self.scene.state();
        Ok(world
            .held_calls()
            .rfind(|call| call.name == name)
            .map(|call| call.worker.clone()))
    }

    pub(super) fn freeze(&mut self, worker: String) -> Result<(), CaseError> {
        self.context.set_frozen(&worker, true)?;
        self.lose(&worker, self.scene.put_to_sleep(&worker));
        self.asleep.insert(worker);
        Ok(())
    }

    /// Lets each frozen worker go on with the answers that it was waiting for, and gives it time to act on them.
    pub(super) fn wake(&mut self) -> Result<(), CaseError> {
        for worker in std::mem::take(&mut self.asleep) {
            self.scene.wake(&worker);
            self.context.set_frozen(&worker, false)?;
            self.awake.insert(worker);
        }
        self.ask_every_worker()?;
        self.quiet()
    }

    /// A worker may have been frozen with a lock of the store in its hand, which is not the others'
    /// fault. A moment's run, with its calls still held, lets it put that down.
    pub(super) fn nudge(&self) -> Result<(), CaseError> {
        self.asleep.iter().try_for_each(|worker| {
            self.context.set_frozen(worker, false)?;
            thread::sleep(TICK);
            self.context.set_frozen(worker, true)
        })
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
        let (current, labels) = (
            self.context.worker.clone(),
            Vec::from_iter(self.seen.evaluations.keys().cloned()),
        );
        for worker in Vec::from_iter(self.awake.iter().filter(|it| **it != current).cloned()) {
            self.context.worker = worker;
            for label in &labels {
                self.poll(label, Duration::ZERO)?;
                if self.seen.evaluations[label].state == wire::State::Unknown {
                    self.note(Mismatch::new(
                        format!("every worker to know {label}"),
                        format!("unknown to {}", self.context.worker),
                    ));
                }
            }
        }
        self.context.worker = current;
        Ok(())
    }

    pub(super) fn complete(&mut self, completion: &Completion) -> Result<(), CaseError> {
        let calls = self.scene.state().log.calls.clone();
        let delivery = calls
            .iter()
            .filter(|call| call.name == completion.call)
            .nth(completion.nth.unwrap_or(1).saturating_sub(1));
        let identity = delivery.and_then(|call| call.work_id().zip(call.fence()));
        // Whatever is missing has a mismatch of its own.
        let Some((evaluation, (work_id, fence))) = self
            .id_of(completion.to.as_deref().unwrap_or(MAIN))
            .zip(identity)
        else {
            return Ok(());
        };
        let answers = self.tell(&wire::Complete {
            evaluation,
            work_id: completion.work.as_deref().unwrap_or(work_id).to_owned(),
            fence: fence.saturating_add_signed(completion.fence),
            result: completion.result.clone(),
        })?;
        // In a race one acceptance is enough: the others are its duplicates.
        self.seen.answers.extend(
            answers
                .into_iter()
                .min_by_key(|it| *it != Acceptance::Accepted),
        );
        Ok(())
    }
}
