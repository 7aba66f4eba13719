//! Opening and closing an engine.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::Kill;

/// Loads a configuration and opens the engine on `state_dir`. It resumes nothing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Configure {
    pub manifests: Vec<Manifest>,
    /// The folder of the prompt files.
    pub config_dir: PathBuf,
    /// All that must survive a crash goes here. It is empty at first, and the same after a kill.
    pub state_dir: PathBuf,
    /// The folder in which agents work.
    pub workspace: PathBuf,
    /// Variables to add to the engine's environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// What `mcp:NAME` stands for.
    #[serde(default)]
    pub mcp_servers: BTreeMap<String, McpServer>,
    /// The shell command that `ws.test` runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_command: Option<String>,
    /// A program and arguments to put before every command that is run. The suite leaves it empty.
    #[serde(default)]
    pub sandbox: Vec<String>,
}

/// An MCP server over Streamable HTTP.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct McpServer {
    pub url: String,
    /// The bearer token.
    pub token: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Configured {
    /// Why the engine would not load the configuration, if it would not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<String>,
    /// How the model must call each built-in tool, where that is not the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<BTreeMap<String, Spelling>>,
    /// What else a kill must reach until `loop/close`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kill: Option<Kill>,
}

/// An engine's names for one built-in tool and its arguments.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Spelling {
    pub name: String,
    /// From the suite's name for an argument to the engine's.
    #[serde(default)]
    pub arguments: BTreeMap<String, String>,
}

/// Stops all work, and lets go of the folders.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Close {}
