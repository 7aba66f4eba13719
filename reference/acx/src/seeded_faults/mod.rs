//! Seeded faults, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the tool's logic. Each waives some checks, or changes a request, an answer, a
//! document or a written file.

mod awkward;
mod cartridge;
pub(crate) mod change;
mod database;
mod documents;
mod exchange;
mod hosting;
mod memory;
mod refusals;
mod writing;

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
        SeededFault::new(name, own_clause(rule), Change::Waive(rule))
    });
    let others = from_tables(
        "acx-",
        &[
            &cartridge::rows(),
            &writing::rows(),
            &memory::rows(),
            &hosting::rows(),
            &documents::rows(),
            &exchange::rows(),
            &refusals::rows(),
            &awkward::rows(),
        ],
    );
    waivers.chain(others).collect()
}

/// The clause that is misread by leaving `rule` out. Each of the rule's other clauses has a fault of its own.
fn own_clause(rule: Rule) -> &'static [&'static str] {
    match rule {
        // Only the scrub gate is required to find a private key.
        Rule::PrivateKey => &rule.clauses()[1..2],
        _ => &rule.clauses()[..1],
    }
}
