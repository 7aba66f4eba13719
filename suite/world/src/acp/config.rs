//! What a case tells the ACP agent to do.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::answer::Interrupt;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcpConfig {
    /// What it does for each prompt.
    pub turns: Vec<Vec<AcpAction>>,
    /// What it does when a turn has been cancelled, before it ends that turn.
    #[serde(default)]
    pub on_cancel: Vec<AcpAction>,
    /// The names of the variables that its client is to pass on to it.
    #[serde(default)]
    pub env: Vec<String>,
    /// The `model` of its manifest.
    pub model: Option<String>,
    /// The `reportsCost` of its manifest, if not true.
    pub reports_cost: Option<bool>,
    /// The models among which its client may choose. Each session that it makes or loads begins with the first.
    #[serde(default)]
    pub(super) models: Vec<String>,
    #[serde(default)]
    pub(super) load: Load,
    /// Its process dies at the first request with this method.
    pub(super) dies_at: Option<Setup>,
    /// The protocol version that it answers with, if not 1.
    pub(super) version: Option<u16>,
    /// How long its client may take over something that it must do.
    #[serde(skip)]
    pub patience: Duration,
    /// The canonical path of the folder that it works in.
    #[serde(skip)]
    pub workspace: PathBuf,
}

/// A request that comes before a prompt.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
pub(super) enum Setup {
    #[serde(rename = "initialize")]
    Initialize,
    #[serde(rename = "session/new")]
    New,
    #[serde(rename = "session/load")]
    Load,
}

/// How it takes `session/load`.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Load {
    #[default]
    Works,
    /// It works, and its result is null, as in ACP's own example.
    AnswersNull,
    Fails,
    Absent,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AcpAction {
    Say(String),
    Think(String),
    /// Any other `session/update`.
    Update(Value),
    /// Null deletes a file.
    Write(BTreeMap<String, Option<String>>),
    /// Adds this to the session's total, and reports that.
    Cost(f64),
    Tool(AcpToolCall),
    /// A tool call for which it asks permission.
    Ask(AcpToolCall),
    /// Tool calls for which it asks permission before it waits for any answer.
    AskAtOnce(Vec<AcpToolCall>),
    /// A method of the client's, and its parameters.
    Request(String, Value),
    /// Ends the turn: with a kill, or as soon as the client has taken the pause.
    Interrupt(Interrupt),
    /// Ends the turn, once it has given the client time to stop it.
    Linger,
    /// Its process dies, and the prompt gets no answer.
    Exit,
    /// Ends the turn with a JSON-RPC error, in place of a stop reason.
    Fail,
    /// Does nothing more, and never ends the turn, until its client stops its process.
    Hang,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AcpToolCall {
    pub(super) kind: Option<String>,
    pub(super) title: String,
    pub(super) input: Value,
    pub(super) times: Option<u16>,
    /// Its input comes only in an update, and its kind only in its first message.
    pub(super) in_pieces: bool,
    /// The kinds of the options that it offers.
    pub(super) options: Option<Vec<String>>,
    /// The ids of its first options, in place of `option-0` and so on.
    pub(super) option_ids: Vec<String>,
    /// It ends as `failed`, even if it is allowed.
    pub(super) fails: bool,
    /// What it asks for at the next prompt, if this question gets no answer.
    pub(super) instead: Option<Box<AcpToolCall>>,
}
