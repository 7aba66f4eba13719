//! What holds in every run, whatever the case says.

use std::collections::BTreeMap;

use harnesscheck_protocol::harness::{META_TARGET, META_WORK_ID, State, Verification};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Detail, holds_a_secret};

use super::message::{describe_state, require};
use super::run::Run;
use crate::observed::Facts;
use crate::scenario::TARGET;

pub(super) fn judge_invariants(run: Run<'_>) -> Vec<Mismatch> {
    let mut wrong = judge_work_identities(run);
    wrong.extend(leaks(run.facts).map(|leak| Mismatch::new("secrets kept (Harness §13)", leak)));
    let a_verifier_ran = run.verifier_calls().any(|call| call.answered.is_some());
    let mut ids = BTreeMap::new();
    for (label, found) in &run.facts.evaluations {
        if let Some(other) = found.id.as_ref().ok().and_then(|id| ids.insert(id, label)) {
            let expected = format!("an id each for {other} and {label}");
            wrong.push(Mismatch::new(expected, "one id for both"));
        }
        if let State::Completed { verification, .. } = found.state {
            let holds = a_verifier_ran || verification == Verification::Unverified;
            let expected = format!("{label} unverified, as no Verifier ran (Harness §5.4)");
            wrong.extend(require(holds, expected, "verified"));
        }
        if let Some(first) = &found.first_end {
            let expected = format!("{label} to stay {}", describe_state(first));
            let holds = is_same_end(first, &found.state);
            wrong.extend(require(holds, expected, describe_state(&found.state)));
        }
    }
    wrong
}

/// Harness §7: each effect has an identity, and no other effect has it.
fn judge_work_identities(run: Run<'_>) -> Vec<Mismatch> {
    let (mut first_deliveries, mut wrong) = (BTreeMap::new(), Vec::new());
    for call in &run.facts.log.calls {
        let Detail::Tool {
            arguments,
            target,
            served_by,
            ..
        } = &call.detail
        else {
            continue;
        };
        let name = &call.name;
        if target.as_ref() != Some(served_by) {
            let expected = format!("{META_TARGET} {served_by:?} in the _meta of {name}");
            wrong.push(Mismatch::new(expected, show(target)));
        }
        let tool = run.case.world.tools.get(name);
        let own = tool.map(|tool| tool.target.as_deref().unwrap_or(TARGET));
        if let Some(own) = own.filter(|own| own != served_by) {
            let expected = format!("{name} sent to its target, {own}");
            wrong.push(Mismatch::new(expected, format!("it sent to {served_by}")));
        }
        let Some(work_id) = call.work_id() else {
            let expected = format!("{META_WORK_ID} in the _meta of {name} (Harness §7)");
            wrong.push(Mismatch::new(expected, "none, or not a string"));
            continue;
        };
        let (first_name, first) = *first_deliveries.entry(work_id).or_insert((name, arguments));
        if first_name != name || !same(first, arguments) {
            let (work_id, first, second) = (show(&work_id), show(first), show(arguments));
            wrong.push(Mismatch::new(
                "a work id for one effect only (Harness §7)",
                format!("{work_id} for {first_name} {first} and {name} {second}"),
            ));
        }
    }
    wrong
}

fn leaks(facts: &Facts) -> impl Iterator<Item = &'static str> {
    let evaluations = facts.evaluations.values();
    let of_each = evaluations.map(|found| (&found.id, &found.state, &found.audit, &found.records));
    let records = (&facts.installs, &facts.mind, Vec::from_iter(of_each));
    let is_in_records = holds_a_secret(&format!("{records:?}"));
    let in_records = is_in_records.then_some("a credential in a failure or a record");
    facts.log.leaks.iter().copied().chain(in_records)
}

pub(super) fn is_same_end(first: &State, now: &State) -> bool {
    match (first, now) {
        (State::Completed { value: first, .. }, State::Completed { value: now, .. }) => {
            same(first, now)
        }
        (State::Failed { failure: first }, State::Failed { failure: now }) => {
            first.class == now.class
        }
        _ => first == now,
    }
}
