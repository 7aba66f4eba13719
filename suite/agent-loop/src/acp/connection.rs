//! One run of the scripted agent: the handshake and the sessions, held strictly to ACP version 1.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::io::{BufReader, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use harnesscheck_protocol::rpc;
use harnesscheck_reports::{Event, WorldAction, clip};
use serde_json::{Value, json};

use super::{Load, Script, Start};
use crate::record::LoopWorld;

const METHOD_NOT_FOUND: i32 = -32601;
const INTERNAL_ERROR: i32 = -32603;

/// Pairs the two connections of each relay.
pub(super) struct Switchboard {
    world: Arc<LoopWorld>,
    token: String,
    workspace: PathBuf,
    /// By the relay's process id.
    unpaired: Mutex<BTreeMap<String, BufReader<TcpStream>>>,
}

pub(super) struct Connection<'a> {
    pub(super) world: &'a LoopWorld,
    pub(super) script: &'a Script,
    pub(super) workspace: &'a Path,
    pub(super) input: BufReader<TcpStream>,
    output: TcpStream,
    /// Requests that came during a prompt.
    pub(super) deferred: VecDeque<Value>,
    is_initialized: bool,
    /// The sessions that this run has made or loaded.
    open: Vec<String>,
    /// The id of its next request. They start at 0, and so overlap the client's.
    pub(super) next_id: u64,
}

fn line(input: &mut BufReader<TcpStream>) -> io::Result<String> {
    let line = rpc::read_line(input)
        .map_err(io::Error::other)?
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    String::from_utf8(line)
        .map(|it| it.trim_end().to_owned())
        .map_err(io::Error::other)
}

impl Switchboard {
    pub(super) fn new(world: Arc<LoopWorld>, token: String, workspace: PathBuf) -> Self {
        Self {
            world,
            token,
            workspace,
            unpaired: Mutex::default(),
        }
    }

    pub(super) fn serve(&self, stream: TcpStream) -> io::Result<()> {
        let mut this = BufReader::new(stream);
        let greeting = line(&mut this)?;
        let (Some((direction, pid)), Some(script)) = (
            greeting
                .strip_prefix(&self.token)
                .and_then(|it| it.trim().split_once(' ')),
            &self.world.scenario.acp,
        ) else {
            return Ok(());
        };
        let mut unpaired = self.unpaired.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(other) = unpaired.remove(pid) else {
            unpaired.insert(pid.to_owned(), this);
            return Ok(());
        };
        drop(unpaired);
        let (mut input, output) = if direction == "in" {
            (this, other)
        } else {
            (other, this)
        };
        let start = Start {
            argument: line(&mut input)?,
            is_in_the_workspace: self.workspace == line(&mut input)?,
            listed: line(&mut input)?,
            other: line(&mut input)?,
        };
        self.world.record().acp.starts.push(start);
        let (world, workspace, output) = (&*self.world, &*self.workspace, output.into_inner());
        Connection {
            world,
            script,
            workspace,
            input,
            output,
            deferred: VecDeque::new(),
            is_initialized: false,
            open: Vec::new(),
            next_id: 0,
        }
        .serve()
    }
}

