//! What a case tells the world to answer.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use crate::conversation::OfferedTool;
use crate::marker::markers_in;
use crate::model::{Dialogue, InOrder};
use crate::response::Cut;

/// The `world` of a case.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WorldConfig {
    pub tools: BTreeMap<String, Tool>,
    pub model: BTreeMap<String, Dialogue>,
    /// The one MCP revision that the tool server speaks. By default it speaks every published one.
    pub mcp_revision: Option<String>,
    pub mcp_features: BTreeSet<McpFeature>,
    /// The model numbers the tool calls of every reply from `call_0`, as some providers do.
    pub reuses_call_ids: bool,
    /// Each target that a tool names has a token of its own.
    pub token_for_each_target: bool,
    /// The tool server asks for no token.
    #[serde(skip)]
    pub is_public: bool,
    /// Further MCP servers, each with a token of its own. The key in `tools` of a tool of theirs is `SERVER/TOOL`.
    #[serde(skip)]
    pub other_servers: BTreeSet<String>,
    /// Each listing has the tools in another order than the last.
    #[serde(skip)]
    pub shuffles: bool,
    /// The markers of each program that a runtime may show whole, in source order.
    #[serde(skip)]
    pub programs: Vec<Vec<String>>,
    /// After this many calls the runtime is taken to be in an endless loop.
    #[serde(skip)]
    pub most_calls: usize,
    /// With it, the model answers in order, at the [`Endpoints`](crate::Endpoints) that it lists. Tool calls are then
    /// counted apart from model requests, and do not count towards the [`Latency`](crate::Latency).
    #[serde(skip)]
    pub in_order: Option<InOrder>,
}

/// Something that an MCP server may do, and so every client must cope with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum McpFeature {
    /// It answers each request with an event stream, and not with JSON.
    Events,
    /// In the revisions that have sessions, it gives a session id and wants it back.
    Sessions,
    /// In the revisions that have `ping`, it sends one in the stream of a tool's result, and waits for the answer.
    Pings,
    /// It lists one tool on each page.
    Pages,
    /// It answers with event streams that begin with a comment and, in 2025-11-25, with an event that has no data.
    KeepAlives,
}

impl WorldConfig {
    pub fn check(&self) -> Result<(), String> {
        let mut keys = self.model.keys();
        match keys.find(|key| markers_in(key) != [key.as_str()]) {
            Some(key) => Err(format!("world.model: {key} is not a marker")),
            None => Ok(()),
        }
    }

    /// Its tools, and any other that the model is to call.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let turns = self.model.values().flat_map(|dialogue| &dialogue.turns);
        let called = turns.flat_map(|turn| turn.calls()).map(|(tool, _)| tool);
        self.tools.keys().chain(called)
    }

    /// Which of the `other_servers` has this tool, if one does, and the name that its server gives it.
    pub(crate) fn server_of<'a>(&self, tool: &'a str) -> (Option<&'a str>, &'a str) {
        match tool.split_once('/') {
            Some((server, name)) if self.other_servers.contains(server) => (Some(server), name),
            _ => (None, tool),
        }
    }

    pub(crate) fn description_of(&self, tool: &str) -> String {
        match self.server_of(tool) {
            (Some(server), _) => format!("A tool of the server `{server}`."),
            (None, _) => Tool::DESCRIPTION.into(),
        }
    }

    /// The tool that a model is `offered`. Two servers' tools of one name differ in their description or their prefix.
    pub fn tool_behind(&self, offered: &OfferedTool) -> Option<&str> {
        let tools = self.tools.keys().map(String::as_str);
        let fitting =
            tools.filter(|tool| Tool::is_offered_as(self.server_of(tool).1, &offered.name));
        fitting.max_by_key(|tool| {
            let (server, name) = self.server_of(tool);
            let is_described = offered.description.contains(&self.description_of(tool));
            let is_named = server.is_some_and(|server| offered.name.contains(server));
            (name.len(), is_described, is_named, server.is_none())
        })
    }

    pub fn lane_of(&self, name: &str) -> Option<&str> {
        match self.tools.get(name) {
            Some(tool) => tool.lane.as_deref(),
            None => self.model.get(name)?.lane.as_deref(),
        }
    }

    /// Whether calls to these two have a fixed order: they do unless their lanes are apart.
    pub fn are_ordered(&self, one: &str, other: &str) -> bool {
        match (self.lane_of(one), self.lane_of(other)) {
            (Some(one), Some(other)) => one.split('/').zip(other.split('/')).all(|(a, b)| a == b),
            _ => true,
        }
    }

    pub fn is_non_idempotent(&self, name: &str) -> bool {
        let tool = self.tools.get(name);
        tool.is_some_and(|tool| !tool.idempotent && tool.verifier.is_none())
    }
}

/// One mock tool.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    #[serde(deserialize_with = "present")]
    pub(crate) returns: Option<Value>,
    /// The whole result of each call, as MCP has it, in place of `returns`.
    pub(crate) sends: Option<Map<String, Value>>,
    pub(crate) echo: bool,
    pub(crate) error: Option<String>,
    /// This many of its first deliveries fail, whatever it answers later.
    pub(crate) fails_first: usize,
    /// Each answer is held back for this long.
    pub delay_ms: u64,
    pub(crate) status: Option<u16>,
    /// How the answer to its first delivery is lost.
    pub cut: Option<Cut>,
    pub(crate) when: Vec<When>,
    /// The answers to its first deliveries, in order of arrival.
    pub(crate) in_turn: Vec<Value>,
    /// The Execution Target that serves it, if not the usual one.
    pub target: Option<String>,
    /// It is a Verifier of this version, and no tool of a program.
    pub verifier: Option<String>,
    pub idempotent: bool,
    pub needs_approval: bool,
    input_schema: Option<Value>,
    pub output_schema: Option<Value>,
    pub missing: bool,
    lane: Option<String>,
}

impl Tool {
    pub const DESCRIPTION: &str = "A tool of the host.";

    /// Whether a model that is offered a tool under the name `offered` is offered the tool `name`. A client may put a
    /// prefix before it, and must replace each sign that providers refuse.
    pub(crate) fn is_offered_as(name: &str, offered: &str) -> bool {
        let mut given = offered.chars().rev();
        name.chars().rev().all(|own| match given.next() {
            Some('_' | '-') if !own.is_ascii_alphanumeric() && !"_-".contains(own) => true,
            given => given == Some(own),
        })
    }

    pub fn input_schema(&self) -> Value {
        let given = self.input_schema.clone();
        given.unwrap_or_else(|| json!({"type": "object"}))
    }
}

/// A tool's answer to calls that have these arguments, among others.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct When {
    pub(crate) args: Map<String, Value>,
    #[serde(default, deserialize_with = "present")]
    pub(crate) returns: Option<Value>,
    pub(crate) error: Option<String>,
}

/// Tells a key that is null from one that is absent.
pub fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}
