//! `harnesscheck diff`: what changed between two reports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Args;
use harnesscheck_reports::{CaseResult, Labelled, Outcome, Report, printable};
use serde::Serialize;
use serde_json::json;

use crate::cli::Format;
use crate::terminal::{say, say_json};
use crate::{Success, views};

#[derive(Args)]
#[group(skip)]
#[command(
    after_help = "It exits 1 if a required case that had passed no longer does. No signature is checked."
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
    required: bool,
    old: Option<Outcome>,
    new: Option<Outcome>,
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
    let changes = changes(old, new);
    if options.format == Format::Json {
        say_json(&json!({"old": old.verdict, "new": new.verdict, "changes": changes}))?;
    } else {
        let mut claims = Labelled::default();
        for (label, Report { claim, .. }, headline) in
            [("old", old, old.headline()), ("new", new, new.headline())]
        {
            let (name, version) = (&claim.implementation.name, &claim.implementation.version);
            claims.line(
                label,
                &format!(
                    "{headline}\n{name} {version}, revision {}, corpus {:.19}",
                    claim.revision, claim.suite.corpus_digest
                ),
            );
        }
        let word = |outcome: Option<Outcome>| {
            json!(outcome)
                .as_str()
                .unwrap_or("absent")
                .replace('_', " ")
        };
        for Change {
            change,
            id,
            required,
            old,
            new,
        } in &changes
        {
            let (change, standing) = (
                format!("{change:?}").to_uppercase(),
                if *required { "" } else { ", not required" },
            );
            say(printable(&format!(
                "{change:<7} {id}  ({} → {}{standing})",
                word(*old),
                word(*new)
            )));
        }
        say(format_args!(
            "Cases that differ: {}\n{}",
            changes.len(),
            claims.to_string().trim_end()
        ));
    }
    Ok(!changes
        .iter()
        .any(|it| it.change == Kind::Broke && it.required))
}

fn changes<'a>(old: &'a Report, new: &'a Report) -> Vec<Change<'a>> {
    let [old, new] =
        [old, new].map(|report| BTreeMap::from_iter(report.results.iter().map(|it| (&*it.id, it))));
    let change = |id: &'a str| {
        let (old, new): (Option<&&CaseResult>, _) = (old.get(id), new.get(id));
        let (required, [was_required, is_required]) = (
            new.or(old)?.required,
            [old, new].map(|it| it.map(|it| it.required)),
        );
        let [old, new] = [old, new].map(|it| it.map(|it| it.outcome));
        let change = match (old, new) {
            (None, _) => Kind::Added,
            (_, None) => Kind::Removed,
            _ if old == new => (was_required != is_required).then_some(Kind::Changed)?,
            (Some(Outcome::Passed), _) => Kind::Broke,
            (
                Some(Outcome::Failed | Outcome::Errored | Outcome::Skipped),
                Some(Outcome::Passed),
            ) => Kind::Mended,
            _ => Kind::Changed,
        };
        Some(Change {
            change,
            id,
            required,
            old,
            new,
        })
    };
    let mut changes = Vec::from_iter(
        BTreeSet::from_iter(old.keys().chain(new.keys()))
            .into_iter()
            .filter_map(|id| change(id)),
    );
    changes.sort_by_key(|it| it.change);
    changes
}
