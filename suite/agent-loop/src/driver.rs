//! Playing a scenario: start, wait, interrupt, answer, and read the ledger.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use harnesscheck_engine::{CLOSING, CaseContext, CaseError, Limit, poll};
use harnesscheck_protocol::agent_loop::*;
use harnesscheck_reports::show;
use harnesscheck_world::{Latency, World, WorldConfig, http};

use super::observed::Stop;
use super::project::{AGENT, Project};
use super::provider::MOST_ATTEMPTS;
use super::record::LoopWorld;
use super::scenario::{Interrupt, Next, Scenario};
use super::seen::Seen;
use super::timing::Windows;

/// The shortest and the longest `loop/await`. They grow while nothing happens.
const POLLS: [Duration; 2] = [Duration::from_millis(5), Duration::from_millis(250)];

/// The least that an activation which waits for a person is watched, however quick the engine has been.
const QUIET: Duration = Duration::from_millis(100);

struct Driver<'d, 's, 'a> {
    context: &'d mut CaseContext<'s, 'a>,
    windows: &'d Windows,
    scene: Arc<World>,
    world: Arc<LoopWorld>,
    project: Project,
    activation: String,
    /// It was killed or resumed, and has asked for nothing since.
    is_recovering: bool,
    seen: Seen,
}

/// `latency` is what was measured before this run.
pub(super) fn play(
    scenario: &Arc<Scenario>,
    windows: &Windows,
    reads_the_ledger: bool,
    latency: Latency,
    context: &mut CaseContext<'_, '_>,
) -> Result<Seen, CaseError> {
    let scene = context.start_world(WorldConfig {
        tools: scenario.tools.clone(),
        shuffles: true,
        most_calls: MOST_ATTEMPTS,
        ..WorldConfig::default()
    })?;
    let world = LoopWorld::new(
        scenario.clone(),
        scene.api_key.clone(),
        context.events(),
        context.launcher().timeout(Limit::Answer),
    );
    world.record().latency = latency;
    let project = Project::build(&world, &scene, context.folder()?)?;
    let mut driver = Driver {
        context,
        windows,
        scene,
        world,
        project,
        activation: String::new(),
        is_recovering: false,
        seen: Seen::default(),
    };
    let played = driver.play(scenario, reads_the_ledger);
    // An engine that is still at work must not spill into the next case.
    match played {
        Ok(()) | Err(CaseError::Unsupported(_)) if driver.seen.is_at_rest() => driver
            .context
            .call(&Close {})
            .map(drop)
            .unwrap_or_else(|_| driver.context.halt()),
        _ => driver.context.halt(),
    }
    driver.context.also_kill(None);
    driver.scene.end();
    played?;
    let Driver {
        mut seen,
        world,
        scene,
        project,
        ..
    } = driver;
    seen.complete(&world, &scene.state().log, &project.configure.workspace)?;
    Ok(seen)
}

