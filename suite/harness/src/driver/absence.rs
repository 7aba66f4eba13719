//! Proving that nothing happens: a witness finishes first, and then the world stays silent for
//! longer than this runtime has ever taken to act.

use std::time::Duration;

use harnesscheck_engine::{CaseError, Limit};
use harnesscheck_protocol::harness::State;
use harnesscheck_world::Latency;

use super::{Driver, Stop};
use crate::expect::{Expect, Phase};
use crate::seen::Evaluation;
use crate::steps::Step;

/// The least silence of a `quiet` step, however quick the runtime has been.
const QUIET: Duration = Duration::from_millis(100);

impl Driver<'_, '_, '_> {
    /// Suspends a witness if one of the `later` steps, or the plan, may need to know of a recovery.
    pub(super) fn prepare_for_a_kill(&mut self, later: &[Step]) -> Result<(), CaseError> {
        let has = |is_meant: fn(&Step) -> bool| later.iter().any(is_meant);
        let is_ahead = has(|step| matches!(step, Step::Restart(_)))
            || self
                .plan
                .pause
                .is_some_and(|pause| pause >= self.pauses.len())
            || (self.scene.state().may_trigger() && has(|step| matches!(step, Step::Quiet)));
        match is_ahead && self.scenario.allows_a_suspended_witness() {
            true => self.suspend_witness(),
            false => Ok(()),
        }
    }

    pub(super) fn quiet(&mut self) -> Result<(), CaseError> {
        self.finish_witness()?;
        self.await_silence(self.context.launcher().scaled(QUIET))
    }

    /// What a restart has wrongly set going must have had its time before calls are counted.
    pub(super) fn await_recovery(&mut self) -> Result<(), CaseError> {
        if !self.witness.was_killed {
            return Ok(());
        }
        self.finish_witness()?;
        self.await_silence(Duration::ZERO)
    }

    /// A runtime may report an end, and still have work on its way.
    pub(super) fn watch_after_the_end(&mut self) -> Result<(), Stop> {
        let limits_calls = self.scenario.expect.0.iter().any(Expect::limits_calls);
        if self.witness.is_running() || (limits_calls && self.is_latency_unknown()) {
            self.finish_witness()?;
        } else if !limits_calls && self.seen.kills.is_empty() {
            return Ok(());
        }
        self.await_silence(Duration::ZERO)?;
        self.settle_all()
    }

    /// Whether work was started, and none has shown how long a whole Evaluation with an effect takes.
    fn is_latency_unknown(&self) -> bool {
        let evaluations = || self.seen.evaluations.values();
        let was_started = |seen: &Evaluation| !matches!(seen.id, Err((Phase::Install, _)));
        let is_shown = evaluations().any(|seen| matches!(seen.state, State::Completed { .. }))
            && self
                .scene
                .state()
                .log
                .calls
                .iter()
                .any(|call| call.is_tool());
        evaluations().any(was_started) && !is_shown && !self.witness.has_finished
    }

    pub(super) fn latency(&self) -> Latency {
        let (world, mut latency) = (self.scene.state(), self.plan.latency);
        latency.include(world.latency);
        latency.include(world.witness.latency);
        latency
    }

    fn await_silence(&mut self, least: Duration) -> Result<(), CaseError> {
        let mut silence = self.latency().silence(self.timeout(Limit::Answer));
        if !self.asleep.is_empty() {
            // The wait itself must not cost a frozen worker its lease.
            silence = silence.min(self.lease() / 2);
        }
        let launcher = self.context.launcher();
        self.scene
            .await_silence(silence.max(least), || launcher.is_interrupted());
        match launcher.is_interrupted() {
            true => Err(CaseError::Interrupted),
            false => Ok(()),
        }
    }
}
