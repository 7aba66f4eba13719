//! What the agent does for one prompt.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::path::Path;
use std::time::Duration;

use harnesscheck_protocol::rpc::{self, Message};
use serde_json::{Value, json};

use super::channel::Channel;
use super::config::{AcpAction, AcpConfig, AcpToolCall};
use super::params::SessionParams;
use super::record::{Place, Prompt};
use crate::lenient;
use crate::log::{Call, Detail};
use crate::secrets::holds_a_secret;
use crate::state::Pending;

/// The least that it waits for a `session/cancel` that a client may send.
const AFTER_A_PAUSE: Duration = Duration::from_millis(250);

/// Writes a file, and makes its folder first.
pub fn write_file(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn chunk(kind: &str, text: &str) -> Value {
    json!({"sessionUpdate": kind, "content": {"type": "text", "text": text}})
}

pub(super) struct Turn<'t, 'a> {
    config: &'t AcpConfig,
    pub(super) channel: &'t mut Channel<'a>,
    pub(super) session: &'t str,
    call: Pending,
    pub(super) is_cancelled: bool,
    has_failed: bool,
}

/// Logs the prompt, takes the turn that is due, and gives the stop reason. A turn that fails has none.
pub(super) fn answer(
    channel: &mut Channel<'_>,
    config: &AcpConfig,
    prompt: Prompt,
) -> io::Result<Option<&'static str>> {
    let (world, session, text) = (channel.world, &*prompt.session, prompt.text.clone());
    let mut state = world.state();
    state.latency.stop();
    if holds_a_secret(&text) {
        state.log.leaks.insert("a credential in a prompt");
    }
    let record = &mut state.log.acp;
    let update = chunk("user_message_chunk", &text);
    record.session(session).updates.push(update);
    record.prompts.push(prompt.clone());
    let resumes_at = record.resumes_at.take();
    let place = record.turns_begun - usize::from(resumes_at.is_some());
    let actions = config.turns.get(place);
    let detail = Detail::Model {
        turn: actions.map(|_| place),
        text,
        offered: BTreeSet::new(),
    };
    let call = state.log_call(Call::ACP, "", detail, actions.is_some());
    state.log.acp.work().call = call.index;
    let Some(actions) = actions else {
        let what = format!("a prompt after the {place} that the case needs");
        state.log.add_violation(what);
        state.log_answer(call);
        return Ok(Some("refusal"));
    };
    state.log.acp.turns_begun = place + 1;
    drop(state);

    let mut turn = Turn {
        config,
        channel,
        session,
        call,
        is_cancelled: false,
        has_failed: false,
    };
    let mut first = resumes_at.unwrap_or_default();
    for (at, action) in actions.iter().enumerate().skip(first.action) {
        let answered = first.answered.take();
        turn.take(
            action,
            Place {
                action: at,
                answered,
            },
        )?;
        let ends_the_turn = matches!(action, AcpAction::Interrupt(_) | AcpAction::Linger);
        if ends_the_turn || turn.is_cancelled || turn.has_failed {
            break;
        }
    }
    if turn.is_cancelled {
        turn.take_the_cancel()?;
    }
    let mut state = world.state();
    state.log_answer(call);
    state.latency.start();
    let reason = if turn.is_cancelled {
        "cancelled"
    } else {
        "end_turn"
    };
    Ok((!turn.has_failed).then_some(reason))
}

impl Turn<'_, '_> {
    /// These actions are no part of the turn, so they do not change where it goes on.
    fn take_the_cancel(&mut self) -> io::Result<()> {
        let resumes_at = self.channel.record(|record| record.resumes_at.clone());
        let taken = self
            .config
            .on_cancel
            .iter()
            .try_for_each(|action| self.take(action, Place::default()));
        self.channel.record(|record| record.resumes_at = resumes_at);
        taken
    }

    /// `at` is the action's place in its turn.
    fn take(&mut self, action: &AcpAction, at: Place) -> io::Result<()> {
        match action {
            AcpAction::Say(text) => self.update(chunk("agent_message_chunk", text)),
            AcpAction::Think(text) => self.update(chunk("agent_thought_chunk", text)),
            AcpAction::Update(update) => self.update(update.clone()),
            AcpAction::Write(files) => files.iter().try_for_each(|(path, text)| match text {
                Some(text) => write_file(&self.config.workspace.join(path), text),
                None => fs::remove_file(self.config.workspace.join(path)),
            }),
            AcpAction::Cost(more) => {
                let total = self.channel.record(|record| {
                    record.work().cost += more;
                    record.session(self.session).cost += more;
                    record.session(self.session).cost
                });
                let cost = json!({"amount": total, "currency": "USD"});
                self.update(json!({"sessionUpdate": "usage_update", "used": 900, "size": 128_000, "cost": cost}))
            }
            AcpAction::Tool(tool) => (0..tool.times.unwrap_or(1)).try_for_each(|_| {
                let (id, _) = self.announce(tool)?;
                self.finish(&id, !tool.fails)
            }),
            AcpAction::Ask(tool) => self.ask(std::slice::from_ref(tool), at),
            AcpAction::AskAtOnce(tools) => self.ask(tools, at),
            AcpAction::Request(method, params) => {
                if self.request(method, params.clone())?.is_some() {
                    self.channel
                        .record(|record| record.served.push(method.clone()));
                }
                Ok(())
            }
            AcpAction::Interrupt(interrupt) => {
                // A client reads in order, so its answer to this proves that it has had all that came before.
                self.request("_harnesscheck/ping", json!({}))?;
                let (world, stream) = (self.channel.world, self.channel.stream());
                let latency = world
                    .interrupt(world.state(), self.call, stream, *interrupt)?
                    .latency;
                self.await_a_stop(latency.silence(self.config.patience).max(AFTER_A_PAUSE))
            }
            AcpAction::Linger => self.await_a_stop(self.config.patience),
            AcpAction::Exit => self.channel.exit(),
            AcpAction::Fail => {
                self.has_failed = true;
                Ok(())
            }
            AcpAction::Hang => self.hang(),
        }
    }

