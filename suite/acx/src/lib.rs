//! The ACX family: cases that hand an implementation a cartridge, a workflow or a registry, or have it write one.
//!
//! `scenario` parses a case. `drive` builds its inputs, calls the adapter, and reads what the implementation wrote
//! into the facts of `observed`. `judge` compares those facts with the case's `expect`.

mod drive;
mod explore;
mod judge;
mod observed;
mod scenario;

use harnesscheck_corpus::{Need, Schemas, Traits, Variable};
use harnesscheck_engine::{AnyModel, CaseContext, CaseError, Family, register_model};
use harnesscheck_reports::Mismatch;
use serde_json::Value;

use observed::Observed;
use scenario::{Acceptance, Action, Expect, Scenario};

pub struct Acx;

impl Family for Acx {
    const NAME: &'static str = harnesscheck_protocol::acx::FAMILY;
    const VARIABLES: &'static [Variable] = scenario::VARIABLES;
    const MODELS: &'static [&'static dyn AnyModel] = &[
        register_model::<explore::Cartridges>(),
        register_model::<explore::Documents>(),
    ];

    type Scenario = Scenario;
    type Expect = Expect;
    type Observed = Observed;

    fn read(scenario: Value, expect: Value) -> Result<(Scenario, Expect), String> {
        scenario::read(scenario, expect)
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        Schemas {
            scenarios: vec![generator.subschema_for::<Action>()],
            expect: generator.subschema_for::<Expect>(),
        }
    }

    fn traits(scenario: &Scenario, expect: &Expect) -> Traits {
        let has_a_world = matches!(
            scenario.action,
            Action::Handshake { .. } | Action::Run { .. }
        );
        Traits {
            needs: has_a_world.then_some(Need::Loopback).into_iter().collect(),
            waits: scenario.waits(),
            is_negative: expect.outcome != Acceptance::Accepted,
            ..Traits::default()
        }
    }

    fn drive(scenario: &Scenario, context: &mut CaseContext) -> Result<Observed, CaseError> {
        drive::drive(scenario, context)
    }

    fn judge(expect: &Expect, observed: &Observed) -> Vec<Mismatch> {
        judge::judge(expect, observed)
    }

    fn reason(observed: &Observed) -> Option<String> {
        let refusal = observed.answers.iter().find(|answer| !answer.accepted)?;
        Some(refusal.reasons.as_ref()?.join("\n"))
    }
}
