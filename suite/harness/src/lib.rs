//! The Harness family: cases that install packages, run Evaluations and kill the runtime.
//!
//! `scenario` parses a case. `drive` runs it, and records the facts of `observed`. `judge` compares those facts with
//! what the case expects, and with the rules that hold in every run. `explore` generates more cases at random.

mod drive;
mod explore;
mod judge;
mod observed;
mod scenario;

use harnesscheck_corpus::{Need, Schemas, Traits, Variable};
use harnesscheck_engine::{AnyModel, CaseContext, CaseError, Family, register_model};
use harnesscheck_reports::Mismatch;
use observed::Observed;
use scenario::{Expect, Expectations, Scenario};
use serde_json::Value;

pub struct Harness;

impl Family for Harness {
    const NAME: &'static str = harnesscheck_protocol::harness::FAMILY;
    const VARIABLES: &'static [Variable] = &[
        Variable::late(scenario::PACKAGE_DIR, 0, r"\$DIR"),
        // The world fills this one.
        Variable::late("token", 0, r"\$TOKEN"),
    ];
    const MODELS: &'static [&'static dyn AnyModel] = &[
        register_model::<explore::Programs>(),
        register_model::<explore::Histories>(),
        register_model::<explore::Expressions>(),
    ];

    type Scenario = Scenario;
    type Expect = Expectations;
    type Observed = Observed;

    fn read(scenario: Value, expect: Value) -> Result<(Scenario, Expectations), String> {
        scenario::read(scenario, expect)
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        Schemas {
            scenarios: vec![generator.subschema_for::<scenario::Written>()],
            expect: generator.subschema_for::<Expect>(),
        }
    }

    fn traits(scenario: &Scenario, expect: &Expectations) -> Traits {
        Traits {
            kills: scenario.kills(),
            is_negative: expect.last.0.iter().any(Expect::accepts_failure),
            needs: [Need::Loopback].into(),
            ..Traits::default()
        }
    }

    fn drive(
        scenario: &Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Observed, CaseError> {
        drive::first_run(scenario, context)
    }

    fn judge(expect: &Expectations, observed: &Observed) -> Vec<Mismatch> {
        judge::judge(expect, observed)
    }

    fn reason(observed: &Observed) -> Option<String> {
        let failure = observed.facts.first_failure()?;
        Some(failure.message.clone())
    }

    fn show(scenario: &Scenario, written: Value) -> Value {
        scenario::show(scenario, written)
    }

    fn forms(text: &str) -> Vec<&str> {
        let lists = text.split('(').skip(1);
        let heads = lists.filter_map(|list| list.split([' ', '\n', ')']).next());
        heads
            .filter(|head| head.starts_with(char::is_alphabetic))
            .collect()
    }

    /// With `crash: everywhere`, the first run shows the points at which later runs kill the runtime.
    fn run(
        scenario: &Scenario,
        expect: &Expectations,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Vec<Mismatch>, CaseError> {
        let conclude = |observed: &Observed, context: &mut CaseContext<'_, '_>| {
            context.delivery = context
                .delivery
                .max(observed.facts.delivery(&scenario.world));
            Self::conclude(expect, observed, context)
        };
        let first = Self::drive(scenario, context)?;
        let mut mismatches = conclude(&first, context);
        let mut plans = drive::later_plans(scenario, &first).into_iter();
        while mismatches.is_empty()
            && let Some((name, plan)) = plans.next()
        {
            context.note(&format!("a new run, {name}"));
            context.run = Some(name);
            mismatches = conclude(&drive::run(scenario, plan, context)?, context);
        }
        Ok(mismatches)
    }
}
