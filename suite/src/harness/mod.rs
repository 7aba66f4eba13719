//! The Harness family: scenarios that install packages, run Evaluations and kill the runtime.

mod crash;
mod driver;
mod expect;
mod judge;
mod package;
mod scenario;
mod seen;
mod steps;
mod vacuity;
mod witnessing;

use harnesscheck_reports::Mismatch;
use serde_json::Value;

use crate::stage::Stage;
use crate::{Fault, family};
use scenario::Scenario;
use steps::Step;

/// The label of a case's `package`, and of the Evaluation that runs it by default.
const MAIN: &str = "main";

/// The id of the Execution Target of a tool that names none.
const TARGET: &str = "local";

/// What each Verifier is declared to check.
const PROPERTY: &str = "the-outcome-is-right";

/// The id of the one Principal.
const PRINCIPAL: &str = "operator";

pub(crate) const FAMILY: family::Family = family::Family {
    name: harnesscheck_protocol::harness::FAMILY,
    read,
    schemas: |it| {
        (
            vec![it.subschema_for::<scenario::Written>()],
            it.subschema_for::<expect::Expect>(),
        )
    },
};

fn read(scenario: Value, expect: Value) -> Result<Box<dyn family::Scenario>, String> {
    Ok(Box::new(Scenario::read(scenario, expect)?))
}

impl family::Scenario for Scenario {
    fn kills(&self) -> bool {
        self.crash.is_some()
            || !self.workers.is_empty()
            || self
                .steps
                .iter()
                .any(|step| matches!(step, Step::Restart(_)))
    }

    fn is_negative(&self) -> bool {
        self.expect.0.iter().any(expect::Expect::accepts_failure)
    }

    fn needs(&self) -> Vec<crate::Need> {
        vec![crate::Need::Loopback]
    }

    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault> {
        crash::play_every_run(self, stage)
    }
}
