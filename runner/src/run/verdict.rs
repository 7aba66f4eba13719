//! What is printed of each report that is written.

use std::path::Path;

use harnesscheck_reports::{
    CaseResult, Labelled, Report, SigningKey, Summary, printable, source_of,
};

use crate::terminal::say;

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
    let advisory =
        Summary::of(results().filter(|result| !result.required && !is_unclaimed(result)));
    if advisory.total > 0 {
        details.line("advisory", &advisory.to_string());
    }
    let counts = [
        (
            "derived",
            results()
                .filter(|result| result.required && source_of(&result.id).is_some())
                .count(),
            "of the required cases are derived from written ones",
        ),
        (
            "unclaimed",
            results().filter(is_unclaimed).count(),
            "cases need a feature that it does not claim",
        ),
        (
            "known",
            results()
                .filter(|result| result.required && result.known_failure)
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
        .map(|group| printable(&format!("  {:<58}{}\n", group.name, group.summary)));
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
