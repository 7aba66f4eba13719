//! The handshake: who the implementation is, and what it claims.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The first request to every adapter process.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Initialize {
    /// The newest protocol version that the runner speaks.
    pub protocol_version: u32,
}

crate::methods::methods! {
    "initialize": Initialize => Initialized,
}

/// An adapter's identity and claims. All but `kill` must be the same in every process of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Initialized {
    /// The version that the adapter will speak: at most the runner's.
    pub protocol_version: u32,
    pub implementation: Implementation,
    /// The families that it implements, by name, such as `harness`.
    pub families: BTreeMap<String, Support>,
    /// Facts for the report, such as `storage`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kill: Option<Kill>,
}

/// The software under test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Implementation {
    pub name: String,
    pub version: String,
    /// A commit or a build id.
    #[serde(default)]
    pub revision: Option<String>,
}

/// What an implementation claims of one family.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Support {
    /// The optional features that it claims. Claiming one makes its cases required.
    #[serde(default)]
    pub features: BTreeSet<String>,
    /// The limits that it enforces, by name.
    #[serde(default)]
    pub limits: BTreeMap<String, u64>,
}

/// How to crash the parts of an implementation that are outside the adapter's process group.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Kill {
    /// Processes that get SIGKILL.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pids: Vec<u32>,
    /// A program and its arguments, run without a shell, that ends the implementation abruptly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    /// The same, to stop it where it is. `pids` get SIGSTOP.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub freeze: Vec<String>,
    /// The same, to let it go on. `pids` get SIGCONT.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wake: Vec<String>,
}
