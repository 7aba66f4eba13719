//! Reading all of a runtime's state after the last step, and perhaps again after a restart.

use std::time::Duration;

use harnesscheck_engine::CaseError;
use harnesscheck_protocol::harness::{self as wire, Activation, Binding, Failure};
use harnesscheck_world::Log;

use super::driver::{Driver, INPUT};
use crate::observed::{Reading, Stored};
use crate::scenario::ReadBack;

impl Driver<'_, '_, '_> {
    /// If the reading may itself set work going, gives the world's log as it was before.
    pub(super) fn read_back(&mut self) -> Result<Option<Log>, CaseError> {
        let Some(how) = self.scenario.read_back else {
            return Ok(None);
        };
        self.context.note("the runner reads all state back");
        let mut reading = self.read_all()?;
        // With `crash: everywhere`, the later runs have a restart of their own.
        let restarts = how == ReadBack::AlsoAfterARestart && self.plan.calls_without_kill.is_none();
        let disturbs = restarts || !self.facts.defaults.is_empty();
        let log = disturbs.then(|| self.world.state().log.clone());
        if restarts {
            self.readings.push(reading);
            self.world.freeze();
            self.crash()?;
            // It came after the scenario, so it excuses nothing that happened in it.
            self.facts.kills.pop();
            reading = self.read_all()?;
        }
        for objective in Vec::from_iter(self.facts.defaults.keys().cloned()) {
            let bound = self.read_default(&objective)?;
            reading.defaults.insert(objective, bound);
        }
        self.readings.push(reading);
        Ok(log)
    }

    fn read_all(&mut self) -> Result<Reading, CaseError> {
        let mut reading = Reading {
            catalog: self.read_catalog()?,
            ..Reading::default()
        };
        for label in self.labels() {
            if let Some(id) = self.id_of(&label) {
                let has_records = !self.facts.evaluations[&label].records.is_empty();
                let stored = self.read_evaluation(&id, has_records)?;
                reading.evaluations.insert(label, stored);
            }
        }
        Ok(reading)
    }

    fn read_evaluation(&mut self, id: &str, has_records: bool) -> Result<Stored, CaseError> {
        let (evaluation, records) = (
            id.to_owned(),
            wire::ReadRecords {
                evaluation: id.into(),
            },
        );
        Ok(Stored {
            state: self.ask_state(id.into(), Duration::ZERO)?,
            binding: self.read_binding(id)?,
            audit: self.context.call(&wire::ReadAudit { evaluation })?,
            records: has_records
                .then(|| self.context.call(&records))
                .transpose()?,
        })
    }

    fn read_binding(&mut self, id: &str) -> Result<Option<Binding>, CaseError> {
        let evaluation = id.to_owned();
        let bound = self.context.call(&wire::ReadBinding { evaluation })?;
        Ok(bound.binding)
    }

    /// No method gives a default, so this starts an Evaluation of the Objective, reads its Binding and cancels it.
    fn read_default(
        &mut self,
        objective: &str,
    ) -> Result<Result<Option<Binding>, Failure>, CaseError> {
        let request = wire::Start {
            objective: Some(objective.into()),
            input: INPUT.into(),
            ..Default::default()
        };
        let evaluation = match self.context.call(&request)? {
            Activation::Started { evaluation } => evaluation,
            Activation::Refused { failure } => return Ok(Err(failure)),
        };
        let binding = self.read_binding(&evaluation)?;
        self.context.call(&wire::Cancel { evaluation })?;
        Ok(Ok(binding))
    }
}
