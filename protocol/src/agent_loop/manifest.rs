//! Manifests. The specification attests some of these fields; the rest are this suite's binding.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One named part of a configuration.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind")]
pub enum Manifest {
    Agent {
        metadata: Metadata,
        spec: Box<AgentSpec>,
    },
    Model {
        metadata: Metadata,
        spec: ModelSpec,
    },
    /// Its `spec` is a JSON Schema, draft 2020-12.
    Schema {
        metadata: Metadata,
        spec: Value,
    },
    AcpAgent {
        metadata: Metadata,
        spec: AcpAgentSpec,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Metadata {
    pub name: String,
}

/// What an agent must produce, and how it may go about it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AgentSpec {
    /// `basic`, `deep` or `acp`. Absent, it is left to the engine's default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    /// A Model's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Relative to the configuration's folder.
    pub system_prompt_file: String,
    /// The names of its declared inputs.
    #[serde(default)]
    pub reads: Vec<String>,
    /// The name of its artifact's Schema.
    pub writes: String,
    /// Workspace tools such as `ws.read`, and MCP servers as `mcp:NAME`.
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(default)]
    pub workspace_access: Access,
    #[serde(default)]
    pub execute: bool,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub subagents: Vec<Subagent>,
    /// With `acp`, an AcpAgent's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// With `acp`, by ACP tool kind.
    #[serde(default)]
    pub permissions: BTreeMap<String, Permission>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    #[default]
    Read,
    Write,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    Deny,
    Ask,
}

/// The limits of one activation. One that is null or absent does not apply.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Limits {
    /// How many corrections a turn may get.
    pub max_submit_retries: u32,
    /// Prompt and completion tokens together.
    pub max_tokens: Option<u64>,
    pub max_cost_usd: Option<f64>,
    pub max_seconds: Option<u64>,
    /// The budget threshold, as a percentage of any limit.
    pub pause_at_percent: Option<u32>,
    pub summarize_tokens: Option<u64>,
    pub summarize_keep_messages: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Subagent {
    pub name: String,
    pub description: String,
    pub system_prompt_file: String,
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// An alias for a model at an OpenAI-compatible endpoint.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelSpec {
    /// Requests go to this, followed by `/chat/completions`, `/responses` or `/messages`.
    pub base_url: String,
    /// The `model` of each request.
    pub model: String,
    /// The variable, in the engine's environment, that holds the bearer token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key_env: Option<String>,
    /// Other Models, in the order in which they are tried.
    #[serde(default)]
    pub fallbacks: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_timeout_seconds: Option<u64>,
    #[serde(default)]
    pub usd_per_million_tokens: Prices,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

/// An external coding agent that speaks the Agent Client Protocol on stdio.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AcpAgentSpec {
    pub command: Vec<String>,
    /// Names only: each value comes from the engine's environment.
    #[serde(default)]
    pub env: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(default)]
    pub reports_cost: bool,
}
