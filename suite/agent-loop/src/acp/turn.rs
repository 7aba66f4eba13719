//! The acts of one prompt.

use std::io::ErrorKind;
use std::time::Duration;
use std::{fs, io};

use serde_json::{Value, json};

use super::connection::Connection;
use super::{Act, Prompt, Tool};
use crate::project::write;
use crate::scenario::Interrupt;

/// The least that it waits for a `session/cancel` that an engine may send.
const AFTER_A_PAUSE: Duration = Duration::from_millis(250);

/// As opencode's: there is no `reject_always`.
const OPTIONS: [&str; 3] = ["allow_always", "allow_once", "reject_once"];

struct Turn<'c, 'a> {
    connection: &'c mut Connection<'a>,
    session: &'c str,
    is_cancelled: bool,
}

impl Connection<'_> {
    /// Gives the stop reason.
    pub(super) fn prompt(&mut self, session: &str, prompt: &Value) -> io::Result<&'static str> {
        let blocks = prompt.as_array().map_or(&[][..], Vec::as_slice);
        let is_plain = |block: &Value| {
            (block["type"] == "text" && block["text"].is_string())
                || block["type"] == "resource_link"
        };
        self.require(
            !blocks.is_empty() && blocks.iter().all(is_plain),
            "a prompt that is not a list of text blocks and resource links",
        );
        let text = Vec::from_iter(blocks.iter().filter_map(|it| it["text"].as_str())).join("\n");
        let (script, mut record) = (self.script, self.world.record());
        record.acp.prompts.push(Prompt {
            session: session.into(),
            text: text.clone(),
        });
        record.latency.stop();
        record
            .acp
            .sessions
            .entry(session.into())
            .or_default()
            .updates
            .push(chunk("user_message_chunk", &text));
        let from = record.acp.resumes_at.take();
        let place = record.acp.played - usize::from(from.is_some());
        let Some(acts) = script.turns.get(place) else {
            record.violate(format!("a prompt after the {place} that the case needs"));
            return Ok("refusal");
        };
        record.acp.played = place + 1;
        drop(record);
        let mut turn = Turn {
            connection: self,
            session,
            is_cancelled: false,
        };
        for (at, act) in acts.iter().enumerate().skip(from.unwrap_or(0)) {
            if !turn.act(act, at)? || turn.is_cancelled {
                break;
            }
        }
        turn.connection.world.record().latency.start();
        Ok(if turn.is_cancelled {
            "cancelled"
        } else {
            "end_turn"
        })
    }
}

fn chunk(kind: &str, text: &str) -> Value {
    json!({"sessionUpdate": kind, "content": {"type": "text", "text": text}})
}

impl Turn<'_, '_> {
    /// Says whether the turn goes on.
    fn act(&mut self, act: &Act, at: usize) -> io::Result<bool> {
        let world = self.connection.world;
        match act {
            Act::Say(text) => self.update(chunk("agent_message_chunk", text))?,
            Act::Think(text) => self.update(chunk("agent_thought_chunk", text))?,
            Act::Update(update) => self.update(update.clone())?,
            Act::Write(files) => {
                for (path, text) in files {
                    let path = self.connection.workspace.join(path);
                    text.as_ref()
                        .map_or_else(|| fs::remove_file(&path), |text| write(&path, text))?;
                }
            }
            Act::Cost(more) => {
                let total = world
                    .record()
                    .acp
                    .sessions
                    .get_mut(self.session)
                    .map(|session| {
                        session.cost += more;
                        session.cost
                    });
                self.update(json!({"sessionUpdate": "usage_update", "used": 900, "size": 128_000, "cost": {"amount": total, "currency": "USD"}}))?;
            }
            Act::Tool(tool) => (0..tool.times.unwrap_or(1)).try_for_each(|_| {
                self.announce(tool)
                    .and_then(|call| self.finish(&call, true))
            })?,
            Act::Ask(tool) => self.ask(tool, at)?,
            Act::Request(method, params) => {
                let params = params.to_string().replace(
                    "$WORKSPACE",
                    json!(self.connection.workspace)
                        .to_string()
                        .trim_matches('"'),
                );
                if self
                    .request(method, params.parse()?)?
                    .get("error")
                    .is_none()
                {
                    world.record().acp.served.push(method.clone());
                }
            }
            Act::Interrupt(interrupt) => {
                // An engine reads in order, so its answer to this proves that it has had all that came before.
                self.request("_harnesscheck/ping", json!({}))?;
                world.interrupt(*interrupt, self.connection.input.get_ref())?;
                return if *interrupt == Interrupt::Kill {
                    Err(ErrorKind::Interrupted.into())
                } else {
                    let silence = world.record().latency.silence(world.patience);
                    self.await_a_stop(silence.max(AFTER_A_PAUSE))
                };
            }
            Act::Linger => return self.await_a_stop(world.patience),
        }
        Ok(true)
    }

