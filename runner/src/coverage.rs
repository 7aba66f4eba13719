//! `harnesscheck coverage`: clauses against cases.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use harnesscheck_corpus::Case;
use harnesscheck_reports::{Clause, Level, printable};
use serde::Serialize;
use serde_json::json;

use crate::corpus;
use crate::corpus::Source;
use crate::exit::Success;
use crate::terminal::{say, say_json};
use crate::text::{self, Findings};
use crate::views;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Only the clauses of this profile. May be repeated
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
    /// Compare the clauses with these pinned documents, in Markdown or plain text. KEY=FILE says which one it is
    #[arg(long, value_name = "FILE", num_args = 1..)]
    text: Vec<PathBuf>,
    /// List every sentence, with its digest, its section and its status
    #[arg(long, requires = "text")]
    sentences: bool,
    /// Show which sentences the implementation of this report breaks. May be repeated
    #[arg(long, value_name = "DIR", requires = "text")]
    report: Vec<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
    /// With --text: each sentence marked, and linked to its clauses and cases
    Html,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    level: Level,
    /// The required ones that are written.
    cases: Vec<&'a str>,
    advisory_cases: Vec<&'a str>,
    derived_cases: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    untestable: Option<&'a str>,
    self_reported: bool,
}

impl<'a> Row<'a> {
    fn new(clause: &'a Clause, cases: &[&'a Case]) -> Self {
        let citing = cases
            .iter()
            .filter(|case| case.clauses.contains(&clause.id));
        let (derived, written): (Vec<&Case>, _) = citing.partition(|case| case.is_derived());
        let (advisory, required) = written.into_iter().partition(|case| case.advisory);
        let ids = |cases: Vec<&'a Case>| cases.into_iter().map(|case| &*case.id).collect();
        Self {
            id: &clause.id,
            level: clause.level,
            cases: ids(required),
            advisory_cases: ids(advisory),
            derived_cases: ids(derived),
            untestable: clause.untestable.as_deref(),
            self_reported: clause.self_reported,
        }
    }

    fn is_a_gap(&self) -> bool {
        self.level == Level::Must && self.cases.is_empty() && self.untestable.is_none()
    }

    fn line(&self) -> String {
        let note = match self.untestable {
            Some(why) => format!("untestable: {why}"),
            None if self.is_a_gap() => "NO CASE".into(),
            None if self.self_reported => "self-reported".into(),
            None => String::new(),
        };
        let (required, advisory) = (self.cases.len(), self.advisory_cases.len());
        printable(
            format!(
                "{:<52} {:<6} {required:>8} {advisory:>8} {:>7}  {note}",
                self.id,
                self.level,
                self.derived_cases.len()
            )
            .trim_end(),
        )
    }
}

/// Succeeds if every MUST has a required case, or says why it cannot. With texts, if they agree with the corpus.
pub(crate) fn coverage(options: &Options) -> Success {
    let corpus = options.source.or_here().load_for(&options.profile)?;
    let profiles = corpus::profiles(&corpus, &options.profile)?;
    if !options.text.is_empty() {
        let reports = views::read(&options.report)?;
        let findings = Findings::new(&corpus, profiles, &options.text, &reports)?;
        match options.format {
            Format::Human => text::say_findings(&findings, options.sentences),
            Format::Json => say_json(&text::View::new(&findings))?,
            Format::Html => say(text::page(&findings)?),
        }
        return Ok(findings.agree());
    }
    ensure!(
        options.format != Format::Html,
        "--format html needs --text; `harnesscheck render` shows the clauses alone"
    );
    let cases = corpus::cases(&corpus, &profiles);
    let rows: Vec<Row<'_>> = corpus::clauses(&corpus, &profiles)
        .into_iter()
        .map(|clause| Row::new(clause, &cases))
        .collect();
    let musts = |holds: fn(&Row<'_>) -> bool| {
        rows.iter()
            .filter(|row| row.level == Level::Must && holds(row))
            .count()
    };
    let gaps = musts(|row| row.is_a_gap());

    if options.format == Format::Json {
        say_json(&json!({"clauses": rows}))?;
        return Ok(gaps == 0);
    }
    say(format_args!(
        "{:<52} {:<6} required advisory derived",
        "clause", "level"
    ));
    rows.iter().for_each(|row| say(row.line()));
    let (all, tested, untestable) = (
        musts(|_| true),
        musts(|row| !row.cases.is_empty()),
        musts(|row| row.untestable.is_some()),
    );
    say(format_args!(
        "\n{all} MUSTs: {tested} with a required case, {untestable} untestable, {gaps} with neither"
    ));
    if options.profile.is_empty() {
        let outside = corpus
            .clauses()
            .filter(|clause| rows.iter().all(|row| row.id != clause.id));
        outside.for_each(|clause| say(printable(&format!("in no profile: {}", clause.id))));
    }
    Ok(gaps == 0)
}
