//! The Harness family: scenarios that install packages, run Evaluations and kill the runtime.

mod crash;
mod driver;
mod expect;
mod explore;
mod judge;
mod package;
mod scenario;
mod seen;
mod steps;
mod vacuity;
mod witnessing;

pub use explore::{Explorer, GeneratedCase};
use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::Family;
use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_reports::Mismatch;
use scenario::Scenario;
use serde_json::Value;
use steps::Step;

/// The label of a case's `package`, and of the Evaluation that runs it by default.
const MAIN: &str = "main";

/// The id of the Execution Target of a tool that names none.
const TARGET: &str = "local";

/// What each Verifier is declared to check.
const PROPERTY: &str = "the-outcome-is-right";

/// The id of the one Principal.
const PRINCIPAL: &str = "operator";

pub struct Harness;

impl Family for Harness {
    const NAME: &'static str = harnesscheck_protocol::harness::FAMILY;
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
                vec![generator.subschema_for::<scenario::Written>()],
                generator.subschema_for::<expect::Expect>(),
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

pub struct Parsed(Scenario);

fn read(scenario: Value, expect: Value) -> Result<Scenario, String> {
    Scenario::read(scenario, expect)
}

impl Scenario {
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

    fn needs(&self) -> Vec<harnesscheck_corpus::Need> {
        vec![harnesscheck_corpus::Need::Loopback]
    }

    fn play(&self, context: &mut CaseContext<'_, '_>) -> Result<Vec<Mismatch>, CaseError> {
        crash::play_every_run(self, context)
    }
}
