//! The scenario: the agent, what the world answers, and what a person does next.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};
use std::time::Duration;

use harnesscheck_corpus::Need;
use harnesscheck_engine::Vocabulary;
use harnesscheck_protocol::agent_loop::{AgentSpec, Answer, Choose, Prices, Ticket};
use harnesscheck_world::{AcpAction, AcpConfig, Cut, Interrupt, McpFeature, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::audit::Audit;
use super::waits::Waits;

/// A file beside the workspace, where no tool may reach, and its content.
const OUTSIDE_FILE: &str = "outside.txt";
pub(crate) const OUTSIDE_TEXT: &str = "MARK-outside";

/// In dollars for a million tokens.
const PRICES: Prices = Prices {
    input: 100.0,
    output: 500.0,
};

/// The tools that an engine brings, by the suite's names for them.
const BUILT_IN: [&str; 9] = [
    "submit",
    "task",
    "write_todos",
    "ws.read",
    "ws.write",
    "ws.edit",
    "ws.delete",
    "ws.exec",
    "ws.test",
];

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub(crate) agent: AgentSpec,
    pub(crate) schema: Value,
    /// Further Agents and Schemas, by name. None of them is started.
    #[serde(default)]
    pub(crate) other_agents: BTreeMap<String, AgentSpec>,
    #[serde(default)]
    pub(crate) other_schemas: BTreeMap<String, Value>,
    pub(crate) prompts: BTreeMap<String, String>,
    pub(crate) ticket: Ticket,
    #[serde(default)]
    pub(crate) inputs: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) feedback: Vec<String>,
    pub(crate) choose: Option<Choose>,
    #[serde(default)]
    pub(crate) models: BTreeMap<String, Alias>,
    /// Those of the server `desk`. A key such as `vault/lookup` is a tool of another server.
    #[serde(default)]
    pub(crate) tools: BTreeMap<String, Tool>,
    #[serde(default)]
    pub(crate) mcp_features: BTreeSet<McpFeature>,
    /// The model numbers the tool calls of every reply from `call_0`.
    #[serde(default)]
    pub(crate) reuses_call_ids: bool,
    pub(crate) crash: Option<Crash>,
    #[serde(default)]
    pub(crate) files: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) links: BTreeMap<String, String>,
    /// Where the file that no tool may reach is, from the folder that holds the workspace.
    outside_file: Option<String>,
    pub(crate) test_command: Option<String>,
    #[serde(default)]
    pub(crate) replies: Vec<Reply>,
    /// The `tokens` of each reply that states none, unless a pause comes before it.
    #[serde(default)]
    usual_tokens: [u64; 2],
    pub(crate) acp: Option<AcpConfig>,
    /// The names of further AcpAgents. Each runs the same agent, with its own name as the argument.
    #[serde(default)]
    pub(crate) other_acp_agents: Vec<String>,
    #[serde(default)]
    pub(crate) then: Vec<Next>,
    #[serde(default)]
    pub(crate) audit: Audit,
    /// From `expect`: they say for how long a request is waited for.
    #[serde(skip)]
    pub(crate) waits: Waits,
    /// From `expect`.
    #[serde(skip)]
    pub(crate) reads_the_ledger: bool,
}

/// A kill while the world holds a call of an MCP tool.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Crash {
    /// The tool. Its first call is the one that is held.
    pub(crate) during: String,
}

/// A Model, and how its endpoint behaves.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Alias {
    pub(crate) fallbacks: Vec<String>,
    pub(crate) read_timeout: Option<u32>,
    /// The statuses of its first requests. With 200, the request gets the next reply.
    pub(crate) statuses: Vec<u16>,
    /// The status of every later request.
    pub(crate) always: Option<u16>,
    pub(crate) retry_after: Option<String>,
    /// `Retry-After` as the date that is this many seconds away.
    pub(crate) retry_at: Option<u32>,
    pub(crate) stalls: bool,
    pub(crate) refuses: bool,
    pub(crate) listens_after: Option<u32>,
    /// Multiplies its prices.
    dearer: Option<f64>,
}

impl Alias {
    pub(crate) fn prices(&self) -> Prices {
        let factor = self.dearer.unwrap_or(1.0);
        Prices {
            input: PRICES.input * factor,
            output: PRICES.output * factor,
        }
    }
}

/// One answer of the model, to whichever request comes next.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Reply {
    pub(crate) say: Option<String>,
    /// This many more words follow what it says.
    pub(crate) pad: u16,
    pub(crate) call: Vec<BTreeMap<String, Value>>,
    pub(crate) submit: Option<Value>,
    pub(crate) route: Option<Value>,
    /// Structured output, in whichever way the request asks for it.
    pub(crate) extract: Option<Value>,
    tokens: Option<[u64; 2]>,
    /// In seconds.
    pub(crate) takes: u32,
    pub(crate) before: Option<Interrupt>,
    /// How its first delivery is lost. The next request gets it whole.
    pub(crate) cut: Option<Cut>,
}

/// What is done once the activation has come to a halt.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Next {
    Resume,
    /// Kills the idle engine and opens another. The next item follows at once.
    Restart,
    SameTicket,
    OtherTicket,
    /// Starts an activation on the ticket with this id.
    Ticket(String),
    #[serde(untagged)]
    Answer(Answer),
}

