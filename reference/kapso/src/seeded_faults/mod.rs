//! Seeded faults: ways to make the reference wrong, to show that the cases notice.
//!
//! Each drops one rule of the checker, or changes what passes between the service and its caller, its
//! checker or the host.

mod change;
mod everywhere;
mod files;
mod loading;
mod sessions;
mod staging;

use harnesscheck_reference_common::SeededFault;
use harnesscheck_reference_common::seeded_faults::from_tables;

use crate::rule::Rule;
pub(crate) use change::Change;

/// The page asks for none of these, so no required case may notice their absence.
const OUR_OWN_RULES: [Rule; 14] = [
    Rule::TooLarge,
    Rule::LinkLoop,
    Rule::Repeated,
    Rule::StrayPage,
    Rule::BrokenLink,
    Rule::Portability,
    Rule::LetterCase,
    Rule::LostKey,
    Rule::NotExecutable,
    Rule::RelativePath,
    Rule::Unexpanded,
    Rule::DeadMatcher,
    Rule::Timeout,
    Rule::CredentialInCommand,
];

pub(crate) fn all() -> Vec<SeededFault<Change>> {
    let asked_for = Rule::ALL
        .iter()
        .filter(|rule| !OUR_OWN_RULES.contains(rule));
    let dropped = asked_for.map(|&rule| {
        let name = format!("kapso-no-{}-finding", rule.code());
        SeededFault::new(name, rule.clauses(), Change::DropRule(rule))
    });
    let others = from_tables(
        "kapso-",
        &[
            &loading::rows(),
            &staging::rows(),
            &sessions::rows(),
            &everywhere::rows(),
        ],
    );
    dropped.chain(others).collect()
}
