//! What the cases of a cause share, in words.

use std::collections::HashSet;

use harnesscheck_reports::counted;

use super::facets::{Facet, Kind};
use super::grouping::{Background, Suspect};

/// How many facets a cause names.
const MOST_SHARED: usize = 2;

/// The most telling of the facets that all of `members` have.
pub(super) fn in_words(
    members: &[usize],
    suspects: &[Suspect],
    background: &Background,
) -> Vec<String> {
    let [first, others @ ..] = members else {
        return Vec::new();
    };
    let all_have = |facet: &&Facet| {
        others
            .iter()
            .all(|at| suspects[*at].facets.contains(*facet))
    };
    let common = suspects[*first].facets.iter().filter(all_have);
    let mut scored =
        Vec::from_iter(common.map(|facet| (background.evidence(facet, members.len()), facet)));
    scored.retain(|(evidence, facet)| {
        let is_common =
            facet.kind == Kind::Family || background.passes_with(facet) * 2 > background.passed;
        *evidence > 0.0 && !others.is_empty() && !is_common
    });
    scored.sort_by(|(one, first), (other, second)| other.total_cmp(one).then(first.cmp(second)));
    let mut kinds = HashSet::new();
    scored.retain(|(_, facet)| {
        // One of each such pair nearly always follows from the other.
        kinds.insert(match facet.kind {
            Kind::Section => Kind::Clause,
            Kind::Reason => Kind::Traceback,
            kind => kind,
        })
    });
    let words = |(_, facet): &(f64, &Facet)| match background.passes_with(facet) {
        _ if facet.kind.is_seen() || background.passed == 0 => facet.to_string(),
        0 => format!("{facet}; every case that has it went wrong"),
        passes => format!(
            "{facet}; {} with it did not go wrong",
            counted(passes, "case")
        ),
    };
    scored.iter().take(MOST_SHARED).map(words).collect()
}
