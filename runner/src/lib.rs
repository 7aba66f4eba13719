//! A conformance suite and reference checker for agent-harness specifications.
//!
//! This is the `harnesscheck` command. As a library it has [`trials`], which gives a profile's cases to
//! your own `cargo test`.

mod anchor;
mod artifact;
mod causes;
mod changelog;
mod check;
mod cli;
mod completions;
mod corpus;
mod coverage;
mod diff;
mod exit;
mod explain;
mod explore;
mod export;
mod families;
mod keys;
mod launch;
mod lint;
mod list;
mod matrix;
mod merge;
mod mutants;
mod new;
mod options;
mod page;
mod pool;
mod preflight;
mod references;
mod render;
mod run;
mod save;
mod selection;
mod smoke;
mod steward;
mod suggest;
mod supervisor;
mod terminal;
mod text;
mod topic;
mod trials;
mod verify;
mod views;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use cli::{Cli, Command};
use exit::Success;
pub use libtest_mimic;
pub use trials::trials;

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
    references::end_test_run();
    exit::code(success)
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
        Some(Command::Matrix(options)) => matrix::matrix(options),
        Some(Command::New(options)) => new::new(options),
        Some(Command::Render(options)) => render::render(options),
        Some(Command::Anchor(options)) => anchor::anchor(options),
        Some(Command::Lint(options)) => lint::lint(options),
        Some(Command::Sign(options)) => steward::sign(options),
        Some(Command::Export(options)) => export::export(options),
        Some(Command::Completions(options)) => completions::completions(options, Cli::command()),
        Some(Command::Serve(options)) => references::serve(options),
    }
}
