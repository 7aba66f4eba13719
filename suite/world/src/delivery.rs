//! What becomes of a call to any mock service: it is refused, or it is logged, perhaps held, and then answered or cut.
//!
//! An error means that the call is cut: its connection is dropped with no answer.

use std::io;
use std::net::TcpStream;
use std::sync::{MutexGuard, PoisonError};
use std::time::Duration;

use harnesscheck_protocol::rpc::Message;
use harnesscheck_reports::{Event, EventKind, Party, WorldAction, clip};
use serde_json::Value;

use crate::answer::{Answer, Interrupt};
use crate::http::{self, Request};
use crate::log::{Call, Log, MAX_REFUSAL_CHARS, Service};
use crate::response::Response;
use crate::state::{Moment, Pending, State};
use crate::witness::Witness;
use crate::world::World;

/// How much of a runtime's requests one scenario keeps before it counts as an endless loop.
const MAX_LOGGED_BYTES: usize = 128 << 20;

type Locked<'a> = MutexGuard<'a, State>;

fn cut<T>() -> io::Result<T> {
    Err(io::ErrorKind::ConnectionAborted.into())
}

impl World {
    /// Turns a request away with `response`, as `service` would.
    pub(crate) fn refuse(
        &self,
        (party, service): (Option<Party>, &str),
        why: &str,
        response: &Response,
        stream: &TcpStream,
    ) -> io::Result<()> {
        let (why, status) = (clip(why, MAX_REFUSAL_CHARS), response.status);
        (self.events)(Event {
            party,
            action: Some(WorldAction::Refused),
            ..Event::new(EventKind::World, &why).with_status(status)
        });
        self.state()
            .log
            .note_refusal(format!("status {status} from {service}: {why}"));
        response.write(stream)
    }

    /// Logs the call that `choose` makes of `request`, and answers it when its time comes.
    pub(crate) fn deliver(
        &self,
        service: Service,
        request: &Request,
        stream: &TcpStream,
        choose: impl FnOnce(&mut State) -> Answer,
    ) -> io::Result<()> {
        let mut parts = request.path.split('/');
        let worker = parts.find_map(|part| part.strip_prefix('@')).unwrap_or("");
        let mut state = self.admit(service, worker, request, stream)?;
        let answer = choose(&mut state);
        let (name, mut response, hold) = (answer.name, answer.response, answer.hold);
        let party = match service {
            Service::Model => Party::Model,
            Service::Tools => Party::Tools,
        };
        let tell = |event: Event| (self.events)(event.named(&name).of_worker(worker));
        let body = String::from_utf8_lossy(&request.body);
        tell(Event::world(party, WorldAction::Received, body));
        if Witness::makes(&name) {
            return self.answer_witness(state, worker, &response, stream);
        }

        let is_timed = service == Service::Model || self.config.in_order.is_none();
        if is_timed {
            state.latency.stop();
        }
        let call = state.log_call(&name, worker, answer.detail, answer.succeeds);
        if state.fires(Moment::During, call.index) {
            state.kill_is_due = Some(worker.to_owned());
        }
        state = self.hold_call(state, call, stream, hold.delay, |_| !hold.delay.is_zero())?;
        if let Some(interrupt) = hold.interrupt {
            state = self.interrupt(state, call, stream, interrupt)?;
        }
        state = self.hold_call(state, call, stream, Duration::MAX, |state| {
            state.keeps_back(&state.log.calls[call.index])
        })?;

        if let Some(cut) = hold.cut {
            state.log.calls[call.index].is_cut = true;
            drop(state);
            response.cut(cut);
            tell(Event::world(party, WorldAction::Cut, response.sent()));
            return response.write(stream);
        }
        state.log_answer(call);
        if is_timed && answer.succeeds {
            state.latency.start();
        }
        let fired = state.fires(Moment::After, call.index);
        drop(state);
        tell(Event::world(party, WorldAction::Sent, &response.body).with_status(response.status));
        let written = match hold.pings {
            true => self.write_after_a_ping(&response, call, worker, stream),
            false => response.write(stream),
        };
        if fired {
            self.change(|state| {
                if !state.is_gone(worker, call.deaths) {
                    state.kill_is_due = Some(worker.to_owned());
                }
            });
        }
        written
    }

