//! What is in a cartridge that the implementation wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Something that the implementation wrote, or the reason why it cannot be read.
pub(crate) type Readable<T> = Result<T, String>;

/// Each part is read alone, so that a broken one fails only the cases that are about it.
pub(crate) struct Cartridge {
    /// The ROM digest of the cartridge that this one was made from.
    pub(crate) given_digest: Option<String>,
    /// The bytes of the database, where a deleted row stays until a VACUUM.
    pub(crate) raw: Vec<u8>,
    pub(crate) files: BTreeMap<String, File>,
    pub(crate) rom: Readable<Rom>,
    pub(crate) signature: Readable<Signature>,
    /// The id of the key that should have signed.
    pub(crate) signer_keyid: String,
    /// Those of the envelope's signatures, and that of the column `keyid`.
    pub(crate) keyids: Readable<Vec<String>>,
    pub(crate) memory: Readable<Vec<MemoryRow>>,
    /// The rows that each of the scenario's queries gave.
    pub(crate) selected: BTreeMap<String, Readable<Value>>,
}

pub(crate) struct File {
    /// Inflated.
    pub(crate) bytes: Vec<u8>,
    /// Stock `sqlite3 -A` cannot extract such a file.
    pub(crate) is_raw_deflate: bool,
}

pub(crate) struct Rom {
    /// The hash of the manifest that `objects` gives.
    pub(crate) hex: String,
    /// The reference and the oid of each ROM row of `objects`.
    pub(crate) listed: Vec<(String, String)>,
    /// The oid of each object's present bytes, by its reference.
    pub(crate) live: BTreeMap<String, String>,
}

#[derive(Default)]
pub(crate) struct Signature {
    pub(crate) is_by_the_publisher: bool,
    pub(crate) payload_type: String,
    pub(crate) statement: Statement,
    /// The distinct values of the column `manifest_hash`.
    pub(crate) manifest_hashes: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Statement {
    #[serde(rename = "_type")]
    pub(crate) kind: Option<String>,
    pub(crate) subject: Vec<Subject>,
    pub(crate) predicate_type: Option<String>,
    pub(crate) predicate: Predicate,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Subject {
    /// By algorithm.
    pub(crate) digest: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Predicate {
    pub(crate) rom_digest: Option<String>,
    pub(crate) publisher_id: Option<String>,
    /// The fields that need only be there.
    #[serde(flatten)]
    pub(crate) other: Map<String, Value>,
}

pub(crate) struct MemoryRow {
    pub(crate) stored: Columns,
    /// The columns as they follow from the record in the payload.
    pub(crate) derived: Columns,
    /// The column `artifact_fingerprint`, and the record's own field.
    pub(crate) stored_fingerprints: [Option<String>; 2],
    pub(crate) derived_fingerprint: String,
}

#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Columns {
    pub(crate) id: Option<String>,
    pub(crate) zone: Option<String>,
    pub(crate) codebase_fingerprint: Option<String>,
    pub(crate) oid: Option<String>,
    pub(crate) payload: String,
}
