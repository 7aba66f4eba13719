//! `harnesscheck diff`: what changed between two reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Args;
use harnesscheck_reports::{CaseResult, Labelled, Outcome, Report, printable};
use serde::Serialize;
use serde_json::json;

use crate::exit::Success;
use crate::options::Format;
use crate::terminal::{say, say_json};
use crate::views;

#[derive(Args)]
#[group(skip)]
#[command(
    after_help = "It exits 1 if a required case that had passed no longer does, or if the later run was cut \
                        short before it. No signature is checked."
)]
pub(crate) struct Options {
    /// The earlier report, or its folder
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Broke,
    Mended,
    Changed,
    Added,
    Removed,
}

#[derive(Serialize)]
struct Change<'a> {
    change: Kind,
    id: &'a str,
    /// In either report.
    required: bool,
    old: Option<Outcome>,
    new: Option<Outcome>,
    /// The feature that it needs, if only the earlier report claims that.
    #[serde(skip_serializing_if = "Option::is_none")]
    unclaimed: Option<&'a str>,
}

#[derive(Default)]
struct Comparison<'a> {
    changes: Vec<Change<'a>>,
    /// How many cases only one of the runs tried. They cannot be compared.
    not_tried: usize,
    has_regressed: bool,
}

pub(crate) fn diff(options: &Options) -> Success {
    let [old, new] = &views::read(&[options.old.clone(), options.new.clone()])?[..] else {
        bail!("a folder holds several profiles; name one profile's folder in each");
    };
    ensure!(
        old.claim.profile == new.claim.profile,
        "one report is of {}, and the other of {}",
        old.claim.profile,
        new.claim.profile
    );
    let comparison = compare(old, new);
    let Comparison {
        changes, not_tried, ..
    } = &comparison;
    match options.format {
        Format::Json => say_json(
            &json!({"old": old.verdict, "new": new.verdict, "changes": changes, "not_tried": not_tried}),
        )?,
        Format::Human => show(&comparison, old, new),
    }
    Ok(!comparison.has_regressed)
}

fn compare<'a>(old_report: &'a Report, new_report: &'a Report) -> Comparison<'a> {
    let [olds, news] = [old_report, new_report].map(|report| {
        BTreeMap::from_iter(report.results.iter().map(|result| (&*result.id, result)))
    });
    let (old_claim, new_claim) = (&old_report.claim, &new_report.claim);
    let mut comparison = Comparison::default();
    for id in BTreeSet::from_iter(olds.keys().chain(news.keys())) {
        let (old, new) = (olds.get(id).copied(), news.get(id).copied());
        let is_dropped = |feature: &&String| {
            old_claim.features.contains(*feature) && !new_claim.features.contains(*feature)
        };
        let unclaimed = new.and_then(|result| result.features.iter().find(is_dropped));
        let had_counted =
            old.is_some_and(|result| result.required && result.outcome == Outcome::Passed);
        let change = match (old, new) {
            (None, _) => Kind::Added,
            (_, None) => Kind::Removed,
            _ if had_counted && unclaimed.is_some() => Kind::Broke,
            (Some(old), Some(new))
                if (old.outcome == Outcome::NotRun) != (new.outcome == Outcome::NotRun) =>
            {
                comparison.not_tried += 1;
                comparison.has_regressed |= had_counted && new_claim.problem.is_some();
                continue;
            }
            (Some(old), Some(new)) => match kind_of_change(old, new) {
                Some(kind) => kind,
                None => continue,
            },
        };
        // Only a later revision may retire a case.
        let is_lost = change == Kind::Removed && new_claim.revision <= old_claim.revision;
        let required = old.into_iter().chain(new).any(|result| result.required);
        comparison.has_regressed |= (required && change == Kind::Broke) || (had_counted && is_lost);
        comparison.changes.push(Change {
            change,
            id,
            required,
            old: old.map(|result| result.outcome),
            new: new.map(|result| result.outcome),
            unclaimed: unclaimed.map(String::as_str),
        });
    }
    comparison.changes.sort_by_key(|change| change.change);
    comparison
}

fn kind_of_change(old: &CaseResult, new: &CaseResult) -> Option<Kind> {
    match (old.outcome, new.outcome) {
        (before, now) if before == now => (old.required != new.required).then_some(Kind::Changed),
        (Outcome::Passed, _) => Some(Kind::Broke),
        (_, Outcome::Passed) => Some(Kind::Mended),
        _ => Some(Kind::Changed),
    }
}

fn show(comparison: &Comparison<'_>, old: &Report, new: &Report) {
    let word = |outcome: Option<Outcome>| {
        json!(outcome)
            .as_str()
            .unwrap_or("absent")
            .replace('_', " ")
    };
    for change in &comparison.changes {
        let kind = format!("{:?}", change.change).to_uppercase();
        let note = match change.unclaimed {
            Some(feature) => format!(", since the feature {feature} is no longer claimed"),
            None if change.required => String::new(),
            None => ", not required".into(),
        };
        say(printable(&format!(
            "{kind:<7} {}  ({} → {}{note})",
            change.id,
            word(change.old),
            word(change.new)
        )));
    }
    say(format_args!(
        "Cases that differ: {}",
        comparison.changes.len()
    ));
    if comparison.not_tried > 0 {
        say(format_args!(
            "Cases that only one run tried: {}",
            comparison.not_tried
        ));
    }
    let mut claims = Labelled::default();
    for (label, report) in [("old", old), ("new", new)] {
        let claim = &report.claim;
        let (name, version) = (&claim.implementation.name, &claim.implementation.version);
        let exam = format!(
            "revision {}, corpus {:.19}",
            claim.revision, claim.suite.corpus_digest
        );
        let problem = String::from_iter(claim.problem.iter().map(|problem| format!("\n{problem}")));
        claims.line(
            label,
            &format!("{}\n{name} {version}, {exam}{problem}", report.headline()),
        );
    }
    say(claims.to_string().trim_end());
}
