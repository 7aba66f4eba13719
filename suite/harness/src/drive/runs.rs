//! The runs of a scenario: one, or with `crash: everywhere` one more for each point at which it can be killed.

use std::io;

use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_world::{Latency, Moment, Trigger};
use serde_json::json;

use super::driver::Driver;
use crate::observed::{Observed, Plan};
use crate::scenario::{self, Crash, Scenario, Sweep};

pub(crate) fn run(
    scenario: &Scenario,
    plan: Plan,
    context: &mut CaseContext<'_, '_>,
) -> Result<Observed, CaseError> {
    let mut driver = Driver::new(scenario, plan, context)?;
    let result = driver.run();
    if result.is_err() {
        // Otherwise the runtime could write into the folder while that is being removed.
        driver.context.halt();
    }
    driver.world.end();
    result.map(|stall| Observed {
        latency: driver.latency(),
        plan: driver.plan,
        facts: driver.facts,
        notes: driver.notes,
        readings: driver.readings,
        stall,
        pauses: driver.pauses,
    })
}

pub(crate) fn first_run(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
) -> Result<Observed, CaseError> {
    let plan = Plan {
        triggers: scenario.crash.iter().flat_map(Crash::triggers).collect(),
        latency: measure_recovery(scenario, context)?,
        ..Plan::default()
    };
    context.run = kills_everywhere(scenario).then(|| "with no kill yet".to_owned());
    run(scenario, plan, context)
}

fn kills_everywhere(scenario: &Scenario) -> bool {
    matches!(scenario.crash, Some(Crash::Sweep(Sweep::Everywhere)))
}

/// Where `recover` must set nothing going, no event shows that it is over. So a run of its own
/// measures how long this runtime takes to go on with a witness that was cut off.
fn measure_recovery(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
) -> Result<Latency, CaseError> {
    if !scenario.recovers_without_a_witness() {
        return Ok(Latency::default());
    }
    let name = "a first run, which measures how long a recovery takes";
    context.note(name);
    context.run = Some(name.into());
    let restart = scenario::read(json!({"steps": [{"restart": {}}]}), json!({}));
    let (restart, _) = restart.map_err(io::Error::other)?;
    let latency = run(&restart, Plan::default(), context)?.latency;
    context.note("the scenario itself");
    Ok(latency)
}

/// The plan of each run that follows the `first`, and what a failure calls that run.
pub(crate) fn later_plans(scenario: &Scenario, first: &Observed) -> Vec<(String, Plan)> {
    if !kills_everywhere(scenario) {
        return Vec::new();
    }
    let calls = Vec::from_iter(first.facts.distinct_calls());
    let plan = |triggers, pause| Plan {
        triggers,
        pause,
        latency: first.plan.latency,
        calls_without_kill: Some(calls.iter().map(|(_, call)| call.name.clone()).collect()),
    };
    let mut plans = Vec::new();
    for (index, call) in &calls {
        let so_far = first.facts.log.calls[..=*index].iter();
        let nth = so_far.filter(|other| other.name == call.name).count();
        for (moment, word) in [(Moment::During, "during"), (Moment::After, "just after")] {
            let name = call.name.clone();
            let label = format!("killed {word} call {nth} to {name}");
            plans.push((label, plan(vec![Trigger::At { moment, name, nth }], None)));
        }
    }
    for (index, pause) in first.pauses.iter().enumerate() {
        plans.push((format!("killed {pause}"), plan(vec![], Some(index))));
    }
    plans
}
