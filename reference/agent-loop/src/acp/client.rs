//! The client's side of one connection: its session, its prompts, and all that the agent sends meanwhile.

use std::collections::HashMap;
use std::mem::take;
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::{AcpAgentSpec, EntryKind, Permission, Reason};
use serde_json::{Value, json};

use super::process::Process;
use super::{GUARD_CALLS, Operation};
use crate::turn::{Halt, Turn};
use crate::workspace;

/// How long the agent has for anything but a prompt, and to end a prompt that is cancelled.
const ANSWERING: Duration = Duration::from_secs(120);
const CANCELLING: Duration = Duration::from_secs(5);

/// How often a prompt that reports no cost is held against the limits on time.
const REVIEWING: Duration = Duration::from_secs(1);

pub(super) struct Client {
    process: Process,
    reports_cost: bool,
    last_id: u64,
    /// Outside a prompt, an update is a replay of what has been counted.
    is_prompting: bool,
    /// A new session has not been told what an earlier one did.
    needs_the_transcript: bool,
    /// The tool calls of this connection, and whether each has ended.
    calls: HashMap<String, (Operation, bool)>,
    /// The id of the message that a chunk would continue. A tool call ends a message.
    message: Option<Value>,
    /// Why the prompt was cancelled, and when.
    cancelled: Option<(Halt, Instant)>,
}

