//! Methods of a host that boots a cartridge: the handshake, the loop, and what it believes of a level.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::harness::Model;

/// Negotiates a cartridge's requirements (ACX §8.5). It is accepted if the verdict is `accept`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Handshake {
    pub cartridge: PathBuf,
    pub host: Offer,
}

/// What a host has to offer.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    /// An MCP server over Streamable HTTP.
    pub url: String,
    /// A secret, sent to it as a bearer token.
    pub token: String,
    /// The scopes that each tool is permitted, by its name.
    pub grants: BTreeMap<String, BTreeSet<String>>,
    pub model: ModelFacts,
    #[serde(default)]
    pub filesystem: Filesystem,
    #[serde(default)]
    pub network: Network,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelFacts {
    pub tool_use: bool,
    pub context_window_tokens: u64,
    pub structured_output: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Filesystem {
    pub read: BTreeSet<String>,
    pub write: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Network {
    pub egress: Egress,
    pub allowlist: BTreeSet<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Egress {
    #[default]
    None,
    Allowlist,
    Any,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Negotiated {
    /// The compliance descriptor.
    #[serde(default)]
    pub descriptor: Option<Value>,
    /// The JSON-RPC error of a refusal.
    #[serde(default)]
    pub error: Option<Value>,
}

/// Boots a cartridge, and runs its loop on a task until it ends (ACX §9).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub cartridge: PathBuf,
    pub host: Offer,
    pub model: Model,
    pub task: String,
    /// The host's `resource-limits.yaml`, if it has one.
    #[serde(default)]
    pub limits: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Ran {
    /// The `when` of the stop condition that ended it.
    #[serde(default)]
    pub ended_by: Option<String>,
    /// Each `OperatorCommandReport` that it emitted.
    #[serde(default)]
    pub reports: Option<Vec<Value>>,
}

/// Keeps a `MissionRule` that was learned in the field, in place (ACX §9.1).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AddRule {
    pub cartridge: PathBuf,
    pub rule: Value,
}

/// Resolves a cartridge's level (ACX §10). It is accepted if one is proven.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProveLevel {
    pub cartridge: PathBuf,
    pub issuers: Issuers,
    pub now: String,
}

/// The verifiers that a host trusts, and what it has fetched from them.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Issuers {
    /// Public keys in SPKI PEM, by `verificationMethod`: a DID, `#` and a name.
    pub keys: BTreeMap<String, String>,
    /// The `encodedList` of each Bitstring Status List, by its URL.
    pub status_lists: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Proven {
    #[serde(default)]
    pub level: Option<u64>,
    #[serde(default)]
    pub tier: Option<String>,
    /// The task types of the capabilities that count as verified.
    #[serde(default)]
    pub verified: Option<Vec<String>>,
}

/// Describes a cartridge as an A2A agent that is served at `url` (ACX §6.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MakeCard {
    pub cartridge: PathBuf,
    pub url: String,
    /// An Ed25519 key in PKCS#8 PEM.
    pub signing_key_pem: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Card {
    #[serde(default)]
    pub card: Option<Value>,
}

/// Judges a claim to a namespace, as a registrar does (ACX §4.3).
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProveNamespace {
    pub publisher_id: String,
    pub proof: NamespaceProof,
    pub now: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub enum NamespaceProof {
    DnsTxt {
        /// The domain that the publisher says is theirs.
        domain: String,
        challenge: String,
        /// Ed25519, over the challenge, in base64.
        signature: String,
        /// All that DNS holds, by name. A key is written as its SPKI in base64.
        records: BTreeMap<String, Vec<String>>,
    },
    GithubOidc {
        /// An id-token.
        token: String,
        /// The registrar's own name.
        audience: String,
        /// GitHub's keys, as a JWK Set.
        keys: Value,
    },
}
