//! What a case of this family says. `docs/fixtures-loop.md` describes each key.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use harnesscheck_protocol::agent_loop::{AgentSpec, Answer, Choose, Ticket};
use harnesscheck_world::Tool;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::acp;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Scenario {
    pub(super) agent: AgentSpec,
    pub(super) schema: Value,
    pub(super) prompts: BTreeMap<String, String>,
    pub(super) ticket: Ticket,
    #[serde(default)]
    pub(super) inputs: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) feedback: Vec<String>,
    pub(super) choose: Option<Choose>,
    #[serde(default)]
    pub(super) models: BTreeMap<String, Alias>,
    #[serde(default)]
    pub(super) tools: BTreeMap<String, Tool>,
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
    #[serde(default)]
    pub(super) links: BTreeMap<String, String>,
    pub(super) test_command: Option<String>,
    #[serde(default)]
    pub(super) replies: Vec<Reply>,
    pub(super) acp: Option<acp::Script>,
    #[serde(default)]
    pub(super) then: Vec<Next>,
}

/// A Model, and how its endpoint behaves.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Alias {
    pub(super) fallbacks: Vec<String>,
    pub(super) read_timeout: Option<u32>,
    /// Those of its first requests. With 200, the request gets the next reply.
    pub(super) statuses: Vec<u16>,
    /// That of every later one.
    pub(super) always: Option<u16>,
    pub(super) retry_after: Option<String>,
    /// `Retry-After` as the date that is this many seconds away.
    pub(super) retry_at: Option<u32>,
    pub(super) stalls: bool,
    pub(super) refuses: bool,
    pub(super) listens_after: Option<u32>,
    /// Multiplies its prices.
    pub(super) dearer: Option<f64>,
}

/// One answer of the model, to whichever request comes next.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Reply {
    pub(super) say: Option<String>,
    /// This many more words follow what it says.
    pub(super) pad: u16,
    pub(super) call: Vec<BTreeMap<String, Value>>,
    pub(super) submit: Option<Value>,
    pub(super) route: Option<Value>,
    /// Structured output, in whichever way the request asks for it.
    pub(super) extract: Option<Value>,
    pub(super) tokens: [u64; 2],
    /// In seconds.
    pub(super) takes: u32,
    pub(super) before: Option<Interrupt>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Interrupt {
    Kill,
    Pause,
}

/// What is done once the activation has come to a halt.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Next {
    Resume,
    /// Kills the idle engine and opens another. The next item follows at once.
    Restart,
    SameTicket,
    OtherTicket,
    #[serde(untagged)]
    Answer(Answer),
}

impl Scenario {
    pub(super) fn has_a_closed_port(&self) -> bool {
        self.models
            .values()
            .any(|alias| alias.refuses || alias.listens_after.is_some())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let written = self
            .acp
            .iter()
            .flat_map(|it| &it.turns)
            .flatten()
            .filter_map(|act| match act {
                acp::Act::Write(files) => Some(files.keys()),
                _ => None,
            });
        let mut paths = self
            .prompts
            .keys()
            .chain(self.files.keys())
            .chain(self.links.keys())
            .chain(written.flatten());
        if let Some(path) = paths.find(|path| {
            !Path::new(path)
                .components()
                .all(|it| matches!(it, Component::Normal(_)))
        }) {
            return Err(format!("{path} must be a plain relative path"));
        } else if self.replies.iter().any(|it| {
            it.before == Some(Interrupt::Pause) && (it.call.is_empty() || it.tokens != [0, 0])
        }) {
            return Err("an engine may drop the reply after a pause, so it must be a `call` that costs no tokens".into());
        }
        Ok(())
    }
}
