//! `harnesscheck explain`: a case, a clause, a ruling or a section, with all that it rests on.

use anyhow::Context;
use clap::Args;
use harnesscheck_corpus::{Case, Corpus, Document, Profile, Ruling, Transform};
use harnesscheck_engine::{Shown, change_between, lay_out};
use harnesscheck_reports::{Clause, Labelled, RulingStatus, printable, source_of};

use crate::corpus::{self, Source};
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::references;
use crate::terminal::say;
use crate::topic::{Topic, is_within};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The id of a case, a clause, a ruling or a section (harness/5.2), or the end of one
    id: String,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn explain(options: &Options) -> Success {
    let corpus = corpus::keep(options.source.or_here().load()?);
    let topic = Topic::find(&corpus, &options.id)?;
    match topic {
        Topic::Case(case) => {
            show_case(&corpus, case);
            return Ok(true);
        }
        Topic::Ruling(ruling) => show_ruling(&corpus, ruling),
        Topic::Clause(clause) => {
            show_clause(&corpus, clause);
            show_anchors(&corpus, clause)?;
        }
        Topic::Section(document, name) => {
            show_section(document, name);
            let mut clauses = Vec::from_iter(
                corpus
                    .clauses()
                    .filter(|clause| topic.has_clause(&clause.id)),
            );
            clauses.sort_by_key(|clause| corpus.place_of(&clause.id));
            for clause in clauses {
                show(
                    "CLAUSE",
                    &clause.id,
                    corpus.place_of(&clause.id),
                    &clause_details(&corpus, clause),
                );
            }
        }
    }
    corpus
        .rulings()
        .filter(|ruling| ruling.clauses.iter().any(|id| topic.has_clause(id)))
        .for_each(|ruling| show_ruling(&corpus, ruling));
    show_cases(&corpus, |case| topic.has_case(case));
    Ok(true)
}

fn show_section(document: &Document, name: &str) {
    let Document {
        key,
        title,
        source,
        pin,
        ..
    } = document;
    let mut details = Labelled::default();
    details.line("document", &format!("{title}\n{source}\n{pin}"));
    for (inner, note) in document
        .sections()
        .filter(|(inner, _)| is_within(inner, name))
    {
        if let Some(note) = note {
            details.line("no clause", &format!("§{inner}: {note}"));
        }
    }
    show("SECTION", &format!("{key}/{name}"), None, &details);
}

/// The sentences that a clause rests on.
fn show_anchors(corpus: &Corpus, clause: &Clause) -> anyhow::Result<()> {
    let mut lines = String::new();
    let is_its_family = |document: &&Document| {
        corpus
            .clauses_in(&document.family)
            .any(|own| own.id == clause.id)
    };
    for document in corpus.documents().filter(is_its_family) {
        let read = corpus
            .unchecked_anchors_of(document)
            .context("the corpus is invalid")?;
        for anchor in read
            .anchors
            .iter()
            .filter(|anchor| anchor.mark.clauses().contains(&clause.id))
        {
            lines += &format!(
                "\n  {} §{} {}",
                document.key, anchor.section, anchor.sentence
            );
        }
        for entry in read
            .elsewhere
            .iter()
            .filter(|entry| entry.clause == clause.id)
        {
            lines += &format!("\n  {}", entry.source);
        }
    }
    if !lines.is_empty() {
        say(printable(&format!("ANCHORS{lines}\n")));
    }
    Ok(())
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
    let place = |transform: &Transform| {
        format!("{}   {}:{}", transform.name, transform.file, transform.line)
    };
    if let Some((source, transform)) = source_of(&case.id).zip(case.transform()) {
        details.line(
            "derived",
            &format!("from {source}\nby {}", place(transform)),
        );
    }
    for invariant in case.invariants() {
        details.line(
            "invariant",
            &format!("{}\n{}", place(invariant), invariant.why),
        );
    }
    details.line("written", &corpus.text_of(case));
    let family = FAMILIES.iter().find(|family| family.name() == case.family);
    if let Some(shown) = family.and_then(|family| Shown::of(case, *family, case.least_limits())) {
        details.line("scenario", &lay_out(&shown.tested));
        if let Some(control) = &shown.control {
            details.line("change", &change_between(control, &shown.tested));
        }
    }
    if let Some(tested) = case.expanded().last() {
        details.line("expect", &lay_out(&tested.expect));
    }
    show("CASE", &case.id, Some((&case.file, case.line)), &details);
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
    let mut details = clause_details(corpus, clause);
    if let Some(pin) = corpus.document_of(&clause.id) {
        details.line(
            "document",
            &format!("{}\n{}\n{}", pin.title, pin.source, pin.pin),
        );
    }
    show("CLAUSE", &clause.id, corpus.place_of(&clause.id), &details);
}

fn clause_details(corpus: &Corpus, clause: &Clause) -> Labelled {
    let mut details = Labelled::default();
    details
        .line("rule", &format!("{}: {}", clause.level, clause.rule))
        .line("source", &clause.source);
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
    details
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
