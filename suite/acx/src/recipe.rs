//! A cartridge, described as data.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Recipe {
    pub(super) application_id: i32,
    /// By default 1.0 with vec0 format 1, and the SAVE flag as the rows have it.
    pub(super) user_version: Option<i32>,
    pub(super) tables: BTreeMap<String, String>,
    /// The meta keys that the manifest leaves out.
    pub(super) unlisted_meta: BTreeMap<String, String>,
    #[serde(flatten)]
    pub(super) content: Content,
    pub(super) signing: Option<Signing>,
    #[serde(default)]
    pub(super) after_signing: Change,
    /// Rows of `attestations`, by id.
    #[serde(default)]
    pub(super) credentials: BTreeMap<String, super::credentials::Credential>,
    pub(super) damage: Option<Damage>,
}

/// Rows to write. Each replaces the row of its name.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Content {
    pub(super) meta: BTreeMap<String, String>,
    pub(super) files: BTreeMap<String, File>,
    /// By id.
    pub(super) memory: BTreeMap<String, Value>,
    /// By a label that is not stored.
    pub(super) capabilities: BTreeMap<String, Value>,
    /// Runs when the rows have been written, listed and indexed.
    pub(super) sql: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Change {
    #[serde(flatten)]
    pub(super) content: Content,
    /// Whether `objects` follows the change. It always does for the SAVE zone.
    #[serde(default)]
    pub(super) relist: bool,
    /// Whether the unsigned copies of the manifest's hash follow it too.
    #[serde(default)]
    pub(super) rehash: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum File {
    Text(String),
    Described(Described),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Described {
    /// Goes before `text`, as YAML between lines of `---`.
    pub(super) frontmatter: Option<Value>,
    #[serde(default)]
    pub(super) text: String,
    pub(super) json: Option<Value>,
    /// Bytes that follow the text.
    #[serde(default)]
    pub(super) hex: String,
    pub(super) deflate: Option<Framing>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Framing {
    Raw,
    Zlib,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Signing {
    /// The name of the key that signs.
    pub(super) key: String,
    /// For the column `public_key_pem`; by default the signer's.
    pub(super) public_key: Option<String>,
    /// For the column and the envelope; by default the signer's.
    pub(super) keyid: Option<String>,
    pub(super) statement: Value,
    pub(super) payload_type: String,
    /// Laid over the Statement once it is signed.
    pub(super) forged: Option<Value>,
    /// Laid over the finished envelope.
    pub(super) envelope: Option<Value>,
    /// A key that nobody knows, whose signature comes first in the envelope.
    pub(super) cosigner: Option<String>,
    pub(super) style: Option<Style>,
}

/// A way of signing other than the usual one.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Style {
    UrlSafe,
    WithoutPae,
    WithoutKeyid,
    Utf16Order,
    Legacy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Damage {
    KeepBytes(u64),
    Become(String),
}
