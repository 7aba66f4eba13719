//! What the ACP agent saw, over all of its starts.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct AcpRecord {
    /// Its arguments, folder and variables at each start.
    pub(super) starts: Vec<Start>,
    /// The capabilities for files and terminals that a client claimed.
    pub(super) offers: Vec<&'static str>,
    /// `new ID` and `load ID`.
    pub(super) opened: Vec<String>,
    pub prompts: Vec<Prompt>,
    /// The kind of each option that was selected.
    pub decisions: Vec<String>,
    /// The title of each tool call that was allowed.
    pub(super) allowed: Vec<String>,
    /// Its requests that got a result.
    pub(super) served: Vec<String>,
    pub(super) was_stopped: bool,
    /// It is waiting to see whether its turn is cut short.
    #[serde(skip)]
    pub awaits_a_stop: bool,
    #[serde(skip)]
    pub turns_begun: usize,
    /// Where it goes on with a turn that a question cut short.
    #[serde(skip)]
    pub(super) resumes_at: Option<Place>,
    #[serde(skip)]
    pub(super) has_died_in_setup: bool,
    #[serde(skip)]
    pub(super) sessions: BTreeMap<String, Session>,
    #[serde(skip)]
    pub(super) tool_calls: usize,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    pub(super) action: usize,
    /// If that action has asked its questions, those of them that have an answer.
    pub(super) answered: Option<BTreeSet<usize>>,
}

/// How it was started.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(super) struct Start {
    pub(super) argument: String,
    pub(super) is_in_the_workspace: bool,
    #[serde(rename = "CODER_KEY")]
    pub(super) coder_key: String,
    #[serde(rename = "OTHER_KEY")]
    pub(super) other_key: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Prompt {
    pub(super) session: String,
    /// The model that the session was set to, if the agent offers a choice.
    pub(super) model: Option<String>,
    pub(super) text: String,
    #[serde(skip)]
    pub work: PromptWork,
}

/// What the agent reported during one prompt.
#[derive(Debug, Clone, Default)]
pub struct PromptWork {
    /// The prompt's place among the calls of the log.
    pub call: usize,
    /// By their ids.
    pub tools_begun: BTreeSet<String>,
    pub tools_ended: BTreeSet<String>,
    pub cost: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Session {
    /// What a load replays.
    pub(super) updates: Vec<Value>,
    pub(super) cost: f64,
}

impl AcpRecord {
    /// That of the prompt which is under way.
    pub(super) fn work(&mut self) -> &mut PromptWork {
        let prompt = self.prompts.last_mut();
        &mut prompt.expect("the agent works only after a prompt").work
    }

    pub(super) fn session(&mut self, id: &str) -> &mut Session {
        self.sessions.entry(id.to_owned()).or_default()
    }
}
