//! The calls to the adapter: start, wait, interrupt, answer, and read the ledger.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use harnesscheck_engine::{CaseContext, CaseError, Limit, poll};
use harnesscheck_protocol::agent_loop::{
    Answer, Await, Close, Configured, Entry, Pause, ReadLedger, Resume, Start, State, Status,
    Ticket,
};
use harnesscheck_world::{Latency, Moment, Trigger, World};

use super::activation::Activation;
use super::project::{AGENT, Project};
use super::world_config::{MOST_REQUESTS, world_config};
use super::{accounts, observe};
use crate::observed::{Observed, Reading, Stop};
use crate::scenario::{Next, Scenario};

/// A `loop/await` grows from the one to the other while nothing happens.
const SHORTEST_AWAIT: Duration = Duration::from_millis(5);
const LONGEST_AWAIT: Duration = Duration::from_millis(250);

/// The least that an activation which waits for a person is watched, however quick the engine has been.
const QUIET: Duration = Duration::from_millis(100);

/// Where a case does not time the waits, an engine may still take this long over the three of a backoff.
const BACKOFF: Duration = Duration::from_secs(7);

/// If `scenario` restarts an idle engine, finds how long this engine takes to go on after a restart. One that must not
/// go on is then watched for longer than that.
pub(crate) fn measure_recovery(
    scenario: &Scenario,
    context: &mut CaseContext<'_, '_>,
) -> Result<Latency, CaseError> {
    if !scenario.then.contains(&Next::Restart) {
        return Ok(Latency::default());
    }
    let name = "a first run, which measures how long a recovery takes";
    context.note(name);
    context.run = Some(name.into());
    let observed = drive(&scenario.killed_at_once(), Latency::default(), context)?;
    context.note("the scenario itself");
    context.run = None;
    Ok(observed.latency)
}

/// `latency` is what was measured before this run.
pub(crate) fn drive(
    scenario: &Scenario,
    latency: Latency,
    context: &mut CaseContext<'_, '_>,
) -> Result<Observed, CaseError> {
    let (began, patience) = (Instant::now(), context.launcher().timeout(Limit::Answer));
    let world = context.start_world(world_config(scenario))?;
    world.state().latency = latency;
    world
        .state()
        .triggers
        .extend(scenario.crash.iter().map(|crash| Trigger::At {
            moment: Moment::During,
            name: crash.during.clone(),
            nth: 1,
        }));
    let mut driver = Driver {
        project: Project::build(scenario, &world, &context.folder()?, patience)?,
        scenario,
        context,
        world,
        activations: Vec::new(),
        is_recovering: false,
        observed: Observed::default(),
    };
    let ran = driver.run();
    driver.close(matches!(ran, Ok(()) | Err(CaseError::Unsupported(_))));
    ran?;
    let observed = Observed {
        timeout_scale: driver.context.launcher().timeout_scale,
        machine_stalled: driver.context.has_stalled_since(began),
        ..driver.observed
    };
    let workspace = &driver.project.configure.workspace;
    observe::complete(
        observed,
        &driver.activations,
        scenario,
        &driver.world,
        workspace,
    )
    .map_err(CaseError::from)
}

struct Driver<'d, 's, 'a> {
    scenario: &'d Scenario,
    context: &'d mut CaseContext<'s, 'a>,
    world: Arc<World>,
    project: Project,
    /// The last is the one that is driven.
    activations: Vec<Activation>,
    /// It was killed or resumed, and has asked for nothing since.
    is_recovering: bool,
    observed: Observed,
}

