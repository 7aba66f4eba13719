//! The Kapso family: scenarios that lay out a machine in a folder, and run verbs on it.

mod driver;
mod expect;
mod hooks;
mod judge;
mod machine;
mod repository;
mod scenario;
mod stand_in;
mod tree;

use harnesscheck_reports::Mismatch;
use serde_json::Value;

use crate::stage::Stage;
use crate::{Fault, family};
use expect::Expect;
use scenario::{Scenario, Step};

struct Script {
    scenario: Scenario,
    expect: Expect,
}

pub(crate) const FAMILY: family::Family = family::Family {
    name: harnesscheck_protocol::kapso::FAMILY,
    read,
    schemas: |it| {
        (
            vec![it.subschema_for::<Scenario>()],
            it.subschema_for::<Expect>(),
        )
    },
};

fn read(scenario: Value, expect: Value) -> Result<Box<dyn family::Scenario>, String> {
    let scenario = Scenario::read(scenario)?;
    if scenario
        .steps
        .iter()
        .any(|step| matches!(step, Step::Expect(it) if it.is_refusal()))
    {
        return Err("steps: only the case's own `expect` may accept a refusal".into());
    }
    let expect = family::parse("expect", expect)?;
    Ok(Box::new(Script { scenario, expect }))
}

impl family::Scenario for Script {
    fn kills(&self) -> bool {
        false
    }

    fn is_negative(&self) -> bool {
        self.expect.is_refusal()
    }

    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault> {
        let played = driver::play(&self.scenario, &self.expect, stage);
        if played
            .as_ref()
            .is_err_and(|fault| !matches!(fault, Fault::Unsupported(_)))
        {
            stage.halt();
        }
        played
    }
}
