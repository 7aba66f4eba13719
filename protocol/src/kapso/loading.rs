//! The methods of `kapso-check`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Machine, Module, Raised};

/// `kapso harness check REFERENCE`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub machine: Machine,
    pub reference: String,
}

/// What `check` printed, or the error that stopped it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub exit_code: i32,
    /// The summary line, as printed.
    #[serde(default)]
    pub summary: Option<String>,
    #[serde(default)]
    pub findings: Option<Vec<Finding>>,
    #[serde(default)]
    pub error: Option<Raised>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    /// Relative to the harness.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Of a need: the modules that need it, in any order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modules: Option<Vec<Module>>,
    /// The rest of the finding, with any advice.
    pub message: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Fail,
    Warn,
    Needs,
}

/// `load_harness(REFERENCE)`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Load {
    pub machine: Machine,
    pub reference: String,
    /// The argument of `missing_for`.
    pub missing_for: Vec<Module>,
}

/// One of the two is set.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Loaded {
    #[serde(default)]
    pub harness: Option<Harness>,
    #[serde(default)]
    pub error: Option<Raised>,
}

/// What the loaded harness says of itself.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Harness {
    #[serde(flatten)]
    pub identity: Identity,
    /// Absolute.
    pub path: PathBuf,
    pub label: String,
    /// `manifest.module(NAME)`, for each of the seven.
    pub modules: BTreeMap<Module, Attachments>,
    /// The modules for which `has_content` is true, in any order.
    pub has_content: Vec<Module>,
    /// One text for each need, which names what is missing.
    pub missing: Vec<String>,
    pub missing_for: Vec<String>,
}

/// What every record carries.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    pub name: String,
    pub version: String,
    /// 64 hexadecimal digits.
    pub hash: String,
    pub source: String,
}

/// What a module lists, in manifest order.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Attachments {
    pub skills: Vec<String>,
    pub mcp_servers: Vec<String>,
    pub agents: Vec<String>,
    pub hooks: Vec<String>,
}

/// `kapso harness update REFERENCE`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    pub machine: Machine,
    pub reference: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Updated {
    #[serde(default)]
    pub error: Option<Raised>,
}
