//! Durable state: the catalog, the Objectives' defaults, the Evaluations, their audit, and who is alive.

mod postgres;
mod sqlite;
mod storage;
mod tables;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_hns::Package;
use harnesscheck_protocol::harness::{self as wire, State};
use serde_json::{Value, json};

use crate::error::Result;
use crate::evaluation::{Entry, Evaluation};
use crate::workers::Claims;
pub(crate) use sqlite::Sqlite;
pub use storage::Storage;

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
    pub(crate) fn new(key: &str) -> Self {
        Self {
            key: key.to_owned(),
            read: 0,
            revision: 0,
            content: json!({}),
        }
    }

    pub(crate) fn change(&mut self, content: Value) {
        (self.revision, self.content) = (self.revision + 1, content);
    }
}

/// Each method is atomic.
pub(crate) trait Store: Send {
    /// Adds the package unless its id and version are taken, and gives what they name from now on.
    fn register(&mut self, package: Package) -> Result<wire::Package>;

    /// In the order of installation.
    fn catalog(&mut self) -> Result<Vec<wire::Package>>;

    fn package(&mut self, hash: &str) -> Result<Option<Arc<Package>>>;

    fn set_default(&mut self, objective: &str, hash: &str) -> Result<()>;

    /// The hash of the Objective's default package.
    fn default_of(&mut self, objective: &str) -> Result<Option<String>>;

    /// Stores the record, its new audit entries and what it changed of `shared`. If any of them was committed since it
    /// was read, nothing is stored, and the error is a conflict.
    fn commit(
        &mut self,
        evaluation: &mut Evaluation,
        shared: &[Shared],
        outlasts: Outlasts,
    ) -> Result<()>;

    fn evaluation(&mut self, id: &str) -> Result<Option<Evaluation>>;

    fn state(&mut self, id: &str) -> Result<Option<State>>;

    /// Each Evaluation that is not over, with where its work is.
    fn open_claims(&mut self) -> Result<Vec<(String, Claims)>>;

    fn audit(&mut self, id: &str) -> Result<Vec<Entry>>;

    fn agent(&mut self) -> Result<String>;

    fn shared(&mut self, key: &str) -> Result<Shared>;

    /// Keeps the leases of `holder` for so long, by the store's clock.
    fn renew(&mut self, holder: &str, lease: Duration) -> Result<()>;

    fn live_workers(&mut self) -> Result<BTreeSet<String>>;
}