impl Driver<'_, '_, '_> {
    fn run(&mut self) -> Result<(), CaseError> {
        self.project.endpoints.open_those_due()?;
        let configured = self.context.call_first(&self.project.configure)?;
        self.note_configuration(configured);
        if self.observed.refusal.is_some() {
            return Ok(());
        }
        self.start(&self.scenario.ticket.id)?;
        for next in &self.scenario.then {
            if !self.take(next)? {
                break;
            }
        }
        if self.scenario.reads_the_ledger {
            let entries = self.read_ledger(self.activation())?;
            self.observed.ledger = Some(observe::totals(&entries));
        }
        match self.audit() {
            // The cases that are about the ledger or a restart are skipped then, so the verdict is still `incomplete`.
            Err(CaseError::Unsupported(_)) => Ok(()),
            audited => audited,
        }
    }

    fn activation(&self) -> String {
        let last = self.activations.last();
        last.expect("nothing is done before the first start")
            .id
            .clone()
    }

    fn read_ledger(&mut self, activation: String) -> Result<Vec<Entry>, CaseError> {
        Ok(self.context.call(&ReadLedger { activation })?.entries)
    }

    /// Reads what the scenario's `audit` needs of the engine.
    fn audit(&mut self) -> Result<(), CaseError> {
        if self.scenario.audit.ledger && !self.is_running() {
            for at in 0..self.activations.len() {
                let entries = self.read_ledger(self.activations[at].id.clone())?;
                self.activations[at].ledger = Some(entries);
            }
        }
        if self.scenario.audit.restart && !self.is_running() {
            self.observed.audited.restart = Some(self.read_across_a_restart()?);
        }
        Ok(())
    }

    /// This halt is none of the scenario's own, so it is left out of `stops`.
    fn read_across_a_restart(&mut self) -> Result<[Reading; 2], CaseError> {
        let before = self.reading()?;
        self.context
            .note("a last restart, after which the status and the ledger must be the same");
        self.restart()?;
        if matches!(before.status.state, State::Completed | State::Stopped) {
            self.resume(None)?;
        }
        self.wait()?;
        self.observed.stops.pop();
        Ok([before, self.reading()?])
    }

    fn reading(&mut self) -> Result<Reading, CaseError> {
        Ok(Reading {
            status: self.observed.status.clone().unwrap_or_default(),
            ledger: accounts::entered(&self.read_ledger(self.activation())?),
        })
    }

    /// Says whether it did `next`. It does not where that would misuse an engine that has gone another way.
    fn take(&mut self, next: &Next) -> Result<bool, CaseError> {
        let Some(status) = self.observed.status.as_ref().filter(|_| !self.is_running()) else {
            return Ok(false);
        };
        let (state, options) = (status.state, status.options.clone().unwrap_or_default());
        match next {
            Next::Restart => {
                let requests = self.requests();
                self.restart()?;
                self.watch_a_halt(state, requests)?;
            }
            Next::SameTicket => self.start(&self.scenario.ticket.id)?,
            Next::OtherTicket => self.start(&format!("{}-other", self.scenario.ticket.id))?,
            Next::Ticket(id) => self.start(id)?,
            Next::Resume if state != State::NeedsHuman => {
                self.resume(None).and_then(|()| self.wait())?
            }
            Next::Answer(answer) if options.contains(answer) => {
                self.resume(Some(*answer)).and_then(|()| self.wait())?
            }
            Next::Resume | Next::Answer(_) => return Ok(false),
        }
        Ok(true)
    }

    /// An engine that is still at work must not spill into the next case.
    fn close(&mut self, is_responsive: bool) {
        let is_closed = is_responsive && !self.is_running() && self.context.call(&Close {}).is_ok();
        if !is_closed {
            self.context.halt();
        }
        self.context.also_kill(None);
        self.world.end();
    }

    /// Whether the activation was still running when it was last waited for.
    fn is_running(&self) -> bool {
        let status = self.observed.status.as_ref();
        status.is_some_and(|status| status.state == State::Running)
    }

    /// How often the engine has asked the model or the ACP agent.
    fn requests(&self) -> usize {
        let calls = &self.world.state().log.calls;
        calls.iter().filter(|call| !call.is_tool()).count()
    }

    fn note_configuration(&mut self, configured: Configured) {
        self.context.also_kill(configured.kill);
        self.world.state().in_order.spellings = configured.tools.unwrap_or_default();
        self.observed.refusal = configured.refused;
    }

    fn start(&mut self, ticket: &str) -> Result<(), CaseError> {
        let scenario = self.scenario;
        let start = Start {
            agent: AGENT.into(),
            ticket: Ticket {
                id: ticket.into(),
                ..scenario.ticket.clone()
            },
            inputs: scenario.inputs.clone(),
            feedback: scenario.feedback.clone(),
            choose: scenario.choose.clone(),
        };
        self.world.state().latency.start();
        let (now, chats) = (self.world.tick(), self.world.state().log.chats.len());
        self.activations.push(Activation {
            id: self.context.call(&start)?.activation,
            ticks: now..now,
            chats: chats..chats,
            ledger: None,
        });
        self.wait()
    }

    fn resume(&mut self, answer: Option<Answer>) -> Result<(), CaseError> {
        self.is_recovering = true;
        self.world.state().latency.start();
        let activation = self.activation();
        self.context.call(&Resume { activation, answer }).map(drop)
    }

    fn restart(&mut self) -> Result<(), CaseError> {
        self.context.kill(&self.world)?;
        self.world.thaw("");
        self.is_recovering = true;
        let configured = self.context.call(&self.project.configure)?;
        self.note_configuration(configured);
        Ok(())
    }

    /// Does the kill or the pause for which the world holds a call, if it does.
    fn interrupt(&mut self) -> Result<(), CaseError> {
        if self.world.state().kill_is_due.is_some() {
            self.restart()?;
            self.resume(None)?;
        } else if self.world.state().pause_is_due {
            let activation = self.activation();
            self.context.call(&Pause { activation })?;
            self.world.confirm_pause();
        }
        Ok(())
    }

    /// A halted activation, which had made so many `requests`, must make no more. No event shows
    /// that, so it is watched for longer than this engine has ever taken to act.
    fn watch_a_halt(&mut self, state: State, requests: usize) -> Result<(), CaseError> {
        let (launcher, world) = (self.context.launcher(), &self.world);
        let patience = launcher.timeout(Limit::Answer);
        // The retries at a closed port are not seen, so they would count as latency.
        let mut silence = match self.scenario.has_a_closed_port() {
            true => Duration::ZERO,
            false => world.state().latency.silence(patience),
        };
        if matches!(state, State::Paused | State::NeedsHuman) {
            silence = silence.max(launcher.scaled(QUIET));
        }
        let has_asked = || self.requests() > requests;
        poll(silence, || has_asked() || launcher.is_interrupted());
        // Otherwise the end of the scenario would stop the agent's turn, and the engine get the credit.
        poll(launcher.timeout(self.limit()) * 2, || {
            !world.state().log.acp.awaits_a_stop || launcher.is_interrupted()
        });
        world.state().log.acp.awaits_a_stop = false;
        if launcher.is_interrupted() {
            return Err(CaseError::Interrupted);
        }
        if has_asked() && !self.observed.asked_while.contains(&state) {
            self.observed.asked_while.push(state);
        }
        world.state().latency.discard();
        Ok(())
    }

    /// Until the activation halts, or has shown that it will not.
    fn wait(&mut self) -> Result<(), CaseError> {
        let (mut requests, mut since) = (self.requests(), Instant::now());
        loop {
            self.project.endpoints.open_those_due()?;
            self.interrupt()?;
            let asked = Instant::now();
            let timeout = (since.elapsed() / 4).clamp(SHORTEST_AWAIT, LONGEST_AWAIT);
            let params = Await {
                activation: self.activation(),
                timeout_ms: timeout.as_millis() as u64,
            };
            let status = self
                .context
                .poll(&params, |status| status.state == State::Running)?;
            let (state, stop) = (status.state, self.stop(status));
            if stop.attempts + stop.prompts > requests {
                self.is_recovering = false;
                (requests, since) = (stop.attempts + stop.prompts, Instant::now());
            }
            let is_running = state == State::Running;
            self.observed.overran = (requests > MOST_REQUESTS).then_some(MOST_REQUESTS);
            self.observed.was_given_up = is_running && self.is_overdue();
            if !is_running || self.observed.was_given_up || self.observed.overran.is_some() {
                self.world.state().latency.stop();
                self.observed.status = Some(stop.status.clone());
                // What comes after the ledger was read is no part of its account.
                if let Some(activation) = self
                    .activations
                    .last_mut()
                    .filter(|last| last.ledger.is_none())
                {
                    (activation.ticks.end, activation.chats.end) =
                        (self.world.tick(), stop.attempts);
                }
                self.observed.stops.push(stop);
                return match is_running {
                    true => Ok(()),
                    false => self.watch_a_halt(state, requests),
                };
            }
            self.check_progress(since.elapsed())?;
            sleep(timeout.saturating_sub(asked.elapsed()));
        }
    }

    fn stop(&self, status: Status) -> Stop {
        let log = &self.world.state().log;
        Stop {
            status,
            attempts: log.chats.len(),
            prompts: log.acp.prompts.len(),
            decisions: log.acp.decisions.clone(),
        }
    }

    /// Whether the next request to the model is far later than the case allows.
    fn is_overdue(&self) -> bool {
        let (chats, waits) = (&self.world.state().log.chats, &self.scenario.waits);
        let scale = self.context.launcher().timeout_scale;
        let waited = chats.last().map(|last| last.arrived.elapsed());
        waited.is_some_and(|waited| waits.is_overdue(chats.len(), waited, scale))
    }

    /// How long the engine may take to act. It may give an agent that hangs some time, before it ends the process.
    fn limit(&self) -> Limit {
        match self.is_recovering || self.scenario.has_a_hanging_agent() {
            true => Limit::Recovery,
            false => Limit::Answer,
        }
    }

    /// Ends the case if a running activation has been `idle` for too long.
    fn check_progress(&self, idle: Duration) -> Result<(), CaseError> {
        let (limit, launcher) = (self.limit(), self.context.launcher());
        let after =
            launcher.timeout(limit) + self.scenario.waits.least() + launcher.scaled(BACKOFF);
        if idle <= after {
            return Ok(());
        }
        let what = "the activation is still running, and has asked for nothing".into();
        Err(CaseError::Stalled { limit, what, after })
    }
}
