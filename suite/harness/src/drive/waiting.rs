//! Waiting for the runtime, while watching the world for the moment to kill it.

use std::thread;
use std::time::{Duration, Instant};

use harnesscheck_engine::{CaseError, Limit, TICK};
use harnesscheck_protocol::harness::{State, Wait};
use harnesscheck_world::Tick;

use super::driver::{Driver, Stop, limit_of_progress};
use crate::observed::{Circumstance, Evaluation, Note, Stall};

/// The timer of one wait. It runs out only when the world has seen nothing for a whole timeout.
pub(super) struct WaitTimer {
    awaited: String,
    last_tick: Tick,
    silent_since: Instant,
    interval: Duration,
    has_unfrozen: bool,
}

impl WaitTimer {
    pub(super) fn new(awaited: String) -> Self {
        Self {
            awaited,
            last_tick: 0,
            silent_since: Instant::now(),
            interval: Duration::from_micros(500),
            has_unfrozen: false,
        }
    }
}

impl Driver<'_, '_, '_> {
    pub(super) fn settle_all(&mut self) -> Result<(), Stop> {
        let labels = self.labels();
        labels.iter().try_for_each(|label| self.settle(label))
    }

    /// Waits until the Evaluation is not running.
    pub(super) fn settle(&mut self, label: &str) -> Result<(), Stop> {
        if self.id_of(label).is_none() {
            return Ok(());
        }
        let mut timer = WaitTimer::new(format!("{label} to end or to wait"));
        let mut was_running = self.facts.evaluations[label].state == State::Running;
        loop {
            // While a trigger may fire, the runner must be listening to the world, not the adapter.
            let may_fire = self.world.state().may_trigger();
            self.poll(label, if may_fire { Duration::ZERO } else { TICK })?;
            if self.crash_if_due()? {
                continue;
            }
            let moment = match &self.facts.evaluations[label].state {
                State::Running => {
                    self.wait_a_moment(&mut timer, |_| false)?;
                    continue;
                }
                State::Waiting(_) => format!("while {label} waited"),
                _ => format!("after {label} had ended"),
            };
            if was_running {
                self.world.state().latency.stop();
            }
            if !std::mem::take(&mut was_running) || !self.pause(moment)? {
                return Ok(());
            }
        }
    }

    /// Waits until the world holds a call to `name`, or no Evaluation is left to make one.
    pub(super) fn reach(&mut self, name: &str) -> Result<(), Stop> {
        let mut timer = WaitTimer::new(format!("a call to {name}"));
        // One branch may wait for approval while another is about to call.
        let is_in_a_lane = self.scenario.world.lane_of(name).is_some();
        let may_call = |evaluation: &Evaluation| {
            let has_other_branch = is_in_a_lane && evaluation.waits_for_approval();
            evaluation.id.is_ok() && (evaluation.state == State::Running || has_other_branch)
        };
        loop {
            self.wait_a_moment(&mut timer, |world| world.is_holding(name))?;
            if self.crash_if_due()? {
                continue;
            }
            if self.world.state().is_holding(name) {
                return Ok(());
            }
            for label in self.labels() {
                self.poll(&label, Duration::ZERO)?;
            }
            let evaluations = self.facts.evaluations.values();
            if !evaluations.clone().any(may_call) && !self.world.state().is_holding(name) {
                let evaluations = evaluations.cloned().collect();
                self.note(Note::CallNotMade(name.into(), evaluations));
                return Ok(());
            }
        }
    }

    /// Asks for the Evaluation's state, and records what the answer proves.
    pub(super) fn poll(&mut self, label: &str, timeout: Duration) -> Result<(), CaseError> {
        let Some(id) = self.id_of(label) else {
            return Ok(());
        };
        let state = self.ask_state(id, timeout)?;
        let (evaluations, idle_at) = (&mut self.facts.evaluations, &mut self.facts.idle_at);
        let Some(changed) = evaluations.get_mut(label).filter(|old| old.state != state) else {
            return Ok(());
        };
        changed.state = state.clone();
        match state {
            State::Waiting(Wait::Approval { tool, .. }) => {
                idle_at.push((self.world.tick(), Some(tool)))
            }
            State::Completed { .. } | State::Failed { .. } | State::Cancelled => {
                changed.first_end.get_or_insert(state);
                if !evaluations.values().any(Evaluation::is_unfinished) {
                    idle_at.push((self.world.tick(), None));
                }
            }
            State::Running | State::Waiting(Wait::Reconciliation) | State::Unknown => {}
        }
        Ok(())
    }

    /// Gives the runtime a moment, unless a kill is due or `ready` holds, and stops a wait that has run out.
    pub(super) fn wait_a_moment(
        &mut self,
        timer: &mut WaitTimer,
        ready: impl Fn(&harnesscheck_world::State) -> bool,
    ) -> Result<(), Stop> {
        self.world.wait(timer.interval, |world| {
            world.kill_is_due.is_some() || world.overrun || ready(world)
        });
        timer.interval = (timer.interval * 2).min(TICK / 4);
        let may_be_locked_out = !self.frozen_workers.is_empty() && !timer.has_unfrozen;
        if may_be_locked_out && timer.silent_since.elapsed() > 3 * self.lease() {
            self.unfreeze_briefly()?;
            (timer.has_unfrozen, timer.silent_since) = (true, Instant::now());
        }
        if timer.silent_since.elapsed() > self.timeout(Limit::Answer) / 2 {
            self.give_up_witness();
        }

        // Each piece of work that a kill has cut off may come back at a time of its own.
        let limit = limit_of_progress(!self.facts.kills.is_empty());
        let (world, after) = (self.world.state(), self.timeout(limit));
        let stop = |stall| Err(Stop::Stall(timer.awaited.clone(), stall));
        if world.overrun {
            return stop(Stall::EndlessCalls(world.log.calls.len()));
        } else if world.log.now() != timer.last_tick {
            (timer.last_tick, timer.silent_since) = (world.log.now(), Instant::now());
            return Ok(());
        } else if timer.silent_since.elapsed() <= after {
            return Ok(());
        }
        let last_kill = self.facts.kills.last();
        let mut evaluations = self.facts.evaluations.values();
        let circumstance = if world.holds_any() {
            // A runtime that answers, but will not move until another call does, has not hung.
            Circumstance::AnotherCallWasHeld
        } else if last_kill.is_some_and(|kill| !kill.worker.is_empty()) {
            Circumstance::WorkerWasLost(self.lease())
        } else if evaluations.all(|evaluation| evaluation.state != State::Running) {
            Circumstance::NothingWasRunning
        } else {
            let what = format!("still waiting for {}", timer.awaited);
            return Err(CaseError::Stalled { what, after, limit }.into());
        };
        stop(Stall::Silence(limit, after, circumstance))
    }

    /// A worker may have been frozen while it held a lock of the store, for which the others are not to blame.
    /// A moment's run, with its calls still held, lets it release the lock.
    fn unfreeze_briefly(&self) -> Result<(), CaseError> {
        self.frozen_workers.iter().try_for_each(|worker| {
            self.context.set_frozen(worker, false)?;
            thread::sleep(TICK);
            self.context.set_frozen(worker, true)
        })
    }
}
