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
use crate::{Fault, Need, family};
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

    fn needs(&self) -> Vec<Need> {
        let Scenario {
            campaign,
            remotes,
            python,
            steps,
            ..
        } = &self.scenario;
        let has_hooks = |expect: &Expect| !expect.tool_calls.is_empty();
        let runs_hooks = has_hooks(&self.expect)
            || steps
                .iter()
                .any(|step| matches!(step, Step::Expect(expect) if has_hooks(expect)));
        let mut needs = vec![Need::ExecutableFolder];
        needs.extend((campaign.is_some() || !remotes.is_empty()).then_some(Need::Git));
        // An engine's own hook is likely to be in Python.
        needs.extend((python.is_some() || runs_hooks).then_some(Need::Python));
        needs.extend(
            campaign
                .iter()
                .flat_map(|_| stand_in::PROGRAMS.map(Need::Program)),
        );
        needs
    }

    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault> {
        driver::play(&self.scenario, &self.expect, stage)
    }
}
