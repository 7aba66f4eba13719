//! What one run of a scenario showed. A case writes patterns over the fields that are in the schema.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use harnesscheck_protocol::agent_loop::{State, Status};
use harnesscheck_world::{AcpRecord, Latency};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

#[derive(Default, JsonSchema)]
pub struct Observed {
    /// Whether the engine refused to load the configuration.
    #[schemars(rename = "refused", with = "bool")]
    pub(crate) refusal: Option<String>,
    /// That of the last halt.
    pub(crate) status: Option<Status>,
    pub(crate) stops: Vec<Stop>,
    /// How many of the replies and the turns were never asked for.
    pub(crate) unused: usize,
    /// The alias of each request to the model, answered or not.
    #[schemars(extend("names" = "alias"))]
    pub(crate) attempts: Vec<String>,
    pub(crate) requests: Vec<Request>,
    /// Each call of an MCP tool, with its arguments.
    #[schemars(extend("names" = "tool"))]
    pub(crate) effects: Vec<BTreeMap<String, Value>>,
    pub(crate) ledger: Option<Totals>,
    pub(crate) files: BTreeMap<String, String>,
    /// The file beside the workspace. If it is gone, it meets no `$lacks`.
    #[schemars(with = "String")]
    pub(crate) outside: Option<String>,
    pub(crate) acp: AcpRecord,

    /// The artifact that the model's last reply submitted.
    #[schemars(skip)]
    pub(crate) submitted: Option<Value>,
    /// The breaches of ACP and the requests with no answer left, as the world logged them.
    #[schemars(skip)]
    pub(crate) violations: Vec<String>,
    /// It streamed a reply that had tokens, and did not ask to be told of them.
    #[schemars(skip)]
    pub(crate) omitted_usage: bool,
    /// Each state in which the activation had halted, and yet made a request.
    #[schemars(skip)]
    pub(crate) asked_while: Vec<State>,
    /// The number of requests after which it was taken to be in an endless loop, if it made more.
    #[schemars(skip)]
    pub(crate) overran: Option<usize>,
    /// From each request to the model to the next.
    #[schemars(skip)]
    pub(crate) waits: Vec<Duration>,
    /// A request was so late that it was not waited for. The last wait ends there, and the rest means nothing.
    #[schemars(skip)]
    pub(crate) was_given_up: bool,
    #[schemars(skip)]
    pub(crate) timeout_scale: f64,
    /// The runner itself was kept waiting at some time during the run.
    #[schemars(skip)]
    pub(crate) machine_stalled: bool,
    #[schemars(skip)]
    pub(crate) latency: Latency,
    #[schemars(skip)]
    pub(crate) audited: Audited,
}

/// What the scenario's `audit` asked for. The rest is empty.
#[derive(Default)]
pub(crate) struct Audited {
    /// One for each activation.
    pub(crate) accounts: Vec<Account>,
    /// The number of each request, from 1, that lacks a result, and the id of that call.
    pub(crate) missing_results: Vec<(usize, String)>,
    /// The number of each request that does not begin as the agent's request before it does.
    pub(crate) changed_prefixes: Vec<usize>,
    pub(crate) leaks: BTreeSet<&'static str>,
    /// Before the last kill, and after it.
    pub(crate) restart: Option<[Reading; 2]>,
}

/// An activation's ledger, and the least and the most that it may have for what the world served.
#[derive(Default)]
pub(crate) struct Account {
    pub(crate) entered: Work,
    pub(crate) least: Work,
    pub(crate) most: Work,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Work {
    /// Of model calls.
    pub(crate) tokens: u64,
    pub(crate) cost: f64,
    /// By alias.
    pub(crate) model_calls: BTreeMap<String, u64>,
    pub(crate) turns: u64,
    pub(crate) tool_calls: u64,
}

/// What the engine says of an activation.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    pub(crate) status: Status,
    pub(crate) ledger: Work,
}

/// A halt of the activation, and how far things had come by then.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Stop {
    #[serde(flatten)]
    pub(crate) status: Status,
    pub(crate) attempts: usize,
    pub(crate) prompts: usize,
    pub(crate) decisions: Vec<String>,
}

/// A request to the model that got a reply.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Request {
    #[schemars(extend("names" = "alias"))]
    pub(crate) alias: String,
    pub(crate) model: String,
    #[schemars(extend("names" = "tool"))]
    pub(crate) tools: Vec<String>,
    /// The definitions of its tools, as it sent them.
    pub(crate) definitions: String,
    pub(crate) submit: Option<Value>,
    pub(crate) system: String,
    pub(crate) first: String,
    pub(crate) text: String,
    pub(crate) earlier: String,
    pub(crate) tail: String,
    pub(crate) results: Vec<Option<String>>,
    pub(crate) added: usize,
    pub(crate) budget: Option<Vec<f64>>,
    pub(crate) blocks: usize,
    pub(crate) same_tools: Option<bool>,
    pub(crate) keeps_prefix: Option<bool>,
    pub(crate) repeats: Option<bool>,
}

/// The sums of the ledger.
#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Totals {
    pub(crate) tokens: u64,
    pub(crate) cost: f64,
    #[schemars(extend("names" = "alias"))]
    pub(crate) models: Vec<Option<String>>,
    pub(crate) model_calls: usize,
    pub(crate) tool_calls: usize,
    pub(crate) turns: usize,
}