    fn write_after_a_ping(
        &self,
        response: &Response,
        call: Pending,
        worker: &str,
        stream: &TcpStream,
    ) -> io::Result<()> {
        let id = format!("ping-{}", call.index);
        let ping = Message::request(&*id, "ping", Value::Null);
        self.state().log.pings.insert(id.clone());
        response.write_after(stream, &format!("event: message\ndata: {ping}\n\n"), || {
            let waits = |state: &mut State| {
                state.log.pings.contains(&id) && !state.is_gone(worker, call.deaths)
            };
            let woken = self.changed.wait_while(self.state(), waits);
            let state = woken.unwrap_or_else(PoisonError::into_inner);
            if state.is_gone(worker, call.deaths) {
                cut()
            } else {
                Ok(())
            }
        })
    }

    /// Cuts a call that is not to be logged.
    fn admit(
        &self,
        service: Service,
        worker: &str,
        request: &Request,
        stream: &TcpStream,
    ) -> io::Result<Locked<'_>> {
        let mut state = self.state();
        state.logged_bytes += request.body.len();
        let is_too_much =
            self.has_had_enough(service, &state.log) || state.logged_bytes > MAX_LOGGED_BYTES;
        state.overrun |= is_too_much;
        // A dead process's last request may be read only after the restart. Logging it would blame
        // the new process, so it is lost, as it would be had the kill come a moment sooner.
        let is_from_the_dead = state.deaths_of(worker) > 0 && http::is_closed(stream);
        if state.ended || is_too_much || is_from_the_dead {
            self.changed.notify_all();
            return cut();
        }
        Ok(state)
    }

    fn has_had_enough(&self, service: Service, log: &Log) -> bool {
        let most = self.config.most_calls;
        match service {
            _ if self.config.in_order.is_none() => log.calls.len() >= most,
            Service::Tools => log.calls.iter().filter(|call| call.is_tool()).count() >= most,
            // One request too many is logged, to show that there were too many.
            Service::Model => log.chats.len() > most,
        }
    }

    /// Holds `call` while `is_held`, for at most `longest`. A kill of its worker or the end of the scenario cuts it.
    fn hold_call<'a>(
        &self,
        mut state: Locked<'a>,
        call: Pending,
        stream: &TcpStream,
        longest: Duration,
        is_held: impl Fn(&State) -> bool,
    ) -> io::Result<Locked<'a>> {
        let is_gone =
            |state: &State| state.is_gone(&state.log.calls[call.index].worker, call.deaths);
        let waits = |state: &State| is_held(state) && !is_gone(state);
        if waits(&state) {
            let logged = &state.log.calls[call.index];
            let party = match &*logged.name {
                _ if logged.is_tool() => Party::Tools,
                Call::ACP => Party::Agent,
                _ => Party::Model,
            };
            let held = Event::world(party, WorldAction::Held, "");
            (self.events)(held.named(&logged.name).of_worker(&logged.worker));
            state.held.insert(call.index, stream.try_clone()?);
            self.changed.notify_all();
            let woken = self
                .changed
                .wait_timeout_while(state, longest, |state| waits(state));
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
            state.held.remove(&call.index);
        }
        if is_gone(&state) { cut() } else { Ok(state) }
    }

    /// Asks the runner for `interrupt`, and holds `call` until that is done.
    pub(crate) fn interrupt<'a>(
        &self,
        mut state: Locked<'a>,
        call: Pending,
        stream: &TcpStream,
        interrupt: Interrupt,
    ) -> io::Result<Locked<'a>> {
        match interrupt {
            Interrupt::Kill => state.kill_is_due = Some(state.log.calls[call.index].worker.clone()),
            Interrupt::Pause => state.pause_is_due = true,
        }
        self.hold_call(state, call, stream, Duration::MAX, |state| {
            interrupt == Interrupt::Kill || state.pause_is_due
        })
    }

    fn answer_witness(
        &self,
        mut state: Locked<'_>,
        worker: &str,
        response: &Response,
        stream: &TcpStream,
    ) -> io::Result<()> {
        let deaths = state.deaths_of(worker);
        state.witness.calls += 1;
        state.witness.latency.stop();
        self.changed.notify_all();
        let waits = |state: &mut State| state.witness.is_held && !state.is_gone(worker, deaths);
        let woken = self.changed.wait_while(state, waits);
        state = woken.unwrap_or_else(PoisonError::into_inner);
        if state.is_gone(worker, deaths) {
            return cut();
        }
        state.witness.latency.start();
        drop(state);
        response.write(stream)
    }
}
