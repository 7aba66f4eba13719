//! A valid workflow (§14), in the parts that are acted on.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Workflow {
    pub(crate) participants: Vec<Participant>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) limits: Limits,
    pub(crate) start: String,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Participant {
    pub(crate) alias: String,
    pub(crate) bind: String,
    pub(crate) rom_digest: Option<String>,
    #[serde(default)]
    pub(crate) slot: Slot,
    pub(crate) required: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Slot {
    pub(crate) role: Option<String>,
    pub(crate) min_level: Option<MinLevel>,
    pub(crate) capabilities: Vec<WantedCapability>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MinLevel {
    pub(crate) acx_level: Option<f64>,
    pub(crate) career_tier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WantedCapability {
    pub(crate) task_type: String,
    #[serde(default)]
    pub(crate) stack: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// A variable that starts as null is set, and one with no `init` is not.
    #[serde(default, deserialize_with = "present")]
    pub(crate) init: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Limits {
    pub(crate) max_steps: Option<f64>,
}

/// A task has an `agent`, a gateway a `gateway` and an event an `event`.
#[derive(Deserialize)]
pub(crate) struct Node {
    pub(crate) id: String,
    pub(crate) agent: Option<String>,
    #[serde(default)]
    pub(crate) requires: Requirements,
    pub(crate) approval: Option<Approval>,
    pub(crate) gateway: Option<Gateway>,
    pub(crate) event: Option<Event>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Requirements {
    pub(crate) skills: Vec<String>,
    pub(crate) capabilities: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Approval {
    Never,
    OnRequest,
    Always,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Gateway {
    Exclusive,
    Parallel,
    Inclusive,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Event {
    Start,
    End,
    Stop,
    Handoff,
    Timer,
}

#[derive(Deserialize)]
pub(crate) struct Edge {
    pub(crate) from: String,
    pub(crate) to: String,
    pub(crate) when: Option<Value>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}
