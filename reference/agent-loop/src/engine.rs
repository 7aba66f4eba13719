//! Activations, each on a thread of its own while it runs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::{Answer, Reason, Start, State, Status};
use serde_json::json;

use crate::config::{Config, Harness};
use crate::error::Error;
use crate::halt::Halt;
use crate::hooks::Hooks;
use crate::store::Store;
use crate::token::Token;
use crate::turn::Turn;
use crate::{acp, native};

/// How long closing waits for an ACP agent to be cancelled. A model call in flight is not waited for.
const CLOSING: Duration = Duration::from_millis(200);

pub(crate) struct Engine {
    config: Arc<Config>,
    pub(crate) store: Arc<Store>,
    hooks: Hooks,
    running: BTreeMap<String, Run>,
}

struct Run {
    is_pausing: Arc<AtomicBool>,
    /// Whether its last step was committed.
    ended: Receiver<Result<(), Error>>,
}

impl Engine {
    pub(crate) fn open(config: Config, hooks: Hooks) -> Result<Self, Error> {
        let store = Store::open(&config.project.state_dir)?.into();
        Ok(Self {
            config: config.into(),
            store,
            hooks,
            running: BTreeMap::new(),
        })
    }

    pub(crate) fn start(&mut self, start: Start) -> Result<String, Error> {
        self.require_agent(&start.agent)?;
        let id = self.store.begin(&start)?;
        self.spawn(&id, start, Token::default()).map(|()| id)
    }

    pub(crate) fn wait(&mut self, id: &str, timeout: Duration) -> Result<Status, Error> {
        if let Some(run) = self.running.get(id) {
            match run.ended.recv_timeout(timeout) {
                Err(RecvTimeoutError::Timeout) => return Ok(Status::default()),
                ended => {
                    self.running.remove(id);
                    ended.ok().transpose()?;
                }
            }
        }
        let (_, status, _) = self.store.load(id)?;
        Ok(match status.state {
            State::Running => *Halt::new(Reason::Requested, "the engine stopped while it ran").0,
            _ => status,
        })
    }

    pub(crate) fn pause(&self, id: &str) {
        self.running
            .get(id)
            .inspect(|run| run.is_pausing.store(true, Ordering::Relaxed));
    }

    pub(crate) fn resume(&mut self, id: &str, answer: Option<Answer>) -> Result<(), Error> {
        let status = self.wait(id, Duration::ZERO)?;
        if !matches!(status.state, State::Paused | State::NeedsHuman) {
            return Ok(());
        } else if let Some(options) = &status.options
            && answer.is_none_or(|answer| !options.contains(&answer))
        {
            let why = format!("the answer must be one of {}", json!(options));
            return Err(Error::Invalid(why));
        }
        let (start, _, mut token) = self.store.load(id)?;
        if let Some(Answer::TakeOver | Answer::Close) = answer {
            let closed = Status {
                state: State::Stopped,
                reason: Some(Reason::Requested),
                ..Status::default()
            };
            return self.store.commit(id, &closed, &token, &[], Duration::ZERO);
        }
        self.require_agent(&start.agent)?;
        (self.hooks.token)(&mut token);

        match status.reason {
            Some(Reason::Threshold) => token.is_past_the_threshold = true,
            Some(Reason::SubmitRetries) => token.corrections = 0,
            Some(Reason::Permission) => token.acp.decide(answer == Some(Answer::Allow)),
            _ => {}
        }
        self.store
            .commit(id, &Status::default(), &token, &[], Duration::ZERO)?;
        self.spawn(id, start, token)
    }

    fn require_agent(&self, name: &str) -> Result<(), Error> {
        match self.config.agents.contains_key(name) {
            true => Ok(()),
            false => Err(Error::Invalid(format!("there is no Agent {name:?}"))),
        }
    }

    fn spawn(&mut self, id: &str, start: Start, token: Token) -> Result<(), Error> {
        let (config, store) = (self.config.clone(), self.store.clone());
        let (hooks, own_id) = (self.hooks, id.to_owned());
        let (is_pausing, (end, ended)) = (Arc::<AtomicBool>::default(), channel());
        let run = Run {
            is_pausing: is_pausing.clone(),
            ended,
        };
        thread::Builder::new().spawn(move || {
            let (agent, since) = (&config.agents[&start.agent], Instant::now());
            let mut turn = Turn {
                config: &config,
                agent,
                store: &store,
                hooks,
                id: &own_id,
                start,
                token,
                is_pausing,
                entries: Vec::new(),
                since,
            };
            let Err(Halt(status)) = match &agent.harness {
                Harness::Basic | Harness::Deep => native::run(&mut turn),
                Harness::Acp(spec) => acp::run(&mut turn, spec),
            };
            end.send(turn.commit_as(&status)).ok()
        })?;
        self.running.insert(id.to_owned(), run);
        Ok(())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.running.keys().for_each(|id| self.pause(id));
        self.running
            .values()
            .for_each(|run| drop(run.ended.recv_timeout(CLOSING)));
    }
}
