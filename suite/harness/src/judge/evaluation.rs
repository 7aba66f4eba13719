//! Judging how each Evaluation ended, and what it was bound to.

use harnesscheck_protocol::harness::{self as wire, Class, State, Verification, Wait};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, clip, show};
use serde::Serialize;

use super::{Excuse, Extent, Judge, listed, require};
use crate::expect;
use crate::expect::{Expect, Phase};
use crate::seen::Evaluation;

impl Judge<'_> {
    pub(super) fn judge_evaluations(
        &self,
        expect: &Expect,
        extent: Extent,
        excuse: &Excuse<'_>,
    ) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        for (label, seen) in &self.seen.evaluations {
            let unsaid = expect::Evaluation::default();
            let wanted = expect.evaluations.get(label).unwrap_or(&unsaid);
            let is_excused = excuse.labels.contains(&&**label);
            let end = self
                .judge_end(label, seen, wanted, extent)
                .filter(|_| !is_excused);
            if let (Some(binding), Ok(id)) = (&wanted.binding, &seen.id) {
                mismatches.extend(self.judge_binding(label, id, seen, binding));
            }
            if let (Some(audit), None, false) = (&wanted.audit, &end, is_excused) {
                mismatches.extend(self.judge_audit(seen, audit));
            }
            if let (Some(records), None) = (&wanted.records, &end) {
                mismatches.extend(self.judge_records(seen, Some(records).filter(|_| !is_excused)));
            }
            let verified = wanted
                .verified
                .or((extent == Extent::Everything).then_some(false));
            if let (State::Completed { verification, .. }, Some(verified)) = (&seen.state, verified)
            {
                let expected = if verified {
                    Verification::Verified
                } else {
                    Verification::Unverified
                };
                mismatches.extend(require(*verification == expected, || {
                    (
                        format!("{label} {}", either(&[expected])),
                        either(&[verification]),
                    )
                }));
            }
            mismatches.extend(end);
        }
        mismatches
    }

    fn judge_end(
        &self,
        label: &str,
        seen: &Evaluation,
        wanted: &expect::Evaluation,
        extent: Extent,
    ) -> Option<Mismatch> {
        if let Some(failure) = &wanted.failure {
            return match seen.failure() {
                Some(found) => self.judge_failure(label, seen.package.as_deref(), failure, found),
                None => Some(Mismatch::new(
                    describe_wanted(label, failure),
                    describe(seen),
                )),
            };
        }
        let names_a_value = wanted.value.is_some() || wanted.value_has.is_some();
        let by_default =
            (names_a_value || extent == Extent::Everything).then_some(expect::State::Completed);
        let (holds, expected) = match wanted.state.or(by_default)? {
            expect::State::Any => return None,
            expect::State::Running => (seen.state == State::Running, "still running".to_owned()),
            expect::State::Waiting => {
                let waits = matches!(seen.state, State::Waiting(Wait::Approval { .. }));
                (waits, "waiting for approval".to_owned())
            }
            // Cancellation is a state in Harness §5.4 and a class of failure in Yao Semantics §10.
            expect::State::Cancelled => {
                let as_a_failure = seen
                    .failure()
                    .is_some_and(|(_, it)| it.class == Class::Cancelled);
                (
                    seen.state == State::Cancelled || as_a_failure,
                    "cancelled".to_owned(),
                )
            }
            expect::State::Completed => {
                let value = match &seen.state {
                    State::Completed { value, .. } => Some(value),
                    _ => None,
                };
                let holds = value.is_some_and(|value| {
                    wanted
                        .value
                        .as_ref()
                        .is_none_or(|wanted| same(wanted, value))
                        && wanted
                            .value_has
                            .as_ref()
                            .is_none_or(|it| value.to_string().contains(&it.0))
                });
                let exact = wanted
                    .value
                    .iter()
                    .map(|value| format!(" with {}", show(value)));
                let partial = wanted
                    .value_has
                    .iter()
                    .map(|it| format!(" with {:?} in its value", it.0));
                (
                    holds,
                    format!("completed{}", String::from_iter(exact.chain(partial))),
                )
            }
        };
        require(holds, || (format!("{label} {expected}"), describe(seen)))
    }

    /// Whether a refusal or a failure is of a kind that the case accepts, and says what it must.
    pub(super) fn judge_failure(
        &self,
        label: &str,
        package: Option<&str>,
        wanted: &expect::Failure,
        (phase, failure): (Phase, &wire::Failure),
    ) -> Option<Mismatch> {
        let said = format!("{} {}", failure.message, show(&failure.span)).to_lowercase();
        let words = &wanted.message_has;
        let lacking = if !wanted.class.contains(&failure.class) || !wanted.phase.contains(&phase) {
            describe_wanted(label, wanted)
        } else if wanted.code && failure.code.as_deref().is_none_or(str::is_empty) {
            "a diagnostic code".into()
        } else if !words.is_empty() && !words.iter().any(|it| said.contains(&it.0.to_lowercase())) {
            format!(
                "a message with one of: {}",
                listed(words.iter().map(|word| &word.0))
            )
        } else {
            return self.judge_span(package, wanted.at.as_ref()?, failure.span.as_ref());
        };
        Some(Mismatch::new(lacking, describe_failure(phase, failure)))
    }

    fn judge_span(
        &self,
        package: Option<&str>,
        text: &str,
        span: Option<&wire::Span>,
    ) -> Option<Mismatch> {
        let packages = self.scenario.packages.iter();
        let packages = packages.filter(|(label, _)| package.is_none_or(|named| named == *label));
        let mut places = Vec::new();
        for (file, source) in packages.flat_map(|(_, package)| package.sources()) {
            let lines = source
                .match_indices(text)
                .map(|(at, _)| source[..at].matches('\n').count());
            places.extend(lines.map(|above| (file.clone(), above as u64 + 1)));
        }
        let is_at = |(file, line): &(String, u64)| {
            span.is_some_and(|span| {
                span.line == *line && span.file.as_ref().is_none_or(|named| named.ends_with(file))
            })
        };
        require(places.iter().any(is_at), || {
            let places = places
                .iter()
                .map(|(file, line)| format!("{file} line {line}").trim().to_owned());
            let saw = span.map_or("no span".into(), show);
            (format!("a span at {text:?}: {}", listed(places)), saw)
        })
    }

    fn judge_binding(
        &self,
        label: &str,
        id: &str,
        seen: &Evaluation,
        wanted: &expect::Binding,
    ) -> Option<Mismatch> {
        // A package that was not installed has its own mismatch.
        let package = self.installed(&wanted.package)?;
        let expected = wire::Binding {
            evaluation: id.to_owned(),
            id: package.id.clone(),
            version: package.version.clone(),
            hash: package.hash.clone(),
            inherited_from: wanted.inherited_from.clone(),
        };
        require(seen.binding.as_ref() == Some(&expected), || {
            (
                format!("the Binding of {label} to be {}", show(&expected)),
                show(&seen.binding),
            )
        })
    }
}

/// How an Evaluation stands, for a message.
pub(crate) fn describe(seen: &Evaluation) -> String {
    match &seen.id {
        Err((phase, failure)) => describe_failure(*phase, failure),
        Ok(_) => describe_state(&seen.state),
    }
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

pub(super) fn describe_failure(phase: Phase, failure: &wire::Failure) -> String {
    let how = match phase {
        Phase::Install => "refused at install",
        Phase::Start => "refused at start",
        Phase::Run => "failed",
    };
    format!(
        "{how} as {}: {}",
        either(&[failure.class]),
        clip(&failure.message, 400)
    )
}

pub(super) fn describe_wanted(label: &str, wanted: &expect::Failure) -> String {
    format!(
        "{label} to fail as {}, at {}",
        either(&wanted.class),
        either(&wanted.phase)
    )
}

fn either(choices: &[impl Serialize]) -> String {
    Vec::from_iter(choices.iter().map(|choice| show(choice).replace('"', ""))).join(" or ")
}
