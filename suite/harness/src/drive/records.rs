//! Reading what the runtime has recorded, asking for a verification, and withdrawing one.

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::harness::{self as wire, Acceptance, VerifierRecord};

use super::driver::{Driver, Stop};
use super::waiting::WaitTimer;
use super::witness;
use crate::scenario::{Inspection, MAIN};

impl Driver<'_, '_, '_> {
    pub(super) fn inspect(&mut self, inspection: &Inspection) -> Result<(), CaseError> {
        if inspection.catalog || self.facts.any_install_was_refused() {
            self.facts.catalog = Some(self.read_catalog()?);
        }
        if inspection.mind {
            self.facts.mind = Some(self.context.call(&wire::ReadMind {})?);
        }
        for (label, found) in &mut self.facts.evaluations {
            let (Ok(id), Some(reads)) = (&found.id, inspection.evaluations.get(label)) else {
                continue;
            };
            if reads.binding {
                let evaluation = id.clone();
                let bound = self.context.call(&wire::ReadBinding { evaluation })?;
                found.binding = bound.binding;
            }
            if reads.audit {
                let evaluation = id.clone();
                found.audit = Some(self.context.call(&wire::ReadAudit { evaluation })?);
            }
        }
        for (label, reads) in &inspection.evaluations {
            if reads.records {
                self.read_results(label)?;
            }
        }
        Ok(())
    }

    pub(super) fn read_catalog(&mut self) -> Result<Vec<wire::Package>, CaseError> {
        let mut packages = self.context.call(&wire::List {})?.packages;
        packages.retain(|package| package.id != witness::PACKAGE);
        Ok(packages)
    }

    /// Reads the records, and gives their Verifier results.
    fn read_results(&mut self, label: &str) -> Result<Vec<VerifierRecord>, CaseError> {
        let Some(evaluation) = self.id_of(label) else {
            return Ok(Vec::new());
        };
        let records = self.context.call(&wire::ReadRecords { evaluation })?;
        if let Some(found) = self.facts.evaluations.get_mut(label)
            && found.records.last() != Some(&records)
        {
            found.records.push(records.clone());
        }
        Ok(records.verifier_results)
    }

    /// Waits until the result is recorded, or the world holds the Verifier's call.
    pub(super) fn verify(&mut self, verifier: &str) -> Result<(), Stop> {
        self.settle(MAIN)?;
        let Some(evaluation) = self.id_of(MAIN) else {
            return Ok(());
        };
        let before = self.read_results(MAIN)?.len();
        self.world.state().latency.start();
        let answer = self.context.call(&wire::Verify {
            evaluation,
            verifier: verifier.to_owned(),
        })?;
        self.facts.answers.push(answer.clone());
        if answer != Acceptance::Accepted {
            return Ok(());
        }
        self.pause(format!("just after {verifier} was asked for"))?;
        let mut timer = WaitTimer::new(format!("a result of {verifier}"));
        loop {
            self.crash_if_due()?;
            let is_held = self.world.state().holds_for_a_step(verifier);
            if is_held || self.read_results(MAIN)?.len() > before {
                return Ok(());
            }
            self.wait_a_moment(&mut timer, |_| false)?;
        }
    }

    pub(super) fn invalidate(&mut self, nth: usize) -> Result<(), Stop> {
        self.settle(MAIN)?;
        let Some(evaluation) = self.id_of(MAIN) else {
            return Ok(());
        };
        let results = self.read_results(MAIN)?;
        let earlier = results.get(nth.saturating_sub(1));
        let id = earlier.map_or("no-such-result", |record| &record.result.verifier_result_id);
        let answer = self.context.call(&wire::Invalidate {
            evaluation,
            verifier_result_id: id.into(),
            reason: "The Verifier was out of order.".into(),
        })?;
        self.facts.answers.push(answer);
        self.pause("just after a result was withdrawn".into())?;
        Ok(())
    }
}
