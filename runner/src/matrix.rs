//! `harnesscheck matrix`: several reports side by side.

use std::path::PathBuf;

use anyhow::Context;
use clap::{ArgGroup, Args, ValueEnum};
use harnesscheck_reports::matrix::{self, Column};
use harnesscheck_reports::{self as reports, Signer, markdown};

use crate::exit::Success;
use crate::terminal::say;
use crate::views::report_folders;

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("reports").required(true).multiple(true))]
pub(crate) struct Options {
    /// A run's --out folder, or one profile's folder in that
    #[arg(value_name = "DIR", group = "reports")]
    folders: Vec<PathBuf>,
    /// Such a folder, whose implementation is marked as your own. May be repeated
    #[arg(long, value_name = "DIR", group = "reports")]
    ours: Vec<PathBuf>,
    /// Such a folder, of which only the verdict and the totals are shown. May be repeated
    #[arg(long, value_name = "DIR", group = "reports")]
    totals_only: Vec<PathBuf>,
    #[arg(long, default_value = "markdown")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Markdown,
    /// One static page, with each failure and each report's signer
    Html,
}

pub(crate) fn matrix(options: &Options) -> Success {
    // However else a report is named, it is marked if any of these folders holds it.
    let (ours, totals_only) = (
        real_folders(&options.ours)?,
        real_folders(&options.totals_only)?,
    );
    let (mut columns, mut seen) = (Vec::new(), Vec::new());
    for named in options
        .folders
        .iter()
        .chain(&options.totals_only)
        .chain(&options.ours)
    {
        for folder in real_folders(std::slice::from_ref(named))? {
            if seen.contains(&folder) {
                continue;
            }
            let (report, signer) = match reports::verify(&folder, Signer::Any) {
                Ok(verified) => (verified.report, Ok(verified.signer.id())),
                Err(cause) => {
                    let report =
                        reports::read(&folder).with_context(|| folder.display().to_string())?;
                    (report, Err(cause.to_string()))
                }
            };
            columns.push(Column {
                folder: named.display().to_string(),
                report,
                signer,
                is_ours: ours.contains(&folder),
                has_totals_only: totals_only.contains(&folder),
            });
            seen.push(folder);
        }
    }
    match options.format {
        Format::Markdown => say(markdown::matrix(&columns).trim_end()),
        Format::Html => say(matrix::page(&columns)?),
    }
    Ok(true)
}

fn real_folders(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let folders = report_folders(paths)?;
    Ok(folders
        .iter()
        .map(|folder| folder.canonicalize())
        .collect::<Result<_, _>>()?)
}
