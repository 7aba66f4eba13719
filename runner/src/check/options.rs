//! The options of `harnesscheck check`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The artifacts. The kind of each comes from its suffix or, for a folder, from what is in it
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// Check each artifact that is or contains one of the paths, and pass over the other paths, as for a commit's files
    #[arg(long)]
    pub(super) containing: bool,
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
    pub(super) strict: bool,
    #[arg(long, default_value = "human")]
    pub(super) format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Human,
    /// One object a line, for each path
    Json,
    /// One log for all the paths
    Sarif,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Demand {
    /// A publisher in the trust registry has signed it, and all that its skills do
    Trusted,
}
