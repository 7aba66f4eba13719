//! Seeded faults. Each changes a request, a result or what passes one hook, and the engine's logic knows of none.

mod acp;
mod basic;
mod budget;
pub(crate) mod change;
mod chat;
mod deep;
mod project;
mod provider;

use harnesscheck_reference_common::SeededFault;
use harnesscheck_reference_common::seeded_faults::from_tables;

pub(crate) fn all() -> Vec<SeededFault<change::Change>> {
    from_tables(
        "loop-",
        &[
            basic::ROWS,
            budget::ROWS,
            provider::ROWS,
            deep::ROWS,
            acp::ROWS,
        ],
    )
}
