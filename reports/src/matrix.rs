//! Several reports side by side: for each profile, a column for each report and a row for each section.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use crate::section::{Section, sections};
use crate::{CaseResult, Outcome, Report, Summary, Verdict, clip, html};

/// The most that the page shows of one thing that was expected or seen.
const MOST_CHARACTERS: usize = 600;

/// One report of a matrix.
pub struct Column {
    /// The folder that was named for it. The HTML page, which is for publishing, does not show that.
    pub folder: String,
    pub report: Report,
    /// The id of the key whose signature holds, or else why none does.
    pub signer: Result<String, String>,
    /// Whether the implementation is that of whoever publishes the matrix.
    pub is_ours: bool,
    /// Whether nothing may be shown of which cases failed.
    pub has_totals_only: bool,
}

/// The columns of one profile.
pub(crate) struct Table<'a> {
    pub(crate) profile: &'a str,
    pub(crate) columns: Vec<&'a Column>,
    /// Each section that has a required case in a column that may show it, and its cell in each column.
    pub(crate) rows: Vec<(&'a str, Vec<Option<Section<'a>>>)>,
}

pub(crate) fn tables(all: &[Column]) -> Vec<Table<'_>> {
    let profiles = BTreeSet::from_iter(all.iter().map(|column| &*column.report.claim.profile));
    let table = |profile| {
        let columns = Vec::from_iter(
            all.iter()
                .filter(|column| column.report.claim.profile == profile),
        );
        let mut rows = Vec::<(&str, Vec<_>)>::new();
        for (at, column) in columns
            .iter()
            .enumerate()
            .filter(|(_, column)| !column.has_totals_only)
        {
            for section in sections(&column.report) {
                if section.summary.total > 0 {
                    let row = rows.iter().position(|(name, _)| *name == section.name);
                    let row = row.unwrap_or_else(|| {
                        rows.push((section.name, columns.iter().map(|_| None).collect()));
                        rows.len() - 1
                    });
                    rows[row].1[at] = Some(section);
                }
            }
        }
        Table {
            profile,
            columns,
            rows,
        }
    };
    profiles.into_iter().map(table).collect()
}

#[derive(Serialize)]
struct Cell<'a> {
    summary: Summary,
    verdict: Verdict,
    /// Its cases that were tried, and did not pass.
    unmet: Vec<&'a str>,
}

fn is_unmet(result: &CaseResult) -> bool {
    result.required && !matches!(result.outcome, Outcome::Passed | Outcome::NotRun)
}

/// One static page, with no script, that needs nothing else.
pub fn page(columns: &[Column]) -> Result<String, minijinja::Error> {
    let cell = |section: &Section<'_>| {
        let unmet = section.results.iter().filter(|result| is_unmet(result));
        json!(Cell {
            summary: section.summary,
            verdict: Verdict::of_required(section.summary),
            unmet: unmet.map(|result| &*result.id).collect(),
        })
    };
    let tables = tables(columns).into_iter().map(|table| {
        let rows = table.rows.iter().map(|(name, sections)| {
            let cells = sections.iter().map(|section| section.as_ref().map(cell));
            json!({"section": name, "cells": Vec::from_iter(cells)})
        });
        json!({
            "profile": table.profile,
            "columns": Vec::from_iter(table.columns.iter().copied().map(describe)),
            "rows": Vec::from_iter(rows),
        })
    });
    let values = context! {
        tables => Serde(Vec::from_iter(tables)),
        marks_ours => columns.iter().any(|column| column.is_ours),
        style => html::STYLE,
    };
    html::environment().render_named_str("matrix.html", include_str!("../page/matrix.html"), values)
}

fn describe(column: &Column) -> Value {
    let (report, claim) = (&column.report, &column.report.claim);
    let unmet = report
        .results
        .iter()
        .filter(|result| is_unmet(result) && !column.has_totals_only);
    let unmet = unmet.map(|result| {
        let mismatches = result.mismatches.iter();
        let mismatches =
            mismatches.map(|it| [&it.expected, &it.saw].map(|text| clip(text, MOST_CHARACTERS)));
        let details = json!({
            "outcome": result.outcome, "why": result.why, "clauses": result.clauses,
            "message": result.message.as_deref().map(|text| clip(text, MOST_CHARACTERS)),
            "mismatches": Vec::from_iter(mismatches),
        });
        (&result.id, details)
    });
    json!({
        "implementation": claim.implementation,
        "wire": claim.environment.get("model_api"),
        "storage": claim.environment.get("storage").filter(|storage| *storage != crate::Claim::UNKNOWN),
        "features": claim.features,
        "revision": claim.revision,
        "suite": claim.suite.version,
        "corpus": clip(&claim.suite.corpus_digest, 19),
        "date": claim.started_at.date().to_string(),
        "verdict": report.verdict,
        "caveats": report.caveats(),
        "required": report.required(),
        "signer": column.signer.as_ref().ok(),
        "unsigned": column.signer.as_ref().err(),
        "is_ours": column.is_ours,
        "has_totals_only": column.has_totals_only,
        "unmet": BTreeMap::from_iter(unmet),
    })
}
