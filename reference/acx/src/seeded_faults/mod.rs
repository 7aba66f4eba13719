//! Seeded faults, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the tool's logic. Each waives one rule, or changes a request, an answer, a
//! document or a written file.

mod cartridge;
pub(crate) mod change;
mod exchange;
mod hosting;

use harnesscheck_reference_common::SeededFault;
use harnesscheck_reference_common::seeded_faults::from_tables;

use crate::rule::{Category, Rule};
use change::Change;

pub(crate) fn all() -> Vec<SeededFault<Change>> {
    // No required case has a host act on a rule of the other categories.
    let waivable = Rule::ALL.iter().filter(|rule| {
        matches!(
            rule.category(),
            Category::Tampered | Category::Invalid | Category::FalseLevel | Category::Downgrade
        )
    });
    let waivers = waivable.map(|&rule| {
        let name = format!("acx-allows-{}", rule.code());
        SeededFault::new(name, rule.clauses(), Change::Waive(rule))
    });
    let others = from_tables(
        "acx-",
        &[&cartridge::rows(), &hosting::rows(), &exchange::rows()],
    );
    waivers.chain(others).collect()
}
