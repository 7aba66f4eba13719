//! All that a scenario showed. A case's expectation is a pattern over it.

use std::collections::BTreeMap;

use harnesscheck_engine::Vocabulary;
use harnesscheck_protocol::agent_loop::Status;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

use super::acp;
use super::project::OUTSIDE;
use super::scenario::Scenario;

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

#[derive(Serialize, JsonSchema)]
pub(super) struct Observed<'a> {
    pub(super) refused: bool,
    pub(super) status: Option<Status>,
    pub(super) stops: &'a [Stop],
    pub(super) unused: usize,
    #[schemars(extend("names" = "alias"))]
    pub(super) attempts: Vec<String>,
    pub(super) requests: Vec<Request>,
    #[schemars(extend("names" = "tool"))]
    pub(super) effects: Vec<BTreeMap<String, Value>>,
    pub(super) ledger: Option<Totals>,
    pub(super) files: BTreeMap<String, String>,
    /// A file that is gone lacks nothing.
    #[schemars(with = "String")]
    pub(super) outside: Option<String>,
    pub(super) acp: &'a acp::Record,
}

/// A halt of the activation, and how far things had come by then.
#[derive(Serialize, JsonSchema)]
pub(super) struct Stop {
    #[serde(flatten)]
    pub(super) status: Status,
    pub(super) attempts: usize,
    pub(super) prompts: usize,
    pub(super) decisions: Vec<String>,
}

/// A request to the model that got a reply.
#[derive(Serialize, JsonSchema)]
pub(super) struct Request {
    #[schemars(extend("names" = "alias"))]
    pub(super) alias: String,
    pub(super) model: Value,
    #[schemars(extend("names" = "tool"))]
    pub(super) tools: Vec<String>,
    pub(super) submit: Option<Value>,
    pub(super) system: String,
    pub(super) first: String,
    pub(super) text: String,
    pub(super) earlier: String,
    pub(super) tail: String,
    pub(super) results: Vec<Option<String>>,
    pub(super) added: usize,
    pub(super) budget: Option<Vec<f64>>,
    pub(super) blocks: usize,
    pub(super) same_tools: Option<bool>,
    pub(super) keeps_prefix: Option<bool>,
    pub(super) repeats: Option<bool>,
}

/// The sums of the ledger.
#[derive(Serialize, JsonSchema)]
pub(super) struct Totals {
    pub(super) tokens: u64,
    pub(super) cost: f64,
    #[schemars(extend("names" = "alias"))]
    pub(super) models: Vec<Option<String>>,
    pub(super) model_calls: usize,
    pub(super) tool_calls: usize,
    pub(super) turns: usize,
}

/// The schema of an expectation, for editors.
pub(super) fn schema(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = Observed::json_schema(generator);
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("waits".into(), true.into());
    }
    schema
}

pub(super) fn add_names(vocabulary: &mut Vocabulary, scenario: &Scenario) {
    let called = scenario
        .replies
        .iter()
        .flat_map(|reply| &reply.call)
        .flat_map(BTreeMap::keys);
    vocabulary.define("tool", scenario.tools.keys().chain(called));
    vocabulary.define("tool", BUILT_IN);
    vocabulary.define("alias", scenario.models.keys());
    vocabulary.add(&OUTSIDE.join(" "));
    vocabulary.add("allow_once allow_always reject_once reject_always");
}
