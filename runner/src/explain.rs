//! `harnesscheck explain`: a case, a clause or a ruling, with all that it rests on.

use anyhow::bail;
use clap::Args;
use harnesscheck_corpus::{Case, Corpus, Profile, Ruling};
use harnesscheck_reports::{Clause, Labelled, RulingStatus, printable};

use crate::corpus::Source;
use crate::exit::Success;
use crate::references;
use crate::suggest;
use crate::terminal::say;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The id of a case, a clause or a ruling, or the end of one
    id: String,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn explain(options: &Options) -> Success {
    let (corpus, asked) = (options.source.or_here().load()?, &options.id);
    let others = corpus
        .clauses()
        .map(|clause| &*clause.id)
        .chain(corpus.rulings().map(|ruling| &*ruling.summary.id));
    let ids = Vec::from_iter(corpus.cases().iter().map(|case| &*case.id).chain(others));
    let endings = Vec::from_iter(
        ids.iter()
            .copied()
            .filter(|id| id.ends_with(&format!("/{asked}"))),
    );
    let id = match endings[..] {
        _ if ids.contains(&&**asked) => asked,
        [only] => only,
        [] => bail!(
            "there is no case, clause or ruling `{asked}`{}",
            suggest::did_you_mean(asked, ids)
        ),
        _ => bail!("`{asked}` ends several ids:\n{}", endings.join("\n")),
    };
    corpus
        .cases()
        .iter()
        .filter(|case| case.id == id)
        .for_each(|case| show_case(&corpus, case));
    for clause in corpus.clauses().filter(|clause| clause.id == id) {
        show_clause(&corpus, clause);
        corpus
            .rulings()
            .filter(|ruling| ruling.clauses.contains(&clause.id))
            .for_each(|ruling| show_ruling(&corpus, ruling));
        show_cases(&corpus, |case| case.clauses.contains(&clause.id));
    }
    for ruling in corpus.rulings().filter(|ruling| ruling.summary.id == id) {
        show_ruling(&corpus, ruling);
        show_cases(&corpus, |case| case.rulings.contains(&ruling.summary.id));
    }
    Ok(true)
}

fn show(kind: &str, id: &str, place: Option<(&str, usize)>, details: &Labelled) {
    let place = place.map_or(String::new(), |(file, line)| format!("   {file}:{line}"));
    say(format_args!(
        "{kind} {}\n{details}",
        printable(&format!("{id}{place}"))
    ));
}

fn profiles(corpus: &Corpus, has_it: impl Fn(&Profile) -> bool) -> String {
    Vec::from_iter(
        corpus
            .profiles()
            .iter()
            .filter(|profile| has_it(profile))
            .map(|profile| &*profile.name),
    )
    .join(", ")
}

fn standing(case: &Case) -> String {
    let mut words = vec![
        if case.advisory {
            "advisory"
        } else {
            "required"
        }
        .to_owned(),
    ];
    words.extend(
        case.features
            .iter()
            .map(|feature| format!("if {feature} is claimed")),
    );
    words.extend((case.since > 1).then(|| format!("since revision {}", case.since)));
    words.extend(
        case.retired
            .map(|revision| format!("retired in revision {revision}")),
    );
    words.join(", ")
}

fn show_case(corpus: &Corpus, case: &Case) {
    let mut details = Labelled::default();
    details
        .line("why", &case.why)
        .line("standing", &standing(case));
    details.line(
        "profiles",
        &profiles(corpus, |profile| {
            profile
                .at(case.since)
                .is_some_and(|pinned| pinned.includes(case))
        }),
    );
    if case.is_negative() {
        details.line(
            "control",
            "it passes only if the same scenario, without its `edit`, is accepted",
        );
    }
    show(
        "CASE",
        &case.id,
        Some((&case.file, case.line)),
        details.line("written", &corpus.text_of(case)),
    );
    corpus
        .clauses()
        .filter(|clause| case.clauses.contains(&clause.id))
        .for_each(|clause| show_clause(corpus, clause));
    corpus
        .rulings()
        .filter(|ruling| case.rulings.contains(&ruling.summary.id))
        .for_each(|ruling| show_ruling(corpus, ruling));
}

fn show_clause(corpus: &Corpus, clause: &Clause) {
    let mut details = Labelled::default();
    details
        .line("rule", &format!("{}: {}", clause.level, clause.rule))
        .line("source", &clause.source);
    if let Some(pin) = corpus.document_of(&clause.id) {
        details.line(
            "document",
            &format!("{}\n{}\n{}", pin.title, pin.source, pin.pin),
        );
    }
    details.line(
        "profiles",
        &profiles(corpus, |profile| profile.has_clause(&clause.id)),
    );
    if let Some(why) = &clause.untestable {
        details.line("untested", why);
    } else if clause.self_reported {
        details.line("evidence", "the adapter's word alone");
    }
    let mut faults = references::seeded_faults();
    faults.retain(|fault| fault.clauses.contains(&&*clause.id));
    if !faults.is_empty() {
        details.line(
            "faults",
            &Vec::from_iter(faults.iter().map(|fault| &*fault.name)).join(", "),
        );
    }
    show("CLAUSE", &clause.id, corpus.place_of(&clause.id), &details);
}

fn show_ruling(corpus: &Corpus, ruling: &Ruling) {
    let (summary, mut details) = (&ruling.summary, Labelled::default());
    details
        .line("question", &ruling.question)
        .line("decision", &summary.decision)
        .line("why", &ruling.why);
    let status = if summary.status == RulingStatus::Adopted {
        "adopted"
    } else {
        "proposed"
    };
    details.line(
        "standing",
        &format!(
            "{status}; its cases are {}",
            if ruling.is_advisory {
                "advisory"
            } else {
                "required"
            }
        ),
    );
    ruling
        .discussion
        .iter()
        .fold(&mut details, |details, link| details.line("see", link));
    show(
        "RULING",
        &summary.id,
        corpus.place_of(&summary.id),
        &details,
    );
}

fn show_cases(corpus: &Corpus, cites_it: impl Fn(&Case) -> bool) {
    let lines = corpus
        .cases()
        .iter()
        .filter(|case| cites_it(case))
        .map(|case| format!("\n  {}  ({})", case.id, standing(case)));
    let lines = String::from_iter(lines);
    say(printable(&format!(
        "CASES{}",
        if lines.is_empty() { "\n  none" } else { &lines }
    )));
}