    /// Ends the turn, and notes whether its client cut it short.
    fn await_a_stop(&mut self, patience: Duration) -> io::Result<bool> {
        let world = self.connection.world;
        // Its client may also stop it by going away.
        world.change(|record| (record.acp.was_stopped, record.acp.awaits_a_stop) = (true, true));
        let lingered = self.linger(patience);
        world.change(|record| {
            record.acp.was_stopped = self.is_cancelled || lingered.is_err();
            record.acp.awaits_a_stop = false;
        });
        lingered.map(|()| false)
    }

    fn update(&mut self, update: Value) -> io::Result<()> {
        self.connection
            .world
            .record()
            .acp
            .sessions
            .entry(self.session.into())
            .or_default()
            .updates
            .push(update.clone());
        self.connection.send(json!({"method": "session/update", "params": {"sessionId": self.session, "update": update}}))
    }

    /// The next response, with all else on the way noted.
    fn hear(&mut self, patience: Option<Duration>) -> io::Result<Option<Value>> {
        let message = self.connection.receive(patience)?;
        match message["method"].as_str() {
            None => return Ok(Some(message)),
            Some("session/cancel") => {
                self.is_cancelled |= self.connection.require(
                    message["params"]["sessionId"] == self.session,
                    "session/cancel for another session",
                )
            }
            Some(_) => self.connection.deferred.push_back(message),
        }
        Ok(None)
    }

    fn linger(&mut self, patience: Duration) -> io::Result<()> {
        while !self.is_cancelled {
            match self.hear(Some(patience)) {
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
                {
                    break;
                }
                heard => drop(heard?),
            }
        }
        Ok(())
    }

    fn request(&mut self, method: &str, mut params: Value) -> io::Result<Value> {
        let id = self.connection.next_id;
        self.connection.next_id += 1;
        params
            .as_object_mut()
            .map(|it| it.insert("sessionId".into(), self.session.into()));
        self.connection
            .send(json!({"id": id, "method": method, "params": params}))?;
        loop {
            if let Some(response) = self.hear(None)?
                && self
                    .connection
                    .require(response["id"] == id, "a response to no request")
            {
                return Ok(response);
            }
        }
    }

    /// Begins a tool call under a new id, and gives what a permission request says of it.
    fn announce(&mut self, tool: &Tool) -> io::Result<Value> {
        let mut record = self.connection.world.record();
        record.acp.calls += 1;
        let (id, title) = (format!("tool-{}", record.acp.calls), &tool.title);
        drop(record);
        let mut whole = json!({"toolCallId": id, "title": title, "rawInput": tool.input});
        tool.kind
            .iter()
            .for_each(|kind| whole["kind"] = kind.clone().into());
        let mut first = whole.clone();
        (first["sessionUpdate"], first["status"]) = ("tool_call".into(), "pending".into());
        if !tool.in_pieces {
            return self.update(first).map(|()| whole);
        }
        first["rawInput"] = json!({});
        self.update(first)?;
        self.update(json!({"sessionUpdate": "tool_call_update", "toolCallId": id, "status": "in_progress", "rawInput": tool.input}))?;
        Ok(json!({"toolCallId": id}))
    }

    fn finish(&mut self, call: &Value, has_worked: bool) -> io::Result<()> {
        let status = if has_worked { "completed" } else { "failed" };
        self.update(json!({"sessionUpdate": "tool_call_update", "toolCallId": call["toolCallId"], "status": status}))
    }

    /// A question that gets no answer is asked again at the next prompt.
    fn ask(&mut self, tool: &Tool, at: usize) -> io::Result<()> {
        let (world, kinds) = (
            self.connection.world,
            tool.options
                .clone()
                .unwrap_or(OPTIONS.map(String::from).into()),
        );
        world.record().acp.resumes_at = Some(at);
        let call = self.announce(tool)?;
        let options = Vec::from_iter(kinds.iter().enumerate().map(|(place, kind)| json!({"optionId": format!("option-{place}"), "name": format!("Option {place}"), "kind": kind})));
        let outcome = &self.request(
            "session/request_permission",
            json!({"toolCall": call, "options": options}),
        )?["result"]["outcome"];
        let chosen = options.iter().position(|it| {
            outcome["outcome"] == "selected" && outcome["optionId"] == it["optionId"]
        });
        let Some(kind) = chosen.map(|place| &kinds[place]) else {
            self.connection.require(
                outcome["outcome"] == "cancelled",
                "an answer to session/request_permission that selects none of its options",
            );
            self.is_cancelled = true;
            return Ok(());
        };
        world.change(|record| {
            record.acp.decisions.push(kind.clone());
            record.acp.resumes_at = self.is_cancelled.then_some(at + 1);
        });
        self.finish(&call, kind.starts_with("allow"))
    }
}
