//! Durable state: the catalog, the Objectives' defaults, the Evaluations, their audit, and who is alive.

mod postgres;
mod postgres_tls;
mod sqlite;
mod storage;
mod tables;

use serde_json::{Value, json};

pub(crate) use sqlite::Sqlite;
pub use storage::Storage;
pub(crate) use tables::{Hooks, Store};

/// The key of the Agent's persistent Mind.
pub(crate) const MIND: &str = "mind";

/// What a commit must outlast.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outlasts {
    /// The death of the process. After a power cut it may be gone, along with all that followed it.
    Kill,
    /// A power cut too, as must the record that a non-idempotent call is about to leave.
    PowerCut,
}

/// What any Evaluation may change: the Mind, or an Objective.
pub(crate) struct Shared {
    key: String,
    /// The revision that was read.
    read: i64,
    pub(crate) revision: i64,
    pub(crate) content: Value,
}

impl Shared {
    /// With the revision and the content that are stored, if any are.
    pub(crate) fn new(key: &str, stored: Option<(i64, Value)>) -> Self {
        let (revision, content) = stored.unwrap_or((0, json!({})));
        Self {
            key: key.to_owned(),
            read: revision,
            revision,
            content,
        }
    }

    pub(crate) fn change(&mut self, content: Value) {
        (self.revision, self.content) = (self.revision + 1, content);
    }
}
