//! `harnesscheck list`: the profiles, or the cases of some.

use clap::Args;
use harnesscheck_corpus::{Case, Corpus};
use harnesscheck_reports::{printable, source_of};
use serde_json::{Value, json};

use crate::changelog::Changelog;
use crate::corpus;
use crate::corpus::Source;
use crate::exit::Success;
use crate::options::Format;
use crate::selection::Selection;
use crate::terminal::{say, say_json, warn};
use crate::topic::Topic;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Only the cases of this section (harness/5.2), clause or ruling
    #[arg(value_name = "ID", conflicts_with = "changed_in")]
    topic: Option<String>,
    /// List the cases of this profile, or of `all`. May be repeated
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// The clauses, rulings, invariants and cases that this revision added, retired or amended, each with its reason
    #[arg(long, value_name = "N", conflicts_with_all = ["revision", "filter", "skip", "shard"])]
    changed_in: Option<u32>,
    #[command(flatten)]
    source: Source,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub(crate) fn list(options: &Options) -> Success {
    let source = options.source.or_here();
    let corpus = corpus::keep(options.selection.corpus(&source, &options.profile)?);
    if options.profile.is_empty()
        && options.topic.is_none()
        && options.selection.is_everything()
        && options.changed_in.is_none()
    {
        return list_profiles(&corpus, options.format);
    }
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    if let Some(revision) = options.changed_in {
        let changelog = Changelog::of(&corpus, &source.lock()?, &profiles, revision)?;
        match options.format {
            Format::Human => changelog.show(),
            Format::Json => say_json(
                &json!({"changes": changelog.changes, "cases": as_json(&changelog.cases())}),
            )?,
        }
        return Ok(true);
    }
    let mut cases = options.selection.of(&corpus, &profiles)?;
    if let Some(asked) = &options.topic {
        let topic = Topic::find(&corpus, asked)?;
        cases.retain(|case| topic.has_case(case));
        if cases.is_empty() {
            let id = topic.id();
            warn(printable(&format!(
                "No selected case is of {id}. See `harnesscheck explain {id}`."
            )));
        }
    }
    match options.format {
        Format::Human => cases.iter().for_each(|case| say(printable(&line(case)))),
        Format::Json => say_json(&json!({"cases": as_json(&cases)}))?,
    }
    Ok(true)
}

fn as_json(cases: &[&Case]) -> Value {
    let cases = cases.iter().map(|case| {
        json!({
            "id": case.id, "file": case.file, "line": case.line, "why": case.why, "clauses": case.clauses,
            "rulings": case.rulings, "features": case.features, "advisory": case.advisory,
            "negative": case.is_negative(), "kills": case.kills(), "since": case.since, "retired": case.retired,
            "derived_from": source_of(&case.id),
        })
    });
    cases.collect()
}

fn line(case: &Case) -> String {
    let marks = [(case.advisory, "advisory"), (case.kills(), "kills")]
        .into_iter()
        .filter(|(applies, _)| *applies);
    let needs = case
        .features
        .iter()
        .map(|feature| format!("needs {feature}"));
    let since = (case.since > 1).then(|| format!("since revision {}", case.since));
    let retired = case
        .retired
        .map(|revision| format!("retired in revision {revision}"));
    match Vec::from_iter(
        marks
            .map(|(_, mark)| mark.to_owned())
            .chain(needs)
            .chain(since)
            .chain(retired),
    )
    .join(", ")
    {
        none if none.is_empty() => case.id.clone(),
        marks => format!("{}  ({marks})", case.id),
    }
}

fn list_profiles(corpus: &Corpus, format: Format) -> Success {
    let profiles = corpus.profiles().iter().map(|profile| {
        let cases = Vec::from_iter(corpus.cases_of(profile));
        let derived = cases.iter().filter(|case| case.is_derived());
        (profile, cases.len(), derived.count())
    });
    match format {
        Format::Human => profiles.for_each(|(profile, cases, derived)| {
            say(printable(&format!(
                "{:<20} {:>4} written and {derived:>3} derived cases  revision {}  {}",
                profile.name,
                cases - derived,
                profile.revision,
                profile.title
            )))
        }),
        Format::Json => {
            let profiles = profiles.map(|(profile, cases, derived)| {
                json!({
                    "name": profile.name, "title": profile.title, "family": profile.family,
                    "revision": profile.revision, "extends": profile.extends, "features": profile.features,
                    "cases": cases, "derived": derived,
                })
            });
            say_json(&json!({"profiles": Vec::from_iter(profiles)}))?;
        }
    }
    Ok(true)
}
