//! The `loop` family: scenarios that run one agent against a scripted model or a scripted ACP agent.

mod acp;
mod driver;
mod observed;
mod project;
mod provider;
mod record;
mod request;
mod scenario;
mod seen;
mod timing;

use std::sync::Arc;
use std::time::Duration;

use harnesscheck_reports::{EventKind, Mismatch};
use serde_json::{Value, json};

use crate::corpus::lay_over;
use crate::shape::{Outline, Shape, Vocabulary};
use crate::stage::Stage;
use crate::world::Latency;
use crate::{Fault, Need, family};
use scenario::{Interrupt, Next, Scenario};
use timing::{Heartbeat, Windows};

/// How often a scenario is played while its only fault is to be a little late.
const TRIES: usize = 2;

struct Case {
    scenario: Arc<Scenario>,
    /// Played first and not judged, if the scenario restarts an idle engine.
    rehearsal: Option<Arc<Scenario>>,
    expect: Shape,
    windows: Windows,
    reads_the_ledger: bool,
    is_negative: bool,
}

pub(crate) const FAMILY: family::Family = family::Family {
    name: harnesscheck_protocol::agent_loop::FAMILY,
    read,
    schemas: |it| (vec![it.subschema_for::<Scenario>()], observed::schema(it)),
};

fn read(scenario: Value, mut written: Value) -> Result<Box<dyn family::Scenario>, String> {
    let (mut vocabulary, as_written) = (Vocabulary::of(&scenario), scenario.clone());
    let scenario: Scenario = family::parse("", scenario)?;
    scenario.check()?;
    observed::add_names(&mut vocabulary, &scenario);
    let rehearsal = match scenario.then.contains(&Next::Restart) {
        true => Some(Arc::new(family::parse("", killed_at_once(as_written))?)),
        false => None,
    };
    let fields = written
        .as_object_mut()
        .ok_or("expect: it must be a mapping")?;
    let windows = family::parse("expect.waits", fields.remove("waits").unwrap_or(json!([])))?;
    let mut expect = match written["refused"] == true {
        true => json!({}),
        false => json!({"refused": false, "status": {"state": "completed"}, "unused": 0}),
    };
    lay_over(&mut expect, written);
    let is_negative = expect["status"]["state"] != "completed";
    let reads_the_ledger = expect.get("ledger").is_some();
    let expect: Shape = family::parse("expect", expect)?;
    expect.check("expect", Outline::of::<observed::Observed>(), &vocabulary)?;
    Ok(Box::new(Case {
        scenario: scenario.into(),
        rehearsal,
        reads_the_ledger,
        expect,
        windows,
        is_negative,
    }))
}

/// The scenario, killed at its first request. It shows how long this engine takes to go on after a
/// restart, which is how long one that must not go on is watched.
fn killed_at_once(mut scenario: Value) -> Value {
    scenario["then"] = json!([]);
    if let Some(Value::Array(turns)) = scenario.pointer_mut("/acp/turns") {
        turns.insert(0, json!([{"interrupt": "kill"}]));
    } else if let Some(reply) = scenario.pointer_mut("/replies/0") {
        reply["before"] = json!("kill");
    }
    scenario
}

impl Case {
    fn measure_recovery(&self, stage: &mut Stage<'_, '_>) -> Result<Latency, Fault> {
        let Some(rehearsal) = &self.rehearsal else {
            return Ok(Latency::default());
        };
        let name = "a first run, which measures how long a recovery takes";
        stage.trace.record(EventKind::Note, name);
        stage.run = Some(name.into());
        let seen = driver::play(
            rehearsal,
            &Windows::default(),
            false,
            Latency::default(),
            stage,
        )?;
        stage.trace.record(EventKind::Note, "the scenario itself");
        stage.run = None;
        Ok(seen.latency)
    }
}

impl family::Scenario for Case {
    fn kills(&self) -> bool {
        let Scenario {
            replies, then, acp, ..
        } = &*self.scenario;
        let is_a_kill = |it: &acp::Act| matches!(it, acp::Act::Interrupt(Interrupt::Kill));
        then.contains(&Next::Restart)
            || replies.iter().any(|it| it.before == Some(Interrupt::Kill))
            || acp.iter().flat_map(|it| &it.turns).flatten().any(is_a_kill)
    }

    fn is_negative(&self) -> bool {
        self.is_negative
    }

    fn waits(&self) -> Duration {
        let Scenario {
            replies, models, ..
        } = &*self.scenario;
        let seconds = models
            .values()
            .flat_map(|it| it.listens_after.into_iter().chain(it.read_timeout));
        self.windows.least()
            + Duration::from_secs(
                seconds
                    .chain(replies.iter().map(|it| it.takes))
                    .map(u64::from)
                    .sum(),
            )
    }

    fn needs(&self) -> Vec<Need> {
        let mut needs = vec![Need::Loopback];
        if self.scenario.acp.is_some() {
            needs.extend([Need::Git, Need::Program("bash"), Need::Program("cat")]);
        }
        if self.scenario.agent.execute {
            needs.extend(["sh", "cat", "cp", "touch"].map(Need::Program));
        }
        needs
    }

    fn play(&self, stage: &mut Stage<'_, '_>) -> Result<Vec<Mismatch>, Fault> {
        let (mut tries, latency) = (1..TRIES, self.measure_recovery(stage)?);
        loop {
            let heartbeat = self.windows.are_set().then(Heartbeat::start);
            let seen = driver::play(
                &self.scenario,
                &self.windows,
                self.reads_the_ledger,
                latency,
                stage,
            )?;
            let (mut wrong, late) = self
                .windows
                .judge(&seen.gaps, stage.launcher().timeout_scale);
            let has_stalled = heartbeat.is_some_and(Heartbeat::has_stalled);
            if !seen.was_given_up {
                wrong.extend(seen.mismatches(&self.expect));
                if wrong.is_empty() {
                    wrong.extend(self.windows.unmet(&seen.gaps));
                }
            }
            let is_in_doubt = wrong.is_empty()
                && !late.is_empty()
                && (has_stalled || late.iter().all(|it| it.is_slight));
            if is_in_doubt && tries.next().is_some() {
                continue;
            } else if is_in_doubt && has_stalled {
                return Err(Fault::Machine(
                    "a retry came late, but this machine stalled too".into(),
                ));
            }
            wrong.extend(late.into_iter().map(|it| it.mismatch));
            return Ok(wrong);
        }
    }
}
