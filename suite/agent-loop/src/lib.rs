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

use harnesscheck_corpus::{Need, lay_over};
use harnesscheck_corpus::{Schemas, Traits, Variable};
use harnesscheck_engine::Family;
use harnesscheck_engine::{CaseContext, CaseError, Outline, Pattern, Vocabulary};
use harnesscheck_reports::Mismatch;
use harnesscheck_world::Latency;
use scenario::{Interrupt, Next, Scenario};
use serde_json::{Value, json};
use timing::{Heartbeat, Windows};

/// How often a scenario is played while its only fault is to be a little late.
const TRIES: usize = 2;

struct Case {
    scenario: Arc<Scenario>,
    /// Played first and not judged, if the scenario restarts an idle engine.
    rehearsal: Option<Arc<Scenario>>,
    expect: Pattern,
    windows: Windows,
    reads_the_ledger: bool,
    is_negative: bool,
}

pub struct AgentLoop;

impl Family for AgentLoop {
    const NAME: &'static str = harnesscheck_protocol::agent_loop::FAMILY;
    const VARIABLES: &'static [Variable] = &[];

    type Scenario = Box<Parsed>;
    type Expect = ();
    type Observed = Vec<Mismatch>;

    fn read(scenario: Value, expect: Value) -> Result<(Self::Scenario, ()), String> {
        Ok((Box::new(Parsed(read(scenario, expect)?)), ()))
    }

    fn schemas(generator: &mut schemars::SchemaGenerator) -> Schemas {
        let (scenarios, expect) = (
            vec![generator.subschema_for::<Scenario>()],
            observed::schema(generator),
        );
        Schemas { scenarios, expect }
    }

    fn traits(parsed: &Self::Scenario, (): &()) -> Traits {
        let case = &parsed.0;
        Traits {
            kills: case.kills(),
            is_negative: case.is_negative(),
            waits: case.waits(),
            needs: case.needs().into_iter().collect(),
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

pub struct Parsed(Case);

fn read(scenario: Value, mut written: Value) -> Result<Case, String> {
    let (mut vocabulary, as_written) = (Vocabulary::of(&scenario), scenario.clone());
    let scenario: Scenario = harnesscheck_corpus::parse("", scenario)?;
    scenario.check()?;
    observed::add_names(&mut vocabulary, &scenario);
    let rehearsal = match scenario.then.contains(&Next::Restart) {
        true => Some(Arc::new(harnesscheck_corpus::parse(
            "",
            killed_at_once(as_written),
        )?)),
        false => None,
    };
    let fields = written
        .as_object_mut()
        .ok_or("expect: it must be a mapping")?;
    let windows =
        harnesscheck_corpus::parse("expect.waits", fields.remove("waits").unwrap_or(json!([])))?;
    let mut expect = match written["refused"] == true {
        true => json!({}),
        false => json!({"refused": false, "status": {"state": "completed"}, "unused": 0}),
    };
    lay_over(&mut expect, written);
    let is_negative = expect["status"]["state"] != "completed";
    let reads_the_ledger = expect.get("ledger").is_some();
    let expect: Pattern = harnesscheck_corpus::parse("expect", expect)?;
    expect.check("expect", Outline::of::<observed::Observed>(), &vocabulary)?;
    Ok(Case {
        scenario: scenario.into(),
        rehearsal,
        reads_the_ledger,
        expect,
        windows,
        is_negative,
    })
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
    fn measure_recovery(&self, context: &mut CaseContext<'_, '_>) -> Result<Latency, CaseError> {
        let Some(rehearsal) = &self.rehearsal else {
            return Ok(Latency::default());
        };
        let name = "a first run, which measures how long a recovery takes";
        context.note(name);
        context.run = Some(name.into());
        let seen = driver::play(
            rehearsal,
            &Windows::default(),
            false,
            Latency::default(),
            context,
        )?;
        context.note("the scenario itself");
        context.run = None;
        Ok(seen.latency)
    }
}

impl Case {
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

    fn play(&self, context: &mut CaseContext<'_, '_>) -> Result<Vec<Mismatch>, CaseError> {
        let (mut tries, latency) = (1..TRIES, self.measure_recovery(context)?);
        loop {
            let heartbeat = self.windows.are_set().then(Heartbeat::start);
            let seen = driver::play(
                &self.scenario,
                &self.windows,
                self.reads_the_ledger,
                latency,
                context,
            )?;
            let (mut wrong, late) = self
                .windows
                .judge(&seen.gaps, context.launcher().timeout_scale);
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
                return Err(CaseError::Machine(
                    "a retry came late, but this machine stalled too".into(),
                ));
            }
            wrong.extend(late.into_iter().map(|it| it.mismatch));
            return Ok(wrong);
        }
    }
}
