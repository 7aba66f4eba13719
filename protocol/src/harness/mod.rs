//! The methods of the `harness` family: the operations of a Harness runtime.

mod catalog;
mod deployment;
mod evaluation;
mod failure;
mod records;
mod verification;
mod workers;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use catalog::*;
pub use deployment::*;
pub use evaluation::*;
pub use failure::*;
pub use records::*;
pub use verification::*;
pub use workers::*;

/// The family's name in `initialize`.
pub const FAMILY: &str = "harness";

/// The key in a tool call's `_meta` that holds its stable work identity (Harness §7).
pub const META_WORK_ID: &str = "harnesscheck/workId";

/// The key in a tool call's `_meta` that holds the id of its Execution Target.
pub const META_TARGET: &str = "harnesscheck/target";

/// The key in a tool call's `_meta` that holds its fencing token, where several workers share a store.
pub const META_FENCE: &str = "harnesscheck/fence";

/// The result of a method that has nothing to report.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Done {}

/// The result of a method that the runtime may refuse.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Acceptance {
    Accepted,
    Refused { failure: Failure },
}

crate::methods::methods! {
    "harness/configure": Configure => Configured,
    "harness/authorize": Authorize => Done,
    "harness/recover": Recover => Done,
    "harness/close": Close => Done,
    "harness/install": Install => Installation,
    "harness/list": List => Catalog,
    "harness/set_default": SetDefault => Selection,
    "harness/start": Start => Activation,
    "harness/await": Await => State,
    "harness/approve": Approve => Done,
    "harness/cancel": Cancel => Done,
    "harness/binding": ReadBinding => Bound,
    "harness/mind": ReadMind => Mind,
    "harness/audit": ReadAudit => Audit,
    "harness/records": ReadRecords => Records,
    "harness/verify": Verify => Acceptance,
    "harness/invalidate": Invalidate => Acceptance,
    "harness/complete": Complete => Acceptance,
}

#[test]
fn what_a_verifier_is_given_has_a_schema() {
    crate::schemas::assert_committed("harness.submission", schemars::schema_for!(Submission));
}
