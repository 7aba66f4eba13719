//! Methods for what is exchanged: OCI images, workflows, Agent Graphs and registries.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Issuers, Trust};

/// Writes a cartridge as an OCI image layout, in the new folder `out` (ACX §11).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct WriteImage {
    pub cartridge: PathBuf,
    pub tag: String,
    pub out: PathBuf,
}

/// Verifies the images of an OCI layout, and the cartridges in them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct VerifyImage {
    pub layout: PathBuf,
}

/// Validates a `.cal.json` or an `.agent-graph.json`, and its signature if it has one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CheckDocument {
    pub document: PathBuf,
    /// Whether it must be fit to publish, and so signed.
    pub publish: bool,
    /// A trust registry.
    #[serde(default)]
    pub registry: Option<PathBuf>,
    pub now: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct CheckedDocument {
    /// Absent if it is unsigned, or was refused before a verdict.
    #[serde(default)]
    pub trust: Option<Trust>,
    /// As it was recomputed: `sha256:<hex>`.
    #[serde(default)]
    pub digest: Option<String>,
}

/// Writes a signed copy of a workflow or an Agent Graph.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SignDocument {
    pub document: PathBuf,
    pub publisher_id: String,
    pub signing_key_pem: String,
    pub signed_at: String,
    pub out: PathBuf,
}

/// Writes an unsigned draft that descends from a signed document (ACX §17.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Remix {
    pub document: PathBuf,
    pub id: String,
    pub version: String,
    pub out: PathBuf,
}

/// Staffs a workflow from these cartridges (ACX §14.2). It is accepted if the workflow is ready.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Staff {
    pub document: PathBuf,
    pub cartridges: Vec<PathBuf>,
    pub issuers: Issuers,
    pub now: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Staffed {
    /// The ROM digest of the cartridge that was chosen for each alias that has one.
    #[serde(default)]
    pub team: Option<BTreeMap<String, String>>,
}

/// Evaluates the condition of an edge (ACX §14.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Evaluate {
    pub condition: Value,
    pub variables: Map<String, Value>,
    /// The ids of the RAC items that are available.
    pub available: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Evaluated {
    #[serde(default)]
    pub holds: Option<bool>,
}

/// Runs a workflow, with these results in place of its agents' work.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Walk {
    pub document: PathBuf,
    /// For each task, the variables that it sets on each visit. After the last it sets none.
    pub results: BTreeMap<String, Vec<Map<String, Value>>>,
    /// The tasks that a person has approved.
    pub approved: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Walked {
    /// The tasks that ran, in order.
    #[serde(default)]
    pub tasks: Option<Vec<String>>,
    #[serde(default)]
    pub ended_by: Option<Halt>,
}

/// Why a walk stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Halt {
    /// An `end` or a `stop` event.
    End,
    Limit,
    Approval,
    /// No edge could be taken.
    Stuck,
}

/// Offers these event envelopes to the routes of an Agent Graph, in order (ACX §16.7.1).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Route {
    pub document: PathBuf,
    pub events: Vec<Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Routed {
    /// The `eventId` of each that was delivered, in order.
    #[serde(default)]
    pub delivered: Option<Vec<String>>,
    /// The `correlationId` of each convergence that had all its inputs.
    #[serde(default)]
    pub converged: Option<Vec<String>>,
}

/// Validates a registry folder, and writes its `index.json` (ACX §17.1).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BuildIndex {
    pub folder: PathBuf,
}

/// The publication gate's comparison of a proposed registry with the accepted one.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CompareRegistries {
    pub accepted: PathBuf,
    pub folder: PathBuf,
}

/// Builds a static Exchange from an indexed registry, in the new folder `out` (ACX §17.6).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BuildSite {
    pub folder: PathBuf,
    pub out: PathBuf,
}
