//! The `loop` family: cases that run one agent against the mock model or the mock ACP agent.
//!
//! A [`Scenario`] is the agent, what the world answers, and what a person does at each halt. `drive` runs it and
//! returns what it [`Observed`], and `judge` holds that against the case's [`Expect`].

mod drive;
mod explore;
mod judge;
mod observed;
mod scenario;

use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::{AnyModel, CaseContext, CaseError, Family, register_model};
use harnesscheck_reports::Mismatch;
use schemars::SchemaGenerator;
use serde_json::Value;

pub use observed::Observed;
pub use scenario::{Expect, Scenario};

pub struct AgentLoop;

impl Family for AgentLoop {
    const NAME: &'static str = harnesscheck_protocol::agent_loop::FAMILY;
    const VARIABLES: &'static [Variable] = &[
        Variable::late("token", 0, r"\$TOKEN"),
        Variable::late("workspace", 0, r"\$WORKSPACE"),
    ];
    const MODELS: &'static [&'static dyn AnyModel] = &[
        register_model::<explore::Conversations>(),
        register_model::<explore::Delegations>(),
        register_model::<explore::AcpTurns>(),
    ];

    type Scenario = Scenario;
    type Expect = Expect;
    type Observed = Observed;

    fn read(scenario: Value, expect: Value) -> Result<(Scenario, Expect), String> {
        scenario::read(scenario, expect)
    }

    fn schemas(generator: &mut SchemaGenerator) -> Schemas {
        Schemas {
            scenarios: vec![generator.subschema_for::<Scenario>()],
            expect: Expect::schema(generator),
        }
    }

    fn traits(scenario: &Scenario, expect: &Expect) -> Traits {
        Traits {
            kills: scenario.kills(),
            is_negative: expect.is_negative,
            waits: scenario.least_duration(),
            needs: scenario.needs(),
        }
    }

    fn drive(
        scenario: &Scenario,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Observed, CaseError> {
        let latency = drive::measure_recovery(scenario, context)?;
        drive::drive(scenario, latency, context)
    }

    fn judge(expect: &Expect, observed: &Observed) -> Vec<Mismatch> {
        judge::judge(expect, observed)
    }

    fn reason(observed: &Observed) -> Option<String> {
        let of_the_halt = || observed.status.as_ref()?.message.clone();
        observed.refusal.clone().or_else(of_the_halt)
    }

    /// A scenario that went wrong only in being late gets a second run, since the machine may have been busy.
    fn run(
        scenario: &Scenario,
        expect: &Expect,
        context: &mut CaseContext<'_, '_>,
    ) -> Result<Vec<Mismatch>, CaseError> {
        let latency = drive::measure_recovery(scenario, context)?;
        let mut observed = drive::drive(scenario, latency, context)?;
        if judge::is_in_doubt(expect, &observed) {
            observed = drive::drive(scenario, latency, context)?;
        }
        if observed.machine_stalled && judge::is_in_doubt(expect, &observed) {
            let why = "a retry came late, but this machine stalled too";
            return Err(CaseError::Machine(why.into()));
        }
        Ok(Self::conclude(expect, &observed, context))
    }
}
