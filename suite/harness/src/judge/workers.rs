//! What holds among several workers, and what a runtime says to the requests that it may refuse.

use harnesscheck_protocol::harness::{Acceptance, Class, META_FENCE};
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::Call;

use super::{Extent, Judge, listed, require};
use crate::expect::{Answer, Expect};

impl Judge<'_> {
    pub(super) fn broken_leases(&self) -> Vec<Mismatch> {
        if self.scenario.workers.is_empty() {
            return Vec::new();
        }
        let calls = &self.seen.log.calls;
        let broken = calls
            .iter()
            .enumerate()
            .filter(|(_, call)| call.is_tool())
            .filter_map(|(index, call)| {
                if call.fence().is_none() {
                    let expected = format!("{META_FENCE} in the _meta of {}", call.name);
                    return Some(Mismatch::new(expected, "none, or not a whole number"));
                }
                self.wrong_handover(
                    calls[..index].iter().rfind(|it| it.is_same_work(call))?,
                    call,
                )
            });
        broken.collect()
    }

    fn wrong_handover(&self, first: &Call, again: &Call) -> Option<Mismatch> {
        let mut losses = self
            .seen
            .kills
            .iter()
            .filter(|kill| kill.worker == first.worker);
        let was_lost = losses.any(|kill| (first.arrived..again.arrived).contains(&kill.at));
        let was_out = first
            .answered
            .is_none_or(|answered| answered > again.arrived);
        let name = &again.name;
        if was_out && !was_lost && self.scenario.world.is_non_idempotent(name) {
            let saw = format!(
                "it sent again by {}, while {} was alive and waited for it",
                again.worker, first.worker
            );
            return Some(Mismatch::new(
                format!("{name} left to the worker that has it"),
                saw,
            ));
        }
        // A worker's own retry may keep its token.
        let is_handover = was_lost || first.worker != again.worker;
        require(
            again.fence() > first.fence() || (!is_handover && again.fence() == first.fence()),
            || {
                (
                    format!(
                        "a fencing token above {} for {name} sent again",
                        show(&first.fence())
                    ),
                    show(&again.fence()),
                )
            },
        )
    }

    pub(super) fn judge_answers(&self, expect: &Expect, extent: Extent) -> Option<Mismatch> {
        let seen = &self.seen.answers;
        let all_accepted = Vec::from_iter(seen.iter().map(|_| Answer::Accepted));
        let wanted = expect
            .answers
            .as_ref()
            .or((extent == Extent::Everything).then_some(&all_accepted))?;
        let fits = |(wanted, seen): (&Answer, &Acceptance)| match (wanted, seen) {
            (Answer::Stale, Acceptance::Refused { failure }) => failure.class == Class::Stale,
            (Answer::Any, _)
            | (Answer::Accepted, Acceptance::Accepted)
            | (Answer::Refused, Acceptance::Refused { .. }) => true,
            _ => false,
        };
        require(
            wanted.len() == seen.len() && wanted.iter().zip(seen).all(fits),
            || {
                (
                    format!("these answers: {}", listed(wanted.iter().map(show))),
                    listed(seen.iter().map(show)),
                )
            },
        )
    }
}
