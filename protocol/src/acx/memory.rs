//! Memory records, and the methods on them (ACX §7).

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A memory record, with the specification's own field names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub source_type: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub portable: Option<bool>,
    #[serde(default)]
    pub codebase_fingerprint: Option<String>,
    #[serde(default)]
    pub repo_id: Option<String>,
    pub repo_label: String,
    pub project_label: String,
    pub timestamp: String,
    pub impact: Impact,
    pub xp_awarded: f64,
    pub tags: Vec<String>,
    /// Such as `artifactFingerprint`, `zone` and `foreign`.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// From the best to the worst.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    Positive,
    Neutral,
    Negative,
}

/// A repository as one organisation sees it. As a method, it asks for its fingerprint (ACX §7.2).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Codebase {
    /// The installation salt, in hex.
    pub salt: String,
    /// The URL of the git remote `origin`, if there is one.
    #[serde(default)]
    pub origin: Option<String>,
    pub root_commit: String,
    /// What people call it.
    pub label: String,
}

/// Asks for a record's `artifactFingerprint` (ACX §7.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FingerprintRecord {
    pub record: Record,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Fingerprint {
    #[serde(default)]
    pub fingerprint: Option<String>,
}

/// Merges two lists of transferable records (ACX §7.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Merge {
    pub existing: Vec<Record>,
    pub incoming: Vec<Record>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Merged {
    /// In any order.
    #[serde(default)]
    pub records: Option<Vec<Record>>,
}

/// Imports a cartridge's memory into a host that works on `codebase` and holds `native`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Import {
    pub cartridge: PathBuf,
    pub codebase: Codebase,
    pub native: Vec<Record>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    /// The host's own memory afterwards.
    #[serde(default)]
    pub native: Option<Vec<Record>>,
    /// What it holds apart.
    #[serde(default)]
    pub quarantined: Option<Vec<Record>>,
}

/// Embeds a record with `local-hash-128` (ACX §7.7).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Embed {
    pub record: Record,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Embedding {
    #[serde(default)]
    pub vector: Option<Vec<f32>>,
}
