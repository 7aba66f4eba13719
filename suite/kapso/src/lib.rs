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

use expect::Expect;
use harnesscheck_corpus::Need;
use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::Family;
use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_reports::Mismatch;
use scenario::{Scenario, Step};
use serde_json::Value;

struct Script {
    scenario: Scenario,
    expect: Expect,
}

pub struct Kapso;

impl Family for Kapso {
    const NAME: &'static str = harnesscheck_protocol::kapso::FAMILY;
    const VARIABLES: &'static [Variable] = &[];

    type Scenario = Box<Parsed>;
    type Expect = ();
    type Observed = Vec<Mismatch>;

    fn read(scenario: Value, expect: Value) -> Result<(Self::Scenario, ()), String> {
        Ok((Box::new(Parsed(read(scenario, expect)?)), ()))
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        let (scenarios, expect) = {
            (
                vec![generator.subschema_for::<Scenario>()],
                generator.subschema_for::<Expect>(),
            )
        };
        Schemas { scenarios, expect }
    }

    fn traits(parsed: &Self::Scenario, (): &()) -> Traits {
        let case = &parsed.0;
        Traits {
            kills: case.kills(),
            is_negative: case.is_negative(),
            needs: case.needs().into_iter().collect(),
            ..Traits::default()
        }
    }

    fn drive(
        parsed: &Self::Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Vec<Mismatch>, CaseError> {
        parsed.0.play(context)
    }

    fn judge((): &(), mismatches: &Vec<Mismatch>) -> Vec<Mismatch> {
        mismatches.clone()
    }
}

pub struct Parsed(Script);

fn read(scenario: Value, expect: Value) -> Result<Script, String> {
    let scenario = Scenario::read(scenario)?;
    if scenario
        .steps
        .iter()
        .any(|step| matches!(step, Step::Expect(it) if it.is_refusal()))
    {
        return Err("steps: only the case's own `expect` may accept a refusal".into());
    }
    let expect = harnesscheck_corpus::parse("expect", expect)?;
    scenario.check_expectations(&expect)?;
    Ok(Script { scenario, expect })
}

impl Script {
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

    fn play(&self, context: &mut CaseContext<'_, '_>) -> Result<Vec<Mismatch>, CaseError> {
        driver::play(&self.scenario, &self.expect, context)
    }
}
