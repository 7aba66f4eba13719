//! The client's side of one connection: its session, its prompts, and all that the agent sends meanwhile.

use std::collections::HashMap;
use std::mem::take;
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::{AcpAgentSpec, EntryKind, Permission, Reason};
use harnesscheck_protocol::rpc::{self, Message, Request, Response};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::messages::*;
use super::process::Process;
use crate::halt::Halt;
use crate::sandbox;
use crate::token::Operation;
use crate::turn::Turn;

/// The loop guard trips at this many equal tool calls in a row.
pub(crate) const GUARD_CALLS: u64 = 3;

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
    /// The id of the message that a chunk would continue, if it has one. A tool call ends a message.
    message: Option<Option<String>>,
    /// Why the prompt was cancelled, and when.
    cancelled: Option<(Halt, Instant)>,
}

impl Client {
    pub(super) fn connect(turn: &mut Turn<'_>, spec: &AcpAgentSpec) -> Result<Self, Halt> {
        let command = sandbox::command(&turn.config.project, &spec.command, &spec.env);
        let mut client = Self {
            process: Process::spawn(command)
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
        let agent: InitializeResponse = client
            .request(turn, "initialize", introduction)?
            .map_err(Halt::failed)?;
        if agent.protocol_version != Some(1) {
            let version = json!(agent.protocol_version);
            let why = format!("the agent speaks version {version} of ACP");
            return Err(Halt::failed(why));
        }
        let opened = client.open_session(turn, agent.agent_capabilities.load_session)?;
        let id = opened
            .session_id
            .ok_or(Halt::failed("the agent gave no sessionId"))?;
        // A session that was loaded may be back on the agent's default model.
        let mut options = opened.config_options.into_iter();
        if let Some(model) = &spec.model
            && let Some(option) = options.find(|option| option.category.as_deref() == Some("model"))
        {
            let choice = json!({"sessionId": id, "configId": option.id, "value": model});
            client
                .request::<IgnoredAny>(turn, "session/set_config_option", choice)?
                .map_err(Halt::failed)?;
        }
        if client.needs_the_transcript {
            (turn.token.acp.id, turn.token.acp.cost) = (Some(id), 0.0);
        }
        Ok(client)
    }

    /// Loads the saved session, or else makes a new one.
    fn open_session(
        &mut self,
        turn: &mut Turn<'_>,
        can_load: bool,
    ) -> Result<SessionResponse, Halt> {
        let cwd = std::path::absolute(&turn.config.project.workspace)?;
        if can_load && let Some(id) = turn.token.acp.id.clone() {
            let params = json!({"sessionId": id, "cwd": cwd, "mcpServers": []});
            // The result may be null.
            if let Ok(loaded) = self.request(turn, "session/load", params)? {
                return Ok(SessionResponse {
                    session_id: Some(id),
                    ..loaded
                });
            }
        }
        let opened: SessionResponse = self
            .request(turn, "session/new", json!({"cwd": cwd, "mcpServers": []}))?
            .map_err(Halt::failed)?;
        self.needs_the_transcript = true;
        Ok(opened)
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
        let ended = self.request::<PromptResponse>(turn, "session/prompt", params);
        self.is_prompting = false;
        let cancelled = self.cancelled.take().map(|(halt, _)| halt);
        // A turn may end by itself just as it is cancelled. It is paid for, so it stands.
        let is_whole =
            matches!(&ended, Ok(Ok(result)) if result.stop_reason != StopReason::Cancelled);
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

    fn send(&self, turn: &Turn<'_>, mut message: Message) {
        (turn.hooks.to_agent)(&mut message);
        self.process.send(message);
    }

    /// The inner error is the agent's answer.
    fn request<T: DeserializeOwned + Default>(
        &mut self,
        turn: &mut Turn<'_>,
        method: &str,
        params: Value,
    ) -> Result<Result<T, String>, Halt> {
        self.last_id += 1;
        self.send(turn, Message::request(self.last_id, method, params));
        let (began, mut reviewed) = (Instant::now(), Instant::now());
        loop {
            if let Some(mut message) = self.process.receive()? {
                (turn.hooks.from_agent)(&mut message);
                match message {
                    Message::Response(Response { id, answer }) if id == self.last_id => {
                        return Ok(answer
                            .map(read)
                            .map_err(|error| format!("{method}: {error}")));
                    }
                    Message::Response(_) => {}
                    Message::Request(request) => self.serve(turn, request)?,
                }
            }
            if !self.is_prompting {
                turn.check_for_a_pause()?;
            } else if reviewed.elapsed() > REVIEWING
                || (self.cancelled.is_none() && turn.check_for_a_pause().is_err())
            {
                reviewed = Instant::now();
                self.review(turn)?;
            }
            let is_late = match &self.cancelled {
                Some((_, at)) => at.elapsed() > CANCELLING,
                None => !self.is_prompting && began.elapsed() > ANSWERING,
            };
            if is_late {
                return Err(Halt::failed(format!("the agent did not answer {method}")));
            }
        }
    }

    fn serve(&mut self, turn: &mut Turn<'_>, request: Request) -> Result<(), Halt> {
        match (&*request.method, request.id) {
            ("session/update", None) => {
                self.update(turn, read::<SessionNotification>(request.params).update)?
            }
            ("session/request_permission", Some(id)) => {
                let outcome = match self.permit(turn, read(request.params)) {
                    Some(option) => json!({"outcome": "selected", "optionId": option}),
                    None => json!({"outcome": "cancelled"}),
                };
                self.send(turn, Message::response(id, Ok(json!({"outcome": outcome}))));
            }
            (method, Some(id)) => {
                let unsupported = rpc::Error::unsupported(method);
                self.send(turn, Message::response(id, Err(unsupported)));
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn cancel(&mut self, turn: &Turn<'_>, why: Halt) {
        if self.cancelled.is_none() && self.is_prompting {
            self.cancelled = Some((why, Instant::now()));
            let params = json!({"sessionId": turn.token.acp.id});
            self.send(turn, Message::notification("session/cancel", params));
        }
    }

    /// Commits, and cancels the prompt if a limit or a pause demands it.
    fn review(&mut self, turn: &mut Turn<'_>) -> Result<(), Halt> {
        turn.commit()?;
        turn.may_spend()
            .unwrap_or_else(|verdict| self.cancel(turn, verdict));
        Ok(())
    }

    fn update(&mut self, turn: &mut Turn<'_>, update: SessionUpdate) -> Result<(), Halt> {
        let session = &mut turn.token.acp;
        match update {
            SessionUpdate::UsageUpdate { cost: Some(cost) }
                if self.reports_cost && cost.currency == "USD" =>
            {
                let more = cost.amount - session.cost;
                if more > 1e-12 {
                    session.cost += more;
                    turn.charge(EntryKind::Other, more);
                    self.review(turn)?;
                }
            }
            _ if !self.is_prompting => {}
            SessionUpdate::AgentMessageChunk(chunk) => {
                if self.message.as_ref() != Some(&chunk.message_id) {
                    self.message = Some(chunk.message_id);
                    session.final_message.clear();
                    session.transcript += "\n\nAgent: ";
                }
                session.final_message += &chunk.content.text;
                session.transcript += &chunk.content.text;
            }
            SessionUpdate::ToolCallUpdate(call) => {
                let status = call.status;
                let (operation, has_ended) = self.patch(turn, call);
                // Its input may come in any update, so only its end tells what it was.
                if let Some(status) = status
                    && !std::mem::replace(has_ended, true)
                {
                    let operation = operation.clone();
                    self.end_call(turn, operation, status)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Records a tool call, and applies the loop guard.
    fn end_call(
        &mut self,
        turn: &mut Turn<'_>,
        operation: Operation,
        status: FinalStatus,
    ) -> Result<(), Halt> {
        let session = &mut turn.token.acp;
        session.transcript += &format!("\n\nTool: {} ({})", operation.title, json!(status));
        let (last, times) = &session.repeated;
        let count = if *last == operation { times + 1 } else { 1 };
        let why = format!("it has called {} {count} times in a row", operation.title);
        session.repeated = (operation, count % GUARD_CALLS);
        if count == GUARD_CALLS {
            self.cancel(turn, Halt::new(Reason::LoopGuard, why));
        }
        Ok(turn.commit()?)
    }

    /// Applies an update to what is known of its tool call.
    fn patch(&mut self, turn: &mut Turn<'_>, call: ToolCallUpdate) -> &mut (Operation, bool) {
        let known = self.calls.entry(call.tool_call_id).or_insert_with(|| {
            turn.charge(EntryKind::ToolCall, 0.0);
            self.message = None;
            let operation = Operation {
                kind: "other".into(),
                ..Operation::default()
            };
            (operation, false)
        });
        let before = take(&mut known.0);
        known.0 = Operation {
            kind: call.kind.unwrap_or(before.kind),
            title: call.title.unwrap_or(before.title),
            input: call.raw_input.unwrap_or(before.input),
        };
        known
    }

    /// The id of the option that is chosen. `allow_always` never is, since later calls would go unchecked.
    fn permit(&mut self, turn: &mut Turn<'_>, request: RequestPermissionRequest) -> Option<String> {
        use PermissionOptionKind::{AllowOnce, RejectAlways, RejectOnce};
        let operation = self.patch(turn, request.tool_call).0.clone();
        (turn.hooks.question)(&mut turn.token.acp, &operation);
        if self.cancelled.is_some() || !self.is_prompting {
            return None;
        }
        let asked = &mut turn.token.acp.asked;
        let is_allowed = match turn.agent.spec.permissions.get(&operation.kind) {
            Some(Permission::Allow) => Some(true),
            Some(Permission::Deny) => Some(false),
            Some(Permission::Ask) | None => asked
                .take_if(|(about, _)| *about == operation)
                .and_then(|(_, answer)| answer),
        };
        let kinds: &[_] = match is_allowed {
            Some(true) => &[AllowOnce],
            Some(false) => &[RejectOnce, RejectAlways],
            None => {
                let Operation { kind, title, input } = &operation;
                let question = format!("may it {kind}: {title} {input}");
                *asked = Some((operation, None));
                self.cancel(turn, Halt::new(Reason::Permission, question));
                return None;
            }
        };
        let options = &request.options;
        let option_of = |&kind| options.iter().find(|option| option.kind == Some(kind));
        Some(kinds.iter().find_map(option_of)?.option_id.clone())
    }
}

/// What is malformed as a whole counts as empty.
fn read<T: DeserializeOwned + Default>(value: Value) -> T {
    serde_json::from_value(value).unwrap_or_default()
}
