//! One scenario's world: it logs each call, and holds it or lets it be answered.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::net::{SocketAddr, TcpStream};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use harnesscheck_reports::{Event, WorldAction};

use super::http::{Request, Response};
use super::model::Memory;
use super::{Call, Detail, Latency, Log, Tick, Witness, WorldConfig, http};
use crate::events::Events;

/// How much of a runtime's requests one scenario keeps before it counts as an endless loop.
const MAX_LOGGED_BYTES: usize = 128 << 20;

/// A runtime that keeps calling is watched for this many times the silence that was wanted.
const MOST_SILENCES: u32 = 10;

/// How often a wait for silence looks whether it is to be given up.
const LOOKING: Duration = Duration::from_millis(50);

/// Where the world stops so that the runtime can be killed.
#[derive(Debug, Clone)]
pub enum Trigger {
    /// Once, at the first delivery to `name` that is at least the `nth`.
    At {
        moment: Moment,
        name: String,
        nth: usize,
    },
    /// During every call that has not been seen before.
    EachCall,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    During,
    After,
}

pub struct World {
    pub config: WorldConfig,
    pub api_key: String,
    pub token: String,
    pub(crate) path: String,
    address: SocketAddr,
    events: Events,
    state: Mutex<State>,
    changed: Condvar,
}

/// What the connections and the runner share.
#[derive(Default)]
pub struct State {
    pub log: Log,
    /// Of the calls in the log.
    pub latency: Latency,
    pub witness: Witness,
    pub(crate) memory: Memory,
    holds: BTreeSet<String>,
    /// The workers that are stopped. Their calls are held until they wake.
    asleep: BTreeSet<String>,
    /// When each worker last woke. What it sent before then is held no longer.
    woken: BTreeMap<String, Tick>,
    /// How often each worker has been killed.
    deaths: BTreeMap<String, usize>,
    /// The connection of each call that is being held, by its place in the log.
    held: BTreeMap<usize, TcpStream>,
    pub triggers: VecDeque<Trigger>,
    /// Nothing is answered between a trigger and the end of its kill.
    frozen: bool,
    /// A trigger has fired, and the runner owes this worker a kill.
    pub kill_is_due: Option<String>,
    /// The runtime has made more calls than the scenario could ever need.
    pub overrun: bool,
    logged_bytes: usize,
    ended: bool,
}

impl State {
    pub fn is_holding(&self, name: &str) -> bool {
        self.held_calls().any(|call| call.name == name)
    }

    /// As opposed to holding it only until a kill.
    pub fn holds_for_a_step(&self, name: &str) -> bool {
        self.holds.contains(name) && self.is_holding(name)
    }

    /// In order of arrival, and without those of a worker that is or was stopped.
    pub fn held_calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        let calls = self.held.keys().map(|index| &self.log.calls[*index]);
        calls.filter(|call| !self.asleep.contains(&call.worker) && !self.has_woken_since(call))
    }

    fn has_woken_since(&self, call: &Call) -> bool {
        self.woken
            .get(&call.worker)
            .is_some_and(|woken| call.arrived < *woken)
    }

    fn keeps_back(&self, call: &Call) -> bool {
        self.frozen
            || self.asleep.contains(&call.worker)
            || (self.holds.contains(&call.name) && !self.has_woken_since(call))
    }

    fn deaths_of(&self, worker: &str) -> usize {
        self.deaths.get(worker).copied().unwrap_or(0)
    }

    /// Whether a kill is due, or may come due.
    pub fn may_trigger(&self) -> bool {
        self.frozen || !self.triggers.is_empty()
    }

    pub fn holds_any(&self) -> bool {
        !self.held.is_empty()
    }

    /// Whether the next trigger is for this moment of this call. If so, the world freezes.
    fn fires(&mut self, now: Moment, index: usize) -> bool {
        let (earlier, call) = (&self.log.calls[..index], &self.log.calls[index]);
        let fires = match self.triggers.front() {
            _ if self.frozen => false,
            None => false,
            Some(Trigger::EachCall) => {
                now == Moment::During && !earlier.iter().any(|other| other.asks_the_same(call))
            }
            Some(Trigger::At { moment, name, nth }) => {
                let delivery = earlier.iter().filter(|other| other.name == *name).count() + 1;
                *moment == now && call.name == *name && delivery >= *nth
            }
        };
        if fires {
            self.frozen = true;
            self.triggers
                .pop_front_if(|trigger| matches!(trigger, Trigger::At { .. }));
        }
        fires
    }
}

/// A call as a mock server has understood it, with the answer that it is due.
pub(crate) struct Exchange {
    pub(crate) name: String,
    pub(crate) detail: Detail,
    pub(crate) succeeds: bool,
    pub(crate) response: Response,
}

