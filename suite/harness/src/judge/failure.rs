//! Judging a refusal or a failure: whether it is of a kind that the case accepts, and says what it must.

use harnesscheck_protocol::harness::{Failure, Span};
use harnesscheck_reports::{Mismatch, show};

use super::message::{describe_failure, either, listed, require};
use super::run::Run;
use crate::observed::Phase;
use crate::scenario::expect::{self, Word};

pub(super) fn describe_wanted(subject: &str, wanted: &expect::Failure) -> String {
    let (classes, phases) = (either(&wanted.class), either(&wanted.phase));
    format!("{subject} to fail as {classes}, at {phases}")
}

pub(super) fn judge_failure(
    run: Run<'_>,
    subject: &str,
    package: Option<&str>,
    wanted: &expect::Failure,
    (phase, failure): (Phase, &Failure),
) -> Option<Mismatch> {
    let said = format!("{} {}", failure.message, show(&failure.span)).to_lowercase();
    let words = &wanted.message_has;
    let is_said = |word: &Word| said.contains(&word.0.to_lowercase());
    let expected = if !wanted.class.contains(&failure.class) || !wanted.phase.contains(&phase) {
        describe_wanted(subject, wanted)
    } else if let Some(parallel) = wanted.parallel.filter(|wanted| *wanted != failure.parallel) {
        format!("a failure with `parallel: {parallel}`")
    } else if wanted.code && failure.code.as_deref().is_none_or(str::is_empty) {
        "a diagnostic code".into()
    } else if !words.is_empty() && !words.iter().any(is_said) {
        format!("a message with one of: {}", listed(words))
    } else {
        return judge_span(run, package, wanted.at.as_ref()?, failure.span.as_ref());
    };
    Some(Mismatch::new(expected, describe_failure(phase, failure)))
}

fn judge_span(
    run: Run<'_>,
    package: Option<&str>,
    text: &str,
    span: Option<&Span>,
) -> Option<Mismatch> {
    let packages = run.case.packages.iter();
    let packages = packages.filter(|(label, _)| package.is_none_or(|named| named == *label));
    let (mut places, mut is_at_one) = (Vec::new(), false);
    for (file, source) in packages.flat_map(|(_, package)| package.sources()) {
        let in_file = span.filter(|span| span.file.iter().all(|named| named.ends_with(&file)));
        for (at, _) in source.match_indices(text) {
            let line = source[..at].matches('\n').count() as u64 + 1;
            is_at_one |= in_file.is_some_and(|span| span.line == line);
            places.push(format!("{file} line {line}").trim().to_owned());
        }
    }
    let expected = format!("a span at {text:?}: {}", listed(places));
    require(is_at_one, expected, span.map_or("no span".into(), show))
}
