//! `report.html`: one page that needs nothing else. Its parts are in `page/`.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, Value, escape_formatter};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::section::sections;
use crate::{Outcome, Report, printable};

const SCRIPT: &str = include_str!("../page/report.js");

pub(crate) fn render(report: &Report) -> Result<String, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_formatter(|out, state, value| {
        match value.as_str().filter(|_| !value.is_safe()) {
            Some(text) => escape_formatter(out, state, &Value::from(printable(text))),
            None => escape_formatter(out, state, value),
        }
    });
    // What must be mended comes first.
    let mut results = Vec::from_iter(&report.results);
    results.sort_by_key(|result| {
        (
            !result.outcome.is_wrong(),
            result.outcome == Outcome::Passed,
            !result.required,
        )
    });
    let timelines = results.iter().map(|result| {
        let lines = result
            .timeline
            .iter()
            .map(|event| (event.ms, event.kind, event.describe()));
        (&result.id, Vec::from_iter(lines))
    });
    let context = json!({
        "timelines": BTreeMap::from_iter(timelines),
        "report": report.claim,
        "verdict": report.verdict,
        "caveats": report.caveats(),
        "required": report.required(),
        "summary": report.summary,
        "groups": report.groups,
        "sections": sections(report),
        "results": results,
        "clauses": BTreeMap::from_iter(report.clauses.iter().map(|clause| (&clause.id, clause))),
        "rulings": report.rulings,
        "style": include_str!("../page/report.css"),
        "script": SCRIPT,
        "script_hash": BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
    });
    environment.render_named_str(
        "report.html",
        include_str!("../page/report.html"),
        Serde(context),
    )
}
