//! The inputs other than a cartridge, described as data.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use harnesscheck_protocol::acx::{Codebase, Filesystem, ModelFacts, Network, Record};
use harnesscheck_world::WorldConfig;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::recipe::Recipe;

/// The files of a registry, by label. They are written in the order of their labels.
pub(crate) type Folder = BTreeMap<String, Entry>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Host {
    pub(crate) world: WorldConfig,
    pub(crate) grants: BTreeMap<String, BTreeSet<String>>,
    pub(crate) model: ModelFacts,
    #[serde(default)]
    pub(crate) filesystem: Filesystem,
    #[serde(default)]
    pub(crate) network: Network,
}

/// A record, and the codebase in which it is learned.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    pub(crate) codebase: Codebase,
    pub(crate) record: Record,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Issuers {
    pub(crate) keys: BTreeMap<String, String>,
    /// The indices that are set in each list, by its URL.
    pub(crate) revoked: BTreeMap<String, Vec<usize>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Proof {
    Dns {
        domain: String,
        /// The key that signs, and what it signs if that is not the challenge.
        key: String,
        signs: Option<String>,
        /// The names of the keys that are published at each name.
        records: BTreeMap<String, Vec<String>>,
    },
    Oidc {
        header: Value,
        claims: Value,
        /// Laid over the claims once they are signed.
        forged: Option<Value>,
    },
}

/// How a layout differs from a right one.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Layout {
    /// Laid over the image's manifest, and over its layer.
    pub(crate) manifest: Option<Value>,
    pub(crate) layer: Option<Value>,
    /// The text of the config blob, and of a second layer.
    pub(crate) config: Option<String>,
    pub(crate) second_layer: Option<String>,
    /// A byte of the layer, outside the ROM, is changed once its digest is taken.
    pub(crate) damaged: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    /// An Agent Graph if it has `routes` or `actors`, and otherwise a workflow.
    pub(crate) json: Value,
    pub(crate) signing: Option<DocumentSigning>,
    /// An edit to its text, once that is signed and serialised.
    pub(crate) tamper: Option<[String; 2]>,
    /// It is indented, and not in canonical form.
    #[serde(default)]
    pub(crate) pretty: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DocumentSigning {
    pub(crate) key: Option<String>,
    pub(crate) publisher: Option<String>,
    /// Laid over the Statement before it is signed.
    pub(crate) statement: Option<Value>,
    /// Laid over the finished block.
    pub(crate) integrity: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) cartridge: Option<Recipe>,
    pub(crate) document: Option<Document>,
    pub(crate) json: Option<Value>,
    pub(crate) text: Option<String>,
    /// In the JSON file that is already at `path`, each string that equals the first becomes the second.
    pub(crate) repoint: Option<[String; 2]>,
    /// The file is written outside the folder, and this is a link to it.
    #[serde(default)]
    pub(crate) linked: bool,
    /// Its folder is moved out of the registry, and a link takes that folder's place.
    #[serde(default)]
    pub(crate) in_a_linked_folder: bool,
}
