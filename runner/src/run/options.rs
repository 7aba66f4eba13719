//! The options of a run.

use std::path::PathBuf;

use clap::Args;

use super::output::Output;
use crate::corpus::Source;
use crate::options::Pace;
use crate::selection::Selection;
use crate::steward::StewardKey;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The profile to run, or `all`; `harnesscheck list` has the names. May be repeated
    #[arg(long, short, value_name = "NAME", required = true)]
    pub(super) profile: Vec<String>,
    /// The implementation under test: a command, split like a shell but started without one
    /// [default: the built-in reference, as a self-test]
    #[arg(long, value_name = "'CMD ARGS'")]
    pub(super) adapter: Option<String>,
    /// The build under test, whose digest goes in the claim: a file, or NAME@sha256:HEX
    #[arg(long, value_name = "ARTIFACT")]
    pub(super) artifact: Option<String>,
    #[command(flatten)]
    pub(super) output: Output,
    #[command(flatten)]
    pub(super) selection: Selection,
    /// Only the cases that did not pass in the last run, or in the run whose --out was DIR
    #[arg(long, value_name = "DIR")]
    pub(super) failed: Option<Option<PathBuf>>,
    /// Cases that are expected not to pass, one glob a line. It changes the exit code, never the verdict
    #[arg(long, value_name = "FILE")]
    pub(super) known_failures: Option<PathBuf>,
    /// Write or refresh that file from this run, and keep its comments
    #[arg(long, requires = "known_failures")]
    pub(super) update_known_failures: bool,
    #[command(flatten)]
    pub(super) pace: Pace,
    /// Try every case, even if the adapter has the same fault in one after another
    #[arg(long)]
    pub(super) keep_going: bool,
    /// Print every failure, and not only the smallest of each cause
    #[arg(long)]
    pub(super) all_failures: bool,
    /// Show every message and call of each selected case
    #[arg(long)]
    pub(super) trace: bool,
    /// Leave the files and the requests of the one selected case in this folder, for a debugger
    #[arg(long, value_name = "DIR")]
    pub(super) keep: Option<PathBuf>,
    #[command(flatten)]
    pub(super) source: Source,
    #[command(flatten)]
    pub(super) steward_key: StewardKey,
}