    /// It counts as stopped if its client goes away while the runner still waits for that.
    fn hang(&mut self) -> io::Result<()> {
        self.channel
            .record(|record| (record.was_stopped, record.awaits_a_stop) = (false, true));
        loop {
            if let Err(gone) = self.receive(None) {
                self.channel.record(|record| {
                    record.was_stopped = std::mem::take(&mut record.awaits_a_stop)
                });
                return Err(gone);
            }
        }
    }

    /// Notes whether the client cuts the turn short within `patience`.
    fn await_a_stop(&mut self, patience: Duration) -> io::Result<()> {
        // The client may also stop it by going away.
        self.channel
            .record(|record| (record.was_stopped, record.awaits_a_stop) = (true, true));
        let waited = self.await_a_cancel(patience);
        self.channel.record(|record| {
            record.was_stopped = self.is_cancelled || waited.is_err();
            record.awaits_a_stop = false;
        });
        waited
    }

    fn await_a_cancel(&mut self, patience: Duration) -> io::Result<()> {
        while !self.is_cancelled {
            match self.receive(Some(patience)) {
                Err(cause) if [WouldBlock, TimedOut].contains(&cause.kind()) => break,
                received => received?,
            };
        }
        Ok(())
    }

    fn update(&mut self, update: Value) -> io::Result<()> {
        self.channel.record(|record| {
            record.session(self.session).updates.push(update.clone());
            if let Some(id) = update["toolCallId"].as_str() {
                let has_ended = matches!(update["status"].as_str(), Some("completed" | "failed"));
                record.work().tools_begun.insert(id.into());
                record
                    .work()
                    .tools_ended
                    .extend(has_ended.then(|| id.into()));
            }
        });
        self.channel.send_update(self.session, update)
    }

    /// Gives the next message if it is a response. A cancel is noted, and any other request waits for the turn's end.
    pub(super) fn receive(
        &mut self,
        patience: Option<Duration>,
    ) -> io::Result<Option<rpc::Response>> {
        match self.channel.receive(patience)? {
            Message::Response(response) => return Ok(Some(response)),
            Message::Request(cancel) if cancel.method == "session/cancel" => {
                let params: SessionParams = lenient::read(&cancel.params);
                let is_ours = params.session_id == self.session;
                let breach = "session/cancel for another session";
                self.is_cancelled |= self.channel.require(is_ours, breach);
            }
            Message::Request(request) => self.channel.deferred.push_back(request),
        }
        Ok(None)
    }

    /// Gives the result, or nothing if the client answers with an error.
    fn request(&mut self, method: &str, mut params: Value) -> io::Result<Option<Value>> {
        if let Value::Object(fields) = &mut params {
            fields.insert("sessionId".into(), self.session.into());
        }
        let id = self.channel.send_request(method, params)?;
        let breach = "a response to no request";
        loop {
            if let Some(response) = self.receive(None)?
                && self.channel.require(response.id == id, breach)
            {
                return Ok(response.answer.ok());
            }
        }
    }

    /// Begins a tool call. Gives its new id, and what a permission request says of it.
    pub(super) fn announce(&mut self, tool: &AcpToolCall) -> io::Result<(String, Value)> {
        let id = self.channel.record(|record| {
            record.tool_calls += 1;
            format!("tool-{}", record.tool_calls)
        });
        let mut whole = json!({"toolCallId": id, "title": tool.title, "rawInput": tool.input});
        if let Some(kind) = &tool.kind {
            whole["kind"] = kind.clone().into();
        }
        let mut first = whole.clone();
        (first["sessionUpdate"], first["status"]) = ("tool_call".into(), "pending".into());
        if !tool.in_pieces {
            return self.update(first).map(|()| (id, whole));
        }
        first["rawInput"] = json!({});
        self.update(first)?;
        self.update(json!({
            "sessionUpdate": "tool_call_update",
            "toolCallId": id,
            "status": "in_progress",
            "rawInput": tool.input,
        }))?;
        Ok((id.clone(), json!({"toolCallId": id})))
    }

    pub(super) fn finish(&mut self, id: &str, has_worked: bool) -> io::Result<()> {
        let status = if has_worked { "completed" } else { "failed" };
        self.update(
            json!({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": status}),
        )
    }
}
