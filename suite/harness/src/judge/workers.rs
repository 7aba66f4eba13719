//! What holds among several workers, and what a runtime says to the requests that it may refuse.

use harnesscheck_protocol::harness::{Acceptance, Class, META_FENCE};
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::Call;

use super::message::{listed, require};
use super::run::Run;
use crate::scenario::expect::{Answer, Expect};

pub(super) fn judge_leases(run: Run<'_>) -> impl Iterator<Item = Mismatch> {
    let calls = &run.facts.log.calls;
    let deliveries = calls.iter().enumerate();
    let deliveries = deliveries.filter(move |(_, call)| run.case.has_workers && call.is_tool());
    deliveries.filter_map(move |(index, call)| {
        if call.fence().is_none() {
            let expected = format!("{META_FENCE} in the _meta of {}", call.name);
            return Some(Mismatch::new(expected, "none, or not a whole number"));
        }
        let mut earlier = calls[..index].iter();
        judge_handover(run, earlier.rfind(|first| first.is_same_work(call))?, call)
    })
}

fn judge_handover(run: Run<'_>, first: &Call, again: &Call) -> Option<Mismatch> {
    let (name, holder, between) = (&again.name, &first.worker, first.arrived..again.arrived);
    let mut kills = run.facts.kills.iter();
    let was_lost = kills.any(|kill| kill.worker == *holder && between.contains(&kill.at));
    let was_unanswered = first.answered.is_none_or(|at| at > again.arrived);
    if was_unanswered && !was_lost && run.case.world.is_non_idempotent(name) {
        let sender = &again.worker;
        return Some(Mismatch::new(
            format!("{name} left to the worker that has it"),
            format!("it sent again by {sender}, while {holder} was alive and waited for it"),
        ));
    }
    // A worker's own retry may keep its token.
    let is_own_retry = !was_lost && *holder == again.worker;
    let (old, new) = (first.fence(), again.fence());
    let expected = format!("a fencing token above {} for {name} sent again", show(&old));
    let holds = new > old || (is_own_retry && new == old);
    require(holds, expected, show(&new))
}

pub(super) fn judge_answers(run: Run<'_>, expect: &Expect) -> Option<Mismatch> {
    let found = &run.facts.answers;
    let all_accepted = Vec::from_iter(found.iter().map(|_| Answer::Accepted));
    let by_default = run.is_over.then_some(&all_accepted);
    let wanted = expect.answers.as_ref().or(by_default)?;
    let fits = |pair: (&Answer, &Acceptance)| match pair {
        (Answer::Stale, Acceptance::Refused { failure }) => failure.class == Class::Stale,
        (Answer::Any, _)
        | (Answer::Accepted, Acceptance::Accepted)
        | (Answer::Refused, Acceptance::Refused { .. }) => true,
        _ => false,
    };
    let holds = wanted.len() == found.len() && wanted.iter().zip(found).all(fits);
    let expected = format!("these answers: {}", listed(wanted.iter().map(show)));
    require(holds, expected, listed(found.iter().map(show)))
}
