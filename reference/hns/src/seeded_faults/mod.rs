//! Seeded faults of the language, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the compiler's logic. Each waives one rule, loosens one limit, or rewrites the
//! text or the syntax going in, or the program coming out.

mod catalog;
pub(crate) mod change;
mod forms;
pub(crate) mod places;
mod rewrites;

use harnesscheck_reference_common::SeededFault;
use harnesscheck_reference_common::seeded_faults::from_tables;

use crate::compiler::Compiler;
use crate::rule::{Category, Rule};
use change::Change;

/// Each seeded fault, with the compiler that has it.
pub fn seeded_faults() -> Vec<SeededFault<Compiler>> {
    let waivable = Rule::ALL.iter().copied().filter(|rule| is_waivable(*rule));
    let waived = waivable.map(|rule| {
        let name = format!("allows-{}", rule.code());
        SeededFault::new(name, misread_clause(rule), Change::Waive(rule))
    });
    let all = waived.chain(from_tables(
        "",
        &[catalog::ROWS, forms::ROWS, places::ROWS, rewrites::ROWS],
    ));
    all.map(|fault| fault.map(Compiler::seeded_with)).collect()
}

/// The one clause that a compiler without `rule` has overlooked. A rule's other clauses have faults of their own.
fn misread_clause(rule: Rule) -> &'static [&'static str] {
    match rule {
        // Without it no Ref can be forged either, since no JSON decodes as one.
        Rule::Sealed => &["yao/6.1/sealed-types-stay-out"],
        _ => &rule.clauses()[..1],
    }
}

/// A limit is loosened instead.
fn is_waivable(rule: Rule) -> bool {
    // Without one of these, another rule refuses the same packages.
    let is_redundant = matches!(rule, Rule::Readable | Rule::RawNewline | Rule::StringsEnd);
    // Yao Core does not say what `objects` means, so no required case may notice these.
    let is_unspecified = matches!(rule, Rule::ObjectKind | Rule::ObjectBound);
    matches!(rule.category(), Category::Package | Category::Entry)
        && !is_redundant
        && !is_unspecified
}
