//! `report.html`: one page that needs nothing else. Its parts are in `page/`.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, Value, context, escape_formatter};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::section::sections;
use crate::sequence::diagram;
use crate::{FILES, Outcome, Report, printable};

const SCRIPT: &str = include_str!("../page/report.js");

pub(crate) const STYLE: &str = include_str!("../page/report.css");

/// For the templates of a page. It escapes every value, and makes it printable.
pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_formatter(|out, state, value| {
        match value.as_str().filter(|_| !value.is_safe()) {
            Some(text) => escape_formatter(out, state, &Value::from(printable(text))),
            None => escape_formatter(out, state, value),
        }
    });
    environment
}

pub(crate) fn render(report: &Report) -> Result<String, minijinja::Error> {
    // What must be mended comes first.
    let mut results = Vec::from_iter(&report.results);
    results.sort_by_key(|result| {
        (
            !result.outcome.is_wrong(),
            result.outcome == Outcome::Passed,
            !result.required,
        )
    });
    let clusters = report.clusters();
    let mut failures = BTreeMap::new();
    for (cause, cluster) in (1..).zip(&clusters) {
        for result in cluster.results() {
            let failure = json!({
                "cause": cause,
                "reason": result.unsaid_reason(),
                "rerun": report.rerun(result),
                "diagram": diagram(&result.timeline),
            });
            failures.insert(&result.id, failure);
        }
    }
    let causes = clusters.iter().map(|cluster| {
        json!({
            "title": cluster.title(),
            "size": cluster.size(),
            "count": cluster.others.len() + 1,
            "fails_the_run": cluster.fails_the_run(),
            "shared": cluster.shared,
            "example": cluster.example,
        })
    });
    let context = context! {
        causes => Serde(Vec::from_iter(causes)),
        failures => Serde(failures),
        files => Serde(FILES),
        advisory => Serde(report.advisory()),
        unclaimed => Serde(report.unclaimed_features()),
        delivery => Serde(report.claim.delivery.map(|delivery| delivery.to_string())),
        report => Serde(&report.claim),
        verdict => Serde(report.verdict),
        caveats => Serde(report.caveats()),
        required => Serde(report.required()),
        summary => Serde(&report.summary),
        groups => Serde(&report.groups),
        sections => Serde(sections(report)),
        results => Serde(&results),
        clauses => Serde(BTreeMap::from_iter(report.clauses.iter().map(|clause| (&clause.id, clause)))),
        rulings => Serde(BTreeMap::from_iter(report.rulings.iter().map(|ruling| (&ruling.id, ruling)))),
        style => STYLE,
        script => Serde(SCRIPT),
        script_hash => Serde(BASE64_STANDARD.encode(Sha256::digest(SCRIPT))),
    };
    environment().render_named_str("report.html", include_str!("../page/report.html"), context)
}
