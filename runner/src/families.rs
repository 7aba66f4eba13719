//! The one list of families.

use harnesscheck_corpus::Families;
use harnesscheck_engine::{AnyFamily, register};

pub(crate) const FAMILIES: &[&dyn AnyFamily] = &[
    register::<harnesscheck_suite_harness::Harness>(),
    register::<harnesscheck_suite_acx::Acx>(),
    register::<harnesscheck_suite_kapso::Kapso>(),
    register::<harnesscheck_suite_loop::AgentLoop>(),
];

/// The same, as the corpus sees them.
pub(crate) fn formats() -> Families {
    FAMILIES.iter().map(|family| *family as _).collect()
}
