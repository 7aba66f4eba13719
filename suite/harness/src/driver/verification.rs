//! Asking for a verification afterwards, and withdrawing one.

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::harness::{self as wire, Acceptance, VerifierRecord};

use super::waiting::Patience;
use super::{Driver, Stop};
use crate::MAIN;

impl Driver<'_, '_, '_> {
    /// Reads the records, and gives their Verifier results.
    pub(super) fn read_results(&mut self, label: &str) -> Result<Vec<VerifierRecord>, CaseError> {
        let Some(evaluation) = self.id_of(label) else {
            return Ok(Vec::new());
        };
        let records = self.context.call(&wire::ReadRecords { evaluation })?;
        let results = records.verifier_results.clone();
        if let Some(seen) = self
            .seen
            .evaluations
            .get_mut(label)
            .filter(|it| it.records.last() != Some(&records))
        {
            seen.records.push(records);
        }
        Ok(results)
    }

    /// Waits until the result is recorded, or the world holds the Verifier's call.
    pub(super) fn verify(&mut self, verifier: &str) -> Result<(), Stop> {
        self.settle(MAIN)?;
        let Some(evaluation) = self.id_of(MAIN) else {
            return Ok(());
        };
        let before = self.read_results(MAIN)?.len();
        self.scene.state().latency.start();
        let answer = self.context.call(&wire::Verify {
            evaluation,
            verifier: verifier.to_owned(),
        })?;
        self.seen.answers.push(answer.clone());
        if answer != Acceptance::Accepted {
            return Ok(());
        }
        self.pause(format!("just after {verifier} was asked for"))?;
        let mut patience = Patience::new(format!("a result of {verifier}"));
        loop {
            self.crash_if_due()?;
            if self.scene.state().holds_for_a_step(verifier)
                || self.read_results(MAIN)?.len() > before
            {
                return Ok(());
            }
            self.linger(&mut patience, |_| false)?;
        }
    }

    pub(super) fn invalidate(&mut self, nth: usize) -> Result<(), Stop> {
        self.settle(MAIN)?;
        let Some(evaluation) = self.id_of(MAIN) else {
            return Ok(());
        };
        let earlier = self
            .read_results(MAIN)?
            .into_iter()
            .nth(nth.saturating_sub(1));
        let answer = self.context.call(&wire::Invalidate {
            evaluation,
            verifier_result_id: earlier
                .map_or("no-such-result".into(), |it| it.result.verifier_result_id),
            reason: "The Verifier was out of order.".into(),
        })?;
        self.seen.answers.push(answer);
        Ok(self
            .pause("just after a result was withdrawn".into())
            .map(drop)?)
    }
}