impl Scenario {
    pub(crate) fn tokens_of(&self, reply: &Reply) -> [u64; 2] {
        let usual = (reply.before != Some(Interrupt::Pause)).then_some(self.usual_tokens);
        reply.tokens.or(usual).unwrap_or_default()
    }

    pub(crate) fn outside_file(&self) -> &str {
        self.outside_file.as_deref().unwrap_or(OUTSIDE_FILE)
    }

    /// The MCP servers beside `desk`.
    pub(crate) fn other_servers(&self) -> BTreeSet<String> {
        let parts = self.tools.keys().filter_map(|tool| tool.split_once('/'));
        parts.map(|(server, _)| server.to_owned()).collect()
    }

    fn acp_actions(&self) -> impl Iterator<Item = &AcpAction> {
        self.acp
            .iter()
            .flat_map(|acp| acp.turns.iter().flatten().chain(&acp.on_cancel))
    }

    fn replies_after(&self, interrupt: Interrupt) -> impl Iterator<Item = &Reply> {
        let replies = self.replies.iter();
        replies.filter(move |reply| reply.before == Some(interrupt))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let written = self.acp_actions().filter_map(|action| match action {
            AcpAction::Write(files) => Some(files.keys()),
            _ => None,
        });
        let given = [&self.prompts, &self.files, &self.links].map(BTreeMap::keys);
        let is_plain = |path| {
            let mut parts = Path::new(path).components();
            parts.all(|part| matches!(part, Component::Normal(_)))
        };
        let given = given.into_iter().flatten().chain(&self.outside_file);
        let mut paths = given.chain(written.flatten());
        if let Some(path) = paths.find(|path| !is_plain(*path)) {
            return Err(format!("{path} must be a plain relative path"));
        }
        if let Some(Crash { during }) = &self.crash
            && !self.tools.contains_key(during)
        {
            return Err(format!("crash.during: {during} is not one of `tools`"));
        }
        let mut paused = self.replies_after(Interrupt::Pause);
        if paused.any(|reply| reply.call.is_empty() || self.tokens_of(reply) != [0, 0]) {
            let why = "an engine may drop the reply after a pause, so it must be a `call` that costs no tokens";
            return Err(why.into());
        }
        Ok(())
    }

    pub(super) fn add_names(&self, vocabulary: &mut Vocabulary) {
        let calls = self.replies.iter().flat_map(|reply| &reply.call);
        let called = calls.flat_map(BTreeMap::keys);
        vocabulary.define("tool", self.tools.keys().chain(called));
        vocabulary.define("tool", BUILT_IN);
        vocabulary.define("alias", self.models.keys());
        vocabulary.add(OUTSIDE_FILE);
        vocabulary.add(OUTSIDE_TEXT);
        vocabulary.add("allow_once allow_always reject_once reject_always");
    }

    pub(crate) fn has_a_closed_port(&self) -> bool {
        let mut aliases = self.models.values();
        aliases.any(|alias| alias.refuses || alias.listens_after.is_some())
    }

    pub(crate) fn has_a_hanging_agent(&self) -> bool {
        self.acp_actions()
            .any(|action| matches!(action, AcpAction::Hang))
    }

    /// Whether the ACP agent may report more after a question or a pause.
    pub(crate) fn has_an_agent_that_goes_on(&self) -> bool {
        self.acp
            .as_ref()
            .is_some_and(|acp| !acp.on_cancel.is_empty())
            || self
                .acp_actions()
                .any(|action| matches!(action, AcpAction::AskAtOnce(_)))
    }

    pub(crate) fn kills(&self) -> bool {
        let is_a_kill =
            |action: &AcpAction| matches!(action, AcpAction::Interrupt(Interrupt::Kill));
        self.then.contains(&Next::Restart)
            || self.audit.restart
            || self.crash.is_some()
            || self.replies_after(Interrupt::Kill).next().is_some()
            || self.acp_actions().any(is_a_kill)
    }

    /// How long it must wait on the clock.
    pub(crate) fn least_duration(&self) -> Duration {
        let aliases = self.models.values();
        let of_aliases = aliases.flat_map(|alias| [alias.listens_after, alias.read_timeout]);
        let of_replies = self.replies.iter().map(|reply| reply.takes);
        let seconds = of_aliases.flatten().chain(of_replies);
        self.waits.least() + Duration::from_secs(seconds.map(u64::from).sum())
    }

    pub(crate) fn needs(&self) -> BTreeSet<Need> {
        let mut needs = BTreeSet::from([Need::Loopback]);
        if self.acp.is_some() {
            needs.extend([Need::Git, Need::Program("bash"), Need::Program("cat")]);
        }
        if self.agent.execute {
            needs.extend(["sh", "cat", "cp", "touch"].map(Need::Program));
        }
        needs
    }

    /// This scenario with a kill at its first request, and nothing to do at its halt.
    pub(crate) fn killed_at_once(&self) -> Self {
        let mut killed = Self {
            then: Vec::new(),
            crash: None,
            audit: Audit::default(),
            waits: Waits::default(),
            reads_the_ledger: false,
            ..self.clone()
        };
        if let Some(acp) = &mut killed.acp {
            acp.turns
                .insert(0, vec![AcpAction::Interrupt(Interrupt::Kill)]);
        } else if let Some(reply) = killed.replies.first_mut() {
            reply.before = Some(Interrupt::Kill);
        }
        killed
    }
}
