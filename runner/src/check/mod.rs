//! `harnesscheck check`: whether artifacts are valid, by their family's reference.

mod demands;
mod human;
mod sarif;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::{Args, ValueEnum};
use harnesscheck_reports::printable;
use harnesscheck_suite::Corpus;
use serde::Serialize;

use crate::Success;
use crate::corpus::Source;
use crate::references::REFERENCES;
use crate::terminal::{say_json, warn};
pub(crate) use demands::Demand;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The artifacts. The kind of each comes from its suffix or, for a folder, from what is in it
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The trust registry that says whose signatures on a cartridge to believe
    #[arg(long, value_name = "FILE")]
    pub(crate) registry: Option<PathBuf>,
    /// The keys and status lists of those whose level credentials to believe
    #[arg(long, value_name = "FILE")]
    pub(crate) issuers: Option<PathBuf>,
    /// For a registry folder: the accepted one, none of whose artifacts may have changed
    #[arg(long, value_name = "DIR")]
    pub(crate) base: Option<PathBuf>,
    /// Fail unless the artifact has this trust verdict
    #[arg(long, value_name = "VERDICT")]
    pub(crate) require: Option<Demand>,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    /// One object a line, for each path
    Json,
    /// One log for all the paths
    Sarif,
}

/// What a reference found out about one artifact.
#[derive(Serialize)]
pub(crate) struct Checked {
    pub(crate) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trust: Option<String>,
    pub(crate) findings: Vec<Finding>,
    /// What it is, in a few words for the last line.
    #[serde(skip)]
    pub(crate) description: Option<String>,
    /// What a Kapso harness defines, for the summary line that its page prescribes.
    #[serde(skip)]
    pub(crate) counts: Option<String>,
}

impl Checked {
    pub(crate) fn new(kind: &'static str, findings: Vec<Finding>) -> Self {
        Self {
            kind,
            identity: None,
            trust: None,
            findings,
            description: None,
            counts: None,
        }
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    }
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) severity: Severity,
    pub(crate) clause: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) code: Option<&'static str>,
    /// Inside the artifact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) column: Option<usize>,
    pub(crate) message: String,
    /// Of a need: the modules of the harness that need it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) modules: Vec<&'static str>,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
    /// Whether published artifacts depart from their specification in this way too.
    #[serde(rename = "common", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_common: bool,
    /// Whether it warns of what the check was not given, and not of the artifact.
    #[serde(skip)]
    pub(crate) passes_strict: bool,
}

impl Finding {
    pub(crate) fn new(severity: Severity, clause: &'static str, message: String) -> Self {
        Self {
            severity,
            clause,
            code: None,
            file: None,
            line: None,
            column: None,
            message,
            modules: Vec::new(),
            excerpt: None,
            is_common: false,
            passes_strict: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Fail,
    Warn,
    /// Something that the host must supply.
    Needs,
}

/// The whole text of a file, and the part of it that a finding is about.
pub(crate) struct Excerpt {
    pub(crate) text: Arc<str>,
    pub(crate) bytes: Range<usize>,
}

#[derive(Serialize)]
struct Line<'a> {
    path: &'a str,
    ok: bool,
    #[serde(flatten)]
    checked: &'a Checked,
}

/// A path that cannot be checked is bad usage, but does not keep the others from being checked.
pub(crate) fn check(options: &Options) -> Success {
    let (mut all_valid, mut logged, mut errors) = (true, Vec::new(), Vec::new());
    for path in &options.paths {
        let Ok(checked) = check_one(path, options).map_err(|error| errors.push(error)) else {
            continue;
        };
        let ok = checked.count(Severity::Fail) == 0;
        all_valid &= ok;
        match options.format {
            Format::Human => human::show(path, &checked),
            Format::Json => say_json(&Line {
                path: &path.to_string_lossy(),
                ok,
                checked: &checked,
            })?,
            Format::Sarif => logged.push((&**path, checked)),
        }
    }
    if options.format == Format::Sarif {
        let corpus = Corpus::load_cases_of(&Source::default().files()?, |_| false)?;
        say_json(&sarif::log(&logged, &errors, corpus.clauses()))?;
    }
    let last = errors.pop();
    errors
        .iter()
        .for_each(|error| warn(printable(&format!("error: {error:#}"))));
    last.map_or(Ok(all_valid), Err)
}

fn check_one(path: &Path, options: &Options) -> anyhow::Result<Checked> {
    let mut checks = REFERENCES
        .iter()
        .filter_map(|reference| (reference.check)(path, options).transpose());
    let Some(mut checked) = checks.next().transpose()? else {
        ensure_exists(path)?;
        let kinds: Vec<&str> = REFERENCES
            .iter()
            .map(|reference| reference.artifacts)
            .filter(|kind| !kind.is_empty())
            .collect();
        bail!(
            "{} is of no known kind: {}",
            path.display(),
            kinds.join("; ")
        );
    };
    demands::apply(&mut checked, options);
    Ok(checked)
}

pub(crate) fn ensure_exists(path: &Path) -> anyhow::Result<()> {
    path.symlink_metadata()
        .map(drop)
        .with_context(|| format!("cannot read {}", path.display()))
}
