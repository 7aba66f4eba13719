//! An activation: one turn of one agent on one ticket.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Begins an activation, and answers without waiting for it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    /// An Agent's name.
    pub agent: String,
    pub ticket: Ticket,
    /// All that the ticket holds, whether or not the agent declares it.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
    #[serde(default)]
    pub feedback: Vec<String>,
    /// Present when the node chooses among targets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choose: Option<Choose>,
}

/// Activations with one ticket id share its limits.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ticket {
    pub id: String,
    #[serde(default)]
    pub max_cost_usd: Option<f64>,
    #[serde(default)]
    pub max_seconds: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Choose {
    pub targets: Vec<String>,
    /// The edge's `min`.
    pub min: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Started {
    /// Opaque, and good after a restart.
    pub activation: String,
}

/// Answers once the activation is not running, or after `timeout_ms`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Await {
    pub activation: String,
    pub timeout_ms: u64,
}

/// Where an activation stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    pub state: State,
    /// Why it is paused, stopped or in need of a person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What a person may answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<Answer>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub route: Option<Vec<String>>,
    /// For people; never judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Running,
    Completed,
    /// It goes on after `loop/resume`.
    Paused,
    NeedsHuman,
    /// It has ended with no artifact.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// By `loop/pause`, or by a person's answer.
    Requested,
    Threshold,
    Limit,
    Permission,
    LoopGuard,
    SubmitRetries,
    HarnessFailed,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    Deny,
    Retry,
    TakeOver,
    Close,
}

/// Asks for a pause. Work in flight may finish or be dropped; no model call begins after the answer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Pause {
    pub activation: String,
}

/// Goes on after a pause, a crash or a person's answer. It does nothing to one that has ended.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    pub activation: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadLedger {
    pub activation: String,
}

/// What an activation was charged, oldest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ledger {
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub kind: EntryKind,
    /// The alias of a `model_call`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default)]
    pub tokens: u64,
    #[serde(default)]
    pub cost_usd: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// An attempt on one alias, whether or not it succeeded.
    ModelCall,
    ToolCall,
    /// One `session/prompt`.
    AcpTurn,
    /// Anything else, such as a cost that an ACP agent reported.
    Other,
}
