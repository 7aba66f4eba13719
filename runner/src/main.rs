//! The `harnesscheck` command: its arguments, its scheduling and its terminal output.

mod check;
mod children;
mod cli;
mod corpus;
mod coverage;
mod explore;
mod keys;
mod list;
mod mutants;
mod pool;
mod references;
mod run;
mod terminal;
mod verify;

use std::process::ExitCode;

use clap::Parser;
use harnesscheck_reports::printable;

use cli::{Cli, Command};

/// Whether all was well. An error is bad usage or set-up.
type Success = anyhow::Result<bool>;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let success = match &cli.command {
        None => run::run(&cli.run),
        Some(Command::Check(options)) => check::check(options),
        Some(Command::Verify(options)) => verify::verify(options),
        Some(Command::Keygen(options)) => keys::generate(options),
        Some(Command::List(options)) => list::list(options),
        Some(Command::Coverage(options)) => coverage::coverage(options),
        Some(Command::Mutants(options)) => mutants::mutants(options),
        Some(Command::Explore(options)) => explore::explore(options),
        Some(Command::Serve(options)) => references::serve(options),
    };
    match success {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            terminal::warn(format_args!("error: {}", printable(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}