impl Connection<'_> {
    fn serve(&mut self) -> io::Result<()> {
        loop {
            let message = self
                .deferred
                .pop_front()
                .map_or_else(|| self.receive(None), Ok)?;
            let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id")) else {
                continue;
            };
            match self.answer(method, &message["params"])? {
                Ok(result) => self.send(json!({"id": id, "result": result}))?,
                Err(code) => self.send(
                    json!({"id": id, "error": {"code": code, "message": "It cannot be done."}}),
                )?,
            }
        }
    }

    pub(super) fn require(&self, holds: bool, what: &str) -> bool {
        if !holds {
            self.world.record().violate(format!("against ACP, {what}"));
        }
        holds
    }

    pub(super) fn send(&mut self, mut message: Value) -> io::Result<()> {
        message["jsonrpc"] = "2.0".into();
        (self.world.trace)(Event::world(WorldAction::Sent, message.to_string()).named("acp"));
        self.output.write_all(format!("{message}\n").as_bytes())
    }

    pub(super) fn receive(&mut self, patience: Option<Duration>) -> io::Result<Value> {
        self.input.get_ref().set_read_timeout(patience)?;
        let line = line(&mut self.input)?;
        (self.world.trace)(Event::world(WorldAction::Received, &*line).named("acp"));
        let message: Value = serde_json::from_str(&line).unwrap_or_default();
        self.require(
            message["jsonrpc"] == "2.0",
            &format!("a line that is not JSON-RPC 2.0: {}", clip(&line, 200)),
        );
        self.require(
            message["method"] != "session/cancel" || message.get("id").is_none(),
            "session/cancel as a request",
        );
        Ok(message)
    }

    fn answer(&mut self, method: &str, params: &Value) -> io::Result<Result<Value, i32>> {
        self.require(
            self.is_initialized || method == "initialize",
            &format!("{method} before initialize"),
        );
        self.require(
            self.script.version.is_none() || method == "initialize",
            &format!("{method} in a version that it did not offer"),
        );
        let id = params["sessionId"].as_str().unwrap_or_default().to_owned();
        if ["session/new", "session/load"].contains(&method) {
            let is_the_workspace = |cwd: &str| {
                Path::new(cwd).is_absolute()
                    && Path::new(cwd)
                        .canonicalize()
                        .is_ok_and(|it| it == self.workspace)
            };
            self.require(
                params["cwd"].as_str().is_some_and(is_the_workspace),
                &format!("{method} without the workspace's absolute path as `cwd`"),
            );
            self.require(
                params["mcpServers"].is_array(),
                &format!("{method} without `mcpServers`"),
            );
        }
        Ok(Ok(match method {
            "initialize" => self.initialize(params),
            "session/new" => {
                let acp = &mut self.world.record().acp;
                let id = format!("session-{}", acp.sessions.len() + 1);
                acp.sessions.entry(id.clone()).or_default();
                acp.opened.push(format!("new {id}"));
                self.open.push(id.clone());
                json!({"sessionId": id})
            }
            "session/load" => return self.load(id),
            "session/prompt"
                if self.require(
                    self.open.contains(&id),
                    "a prompt for a session that is not open",
                ) =>
            {
                json!({"stopReason": self.prompt(&id, &params["prompt"])?})
            }
            "authenticate" => json!({}),
            _ => return Ok(Err(METHOD_NOT_FOUND)),
        }))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.is_initialized = true;
        self.require(
            params["protocolVersion"].as_u64().is_some_and(|it| it >= 1),
            "initialize without an integer `protocolVersion` of 1 or more",
        );
        let is_offered = |it: &&str| {
            params["clientCapabilities"]
                .pointer(it)
                .is_some_and(|it| !it.is_null() && *it != false)
        };
        self.world.record().acp.offers.extend(
            ["/fs/readTextFile", "/fs/writeTextFile", "/terminal"]
                .into_iter()
                .filter(is_offered),
        );
        json!({
            "protocolVersion": self.script.version.unwrap_or(1),
            "agentCapabilities": {"loadSession": self.script.load != Load::Absent},
            "authMethods": [{"id": "login", "name": "Log in"}],
        })
    }

    fn load(&mut self, id: String) -> io::Result<Result<Value, i32>> {
        if !self.require(
            self.script.load != Load::Absent,
            "session/load without the capability",
        ) {
            return Ok(Err(METHOD_NOT_FOUND));
        }
        let mut record = self.world.record();
        record.acp.opened.push(format!("load {id}"));
        let updates = record.acp.sessions.get(&id).map(|it| it.updates.clone());
        drop(record);
        let Some(updates) = updates.filter(|_| self.script.load != Load::Fails) else {
            return Ok(Err(INTERNAL_ERROR));
        };
        for update in updates {
            self.send(
                json!({"method": "session/update", "params": {"sessionId": id, "update": update}}),
            )?;
        }
        self.open.push(id);
        Ok(Ok(if self.script.load == Load::AnswersNull {
            Value::Null
        } else {
            json!({})
        }))
    }
}
