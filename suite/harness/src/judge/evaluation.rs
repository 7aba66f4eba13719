//! Judging how each Evaluation ended, and what it was bound to.

use harnesscheck_protocol::harness::{Binding, Class, State, Verification, Wait};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};

use super::audit::judge_audit;
use super::failure::{describe_wanted, judge_failure};
use super::message::{describe, either, require};
use super::records::judge_records;
use super::run::Run;
use crate::observed::Evaluation;
use crate::scenario::expect::{self, Expect, Word};

/// Those that have lawfully `stopped` may have ended in any way.
pub(super) fn judge_evaluations(run: Run<'_>, expect: &Expect, stopped: &[&str]) -> Vec<Mismatch> {
    let (unsaid, mut wrong) = (expect::Evaluation::default(), Vec::new());
    for (label, found) in &run.facts.evaluations {
        let wanted = expect.evaluations.get(label).unwrap_or(&unsaid);
        let went_on = !stopped.contains(&&**label);
        let wrong_end = judge_end(run, label, found, wanted).filter(|_| went_on);
        if let Some(binding) = &wanted.binding {
            wrong.extend(judge_binding(run, label, found, binding));
        }
        if let (Some(audit), None) = (wanted.audit.as_ref().filter(|_| went_on), &wrong_end) {
            wrong.extend(judge_audit(run.facts, found, audit));
        }
        if let (Some(records), None) = (&wanted.records, &wrong_end) {
            wrong.extend(judge_records(run, found, went_on.then_some(records)).err());
        }
        if let State::Completed { verification, .. } = found.state
            && let Some(verified) = wanted.verified.or(run.is_over.then_some(false))
        {
            let holds = verified == (verification == Verification::Verified);
            let expected = format!("{label} {}verified", if verified { "" } else { "un" });
            wrong.extend(require(holds, expected, either(&[verification])));
        }
        if let Some((_, failure)) = found.failure().filter(|_| went_on) {
            let holds = !expect.never_fails_as.contains(&failure.class);
            let classes = either(&expect.never_fails_as);
            let expected = format!("{label} not to fail as {classes}");
            wrong.extend(require(holds, expected, describe(found)));
        }
        wrong.extend(wrong_end);
    }
    wrong
}

fn judge_end(
    run: Run<'_>,
    label: &str,
    found: &Evaluation,
    wanted: &expect::Evaluation,
) -> Option<Mismatch> {
    if let Some(wanted) = &wanted.failure {
        return match found.failure() {
            Some(failure) => judge_failure(run, label, found.package.as_deref(), wanted, failure),
            None => require(false, describe_wanted(label, wanted), describe(found)),
        };
    }
    let by_default = (wanted.names_a_value() || run.is_over).then_some(expect::State::Completed);
    let (holds, expected) = match wanted.state.or(by_default)? {
        expect::State::Any => return None,
        expect::State::Running => (found.state == State::Running, "still running".into()),
        expect::State::Waiting => (found.waits_for_approval(), "waiting for approval".into()),
        expect::State::Reconciling => {
            let holds = found.state == State::Waiting(Wait::Reconciliation);
            (holds, "waiting for reconciliation".into())
        }
        // Cancellation is a state in Harness §5.4 and a class of failure in Yao Semantics §10.
        expect::State::Cancelled => {
            let class = found.failure().map(|(_, failure)| failure.class);
            let holds = found.state == State::Cancelled || class == Some(Class::Cancelled);
            (holds, "cancelled".into())
        }
        expect::State::Completed => {
            let mut expected = "completed".to_owned();
            let value = match &found.state {
                State::Completed { value, .. } => Some(value),
                _ => None,
            };
            let mut holds = value.is_some();
            if let Some(exact) = &wanted.value {
                holds &= value.is_some_and(|value| same(exact, value));
                expected += &format!(" with {}", show(exact));
            }
            if let Some(Word(word)) = &wanted.value_has {
                holds &= value.is_some_and(|value| value.to_string().contains(word));
                expected += &format!(" with {word:?} in its value");
            }
            (holds, expected)
        }
    };
    require(holds, format!("{label} {expected}"), describe(found))
}

fn judge_binding(
    run: Run<'_>,
    label: &str,
    found: &Evaluation,
    wanted: &expect::Binding,
) -> Option<Mismatch> {
    // A package that was not installed has its own mismatch.
    let package = run.facts.installed(&wanted.package)?;
    let binding = Some(Binding {
        evaluation: found.id.clone().ok()?,
        id: package.id.clone(),
        version: package.version.clone(),
        hash: package.hash.clone(),
        inherited_from: wanted.inherited_from.clone(),
    });
    let expected = format!("the Binding of {label} to be {}", show(&binding));
    require(found.binding == binding, expected, show(&found.binding))
}
