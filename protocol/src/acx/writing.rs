//! Methods that write a cartridge, which the runner then opens itself.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Codebase, Record};

/// Makes a signed cartridge of an agent. The implementation supplies whatever else one needs.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Export {
    pub agent: Agent,
    /// An Ed25519 key in PKCS#8 PEM, made for this case.
    pub signing_key_pem: String,
    /// In RFC 3339.
    pub signed_at: String,
    pub include_field_learned: bool,
    /// Where to write. Nothing is there yet.
    pub out: PathBuf,
}

/// An agent as its author holds it, before the export boundary of ACX §7.4.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    pub publisher_id: String,
    pub artifact_id: String,
    pub artifact_version: String,
    /// Texts for `rom/knowledge/`, by file name.
    #[serde(default)]
    pub knowledge: BTreeMap<String, String>,
    /// Texts for `rom/skills/`, by their paths below it.
    #[serde(default)]
    pub skills: BTreeMap<String, String>,
    #[serde(default)]
    pub records: Vec<Record>,
    #[serde(default)]
    pub claims: Vec<Claim>,
}

/// What a capability record is to be minted from (ACX §6.2).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub task_type: String,
    /// Package URLs or plain names, not yet normalised.
    pub stack: Vec<String>,
    pub domain: String,
    /// The id of the memory record that it rests on.
    #[serde(default)]
    pub from_record: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Exported {
    /// The public key that signed, in SPKI PEM, from an exporter that makes its own key and can be given none.
    #[serde(default)]
    pub own_key_pem: Option<String>,
    /// The scrub gate's report, if it blocked the export.
    #[serde(default)]
    pub leaks: Option<Vec<Leak>>,
}

/// One match of the scrub gate (ACX §7.5).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Leak {
    /// For a file, a text that ends in its name.
    pub file: String,
    /// In bytes of UTF-8, from 0.
    #[serde(default)]
    pub byte_offset: Option<usize>,
    pub rule_id: String,
}

/// Strips a cartridge to its ROM (ACX §3.4). Accepting says that the hashes are equal.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Strip {
    pub cartridge: PathBuf,
    pub out: PathBuf,
}

/// Adds a field-learned record to a cartridge, in place.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Learn {
    pub cartridge: PathBuf,
    /// Where it was learned.
    pub codebase: Codebase,
    /// It has no tier yet.
    pub record: Record,
}

/// Does to a cartridge's `vectors`, in place, what the implementation does on import (ACX §7.6).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Reindex {
    pub cartridge: PathBuf,
}
