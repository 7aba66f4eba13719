//! What holds in every run, whatever the case says.

use std::collections::BTreeMap;

use harnesscheck_protocol::harness::{META_TARGET, META_WORK_ID, State, Verification};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Detail, holds_a_secret};

use super::evaluation::describe_state;
use super::{Judge, require};
use crate::TARGET;

impl Judge<'_> {
    pub(super) fn broken_invariants(&self) -> Vec<Mismatch> {
        let mut broken = self.work_identities();
        broken.extend(
            self.leaks()
                .map(|leak| Mismatch::new("secrets kept (Harness §13)", leak)),
        );
        let mut ids = BTreeMap::new();
        for (label, seen) in &self.seen.evaluations {
            if let Some(other) = seen.id.as_ref().ok().and_then(|id| ids.insert(id, label)) {
                let expected = format!("an id each for {other} and {label}");
                broken.push(Mismatch::new(expected, "one id for both"));
            }
            if let State::Completed { verification, .. } = seen.state {
                broken.extend(require(
                    verification == Verification::Unverified
                        || self.verifier_calls().any(|call| call.answered.is_some()),
                    || {
                        let expected =
                            format!("{label} unverified, as no Verifier ran (Harness §5.4)");
                        (expected, "verified".into())
                    },
                ));
            }
            if let Some(first) = &seen.first_end {
                broken.extend(require(is_same_end(first, &seen.state), || {
                    let expected = format!("{label} to stay {}", describe_state(first));
                    (expected, describe_state(&seen.state))
                }));
            }
        }
        broken
    }

    /// Harness §7: each effect has an identity, and no other effect has it.
    fn work_identities(&self) -> Vec<Mismatch> {
        let mut broken = Vec::new();
        let mut first_deliveries = BTreeMap::new();
        for call in &self.seen.log.calls {
            let Detail::Tool {
                arguments,
                work_id,
                target,
                served_by,
                ..
            } = &call.detail
            else {
                continue;
            };
            let name = &call.name;
            broken.extend(require(target.as_ref() == Some(served_by), || {
                (
                    format!("{META_TARGET} {served_by:?} in the _meta of {name}"),
                    show(target),
                )
            }));
            if let Some(tool) = self.scenario.world.tools.get(name) {
                let own = tool.target.as_deref().unwrap_or(TARGET);
                broken.extend(require(served_by == own, || {
                    (
                        format!("{name} sent to its target, {own}"),
                        format!("it sent to {served_by}"),
                    )
                }));
            }
            let Some(work_id) = work_id else {
                let expected = format!("{META_WORK_ID} in the _meta of {name} (Harness §7)");
                broken.push(Mismatch::new(expected, "none, or not a string"));
                continue;
            };
            let (first_name, first) = *first_deliveries.entry(work_id).or_insert((name, arguments));
            broken.extend(require(
                first_name == name && same(first, arguments),
                || {
                    let both = format!(
                        "{first_name} {} and {name} {}",
                        show(first),
                        show(arguments)
                    );
                    (
                        "a work id for one effect only (Harness §7)".into(),
                        format!("{} for {both}", show(work_id)),
                    )
                },
            ));
        }
        broken
    }

    fn leaks(&self) -> impl Iterator<Item = &'static str> {
        let seen = self.seen;
        let evaluations = seen
            .evaluations
            .values()
            .map(|it| (&it.id, &it.state, &it.audit, &it.records));
        let records = format!(
            "{:?} {:?} {:?}",
            seen.installs,
            seen.mind,
            Vec::from_iter(evaluations)
        );
        let in_records =
            holds_a_secret(&records).then_some("a credential in a failure or a record");
        seen.log.leaks.iter().copied().chain(in_records)
    }
}

fn is_same_end(first: &State, now: &State) -> bool {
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
