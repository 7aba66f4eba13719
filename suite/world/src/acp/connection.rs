//! One run of the agent: the handshake and the sessions, held strictly to ACP version 1.

use std::collections::BTreeMap;
use std::io;
use std::mem::replace;
use std::path::PathBuf;

use harnesscheck_protocol::rpc::{self, Message};
use serde_json::{Value, json};

use super::channel::Channel;
use super::config::{AcpConfig, Load, Setup};
use super::params::{InitializeParams, SessionParams};
use super::record::{Prompt, PromptWork};
use super::turn;
use crate::lenient;

const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const INTERNAL_ERROR: i64 = -32603;

/// The ids, and the categories, of a session's options.
const MODE: &str = "mode";
const MODEL: &str = "model";

/// The one value of the option `mode`, which comes first so that a client must look for the other.
const ONLY_MODE: &str = "code";

/// The result of a request, or the code of its error.
type Outcome = Result<Value, i64>;

struct Connection<'a> {
    config: &'a AcpConfig,
    channel: Channel<'a>,
    is_initialized: bool,
    /// The sessions that this run has made or loaded, each with its model.
    open: BTreeMap<String, Option<String>>,
}

/// Answers the client's requests until it has gone.
pub(super) fn serve(channel: Channel<'_>, config: &AcpConfig) -> io::Result<()> {
    let mut connection = Connection {
        config,
        channel,
        is_initialized: false,
        open: BTreeMap::new(),
    };
    loop {
        let rpc::Request { id, method, params } = connection.channel.next_request()?;
        if let Some(id) = id {
            let outcome = connection.answer(&method, &params)?;
            let answer = outcome.map_err(|code| rpc::Error::new(code, "It cannot be done."));
            connection.channel.send(&Message::response(id, answer))?;
        }
    }
}

impl Connection<'_> {
    fn answer(&mut self, method: &str, params: &Value) -> io::Result<Outcome> {
        if self.dies_at(method) {
            self.channel.exit()?;
        }
        if method == "initialize" {
            return Ok(Ok(self.initialize(lenient::read(params))));
        }
        self.channel
            .require(self.is_initialized, &format!("{method} before initialize"));
        let breach = format!("{method} in a version that it did not offer");
        self.channel.require(self.config.version.is_none(), &breach);
        let params: SessionParams = lenient::read(params);
        if ["session/new", "session/load"].contains(&method) {
            self.check_session_setup(method, &params);
        }
        match method {
            "session/new" => Ok(Ok(self.new_session())),
            "session/load" => self.load(params.session_id),
            "session/prompt" => self.prompt(&params),
            "session/set_config_option" if !self.config.models.is_empty() => {
                Ok(self.set_option(params))
            }
            "authenticate" => Ok(Ok(json!({}))),
            _ => Ok(Err(METHOD_NOT_FOUND)),
        }
    }

    fn dies_at(&self, method: &str) -> bool {
        let setup = serde_json::from_value::<Setup>(method.into()).ok();
        let is_the_first = || {
            !self
                .channel
                .record(|record| replace(&mut record.has_died_in_setup, true))
        };
        setup.is_some() && setup == self.config.dies_at && is_the_first()
    }

    fn initialize(&mut self, params: InitializeParams) -> Value {
        self.is_initialized = true;
        let breach = "initialize without an integer `protocolVersion` of 1 or more";
        self.channel.require(params.protocol_version >= 1, breach);
        let claimed = params.claimed_capabilities();
        self.channel.record(|record| record.offers.extend(claimed));
        json!({
            "protocolVersion": self.config.version.unwrap_or(1),
            "agentCapabilities": {"loadSession": self.config.load != Load::Absent},
            "authMethods": [{"id": "login", "name": "Log in"}],
        })
    }

    fn check_session_setup(&self, method: &str, params: &SessionParams) {
        let is_the_workspace = |cwd: PathBuf| cwd == self.config.workspace;
        let holds =
            params.cwd.is_absolute() && params.cwd.canonicalize().is_ok_and(is_the_workspace);
        let breach = format!("{method} without the workspace's absolute path as `cwd`");
        self.channel.require(holds, &breach);
        let breach = format!("{method} without `mcpServers`");
        self.channel.require(params.mcp_servers.is_some(), &breach);
    }

    fn new_session(&mut self) -> Value {
        let id = self.channel.record(|record| {
            let id = format!("session-{}", record.sessions.len() + 1);
            record.session(&id);
            record.opened.push(format!("new {id}"));
            id
        });
        let mut result = self.open_session(&id);
        result["sessionId"] = id.into();
        result
    }

    /// Returns the session's options.
    fn open_session(&mut self, id: &str) -> Value {
        let model = self.config.models.first();
        self.open.insert(id.to_owned(), model.cloned());
        model.map_or(json!({}), |model| self.options(model))
    }

    fn options(&self, model: &str) -> Value {
        let select = |id: &str, current: &str, values: &[String]| {
            let values = values.iter();
            let options =
                Vec::from_iter(values.map(|value| json!({"value": value, "name": value})));
            json!({"id": id, "name": id, "category": id, "type": "select", "currentValue": current, "options": options})
        };
        let mode = select(MODE, ONLY_MODE, &[ONLY_MODE.into()]);
        json!({"configOptions": [mode, select(MODEL, model, &self.config.models)]})
    }

    fn set_option(&mut self, params: SessionParams) -> Outcome {
        let Some(Some(model)) = self.open.get_mut(&params.session_id) else {
            return Err(INVALID_PARAMS);
        };
        match &*params.config_id {
            MODEL if self.config.models.contains(&params.value) => *model = params.value,
            MODE if params.value == ONLY_MODE => {}
            _ => return Err(INVALID_PARAMS),
        }
        let model = model.clone();
        Ok(self.options(&model))
    }

    fn load(&mut self, id: String) -> io::Result<Outcome> {
        let load = self.config.load;
        let breach = "session/load without the capability";
        if !self.channel.require(load != Load::Absent, breach) {
            return Ok(Err(METHOD_NOT_FOUND));
        }
        let session = self.channel.record(|record| {
            record.opened.push(format!("load {id}"));
            record.sessions.get(&id).cloned()
        });
        let Some(session) = session.filter(|_| load != Load::Fails) else {
            return Ok(Err(INTERNAL_ERROR));
        };
        for update in session.updates {
            self.channel.send_update(&id, update)?;
        }
        let options = self.open_session(&id);
        Ok(Ok(match load {
            Load::AnswersNull => Value::Null,
            _ => options,
        }))
    }

    fn prompt(&mut self, params: &SessionParams) -> io::Result<Outcome> {
        let (session, blocks) = (&params.session_id, &params.prompt);
        let breach = "a prompt for a session that is not open";
        if !self
            .channel
            .require(self.open.contains_key(session), breach)
        {
            return Ok(Err(METHOD_NOT_FOUND));
        }
        self.channel.require(
            !blocks.is_empty() && blocks.iter().all(|block| block.is_baseline()),
            "a prompt that is not a list of text blocks and resource links",
        );
        let text =
            Vec::from_iter(blocks.iter().filter_map(|block| block.text.as_deref())).join("\n");
        let prompt = Prompt {
            session: session.clone(),
            model: self.open[session].clone(),
            text,
            work: PromptWork::default(),
        };
        let reason = turn::answer(&mut self.channel, self.config, prompt)?;
        Ok(reason
            .map(|reason| json!({"stopReason": reason}))
            .ok_or(INTERNAL_ERROR))
    }
}
