//! Playing a scenario: start, wait, interrupt, answer, and read the ledger.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::*;

use super::Case;
use super::project::{AGENT, Project};
use super::provider::MOST_ATTEMPTS;
use super::record::World;
use super::scenario::{Interrupt, Next, Scenario};
use super::seen::{Seen, Stop};
use super::timing::Windows;
use crate::Fault;
use crate::adapter::poll;
use crate::stage::{CLOSING, Stage};
use crate::world::{Scene, Script, http};

/// The shortest and the longest `loop/await`. They grow while nothing happens.
const POLLS: [Duration; 2] = [Duration::from_millis(5), Duration::from_millis(250)];

struct Driver<'d, 's, 'a> {
    stage: &'d mut Stage<'s, 'a>,
    windows: &'d Windows,
    scene: Arc<Scene>,
    world: Arc<World>,
    project: Project,
    activation: String,
    seen: Seen,
}

pub(super) fn play(
    Case {
        scenario,
        windows,
        reads_the_ledger,
        ..
    }: &Case,
    stage: &mut Stage<'_, '_>,
) -> Result<Seen, Fault> {
    let scene = stage.set_scene(Script {
        tools: scenario.tools.clone(),
        shuffles: true,
        most_calls: MOST_ATTEMPTS,
        ..Script::default()
    })?;
    let world = World::new(scenario.clone(), scene.api_key.clone(), stage.trace.clone());
    let project = Project::build(&world, &scene, stage.folder()?)?;
    let mut driver = Driver {
        stage,
        windows,
        scene,
        world,
        project,
        activation: String::new(),
        seen: Seen::default(),
    };
    let played = driver.play(scenario, *reads_the_ledger);
    // An engine that is still at work must not spill into the next case.
    match played {
        Ok(()) | Err(Fault::Unsupported(_)) if driver.seen.is_at_rest() => driver
            .stage
            .call(&Close {})
            .map(drop)
            .unwrap_or_else(|_| driver.stage.halt()),
        _ => driver.stage.halt(),
    }
    driver.stage.also_kill(None);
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
    fn play(&mut self, scenario: &Scenario, reads_the_ledger: bool) -> Result<(), Fault> {
        self.project.listen()?;
        let configured = self.stage.call_first(&self.project.configure)?;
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
                Next::Restart => self.restart(None)?,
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
                self.stage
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
        self.stage.also_kill(kill);
        self.world.record().spellings = tools.unwrap_or_default();
        self.seen.refusal = refused;
        self.seen.refusal.is_none()
    }

    fn start(&mut self, scenario: &Scenario, suffix: &str) -> Result<(), Fault> {
        let ticket = Ticket {
            id: scenario.ticket.id.clone() + suffix,
            ..scenario.ticket.clone()
        };
        let (inputs, feedback, choose) = (
            scenario.inputs.clone(),
            scenario.feedback.clone(),
            scenario.choose.clone(),
        );
        self.activation = self
            .stage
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

    fn resume(&mut self, answer: Option<Answer>) -> Result<(), Fault> {
        self.stage
            .call(&Resume {
                activation: self.activation.clone(),
                answer,
            })
            .map(drop)
    }

    fn restart(&mut self, held: Option<&std::net::TcpStream>) -> Result<(), Fault> {
        self.stage.kill(&self.scene)?;
        if !poll(self.stage.launcher().scaled(CLOSING), || {
            held.is_none_or(http::is_abandoned)
        }) {
            return Err(Fault::Survived);
        }
        self.scene.thaw("");
        self.world.change(|record| record.due = None);
        let configured = self.stage.call(&self.project.configure)?;
        self.open(configured);
        Ok(())
    }

    /// Does what the script has asked for, if anything.
    fn interrupt(&mut self) -> Result<(), Fault> {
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
                self.stage.call(&Pause {
                    activation: self.activation.clone(),
                })?;
                self.world.change(|record| record.due = None);
            }
            None => {}
        }
        Ok(())
    }

    /// Until the activation halts, or has shown that it will not.
    fn wait(&mut self) -> Result<(), Fault> {
        let launcher = self.stage.launcher();
        // Where a case does not time the waits, an engine may still take the seven seconds of a backoff.
        let (patience, scale) = (
            launcher.timeout(crate::Limit::Answer)
                + self.windows.least()
                + launcher.scaled(Duration::from_secs(7)),
            launcher.timeout_scale,
        );
        let (mut progress, mut since) = (0, Instant::now());
        loop {
            self.project.listen()?;
            self.interrupt()?;
            let (asked, timeout) = (
                Instant::now(),
                (since.elapsed() / 4).clamp(POLLS[0], POLLS[1]),
            );
            let status = self.stage.call(&Await {
                activation: self.activation.clone(),
                timeout_ms: timeout.as_millis() as u64,
            })?;
            let mut record = self.world.record();
            let (requests, events) = (
                record.attempts.len(),
                record.attempts.len() + record.acp.prompts.len(),
            );
            if events > progress {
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
            self.seen.was_given_up =
                status.state == State::Running && self.windows.is_missed(requests, gap, scale);
            if status.state != State::Running || self.seen.was_given_up || events > MOST_ATTEMPTS {
                self.seen.stops.push(Stop::new(status, &record));
                return Ok(());
            } else if since.elapsed() > patience {
                return Err(Fault::Stalled {
                    limit: crate::Limit::Answer,
                    what: "the activation is still running, and has asked for nothing".into(),
                    after: patience,
                });
            }
            drop(record);
            sleep(timeout.saturating_sub(asked.elapsed()));
        }
    }
}
