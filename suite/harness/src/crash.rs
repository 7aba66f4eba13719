//! The runs of a scenario: one, or with `crash: everywhere` one for each place to die.

use harnesscheck_engine::{CaseContext, CaseError};
use harnesscheck_reports::Mismatch;
use harnesscheck_world::{Latency, Log, Moment, Trigger};
use serde_json::json;

use super::driver::Played;
use super::scenario::Scenario;
use super::steps::{Crash, Sweep};
use super::{driver, judge};

/// Where one run kills the runtime, beyond its `restart` steps.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) triggers: Vec<Trigger>,
    /// Which pause it kills at: each start is one, and each wait or end that is reported.
    pub(super) pause: Option<usize>,
    /// The calls of the run with no kill, in order, if there was such a run.
    pub(super) rehearsal: Option<Vec<String>>,
    /// What was measured before this run.
    pub(super) latency: Latency,
}

pub(super) fn play_every_run(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
) -> Result<Vec<Mismatch>, CaseError> {
    let first = Plan {
        triggers: scenario.crash.iter().flat_map(Crash::triggers).collect(),
        latency: measure_recovery(scenario, context)?,
        ..Plan::default()
    };
    let everywhere = matches!(scenario.crash, Some(Crash::Sweep(Sweep::Everywhere)));
    context.run = everywhere.then(|| "with no kill yet".to_owned());
    let played = driver::play(scenario, &first, context)?;
    if !everywhere || !played.mismatches.is_empty() {
        return Ok(played.mismatches);
    }
    for (name, plan) in places_to_die(&played, first.latency) {
        context.note(&format!("a new run, {name}"));
        context.run = Some(name);
        let mismatches = driver::play(scenario, &plan, context)?.mismatches;
        if !mismatches.is_empty() {
            return Ok(mismatches);
        }
    }
    Ok(Vec::new())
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
    let restart = Scenario::read(json!({"steps": [{"restart": {}}]}), json!({}));
    let played = driver::play(
        &restart.map_err(std::io::Error::other)?,
        &Plan::default(),
        context,
    )?;
    context.note("the scenario itself");
    Ok(played.latency)
}

fn places_to_die(played: &Played, latency: Latency) -> Vec<(String, Plan)> {
    let calls = distinct_calls(&played.log);
    let plan = |triggers, pause| Plan {
        triggers,
        pause,
        latency,
        rehearsal: Some(calls.iter().map(|(name, _)| name.clone()).collect()),
    };
    let mut places = Vec::new();
    for (name, nth) in &calls {
        for (moment, word) in [(Moment::During, "during"), (Moment::After, "just after")] {
            let place = format!("killed {word} call {nth} to {name}");
            let (name, nth) = (name.clone(), *nth);
            places.push((place, plan(vec![Trigger::At { moment, name, nth }], None)));
        }
    }
    for (index, pause) in played.pauses.iter().enumerate() {
        places.push((format!("killed {pause}"), plan(vec![], Some(index))));
    }
    places
}

/// Each call but the retries, with its number among the deliveries to that name.
fn distinct_calls(log: &Log) -> Vec<(String, usize)> {
    let calls = log
        .calls
        .iter()
        .enumerate()
        .filter(|(index, _)| !judge::is_retry(log, *index));
    let numbered = calls.map(|(index, call)| {
        let nth = log.calls[..=index]
            .iter()
            .filter(|other| other.name == call.name)
            .count();
        (call.name.clone(), nth)
    });
    numbered.collect()
}
