//! Reports as Markdown: one run's summary, and a matrix of several implementations.

use crate::matrix::{Column, Table, tables};
use crate::{Cluster, Length, Report, Summary, clip, printable};

/// A CI page has room for only so much, and the HTML page has the rest.
const MOST_IN_FULL: usize = 8;
const MOST_LISTED: usize = 30;
const LENGTH: Length = Length::AtMost(30);
/// In one line.
const MOST_CHARACTERS: usize = 1000;

/// A code span, in which nothing is markup or a link. It also fits a table's cell.
fn code(text: &str) -> String {
    let text = printable(text)
        .replace('\n', " ")
        .replace('\\', "\u{29f5}")
        .replace('|', "\\|");
    let fence = fence(&text, 1);
    format!("{fence} {text} {fence}")
}

fn fence(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .fold(least, usize::max),
    )
}

fn tested(report: &Report) -> String {
    let it = &report.claim.implementation;
    code(
        format!(
            "{} {} {}",
            it.name,
            it.version,
            it.revision.as_deref().unwrap_or_default()
        )
        .trim_end(),
    )
}

fn steward(report: &Report) -> Option<String> {
    Some(code(&report.claim.suite.steward.as_ref()?.to_string()))
}

/// The verdict and the causes of the failures, for a CI job's page.
pub fn summary(report: &Report) -> String {
    let (claim, verdict) = (
        &report.claim,
        format!("{}{}", report.verdict, report.caveat_suffix()),
    );
    let shard = claim
        .shard
        .map_or(String::new(), |shard| format!(", shard {shard}"));
    let mut page = format!(
        "## {}: {verdict}\n\n{} at revision {}{shard}. Required cases: {}.\n",
        code(&claim.profile),
        tested(report),
        claim.revision,
        report.required()
    );
    page.extend(steward(report).map(|steward| format!("\nThe corpus is that of {steward}.\n")));
    page.extend(
        claim
            .problem
            .iter()
            .map(|problem| format!("\n{}\n", code(problem))),
    );
    page + &causes(report)
}

/// The first causes in full, and a line for each of the next.
fn causes(report: &Report) -> String {
    let (clusters, harmless): (Vec<_>, Vec<_>) = report
        .clusters()
        .into_iter()
        .partition(Cluster::fails_the_run);
    let mut page = String::new();
    for (number, cluster) in (1..).zip(&clusters).take(MOST_IN_FULL) {
        let example = cluster.example;
        let text = format!(
            "{}{}\n{}",
            cluster.details(),
            example.heading(),
            report.details(example, LENGTH)
        );
        let text = Vec::from_iter(text.lines().map(|line| clip(line, MOST_CHARACTERS))).join("\n");
        page += &format!(
            "\n### Cause {number} of {}: {}\n\n{}\n\n{fence}text\n{text}\n{fence}\n",
            clusters.len(),
            cluster.size(),
            code(&cluster.title()),
            fence = fence(&text, 3)
        );
    }
    if clusters.len() > MOST_IN_FULL {
        page += "\n### The other causes\n\n";
    }
    for (number, cluster) in (1..).zip(&clusters).take(MOST_LISTED).skip(MOST_IN_FULL) {
        let (id, title) = (code(&cluster.example.id), code(&cluster.title()));
        page += &format!("{number}. {}, such as {id}: {title}\n", cluster.size());
    }
    let (known, advisory): (Vec<_>, Vec<_>) = harmless
        .iter()
        .flat_map(Cluster::results)
        .partition(|result| result.required);
    let counts = [
        (
            clusters.len().saturating_sub(MOST_LISTED),
            "more causes are in `report.html`",
        ),
        (known.len(), "known failures are not shown"),
        (
            advisory.len(),
            "failures that are not required are not shown",
        ),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    page.extend(counts.map(|(count, what)| format!("\n{count} {what}.\n")));
    page
}

/// A table for each profile: a column for each report, under its label, and a row for each section.
pub fn matrix(all: &[Column]) -> String {
    let row = |head: &str, cells: Vec<String>| format!("| {head} | {} |\n", cells.join(" | "));
    let tables = tables(all).into_iter().map(
        |Table {
             profile,
             columns: own,
             rows,
         }| {
            let label = |column: &&Column| {
                code(&column.folder) + if column.is_ours { " (ours)" } else { "" }
            };
            let labels = own.iter().map(label).collect();
            let columns = Vec::from_iter(own.iter().map(|column| &column.report));
            let cells = |cell: fn(&Report) -> String| {
                Vec::from_iter(columns.iter().map(|report| cell(report)))
            };
            let mut table = row(&code(profile), labels) + &row("---", cells(|_| "---".into()));
            table += &row("Tested", cells(tested));
            table += &row(
                "Verdict",
                cells(|report| format!("**{}**{}", report.verdict, report.caveat_suffix())),
            );
            table += &row(
                "Revision",
                cells(|report| report.claim.revision.to_string()),
            );
            table += &row(
                "Corpus",
                cells(|report| {
                    code(&String::from_iter(
                        report.claim.suite.corpus_digest.chars().take(19),
                    ))
                }),
            );
            if columns.iter().any(|report| steward(report).is_some()) {
                table += &row(
                    "Steward",
                    cells(|report| steward(report).unwrap_or("none".into())),
                );
            }
            table += &row(
                "Required cases",
                cells(|report| report.required().to_string()),
            );
            for (name, sections) in rows {
                let summaries = sections
                    .iter()
                    .map(|section| section.as_ref().map(|section| section.summary));
                let cells = summaries.zip(&own).map(|(summary, column)| match summary {
                    Some(Summary { passed, total, .. }) if passed < total => {
                        format!("**{passed} of {total}**")
                    }
                    Some(Summary { total, .. }) => format!("all {total}"),
                    None if column.has_totals_only => "withheld".into(),
                    None => "none".into(),
                });
                table += &row(&code(name), cells.collect());
            }
            table
        },
    );
    Vec::from_iter(tables).join("\n")
}
