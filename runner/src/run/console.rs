//! What a run prints once it is over.

use std::collections::BTreeMap;
use std::path::Path;

use harnesscheck_reports::{CaseResult, Labelled, Outcome, Report, SigningKey, Summary, printable};
use harnesscheck_suite::{Corpus, Examined, Limit, Profile, redact_known};

use super::{Attempt, Options};
use crate::terminal::say;

/// Every case that did not pass, with all that is needed to mend it.
pub(super) fn show_cases(
    attempt: &Attempt<'_>,
    corpus: &Corpus,
    profiles: &[&Profile],
    options: &Options,
) {
    let mut skipped: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for Examined { result, trace, .. } in attempt
        .examined
        .values()
        .filter(|_| attempt.claims.is_some())
    {
        let is_wrong = result.outcome.is_wrong();
        if result.outcome == Outcome::Skipped && result.required && !result.known_failure {
            skipped
                .entry(result.message.as_deref().unwrap_or_default())
                .or_default()
                .push(&result.id);
        } else if (options.trace && result.outcome != Outcome::NotRun)
            || (is_wrong && !result.known_failure)
        {
            let mut details = if is_wrong {
                result.details(corpus.clauses())
            } else {
                Labelled::default()
            };
            if options.trace {
                details.line("trace", &trace.join("\n"));
            } else {
                details.line("rerun", &rerun(result, profiles, options));
            }
            say(format_args!("{}\n{details}", result.heading()));
        }
    }
    for (cause, ids) in skipped {
        let more = if ids.len() > 1 {
            format!(" and {} more required cases", ids.len() - 1)
        } else {
            String::new()
        };
        say(format_args!(
            "SKIP {}{more}\n{}",
            ids[0],
            Labelled::default().line("cause", cause)
        ));
    }
    if let Some(problem) = &attempt.problem {
        say(format_args!(
            "ERROR\n{}{}",
            Labelled::default().line("cause", problem),
            attempt.last_output
        ));
    }
}

fn rerun(result: &CaseResult, profiles: &[&Profile], options: &Options) -> String {
    let profile = profiles
        .iter()
        .find(|profile| result.clauses.iter().all(|id| profile.has_clause(id)));
    let timeouts = &options.pace.timeouts;
    let unless = |value: f64, default: u64| (value != default as f64).then(|| value.to_string());
    let flags = [
        ("--profile", profile.map(|profile| profile.name.clone())),
        ("--adapter", options.adapter.as_deref().map(redact_known)),
        (
            "--corpus",
            options
                .source
                .folder
                .as_ref()
                .map(|folder| folder.display().to_string()),
        ),
        (
            "--revision",
            options.selection.revision.map(|it| it.to_string()),
        ),
        ("--timeout-scale", unless(timeouts.timeout_scale, 1)),
        (
            "--start-timeout",
            unless(timeouts.start_timeout, Limit::Start.default_seconds()),
        ),
        (
            "--recovery-timeout",
            unless(timeouts.recovery_timeout, Limit::Recovery.default_seconds()),
        ),
        (
            "--out",
            Some(options.output.for_reruns().display().to_string()),
        ),
        ("--filter", Some(result.id.clone())),
    ];
    let flags = flags.iter().filter_map(|(flag, value)| {
        Some(format!(
            " {flag} {}",
            shlex::try_quote(value.as_ref()?).ok()?
        ))
    });
    format!("harnesscheck{} --trace", String::from_iter(flags))
}

pub(super) fn show_verdict(report: &Report, folder: &Path, last_whole: Option<&Path>) {
    let (claim, mut details) = (&report.claim, Labelled::default());
    let is_unclaimed = |result: &&CaseResult| {
        result
            .features
            .iter()
            .any(|feature| !claim.features.contains(feature))
    };
    let results = || report.results.iter();
    details.line(
        "tested",
        &format!(
            "{} {}",
            claim.implementation.name, claim.implementation.version
        ),
    );
    details.line("required", &report.required().to_string());
    let advisory = Summary::of(results().filter(|it| !it.required && !is_unclaimed(it)));
    if advisory.total > 0 {
        details.line("advisory", &advisory.to_string());
    }
    let counts = [
        (
            "unclaimed",
            results().filter(is_unclaimed).count(),
            "cases need a feature that it does not claim",
        ),
        (
            "known",
            results()
                .filter(|it| it.required && it.known_failure)
                .count(),
            "of the required cases are known failures",
        ),
    ];
    for (label, count, what) in counts.into_iter().filter(|(_, count, _)| *count > 0) {
        details.line(label, &format!("{count} {what}"));
    }
    details.line("reports", &folder.display().to_string());
    if let Some(copy) = last_whole {
        details.line(
            "kept",
            &format!("the report of the last whole run, in {}", copy.display()),
        );
    }
    let groups = report
        .groups
        .iter()
        .map(|it| printable(&format!("  {:<58}{}\n", it.name, it.summary)));
    say(format_args!(
        "{}\n{}{details}",
        printable(&report.headline()),
        String::from_iter(groups)
    ));
}

pub(super) fn show_signer(key: &SigningKey, is_one_off: bool) {
    match is_one_off {
        true => say(
            "Signed with a one-off key, which proves nothing about who ran this; use --key to sign as yourself.",
        ),
        false => say(format_args!("Signed with the key {}.", key.public().id())),
    }
}
