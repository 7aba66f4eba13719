//! The Kapso family: cases that lay out a harness and a machine in a folder, and run the engine's verbs on them.
//!
//! `scenario` parses a case. `drive` runs it, and records what it finds at each `expect` as the facts of `observed`.
//! `judge` compares those facts with what the case expects.

mod drive;
mod explore;
mod judge;
mod observed;
mod scenario;

use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::{AnyModel, CaseContext, CaseError, Family, register_model};
use harnesscheck_reports::Mismatch;
use observed::Observed;
use scenario::{Expect, Scenario};
use serde_json::Value;

pub struct Kapso;

impl Family for Kapso {
    const NAME: &'static str = harnesscheck_protocol::kapso::FAMILY;
    const VARIABLES: &'static [Variable] = scenario::VARIABLES;
    const MODELS: &'static [&'static dyn AnyModel] = &[
        register_model::<explore::Trees>(),
        register_model::<explore::Histories>(),
    ];

    type Scenario = Scenario;
    /// That of each `expect` step, and then the case's own.
    type Expect = Vec<Expect>;
    type Observed = Observed;

    fn read(scenario: Value, expect: Value) -> Result<(Scenario, Vec<Expect>), String> {
        scenario::read(scenario, expect)
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        Schemas {
            scenarios: vec![generator.subschema_for::<Scenario>()],
            expect: generator.subschema_for::<Expect>(),
        }
    }

    fn traits(scenario: &Scenario, expect: &Vec<Expect>) -> Traits {
        Traits {
            is_negative: expect.iter().any(Expect::is_refusal),
            needs: drive::needs(scenario),
            ..Traits::default()
        }
    }

    fn drive(
        scenario: &Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Observed, CaseError> {
        drive::drive(scenario, context, |_| true)
    }

    fn judge(expect: &Vec<Expect>, observed: &Observed) -> Vec<Mismatch> {
        judge::judge(expect, observed)
    }

    fn reason(observed: &Observed) -> Option<String> {
        observed.last_answer()?.result.reason()
    }

    fn show(scenario: &Scenario, written: Value) -> Value {
        scenario::show(scenario, written)
    }

    /// Judges after each `expect` step too, since an error in a later step would hide a failure there.
    fn run(
        scenario: &Scenario,
        expect: &Vec<Expect>,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Vec<Mismatch>, CaseError> {
        let is_right = |so_far: &Observed| Self::judge(expect, so_far).is_empty();
        let observed = drive::drive(scenario, context, is_right)?;
        Ok(Self::conclude(expect, &observed, context))
    }
}
