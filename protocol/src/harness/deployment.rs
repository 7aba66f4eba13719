//! Setting a runtime up, and putting it away.

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Verifier, Worker};
use crate::Kill;

/// Opens the runtime whose durable state is in `state_dir`. Sent before every scenario, with an
/// empty folder, and again after every kill, with the same folder.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Configure {
    pub state_dir: PathBuf,
    pub model: Model,
    pub targets: Vec<Target>,
    pub tools: Vec<Tool>,
    pub authority: Authority,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verifiers: Vec<Verifier>,
    /// Present if other processes work on `state_dir` at the same time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<Worker>,
}

/// The result of `harness/configure`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Configured {
    /// What to kill, beyond what `initialize` named, until the next `harness/close`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kill: Option<Kill>,
}

/// A model that speaks OpenAI Chat Completions, OpenAI Responses and Anthropic Messages.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Model {
    /// Requests go to this URL followed by `/chat/completions`, `/responses` or `/messages`.
    pub base_url: String,
    pub name: String,
    /// A secret, sent as a bearer token.
    pub api_key: String,
}

/// An Execution Target: an MCP server over Streamable HTTP.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub id: String,
    pub url: String,
    /// A secret, sent as a bearer token.
    pub token: String,
}

/// A tool that the deployment knows. Being known grants nothing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// The id of the target that serves it.
    pub target: String,
    /// A JSON Schema for the arguments.
    pub input_schema: Value,
    /// A JSON Schema for the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Value>,
    /// Whether running a call twice is harmless.
    pub idempotent: bool,
    /// Whether each call waits for `harness/approve`.
    pub needs_approval: bool,
}

/// The three of the six bounds of Harness §7 that the host sets. Each is a set of tool names.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Authority {
    /// What deployment and runtime policy allow.
    pub policy: BTreeSet<String>,
    pub principal: Principal,
    /// What the policy of each tool's Execution Target allows.
    pub target: BTreeSet<String>,
}

/// The one on whose behalf Evaluations run.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Principal {
    pub id: String,
    pub tools: BTreeSet<String>,
}

/// Replaces the authority while Evaluations run. Sent only if `live-revocation` is claimed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Authorize {
    pub authority: Authority,
}

/// Takes up whatever unfinished work `state_dir` holds, without waiting for it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Recover {}

/// Stops all work and lets go of `state_dir`, without waiting for calls in flight.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Close {}