impl Client {
    pub(super) fn connect(turn: &mut Turn<'_>, spec: &AcpAgentSpec) -> Result<Self, Halt> {
        let process = Process::spawn(workspace::command(turn.config, &spec.command, &spec.env));
        let mut client = Self {
            process: process
                .map_err(|cause| Halt::failed(format!("{}: {cause}", spec.command[0])))?,
            reports_cost: spec.reports_cost,
            last_id: 0,
            is_prompting: false,
            needs_the_transcript: false,
            calls: HashMap::new(),
            message: None,
            cancelled: None,
        };
        let introduction = json!({
            "protocolVersion": 1,
            "clientCapabilities": {"fs": {"readTextFile": false, "writeTextFile": false}, "terminal": false},
            "clientInfo": {"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION")},
        });
        let agent = client
            .request(turn, "initialize", introduction)?
            .map_err(Halt::failed)?;
        if agent["protocolVersion"] != 1 {
            return Err(Halt::failed(format!(
                "the agent speaks version {} of ACP",
                agent["protocolVersion"]
            )));
        }
        let cwd = std::path::absolute(&turn.config.project.workspace)?;
        if let Some(id) = turn
            .token
            .acp
            .id
            .clone()
            .filter(|_| agent["agentCapabilities"]["loadSession"] == true)
            && client
                .request(
                    turn,
                    "session/load",
                    json!({"sessionId": id, "cwd": cwd, "mcpServers": []}),
                )?
                .is_ok()
        {
            return Ok(client);
        }
        let opened = client
            .request(turn, "session/new", json!({"cwd": cwd, "mcpServers": []}))?
            .map_err(Halt::failed)?;
        let id = opened["sessionId"]
            .as_str()
            .ok_or(Halt::failed("the agent gave no sessionId"))?;
        let mut options = opened["configOptions"].as_array().into_iter().flatten();
        if let Some((model, option)) = spec
            .model
            .as_ref()
            .zip(options.find(|it| it["category"] == "model"))
        {
            let choice = json!({"sessionId": id, "configId": option["id"], "value": model});
            client
                .request(turn, "session/set_config_option", choice)?
                .map_err(Halt::failed)?;
        }
        (
            turn.token.acp.id,
            turn.token.acp.cost,
            client.needs_the_transcript,
        ) = (Some(id.to_owned()), 0.0, true);
        Ok(client)
    }

    /// One turn of the agent. Unless it is cut short, nothing is due after it.
    pub(super) fn prompt(&mut self, turn: &mut Turn<'_>, prompt: &str) -> Result<(), Halt> {
        let session = &mut turn.token.acp;
        let text = match take(&mut self.needs_the_transcript) && !session.transcript.is_empty() {
            true => format!(
                "You take over from another session, which went so:{}\n\n{prompt}",
                session.transcript
            ),
            false => prompt.to_owned(),
        };
        session.transcript += &format!("\n\nUser: {prompt}");
        session.final_message.clear();
        let params = json!({"sessionId": session.id, "prompt": [{"type": "text", "text": text}]});
        turn.charge(EntryKind::AcpTurn, 0.0);
        turn.commit()?;
        (self.is_prompting, self.message) = (true, None);
        let ended = self.request(turn, "session/prompt", params);
        self.is_prompting = false;
        let cancelled = self.cancelled.take().map(|(halt, _)| halt);
        // A turn may end by itself just as it is cancelled. It is paid for, so it stands.
        let is_whole = matches!(&ended, Ok(Ok(result)) if result["stopReason"] != "cancelled");
        if is_whole && !matches!(turn.token.acp.asked, Some((_, None))) {
            (turn.token.acp.due, turn.token.acp.asked) = (None, None);
        }
        turn.commit()?;
        match (cancelled, ended) {
            (Some(halt), _) | (None, Err(halt)) => Err(halt),
            (None, Ok(Err(why))) => Err(Halt::failed(why)),
            (None, Ok(Ok(_))) if is_whole => Ok(()),
            (None, Ok(Ok(_))) => Err(Halt::failed("the agent cancelled its own turn")),
        }
    }

    fn send(&self, turn: &Turn<'_>, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        (turn.seams.to_agent)(&mut message);
        self.process.send(message);
    }

    /// The inner error is the agent's answer.
    fn request(
        &mut self,
        turn: &mut Turn<'_>,
        method: &str,
        params: Value,
    ) -> Result<Result<Value, String>, Halt> {
        self.last_id += 1;
        self.send(
            turn,
            json!({"id": self.last_id, "method": method, "params": params}),
        );
        let (began, mut reviewed) = (Instant::now(), Instant::now());
        loop {
            if let Some(mut message) = self.process.receive()? {
                (turn.seams.from_agent)(&mut message);
                // The agent's own ids overlap ours, so a response is known by having no method.
                match (message["method"].as_str(), message.get("id")) {
                    (None, Some(id)) if *id == self.last_id => {
                        return Ok(message
                            .get("error")
                            .map_or(Ok(message["result"].clone()), |error| {
                                Err(format!("{method}: {error}"))
                            }));
                    }
                    (Some("session/update"), None) => {
                        self.update(turn, &message["params"]["update"])?
                    }
                    (Some("session/request_permission"), Some(id)) => {
                        let outcome = self.permit(turn, &message["params"]);
                        self.send(turn, json!({"id": id, "result": {"outcome": outcome}}));
                    }
                    (Some(_), Some(id)) => self.send(
                        turn,
                        json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}),
                    ),
                    _ => {}
                }
            }
            if !self.is_prompting {
                turn.heed_a_pause()?;
            } else if reviewed.elapsed() > REVIEWING
                || (self.cancelled.is_none() && turn.heed_a_pause().is_err())
            {
                reviewed = Instant::now();
                self.review(turn)?;
            }
            let is_late = self.cancelled.as_ref().map_or(
                !self.is_prompting && began.elapsed() > ANSWERING,
                |(_, at)| at.elapsed() > CANCELLING,
            );
            if is_late {
                return Err(Halt::failed(format!("the agent did not answer {method}")));
            }
        }
    }

    fn cancel(&mut self, turn: &Turn<'_>, why: Halt) {
        if self.cancelled.is_none() && self.is_prompting {
            self.cancelled = Some((why, Instant::now()));
            self.send(
                turn,
                json!({"method": "session/cancel", "params": {"sessionId": turn.token.acp.id}}),
            );
        }
    }

    /// Commits, and heeds the ledger's verdict.
    fn review(&mut self, turn: &mut Turn<'_>) -> Result<(), Halt> {
        turn.commit()?;
        turn.may_spend()
            .unwrap_or_else(|verdict| self.cancel(turn, verdict));
        Ok(())
    }

    fn update(&mut self, turn: &mut Turn<'_>, update: &Value) -> Result<(), Halt> {
        let session = &mut turn.token.acp;
        match update["sessionUpdate"].as_str().unwrap_or_default() {
            "usage_update" if self.reports_cost && update["cost"]["currency"] == "USD" => {
                let more = update["cost"]["amount"]
                    .as_f64()
                    .map_or(0.0, |total| total - session.cost);
                if more > 1e-12 {
                    session.cost += more;
                    turn.charge(EntryKind::Other, more);
                    self.review(turn)?;
                }
            }
            _ if !self.is_prompting => {}
            "agent_message_chunk" => {
                if self.message.replace(update["messageId"].clone()).as_ref()
                    != Some(&update["messageId"])
                {
                    session.final_message.clear();
                    session.transcript += "\n\nAgent: ";
                }
                let text = update["content"]["text"].as_str().unwrap_or_default();
                session.final_message += text;
                session.transcript += text;
            }
            "tool_call" | "tool_call_update" => {
                let (operation, has_ended) = self.patch(turn, update);
                // Its input may come in any update, so only its end tells what it was.
                if matches!(update["status"].as_str(), Some("completed" | "failed"))
                    && !std::mem::replace(has_ended, true)
                {
                    let (operation, session) = (operation.clone(), &mut turn.token.acp);
                    session.transcript +=
                        &format!("\n\nTool: {} ({})", operation.title, update["status"]);
                    let count = if session.repeated.0 == operation {
                        session.repeated.1 + 1
                    } else {
                        1
                    };
                    let why = format!("it has called {} {count} times in a row", operation.title);
                    session.repeated = (operation, count % GUARD_CALLS);
                    if count == GUARD_CALLS {
                        self.cancel(turn, Halt::new(Reason::LoopGuard, why));
                    }
                    turn.commit()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Lays what is said of a tool call over what was said before.
    fn patch(&mut self, turn: &mut Turn<'_>, call: &Value) -> &mut (Operation, bool) {
        let known = self
            .calls
            .entry(call["toolCallId"].to_string())
            .or_insert_with(|| {
                turn.charge(EntryKind::ToolCall, 0.0);
                self.message = None;
                (
                    Operation {
                        kind: "other".into(),
                        ..Operation::default()
                    },
                    false,
                )
            });
        let Operation { kind, title, input } = &mut known.0;
        for (field, key) in [(kind, "kind"), (title, "title")] {
            call[key]
                .as_str()
                .inspect(|text| *field = (*text).to_owned());
        }
        call.get("rawInput")
            .filter(|it| !it.is_null())
            .inspect(|given| *input = (*given).clone());
        known
    }

    /// An option is chosen by its kind. `allow_always` never is, since later calls would go unchecked.
    fn permit(&mut self, turn: &mut Turn<'_>, request: &Value) -> Value {
        let operation = self.patch(turn, &request["toolCall"]).0.clone();
        let asked = &mut turn.token.acp.asked;
        let is_allowed = match turn.agent.spec.permissions.get(&operation.kind) {
            _ if self.cancelled.is_some() || !self.is_prompting => None,
            Some(Permission::Allow) => Some(true),
            Some(Permission::Deny) => Some(false),
            Some(Permission::Ask) | None => asked
                .take_if(|(about, _)| *about == operation)
                .and_then(|(_, answer)| answer),
        };
        let kinds: &[&str] = match is_allowed {
            Some(true) => &["allow_once"],
            Some(false) => &["reject_once", "reject_always"],
            None if self.cancelled.is_some() || !self.is_prompting => &[],
            None => {
                let question = Halt::new(
                    Reason::Permission,
                    format!(
                        "may it {}: {} {}",
                        operation.kind, operation.title, operation.input
                    ),
                );
                *asked = Some((operation, None));
                self.cancel(turn, question);
                &[]
            }
        };
        let option = kinds.iter().find_map(|kind| {
            request["options"]
                .as_array()?
                .iter()
                .find(|it| it["kind"] == *kind)
        });
        option.map_or(
            json!({"outcome": "cancelled"}),
            |it| json!({"outcome": "selected", "optionId": it["optionId"]}),
        )
    }
}
