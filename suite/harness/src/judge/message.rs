//! The wording that mismatches share.

use harnesscheck_protocol::harness::{Failure, State, Wait};
use harnesscheck_reports::{Mismatch, clip, show};
use serde::Serialize;

use crate::observed::{Evaluation, Phase};

/// A mismatch, unless `holds`.
pub(super) fn require(
    holds: bool,
    expected: impl Into<String>,
    saw: impl Into<String>,
) -> Option<Mismatch> {
    (!holds).then(|| Mismatch::new(expected, saw))
}

/// All the items of a short list, and both ends of a long one.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        return "none".into();
    } else if items.len() > 16 {
        let gap = format!("… {} more …", items.len() - 12);
        items.splice(8..items.len() - 4, [gap]);
    }
    items.join(", ")
}

pub(super) fn either(choices: &[impl Serialize]) -> String {
    Vec::from_iter(choices.iter().map(|choice| show(choice).replace('"', ""))).join(" or ")
}

pub(super) fn describe(evaluation: &Evaluation) -> String {
    match &evaluation.id {
        Err((phase, failure)) => describe_failure(*phase, failure),
        Ok(_) => describe_state(&evaluation.state),
    }
}

pub(super) fn describe_all<'a>(evaluations: impl IntoIterator<Item = &'a Evaluation>) -> String {
    Vec::from_iter(evaluations.into_iter().map(describe)).join("; ")
}

pub(super) fn describe_state(state: &State) -> String {
    match state {
        State::Running => "running".into(),
        State::Waiting(Wait::Approval { tool, .. }) => format!("waiting for approval of {tool}"),
        State::Waiting(Wait::Reconciliation) => "waiting for reconciliation".into(),
        State::Completed { value, .. } => format!("completed with {}", show(value)),
        State::Failed { failure } => describe_failure(Phase::Run, failure),
        State::Cancelled => "cancelled".into(),
        State::Unknown => "unknown to the runtime".into(),
    }
}

pub(super) fn describe_failure(phase: Phase, failure: &Failure) -> String {
    let how = match phase {
        Phase::Install => "refused at install",
        Phase::Start => "refused at start",
        Phase::Run => "failed",
    };
    let (class, message) = (either(&[failure.class]), clip(&failure.message, 400));
    format!("{how} as {class}: {message}")
}
