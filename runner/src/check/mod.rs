//! `harnesscheck check`: whether artifacts are valid, by their family's reference.

pub(crate) mod checker;
mod demands;
mod human;
pub(crate) mod options;
mod sarif;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use checker::{Checked, ensure_exists};
use harnesscheck_reports::printable;
use options::Format;
use serde::Serialize;

use crate::corpus::Source;
use crate::exit::Success;
use crate::references::CHECKERS;
use crate::terminal::{say_json, warn};

pub(crate) use options::Options;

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
    let paths = match options.containing {
        true => artifacts_containing(&options.paths),
        false => options.paths.clone(),
    };
    for path in &paths {
        let Ok(checked) = check_one(path, options).map_err(|error| errors.push(error)) else {
            continue;
        };
        let ok = checked.is_valid();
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
        let corpus = Source::default().load_without_cases()?;
        say_json(&sarif::log(&logged, &errors, corpus.clauses()))?;
    }
    let last = errors.pop();
    errors
        .iter()
        .for_each(|error| warn(printable(&format!("error: {error:#}"))));
    last.map_or(Ok(all_valid), Err)
}

fn artifacts_containing(paths: &[PathBuf]) -> Vec<PathBuf> {
    let around = paths.iter().flat_map(|path| path.ancestors());
    // The last ancestor of a relative path is empty.
    let around = BTreeSet::from_iter(around.map(|path| {
        match path.as_os_str().is_empty() {
            true => Path::new("."),
            false => path
                .strip_prefix("./")
                .ok()
                .filter(|rest| rest.file_name().is_some())
                .unwrap_or(path),
        }
    }));
    let is_artifact = |path: &&Path| CHECKERS.iter().any(|checker| (checker.recognises)(path));
    around
        .into_iter()
        .filter(is_artifact)
        .map(Path::to_owned)
        .collect()
}

fn check_one(path: &Path, options: &Options) -> anyhow::Result<Checked> {
    for checker in &CHECKERS {
        if let Some(mut checked) = (checker.check)(path, options)? {
            demands::apply(&mut checked, options);
            return Ok(checked);
        }
    }
    ensure_exists(path)?;
    let kinds = CHECKERS.map(|checker| checker.artifacts).join("; ");
    bail!("{} is of no known kind: {kinds}", path.display())
}
