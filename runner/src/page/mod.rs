//! The HTML pages that show a corpus. Each is one file that needs nothing else, and has no script.

mod cards;

use harnesscheck_reports::html_environment;
use minijinja::value::Serde;
use serde::Serialize;

pub(crate) use cards::{ClauseCard, RulingCard, Words};

/// The templates that every page uses.
const SHARED: [(&str, &str); 3] = [
    ("layout.html", include_str!("layout.html")),
    ("cards.html", include_str!("cards.html")),
    ("page.css", include_str!("page.css")),
];

/// Fills `template`. Every value is escaped, and made printable.
pub(crate) fn fill(template: &str, context: &impl Serialize) -> anyhow::Result<String> {
    let mut environment = html_environment();
    for (name, source) in SHARED {
        environment.add_template(name, source)?;
    }
    Ok(environment.render_named_str("page.html", template, Serde(context))?)
}
