//! `harnesscheck summary`, and finding the reports that a command is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use harnesscheck_reports::{self as reports, Report, markdown};

use crate::causes;
use crate::exit::Success;
use crate::terminal::say;

const REPORT: &str = "report.json";

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// A run's --out folder, or one profile's folder in that. No signature is checked
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
}

pub(crate) fn summary(options: &Options) -> Success {
    for mut report in read(&options.folders)? {
        // Release 0.1.0 stored no causes.
        if report.causes.is_empty() {
            report.causes = causes::find(&report.results, None);
        }
        say(markdown::summary(&report));
    }
    Ok(true)
}

pub(crate) fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<Report>> {
    report_folders(paths)?
        .iter()
        .map(|folder| reports::read(folder).with_context(|| folder.display().to_string()))
        .collect()
}

/// Each path is a report, its folder, or a folder of such folders.
pub(crate) fn report_folders(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let (mut all, has_a_report) = (Vec::new(), |folder: &Path| folder.join(REPORT).exists());
    for path in paths {
        let path = if path.ends_with(REPORT) {
            path.with_file_name(".")
        } else {
            path.clone()
        };
        let inside = path
            .read_dir()
            .with_context(|| format!("cannot read {} as a folder of reports", path.display()))?;
        let mut found = if has_a_report(&path) {
            vec![path.clone()]
        } else {
            inside
                .flatten()
                .map(|entry| entry.path())
                .filter(|folder| has_a_report(folder))
                .collect()
        };
        ensure!(!found.is_empty(), "{} holds no {REPORT}", path.display());
        found.sort();
        all.extend(found);
    }
    Ok(all)
}