impl Driver<'_, '_, '_> {
    fn play(&mut self, scenario: &Scenario, reads_the_ledger: bool) -> Result<(), CaseError> {
        self.project.listen()?;
        let configured = self.context.call_first(&self.project.configure)?;
        if !self.open(configured) {
            return Ok(());
        }
        self.start(scenario, "")?;
        for next in &scenario.then {
            // What the case has next would be a misuse of an engine that has gone another way.
            let Some(Stop { status, .. }) =
                self.seen.stops.last().filter(|_| self.seen.is_at_rest())
            else {
                break;
            };
            match *next {
                Next::Restart => {
                    let (state, requests) = (status.state, self.world.record().requests());
                    self.restart(None)?;
                    self.watch_a_halt(state, requests)?;
                }
                Next::SameTicket => self.start(scenario, "")?,
                Next::OtherTicket => self.start(scenario, "-other")?,
                Next::Resume if status.state != State::NeedsHuman => {
                    self.resume(None).and_then(|()| self.wait())?
                }
                Next::Answer(answer) if status.options.iter().flatten().any(|it| *it == answer) => {
                    self.resume(Some(answer)).and_then(|()| self.wait())?
                }
                Next::Resume | Next::Answer(_) => break,
            }
        }
        if reads_the_ledger {
            self.seen.ledger = Some(
                self.context
                    .call(&ReadLedger {
                        activation: self.activation.clone(),
                    })?
                    .entries,
            );
        }
        Ok(())
    }

    /// Says whether the configuration was loaded.
    fn open(
        &mut self,
        Configured {
            refused,
            tools,
            kill,
        }: Configured,
    ) -> bool {
        self.context.also_kill(kill);
        self.world.record().spellings = tools.unwrap_or_default();
        self.seen.refusal = refused;
        self.seen.refusal.is_none()
    }

    fn start(&mut self, scenario: &Scenario, suffix: &str) -> Result<(), CaseError> {
        let ticket = Ticket {
            id: scenario.ticket.id.clone() + suffix,
            ..scenario.ticket.clone()
        };
        let (inputs, feedback, choose) = (
            scenario.inputs.clone(),
            scenario.feedback.clone(),
            scenario.choose.clone(),
        );
        self.world.record().latency.start();
        self.activation = self
            .context
            .call(&Start {
                agent: AGENT.into(),
                ticket,
                inputs,
                feedback,
                choose,
            })?
            .activation;
        self.wait()
    }

    fn resume(&mut self, answer: Option<Answer>) -> Result<(), CaseError> {
        self.is_recovering = true;
        self.world.record().latency.start();
        self.context
            .call(&Resume {
                activation: self.activation.clone(),
                answer,
            })
            .map(drop)
    }

    fn restart(&mut self, held: Option<&std::net::TcpStream>) -> Result<(), CaseError> {
        self.context.kill(&self.scene)?;
        if !poll(self.context.launcher().scaled(CLOSING), || {
            held.is_none_or(http::is_abandoned)
        }) {
            return Err(CaseError::Survived);
        }
        self.scene.thaw("");
        self.is_recovering = true;
        self.world.record().latency.discard();
        self.world.change(|record| record.due = None);
        let configured = self.context.call(&self.project.configure)?;
        self.open(configured);
        Ok(())
    }

    /// Does what the script has asked for, if anything.
    fn interrupt(&mut self) -> Result<(), CaseError> {
        let due = self
            .world
            .record()
            .due
            .as_ref()
            .map(|(interrupt, held)| held.try_clone().map(|held| (*interrupt, held)));
        match due.transpose()? {
            Some((Interrupt::Kill, held)) => {
                self.restart(Some(&held)).and_then(|()| self.resume(None))?
            }
            Some((Interrupt::Pause, _)) => {
                self.context.call(&Pause {
                    activation: self.activation.clone(),
                })?;
                self.world.change(|record| record.due = None);
            }
            None => {}
        }
        Ok(())
    }

    /// A halted activation, which had made so many `requests`, must make no more. No event shows
    /// that, so it is watched for longer than this engine has ever taken to act.
    fn watch_a_halt(&mut self, state: State, requests: usize) -> Result<(), CaseError> {
        let (launcher, world) = (self.context.launcher(), &self.world);
        // The retries at a closed port are not seen, so they would count as latency.
        let mut silence = match world.scenario.has_a_closed_port() {
            true => Duration::ZERO,
            false => world.record().latency.silence(world.patience),
        };
        if matches!(state, State::Paused | State::NeedsHuman) {
            silence = silence.max(launcher.scaled(QUIET));
        }
        let has_asked = || world.record().requests() > requests;
        poll(silence, || has_asked() || launcher.is_interrupted());
        // Otherwise the end of the scenario would stop the agent's turn, and the engine get the credit.
        poll(world.patience * 2, || {
            !world.record().acp.awaits_a_stop || launcher.is_interrupted()
        });
        if launcher.is_interrupted() {
            return Err(CaseError::Interrupted);
        } else if has_asked() {
            let what = format!(
                "a request to the model or the agent while the activation was {}",
                show(&state)
            );
            world.record().violate(what);
        }
        world.record().latency.discard();
        Ok(())
    }

    /// How long a running activation may ask for nothing.
    fn patience(&self) -> (Limit, Duration) {
        let limit = match self.is_recovering {
            true => Limit::Recovery,
            false => Limit::Answer,
        };
        let launcher = self.context.launcher();
        // Where a case does not time the waits, an engine may still take the seven seconds of a backoff.
        let backoff = self.windows.least() + launcher.scaled(Duration::from_secs(7));
        (limit, launcher.timeout(limit) + backoff)
    }

    /// Until the activation halts, or has shown that it will not.
    fn wait(&mut self) -> Result<(), CaseError> {
        let scale = self.context.launcher().timeout_scale;
        let (mut progress, mut since) = (self.world.record().requests(), Instant::now());
        loop {
            self.project.listen()?;
            self.interrupt()?;
            let (asked, timeout) = (
                Instant::now(),
                (since.elapsed() / 4).clamp(POLLS[0], POLLS[1]),
            );
            let status = self.context.poll(
                &Await {
                    activation: self.activation.clone(),
                    timeout_ms: timeout.as_millis() as u64,
                },
                |status| status.state == State::Running,
            )?;
            let mut record = self.world.record();
            let (requests, events) = (record.attempts.len(), record.requests());
            if events > progress {
                self.is_recovering = false;
                (progress, since) = (events, Instant::now());
            }
            if events > MOST_ATTEMPTS {
                record.violate(format!(
                    "over {MOST_ATTEMPTS} requests, with no end in sight"
                ));
            }
            let gap = record
                .attempts
                .last()
                .map_or(Duration::ZERO, |it| it.arrived.elapsed());
            let (limit, patience) = self.patience();
            self.seen.was_given_up =
                status.state == State::Running && self.windows.is_missed(requests, gap, scale);
            if status.state != State::Running || self.seen.was_given_up || events > MOST_ATTEMPTS {
                let state = status.state;
                self.seen.stops.push(Stop::new(status, &record));
                record.latency.stop();
                drop(record);
                return match state {
                    State::Running => Ok(()),
                    halted => self.watch_a_halt(halted, events),
                };
            } else if since.elapsed() > patience {
                return Err(CaseError::Stalled {
                    limit,
                    what: "the activation is still running, and has asked for nothing".into(),
                    after: patience,
                });
            }
            drop(record);
            sleep(timeout.saturating_sub(asked.elapsed()));
        }
    }
}
