//! Waiting for the runtime, while watching the world for the moment to kill it.

use std::time::{Duration, Instant};

use harnesscheck_engine::{CaseError, Limit, TICK};
use harnesscheck_protocol::harness::{self as wire, State, Wait};
use harnesscheck_reports::Mismatch;
use harnesscheck_world;
use harnesscheck_world::Tick;

use super::{Driver, Stop};
use crate::judge;
use crate::seen::Evaluation;

/// One wait. It runs out only when the world has seen nothing for a whole timeout.
pub(super) struct Patience {
    what: String,
    last_event: (Tick, Instant),
    pause: Duration,
    was_nudged: bool,
}

impl Patience {
    pub(super) fn new(what: String) -> Self {
        Self {
            what,
            last_event: (0, Instant::now()),
            pause: Duration::from_micros(500),
            was_nudged: false,
        }
    }
}

pub(super) fn limit_of_progress(is_after_a_kill: bool) -> Limit {
    match is_after_a_kill {
        true => Limit::Recovery,
        false => Limit::Answer,
    }
}

impl Driver<'_, '_, '_> {
    pub(super) fn timeout(&self, limit: Limit) -> Duration {
        self.context.launcher().timeout(limit)
    }

    pub(super) fn settle_all(&mut self) -> Result<(), Stop> {
        let labels = Vec::from_iter(self.seen.evaluations.keys().cloned());
        labels.iter().try_for_each(|label| self.settle(label))
    }

    /// Waits until the Evaluation is not running.
    pub(super) fn settle(&mut self, label: &str) -> Result<(), Stop> {
        if self.id_of(label).is_none() {
            return Ok(());
        }
        let mut patience = Patience::new(format!("{label} to end or to wait"));
        let mut is_news = self.seen.evaluations[label].state == State::Running;
        loop {
            // While a trigger is armed, the runner must be listening to the world, not the adapter.
            let is_armed = self.scene.state().may_trigger();
            self.poll(label, if is_armed { Duration::ZERO } else { TICK })?;
            if self.crash_if_due()? {
                continue;
            }
            let moment = match &self.seen.evaluations[label].state {
                State::Running => {
                    self.linger(&mut patience, |_| false)?;
                    continue;
                }
                State::Waiting(_) => format!("while {label} waited"),
                _ => format!("after {label} had ended"),
            };
            if is_news {
                self.scene.state().latency.stop();
            }
            if !std::mem::take(&mut is_news) || !self.pause(moment)? {
                return Ok(());
            }
        }
    }

    /// Waits until the world holds a call to `name`, or no Evaluation is left to make one.
    pub(super) fn reach(&mut self, name: &str) -> Result<(), Stop> {
        let mut patience = Patience::new(format!("a call to {name}"));
        let labels: Vec<String> = self.seen.evaluations.keys().cloned().collect();
        loop {
            self.linger(&mut patience, |world| world.is_holding(name))?;
            if self.crash_if_due()? {
                continue;
            }
            if self.scene.state().is_holding(name) {
                return Ok(());
            }
            for label in &labels {
                self.poll(label, Duration::ZERO)?;
            }
            // One branch may wait for approval while another is about to call.
            let may_call = |seen: &Evaluation| {
                let is_in_a_lane = self.scenario.world.lane_of(name).is_some();
                let waits = matches!(seen.state, State::Waiting(Wait::Approval { .. }));
                seen.id.is_ok() && (seen.state == State::Running || (waits && is_in_a_lane))
            };
            let evaluations = || self.seen.evaluations.values();
            if evaluations().any(may_call) || self.scene.state().is_holding(name) {
                continue;
            }
            if !evaluations().any(Evaluation::gave_up) {
                let states: Vec<String> = evaluations().map(judge::describe).collect();
                self.note(Mismatch::new(
                    patience.what,
                    format!("none; {}", states.join("; ")),
                ));
            }
            return Ok(());
        }
    }

    /// Asks for the Evaluation's state, and notes what the answer proves.
    pub(super) fn poll(&mut self, label: &str, timeout: Duration) -> Result<(), CaseError> {
        let Some(Evaluation { id: Ok(id), .. }) = self.seen.evaluations.get(label) else {
            return Ok(());
        };
        let state = self.context.poll(
            &wire::Await {
                evaluation: id.clone(),
                timeout_ms: timeout.as_millis().try_into().unwrap_or(u64::MAX),
            },
            |state| *state == State::Running,
        )?;
        let Some(seen) = self
            .seen
            .evaluations
            .get_mut(label)
            .filter(|seen| seen.state != state)
        else {
            return Ok(());
        };
        seen.state = state.clone();
        match state {
            State::Waiting(Wait::Approval { tool, .. }) => {
                self.seen.rests.push((self.scene.tick(), Some(tool)));
            }
            State::Completed { .. } | State::Failed { .. } | State::Cancelled => {
                seen.first_end.get_or_insert(state);
                if !self
                    .seen
                    .evaluations
                    .values()
                    .any(Evaluation::is_unfinished)
                {
                    self.seen.rests.push((self.scene.tick(), None));
                }
            }
            State::Running | State::Waiting(Wait::Reconciliation) | State::Unknown => {}
        }
        Ok(())
    }

    /// Gives the runtime a moment, unless a kill is due or `ready` holds, and stops a hopeless wait.
    pub(super) fn linger(
        &mut self,
        patience: &mut Patience,
        ready: impl Fn(&harnesscheck_world::State) -> bool,
    ) -> Result<(), Stop> {
        self.scene.wait(patience.pause, |world| {
            world.kill_is_due.is_some() || world.overrun || ready(world)
        });
        patience.pause = (patience.pause * 2).min(TICK / 4);
        if !self.asleep.is_empty()
            && !patience.was_nudged
            && patience.last_event.1.elapsed() > 3 * self.lease()
        {
            self.nudge()?;
            (patience.was_nudged, patience.last_event.1) = (true, Instant::now());
        }

        if patience.last_event.1.elapsed() > self.timeout(Limit::Answer) / 2 {
            self.give_up_witness();
        }

        // Each piece of work that a kill has cut off may come back at a time of its own.
        let limit = limit_of_progress(!self.seen.kills.is_empty());
        let (world, after) = (self.scene.state(), self.timeout(limit));
        let wrong = |saw: String| Err(Stop::Wrong(Mismatch::new(&patience.what, saw)));
        let stalled = |context: String| {
            wrong(format!(
                "nothing for {after:.1?}{context}; if it is only slow, raise {}",
                limit.flag()
            ))
        };
        if world.overrun {
            return wrong(format!(
                "{} calls, and no end to them",
                world.log.calls.len()
            ));
        }
        if world.log.now() != patience.last_event.0 {
            patience.last_event = (world.log.now(), Instant::now());
        } else if patience.last_event.1.elapsed() > after {
            // A runtime that answers, but will not move until another call does, has not hung.
            if world.holds_any() {
                return stalled(", while the world held another call".into());
            }
            if self
                .seen
                .kills
                .last()
                .is_some_and(|kill| !kill.worker.is_empty())
            {
                return stalled(format!(", though a lease is {:.1?}", self.lease()));
            }
            let states = self.seen.evaluations.values();
            if states.clone().all(|seen| seen.state != State::Running) {
                let states = Vec::from_iter(states.map(judge::describe));
                return stalled(format!("; {}", states.join("; ")));
            }
            let what = format!("still waiting for {}", patience.what);
            return Err(CaseError::Stalled { what, after, limit }.into());
        }
        Ok(())
    }
}
