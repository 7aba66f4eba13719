//! What a scenario's files hold once it has ended, beside what they were made from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use harnesscheck_protocol::acx::{Agent, Record};
use serde_json::{Map, Value};

use super::cartridge::Readable;

/// Every row of a cartridge, by its table and its key. The header's words are the one row of a table `header`.
pub(crate) type Contents = BTreeMap<(&'static str, String), Row>;

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) is_save: bool,
    /// A record has the fields of its payload, and a file has the `sha256` of its inflated bytes.
    pub(crate) fields: Map<String, Value>,
}

pub(crate) enum ReadBack {
    /// A document, a registry's file or a part of an image that was given, and now has other bytes or is gone.
    ChangedFile(PathBuf),
    /// A cartridge that was given, and whose bytes have changed.
    ChangedCartridge {
        before: Contents,
        after: Readable<Contents>,
    },
    Learned {
        records: Vec<Record>,
        after: Readable<Contents>,
    },
    Reindexed(Readable<Contents>),
    Stripped {
        source: Contents,
        copy: Readable<Contents>,
    },
    Exported {
        agent: Agent,
        includes_field_learned: bool,
        /// The SHA-256 of each of the agent's files, by its path in a cartridge.
        hashes: BTreeMap<String, String>,
        written: Readable<Contents>,
    },
    Indexed {
        /// The digest of each artifact of the registry, by its path.
        artifacts: BTreeMap<String, String>,
        index: Value,
    },
    /// The labels of the artifacts that were indexed, and are not in the site byte for byte.
    Unpublished(Vec<String>),
}
