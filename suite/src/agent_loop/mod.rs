//! The `loop` family: scenarios that run one agent against a scripted model or a scripted ACP agent.

mod acp;
mod driver;
mod project;
mod provider;
mod record;
mod request;
mod scenario;
mod seen;
mod timing;

use std::sync::Arc;
use std::time::Duration;

use harnesscheck_reports::Mismatch;
use serde_json::{Value, json};

use crate::corpus::lay_over;
use crate::shape::Shape;
use crate::stage::Stage;
use crate::{Fault, Need, family};
use scenario::{Interrupt, Next, Scenario};
use timing::{Heartbeat, Windows};

/// How often a scenario is played while its only fault is to be a little late.
const TRIES: usize = 2;

struct Case {
    scenario: Arc<Scenario>,
    expect: Shape,
    windows: Windows,
    reads_the_ledger: bool,
    is_negative: bool,
}

pub(crate) const FAMILY: family::Family = family::Family {
    name: harnesscheck_protocol::agent_loop::FAMILY,
    read,
    schemas: |it| (vec![it.subschema_for::<Scenario>()], seen::schema()),
};

fn read(scenario: Value, mut written: Value) -> Result<Box<dyn family::Scenario>, String> {
    let scenario: Scenario = family::parse("", scenario)?;
    scenario.check()?;
    let fields = written
        .as_object_mut()
        .ok_or("expect: it must be a mapping")?;
    let windows = family::parse("expect.waits", fields.remove("waits").unwrap_or(json!([])))?;
    seen::check_keys(&written)?;
    let mut expect = match written["refused"] == true {
        true => json!({}),
        false => json!({"refused": false, "status": {"state": "completed"}, "unused": 0}),
    };
    lay_over(&mut expect, written);
    let is_negative = expect["status"]["state"] != "completed";
    Ok(Box::new(Case {
        scenario: scenario.into(),
        reads_the_ledger: expect.get("ledger").is_some(),
        expect: family::parse("expect", expect)?,
        windows,
        is_negative,
    }))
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
        let mut tries = 1..TRIES;
        loop {
            let heartbeat = self.windows.are_set().then(Heartbeat::start);
            let seen = driver::play(self, stage)?;
            let (mut wrong, late) = self
                .windows
                .judge(&seen.gaps, stage.launcher().timeout_scale);
            let has_stalled = heartbeat.is_some_and(Heartbeat::has_stalled);
            if !seen.was_given_up {
                wrong.extend(seen.mismatches(&self.expect));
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
