//! One scenario's world, and what the runner can do to it.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use harnesscheck_reports::Event;

use crate::config::WorldConfig;
use crate::http;
use crate::log::Tick;
use crate::secrets::{new_secret, random_hex};
use crate::state::State;
use crate::wire::MODEL_NAME;

/// A runtime that keeps calling is watched for this many times the silence that was wanted.
const MOST_SILENCES: u32 = 10;

/// How often a wait for silence looks whether it is to be given up.
const LOOKING: Duration = Duration::from_millis(50);

/// How the world tells its owner of each event, as it happens.
pub type Events = Arc<dyn Fn(Event) + Send + Sync>;

pub struct World {
    pub config: WorldConfig,
    pub api_key: String,
    pub token: String,
    /// Of each endpoint that has a key of its own, and of each further MCP server or target.
    keys: BTreeMap<String, String>,
    tokens: BTreeMap<String, String>,
    pub(crate) path: String,
    address: SocketAddr,
    pub(crate) events: Events,
    state: Mutex<State>,
    pub(crate) changed: Condvar,
}

impl World {
    pub const MODEL_NAME: &str = MODEL_NAME;

    pub(crate) fn new(
        address: SocketAddr,
        config: WorldConfig,
        events: Events,
    ) -> io::Result<Self> {
        let mut state = State::default();
        state.issued.reuses_call_ids = config.reuses_call_ids;
        let endpoints = config.in_order.iter().flat_map(|model| &model.endpoints);
        let with_a_key =
            endpoints.filter_map(|(name, endpoint)| endpoint.has_own_key.then_some(name));
        let with_a_secret = |name: &String| Ok((name.clone(), new_secret()?));
        let targets = config.tools.values().flat_map(|tool| &tool.target);
        let targets = targets.filter(|_| config.token_for_each_target);
        let servers = config.other_servers.iter().chain(targets);
        Ok(Self {
            keys: with_a_key.map(with_a_secret).collect::<io::Result<_>>()?,
            tokens: servers.map(with_a_secret).collect::<io::Result<_>>()?,
            config,
            api_key: new_secret()?,
            token: new_secret()?,
            path: format!("/{}", random_hex()?),
            address,
            events,
            state: Mutex::new(state),
            changed: Condvar::new(),
        })
    }

    pub fn key_of(&self, endpoint: &str) -> &str {
        self.keys.get(endpoint).unwrap_or(&self.api_key)
    }

    pub fn token_of(&self, server: &str) -> &str {
        self.tokens.get(server).unwrap_or(&self.token)
    }

    pub(crate) fn all_keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.keys.values().chain([&self.api_key]);
        keys.map(String::as_str)
    }

    pub(crate) fn all_tokens(&self) -> impl Iterator<Item = &str> {
        let tokens = self.tokens.values().chain([&self.token]);
        tokens.map(String::as_str)
    }

    /// Each worker has addresses of its own, so the world knows whose call is whose.
    fn url(&self, worker: &str) -> String {
        let mark = if worker.is_empty() { "" } else { "/@" };
        format!("http://{}{}{mark}{worker}", self.address, self.path)
    }

    pub fn model_url(&self, worker: &str) -> String {
        format!("{}/v1", self.url(worker))
    }

    pub fn tools_url(&self, worker: &str, target: &str) -> String {
        format!("{}/mcp/{target}", self.url(worker))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_all();
        result
    }

    /// Waits until `ready`, for at most `patience`.
    pub fn wait(&self, patience: Duration, ready: impl Fn(&State) -> bool) {
        drop(
            self.changed
                .wait_timeout_while(self.state(), patience, |state| !ready(state)),
        );
    }

    /// Waits until the log has not grown for `silence`. Each call may lead to another, so the time
    /// starts again with it.
    pub fn await_silence(&self, silence: Duration, is_interrupted: impl Fn() -> bool) {
        let began = Instant::now();
        let (mut last, mut since) = (self.state().log.now(), began);
        while since.elapsed() < silence
            && began.elapsed() < silence * MOST_SILENCES
            && !is_interrupted()
        {
            std::thread::sleep(silence.saturating_sub(since.elapsed()).min(LOOKING));
            let now = self.state().log.now();
            if now != last {
                (last, since) = (now, Instant::now());
            }
        }
        self.state().latency.discard();
    }

    /// Lets a new Evaluation hear each dialogue from its start.
    pub fn rewind(&self) {
        let state = &mut *self.state();
        state.by_marker.rewind(state.log.now());
    }

    /// Lets the call go on that was held until a pause.
    pub fn confirm_pause(&self) {
        self.change(|state| state.pause_is_due = false);
    }

    pub fn hold_witness(&self, is_held: bool) {
        self.change(|state| state.witness.is_held = is_held);
    }

    /// Places something that the runner did or saw among the calls.
    pub fn tick(&self) -> Tick {
        self.state().log.tick()
    }

    pub fn hold(&self, name: &str) {
        self.state().holds.insert(name.to_owned());
    }

    pub fn release(&self, name: &str) {
        self.change(|state| state.holds.remove(name));
    }

    pub fn release_all(&self) {
        self.change(|state| state.holds.clear());
    }

    pub fn freeze(&self) {
        self.state().frozen = true;
    }

    pub fn held_callers_are_gone(&self, worker: &str) -> bool {
        let state = self.state();
        let mut own =
            (state.held.iter()).filter(|(index, _)| state.log.calls[**index].worker == worker);
        own.all(|(_, stream)| http::is_abandoned(stream))
    }

    /// Ends a kill: drops the dead runtime's calls, and answers again.
    pub fn thaw(&self, worker: &str) -> Tick {
        self.change(|state| {
            (state.frozen, state.kill_is_due, state.pause_is_due) = (false, None, false);
            state.latency.discard();
            state.witness.latency.discard();
            let calls = &state.log.calls;
            state.held.retain(|index, _| calls[*index].worker != worker);
            *state.deaths.entry(worker.to_owned()).or_default() += 1;
            let now = state.log.tick();
            state.log.kills.push(now);
            now
        })
    }

    /// Notes that a worker has been stopped.
    pub fn put_to_sleep(&self, worker: &str) -> Tick {
        self.change(|state| {
            state.asleep.insert(worker.to_owned());
            let now = state.log.tick();
            state.log.kills.push(now);
            now
        })
    }

    /// Answers the calls that a stopped worker was waiting on.
    pub fn wake(&self, worker: &str) {
        self.change(|state| {
            state.asleep.remove(worker);
            let now = state.log.tick();
            state.woken.insert(worker.to_owned(), now);
        });
    }

    /// Drops every held call, and takes no more.
    pub fn end(&self) {
        self.change(|state| state.ended = true);
    }
}
