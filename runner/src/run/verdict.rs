//! What is printed of each report that is written.

use std::path::Path;

use harnesscheck_reports::{Labelled, Report, SigningKey, counted, printable, source_of};

use super::earlier::Changes;
use crate::terminal::say;

/// How many of the cases that were fixed, or that broke, are named.
const MOST_NAMED: usize = 3;

pub(super) fn show_verdict(
    report: &Report,
    changes: &Changes<'_>,
    folder: &Path,
    last_whole: Option<&Path>,
) {
    let (claim, mut details) = (&report.claim, Labelled::default());
    let results = || report.results.iter();
    details.line(
        "tested",
        &format!(
            "{} {}",
            claim.implementation.name, claim.implementation.version
        ),
    );
    details.line("required", &report.required().to_string());
    let advisory = report.advisory();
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
            report.unclaimed(),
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
    if let Some(delivery) = claim.delivery {
        details.line("delivery", &delivery.to_string());
    }
    add_changes(changes, &mut details);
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

fn add_changes(changes: &Changes<'_>, details: &mut Labelled) {
    for (label, ids) in [("fixed", &changes.fixed), ("broke", &changes.broke)] {
        let named = ids[..ids.len().min(MOST_NAMED)].join(", ");
        let link = if ids.len() > MOST_NAMED {
            ", such as"
        } else {
            ":"
        };
        if !ids.is_empty() {
            details.line(
                label,
                &format!("{}{link} {named}", counted(ids.len(), "case")),
            );
        }
    }
    if changes.unfixed > 0 {
        let count = counted(changes.unfixed, "case");
        details.line(
            "unfixed",
            &format!("{count}, which did not pass before either"),
        );
    }
}

pub(super) fn show_signer(key: &SigningKey, is_one_off: bool) {
    match is_one_off {
        true => say(
            "Signed with a one-off key, which proves nothing about who ran this; use --key to sign as yourself.",
        ),
        false => say(format_args!("Signed with the key {}.", key.public().id())),
    }
}