impl World {
    pub(crate) fn new(
        address: SocketAddr,
        config: WorldConfig,
        events: Events,
    ) -> io::Result<Self> {
        Ok(Self {
            config,
            api_key: super::new_secret()?,
            token: super::new_secret()?,
            path: format!("/{}", super::random_hex()?),
            address,
            events,
            state: Mutex::default(),
            changed: Condvar::new(),
        })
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

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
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
        own.all(|(_, stream)| http::is_closed(stream))
    }

    /// Ends a kill: drops the dead runtime's calls, and answers again.
    pub fn thaw(&self, worker: &str) -> Tick {
        self.change(|state| {
            (state.frozen, state.kill_is_due) = (false, None);
            state.latency.discard();
            state.witness.latency.discard();
            state
                .held
                .retain(|index, _| state.log.calls[*index].worker != worker);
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

    pub(crate) fn refuse(&self, status: u16, why: &str, stream: &TcpStream) -> io::Result<()> {
        let why = harnesscheck_reports::clip(why, 200);
        (self.events)(Event::world(WorldAction::Refused, &why).with_status(status));
        let response = Response::error(status, &why);
        let mut state = self.state();
        if state.log.refusals.len() < 3 {
            state.log.refusals.insert(why);
        }
        drop(state);
        response.write(stream)
    }

    /// Logs the call that `understand` makes of `request`, and answers it when its time comes.
    /// An error means that the connection is to be dropped.
    pub(crate) fn exchange(
        &self,
        request: &Request,
        stream: &TcpStream,
        understand: impl FnOnce(&mut State) -> Exchange,
    ) -> io::Result<()> {
        let dropped = || Err(io::ErrorKind::ConnectionAborted.into());
        let mut state = self.state();
        let worker = request
            .path
            .split('/')
            .find_map(|part| part.strip_prefix('@'))
            .unwrap_or_default();
        let life = state.deaths_of(worker);
        state.logged_bytes += request.body.len();
        state.overrun |= state.log.calls.len() >= self.config.most_calls
            || state.logged_bytes > MAX_LOGGED_BYTES;
        // A dead process's last request may be read only after the restart. Logging it would blame
        // the new process, so it is lost, as it would be had the kill come a moment sooner.
        if state.ended || state.overrun || (life > 0 && http::is_closed(stream)) {
            self.changed.notify_all();
            return dropped();
        }

        let Exchange {
            name,
            detail,
            succeeds,
            response,
        } = understand(&mut state);
        let tell = |event: Event| (self.events)(event.named(&name).of_worker(worker));
        tell(Event::world(
            WorldAction::Received,
            String::from_utf8_lossy(&request.body),
        ));
        let is_gone = |state: &State| state.ended || state.deaths_of(worker) != life;
        if Witness::makes(&name) {
            return self.answer_witness(state, is_gone, &response, stream);
        }
        state.latency.stop();
        let (index, arrived) = (state.log.calls.len(), state.log.tick());
        state.log.calls.push(Call {
            name: name.clone(),
            worker: worker.to_owned(),
            detail,
            arrived,
            answered: None,
            succeeds,
        });
        if state.fires(Moment::During, index) {
            state.kill_is_due = Some(worker.to_owned());
        }

        let waits = |state: &State| state.keeps_back(&state.log.calls[index]) && !is_gone(state);
        if waits(&state) {
            tell(Event::world(WorldAction::Held, ""));
            state.held.insert(index, stream.try_clone()?);
            self.changed.notify_all();
            let woken = self.changed.wait_while(state, |state| waits(state));
            state = woken.unwrap_or_else(PoisonError::into_inner);
            state.held.remove(&index);
        }
        if is_gone(&state) {
            return dropped();
        }

        state.log.calls[index].answered = Some(state.log.tick());
        if succeeds {
            state.latency.start();
        }
        let fired = state.fires(Moment::After, index);
        drop(state);
        tell(Event::world(WorldAction::Sent, &response.body).with_status(response.status));
        let written = response.write(stream);
        if fired {
            self.change(|state| {
                if !is_gone(state) {
                    state.kill_is_due = Some(worker.to_owned());
                }
            });
        }
        written
    }

    fn answer_witness(
        &self,
        mut state: MutexGuard<'_, State>,
        is_gone: impl Fn(&State) -> bool,
        response: &Response,
        stream: &TcpStream,
    ) -> io::Result<()> {
        state.witness.calls += 1;
        state.witness.latency.stop();
        self.changed.notify_all();
        let woken = self
            .changed
            .wait_while(state, |state| state.witness.is_held && !is_gone(state));
        state = woken.unwrap_or_else(PoisonError::into_inner);
        if is_gone(&state) {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        state.witness.latency.start();
        drop(state);
        response.write(stream)
    }
}
