//! Durable state: the catalog, the Objectives' defaults, the Evaluations and their audit.

mod sqlite;

use std::sync::Arc;

use harnesscheck_hns::Package;
use harnesscheck_protocol::harness::{self as wire, Mind, State};

use crate::Result;
use crate::evaluation::{Entry, Evaluation};
pub(crate) use sqlite::Sqlite;

/// What a commit must outlast.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outlasts {
    /// The death of the process. After a power cut it may be gone, along with all that followed it.
    Kill,
    /// A power cut too, as must the record that a non-idempotent call is about to leave.
    PowerCut,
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

    /// Stores the record and appends its news to the audit, unless it was committed since it was read.
    fn commit(&mut self, evaluation: &mut Evaluation, outlasts: Outlasts) -> Result<()>;

    fn evaluation(&mut self, id: &str) -> Result<Option<Evaluation>>;

    fn state(&mut self, id: &str) -> Result<Option<State>>;

    /// The ids of the Evaluations that have not ended.
    fn unfinished(&mut self) -> Result<Vec<String>>;

    fn audit(&mut self, id: &str) -> Result<Vec<Entry>>;

    fn mind(&mut self) -> Result<Mind>;
}
