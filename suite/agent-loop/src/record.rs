//! What the mock provider and the scripted ACP agent saw, and how they ask for a kill or a pause.

use std::collections::BTreeMap;
use std::net::TcpStream;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::Spelling;
use harnesscheck_world::Events;
use harnesscheck_world::Latency;

use super::acp;
use super::request::Request;
use super::scenario::{Interrupt, Scenario};

/// Shared by the driver and the threads that serve connections.
pub(super) struct LoopWorld {
    pub(super) scenario: Arc<Scenario>,
    pub(super) api_key: String,
    pub(super) trace: Events,
    /// How long the engine may take over something that it must do.
    pub(super) patience: Duration,
    record: Mutex<Record>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct Record {
    /// Every request to a model, in order of arrival.
    pub(super) attempts: Vec<Attempt>,
    /// How many of the replies have been used.
    pub(super) replied: usize,
    /// The last reply before which the engine was interrupted.
    pub(super) interrupted_at: Option<usize>,
    pub(super) acp: acp::Record,
    /// What no case allows.
    pub(super) violations: Vec<String>,
    pub(super) spellings: BTreeMap<String, Spelling>,
    /// What the driver is to do, and the connection that is held meanwhile.
    pub(super) due: Option<(Interrupt, TcpStream)>,
    pub(super) latency: Latency,
    pub(super) is_over: bool,
}

pub(super) struct Attempt {
    pub(super) alias: String,
    pub(super) request: Request,
    pub(super) arrived: Instant,
    /// The ids of the calls in its reply, if it got one that counts.
    pub(super) calls: Option<Vec<String>>,
}

impl Record {
    /// How often the engine has asked the model or the ACP agent.
    pub(super) fn requests(&self) -> usize {
        self.attempts.len() + self.acp.prompts.len()
    }

    pub(super) fn violate(&mut self, what: String) {
        if self.violations.len() < 5 && !self.violations.contains(&what) {
            self.violations.push(what);
        }
    }
}

impl LoopWorld {
    pub(super) fn new(
        scenario: Arc<Scenario>,
        api_key: String,
        trace: Events,
        patience: Duration,
    ) -> Arc<Self> {
        Arc::new(Self {
            scenario,
            api_key,
            trace,
            patience,
            record: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    pub(super) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn change(&self, change: impl FnOnce(&mut Record)) {
        change(&mut self.record());
        self.changed.notify_all();
    }

    /// Waits while `is_held`, but not past the end of the scenario.
    pub(super) fn hold(&self, longest: Duration, is_held: impl Fn(&Record) -> bool) {
        drop(
            self.changed
                .wait_timeout_while(self.record(), longest, |record| {
                    !record.is_over && is_held(record)
                }),
        );
    }

    /// Returns once the driver has done it.
    pub(super) fn interrupt(&self, interrupt: Interrupt, held: &TcpStream) -> std::io::Result<()> {
        self.record().due = Some((interrupt, held.try_clone()?));
        self.hold(Duration::MAX, |record| record.due.is_some());
        Ok(())
    }
}
