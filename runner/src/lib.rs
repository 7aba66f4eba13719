//! A conformance suite and reference checker for agent-harness specifications.
//!
//! This is the `harnesscheck` command. As a library it has [`trials`], which gives a profile's cases to
//! your own `cargo test`.

mod check;
mod children;
mod cli;
mod completions;
mod corpus;
mod coverage;
mod diff;
mod explain;
mod explore;
mod export;
mod keys;
mod lint;
mod list;
mod merge;
mod mutants;
mod new;
mod pool;
mod references;
mod run;
mod save;
mod selection;
mod smoke;
mod suggest;
mod terminal;
mod trials;
mod verify;
mod views;

use std::process::ExitCode;

use clap::Parser;
use harnesscheck_reports::printable;

use cli::{Cli, Command};
pub use libtest_mimic;
pub use trials::trials;

/// Whether all was well. An error is bad usage or set-up.
type Success = anyhow::Result<bool>;

/// Runs the command, with this process's arguments.
pub fn main() -> ExitCode {
    let success = match Cli::try_parse() {
        Ok(cli) => dispatch(&cli),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            terminal::note_loss(help.print());
            Ok(true)
        }
    };
    match success.and_then(|is_well| terminal::finish().map(|()| is_well)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            terminal::warn(format_args!("error: {}", printable(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}

fn dispatch(cli: &Cli) -> Success {
    match &cli.command {
        None => run::run(&cli.run),
        Some(Command::Check(options)) => check::check(options),
        Some(Command::Verify(options)) => verify::verify(options),
        Some(Command::Keygen(options)) => keys::generate(options),
        Some(Command::List(options)) => list::list(options),
        Some(Command::Coverage(options)) => coverage::coverage(options),
        Some(Command::Mutants(options)) => mutants::mutants(options),
        Some(Command::Explore(options)) => explore::explore(options),
        Some(Command::Smoke(options)) => smoke::smoke(options),
        Some(Command::Explain(options)) => explain::explain(options),
        Some(Command::Merge(options)) => merge::merge(options),
        Some(Command::Diff(options)) => diff::diff(options),
        Some(Command::Summary(options)) => views::summary(options),
        Some(Command::Matrix(options)) => views::matrix(options),
        Some(Command::New(options)) => new::new(options),
        Some(Command::Lint(options)) => lint::lint(options),
        Some(Command::Export(options)) => export::export(options),
        Some(Command::Completions(options)) => completions::completions(options),
        Some(Command::Serve(options)) => references::serve(options),
    }
}
