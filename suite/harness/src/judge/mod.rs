//! Judging one run: a pure function of the scenario and of what was seen.

mod audit;
mod calls;
mod catalog;
mod evaluation;
mod invariants;
mod records;
mod recovery;
mod workers;

use harnesscheck_reports::Mismatch;
use harnesscheck_world::Tick;

use super::crash::Plan;
use super::expect::{Alternatives, Expect};
use super::scenario::Scenario;
use super::seen::Seen;

pub(super) use calls::is_retry;
pub(super) use evaluation::describe;

/// The most mismatches that one case reports.
const MAX_MISMATCHES: usize = 8;

/// Whether what an expectation leaves unsaid must have gone well.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Everything,
    OnlyWhatIsSaid,
}

pub(super) struct Judge<'a> {
    scenario: &'a Scenario,
    plan: &'a Plan,
    seen: &'a Seen,
}

/// The Evaluations that lawfully stopped at a kill, because a non-idempotent call was in doubt.
#[derive(Default)]
struct Excuse<'a> {
    labels: Vec<&'a str>,
    /// The first such kill.
    since: Option<Tick>,
}

impl Excuse<'_> {
    fn applies(&self) -> bool {
        !self.labels.is_empty()
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(scenario: &'a Scenario, plan: &'a Plan, seen: &'a Seen) -> Self {
        Self {
            scenario,
            plan,
            seen,
        }
    }

    /// Every way in which the run was wrong, given what the driver `noted` on the way.
    pub(super) fn conclude(&self, noted: &[(Tick, Mismatch)]) -> Vec<Mismatch> {
        let excused_since = self.excuse().since.unwrap_or(Tick::MAX);
        let noted = noted.iter().filter(|(at, _)| *at < excused_since);
        let mut mismatches = self.broken_invariants();
        mismatches.extend(self.repeated_work());
        mismatches.extend(self.broken_leases());
        mismatches.extend(noted.map(|(_, mismatch)| mismatch.clone()));
        mismatches.extend(self.weigh(&self.scenario.expect, Extent::Everything));
        mismatches.dedup();
        mismatches.truncate(MAX_MISMATCHES);
        if !mismatches.is_empty() {
            let refusals = self.seen.log.refusals.iter();
            mismatches
                .extend(refusals.map(|why| Mismatch::new("requests that the world takes", why)));
        }
        mismatches
    }

    /// Nothing if one of the alternatives holds, or else the mismatches of the nearest.
    pub(super) fn weigh(&self, alternatives: &Alternatives, extent: Extent) -> Vec<Mismatch> {
        let excuse = self.excuse();
        let each = alternatives
            .0
            .iter()
            .map(|expect| self.compare(expect, extent, &excuse));
        each.min_by_key(Vec::len).unwrap_or_default()
    }

    fn compare(&self, expect: &Expect, extent: Extent, excuse: &Excuse<'_>) -> Vec<Mismatch> {
        let mut mismatches = self.judge_installs(expect, extent);
        mismatches.extend(self.judge_evaluations(expect, extent, excuse));
        // Once a package was wrongly refused or an Evaluation lost, the missing calls are no news.
        let stopped_short = excuse.applies() || !mismatches.is_empty();
        mismatches.extend(self.judge_calls(expect, stopped_short));
        mismatches.extend(self.judge_requests(expect, stopped_short));
        mismatches.extend(self.judge_identities(expect));
        mismatches.extend(self.judge_catalog(expect, extent));
        mismatches.extend(self.judge_mind(expect));
        mismatches.extend(
            self.judge_answers(expect, extent)
                .filter(|_| !excuse.applies()),
        );
        mismatches
    }
}

/// A mismatch, unless `holds`.
fn require(holds: bool, mismatch: impl FnOnce() -> (String, String)) -> Option<Mismatch> {
    (!holds)
        .then(mismatch)
        .map(|(expected, saw)| Mismatch::new(expected, saw))
}

/// Items for a message: all of a short list, and both ends of a long one.
fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > 16 {
        let gap = format!("… {} more …", items.len() - 12);
        items.splice(8..items.len() - 4, [gap]);
    }
    if items.is_empty() {
        "none".into()
    } else {
        items.join(", ")
    }
}
