//! A cartridge, described as data.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub(crate) application_id: i32,
    /// By default 1.0 with vec0 format 1, and the SAVE flag as the rows have it.
    pub(crate) user_version: Option<i32>,
    pub(crate) tables: BTreeMap<String, String>,
    /// The meta keys that the manifest leaves out.
    pub(crate) unlisted_meta: BTreeMap<String, String>,
    #[serde(flatten)]
    pub(crate) content: Content,
    pub(crate) signing: Option<Signing>,
    #[serde(default)]
    pub(crate) after_signing: Change,
    /// Rows of `attestations`, by id.
    #[serde(default)]
    pub(crate) credentials: BTreeMap<String, Credential>,
    pub(crate) damage: Option<Damage>,
}

/// Rows to write. Each replaces the row of its name.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Content {
    pub(crate) meta: BTreeMap<String, String>,
    pub(crate) files: BTreeMap<String, File>,
    /// By id.
    pub(crate) memory: BTreeMap<String, Value>,
    /// By a label that is not stored.
    pub(crate) capabilities: BTreeMap<String, Value>,
    /// Runs when the rows have been written, listed and indexed.
    pub(crate) sql: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    #[serde(flatten)]
    pub(crate) content: Content,
    /// Whether `objects` is updated to match the change. It always is for the SAVE zone.
    #[serde(default)]
    pub(crate) relist: bool,
    /// Whether the unsigned copies of the manifest's hash are updated too.
    #[serde(default)]
    pub(crate) rehash: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum File {
    Text(String),
    Described(Described),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Described {
    /// Goes before `text`, as YAML between lines of `---`.
    pub(crate) frontmatter: Option<Value>,
    #[serde(default)]
    pub(crate) text: String,
    pub(crate) json: Option<Value>,
    /// Bytes that follow the text.
    #[serde(default)]
    pub(crate) hex: String,
    pub(crate) deflate: Option<Framing>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Framing {
    Raw,
    Zlib,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signing {
    /// The name of the key that signs.
    pub(crate) key: String,
    /// For the column `public_key_pem`; by default the signer's.
    pub(crate) public_key: Option<String>,
    /// For the column and the envelope; by default the signer's.
    pub(crate) keyid: Option<String>,
    pub(crate) statement: Value,
    pub(crate) payload_type: String,
    /// Laid over the Statement once it is signed.
    pub(crate) forged: Option<Value>,
    /// Laid over the finished envelope.
    pub(crate) envelope: Option<Value>,
    /// A key that nobody knows, whose signature comes first in the envelope.
    pub(crate) cosigner: Option<String>,
    pub(crate) style: Option<SigningStyle>,
}

/// A way of signing other than the usual one.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SigningStyle {
    UrlSafe,
    WithoutPae,
    WithoutKeyid,
    Utf16Order,
    Legacy,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Damage {
    KeepBytes(u64),
    Become(String),
    /// An offset, and the bytes that are written there, in hex.
    Overwrite(u64, String),
}

/// A level credential (§10).
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Credential {
    /// With its `proof`, which the builder gives a `proofValue`. Without `evidence`, it gets one signed trajectory.
    pub(crate) json: Value,
    pub(crate) key: String,
    /// The key of its row in `attestations`, if that is not its name.
    pub(crate) att_id: Option<String>,
    /// Laid over that trajectory's item of `evidence`, before the credential is signed.
    pub(crate) evidence: Option<Value>,
    /// Items of `evidence` that follow the signed trajectory.
    #[serde(default)]
    pub(crate) more_evidence: Vec<Value>,
    /// Laid over it once it is signed.
    pub(crate) forged: Option<Value>,
}
