//! Proving that nothing happens: a witness finishes first, and then the world stays silent for
//! longer than this runtime has ever taken to act.

use std::time::Duration;

use harnesscheck_engine::{CaseError, Limit};
use harnesscheck_protocol::harness::State;
use harnesscheck_world::{Call, Latency};

use super::driver::{Driver, Stop};
use crate::observed::Evaluation;
use crate::scenario::Step;

/// The least silence of a `quiet` step, however quick the runtime has been.
const QUIET: Duration = Duration::from_millis(100);

impl Driver<'_, '_, '_> {
    /// Suspends a witness if one of the `later` steps, or the plan, may need to know of a recovery.
    pub(super) fn prepare_for_a_kill(&mut self, later: &[Step]) -> Result<(), CaseError> {
        let pause_is_ahead = self.plan.pause >= Some(self.pauses.len());
        let quiet_is_ahead = later.iter().any(|step| matches!(step, Step::Quiet));
        let is_ahead = later.iter().any(Step::is_restart)
            || pause_is_ahead
            || (quiet_is_ahead && self.world.state().may_trigger());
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
        let counts_calls = self.scenario.at_the_end.counts_calls;
        if self.witness.running.is_some() || (counts_calls && self.is_latency_unknown()) {
            self.finish_witness()?;
        } else if !counts_calls && self.facts.kills.is_empty() {
            return Ok(());
        }
        self.await_silence(Duration::ZERO)?;
        self.settle_all()
    }

    /// Whether work was started, and none has shown how long a whole Evaluation with an effect takes.
    fn is_latency_unknown(&self) -> bool {
        let evaluations = || self.facts.evaluations.values();
        let has_completed =
            |evaluation: &Evaluation| matches!(evaluation.state, State::Completed { .. });
        let has_effect = self.world.state().log.calls.iter().any(Call::is_tool);
        let is_shown =
            self.witness.has_finished || (has_effect && evaluations().any(has_completed));
        !is_shown && !evaluations().all(Evaluation::was_refused_at_install)
    }

    pub(super) fn latency(&self) -> Latency {
        let (world, mut latency) = (self.world.state(), self.plan.latency);
        latency.include(world.latency);
        latency.include(world.witness.latency);
        latency
    }

    fn await_silence(&mut self, least: Duration) -> Result<(), CaseError> {
        let mut silence = self.latency().silence(self.timeout(Limit::Answer));
        if !self.frozen_workers.is_empty() {
            // The wait itself must not cost a frozen worker its lease.
            silence = silence.min(self.lease() / 2);
        }
        let launcher = self.context.launcher();
        self.world
            .await_silence(silence.max(least), || launcher.is_interrupted());
        match launcher.is_interrupted() {
            true => Err(CaseError::Interrupted),
            false => Ok(()),
        }
    }
}
