//! The command line. Each command's own options are beside its code.

use std::num::NonZero;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use harnesscheck_suite::{Launcher, Limit};

use crate::children::Guardian;
use crate::{
    check, completions, coverage, diff, explain, explore, export, keys, lint, list, merge, mutants,
    new, references, run, smoke, verify, views,
};

const EXIT_CODES: &str = "Exit codes: 0 if every selected required case passed or is a known failure, \
                          1 if not, 2 for bad usage or set-up.";

/// A conformance suite and reference checker for agent-harness specifications.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) run: run::Options,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check that artifacts are valid
    Check(check::Options),
    /// Check that an adapter keeps to the protocol, and say what to mend
    Smoke(smoke::Options),
    /// List the profiles, or the cases of some
    List(list::Options),
    /// Show a case, a clause or a ruling, with its reasons
    Explain(explain::Options),
    /// Hunt for recovery bugs in a Harness runtime, with generated programs and kills
    Explore(explore::Options),
    /// Make a key for signing reports
    Keygen(keys::Options),
    /// Check a report's signature, and that it has every case
    Verify(verify::Options),
    /// Put the reports of a run's shards together
    Merge(merge::Options),
    /// Show what changed between two reports
    Diff(diff::Options),
    /// Print the verdict and the failures of reports, in Markdown
    Summary(views::Options),
    /// Print several implementations' reports side by side, in Markdown
    Matrix(views::Options),
    /// Write the corpus and its JSON Schemas to a folder, to edit it there
    Export(export::Options),
    /// Add the scaffold of a case, a clause or a ruling to the corpus
    New(new::Options),
    /// Find mistakes in the corpus
    Lint(lint::Options),
    /// Show which cases test each clause
    Coverage(coverage::Options),
    /// Run the cases against seeded faults, to show that they can fail
    Mutants(mutants::Options),
    /// Be the reference implementations, as an adapter on stdio
    Serve(references::Options),
    /// Print the completions for a shell
    Completions(completions::Options),
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
}

/// How many cases run at once, and how long each may take.
#[derive(Args)]
pub(crate) struct Pace {
    /// How many adapter processes run at once [default: twice the cores, at most 16]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub(crate) timeouts: Timeouts,
}

/// How long the runner waits for an adapter.
#[derive(Args)]
pub(crate) struct Timeouts {
    /// Multiply every timeout, for a slow implementation or machine
    #[arg(long, value_name = "X", default_value = "1", value_parser = positive)]
    pub(crate) timeout_scale: f64,
    /// How long an adapter may take to start and answer `initialize`
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    #[arg(default_value_t = Limit::Start.default_seconds() as f64)]
    pub(crate) start_timeout: f64,
    /// How long an implementation may take to go on with its work after a kill
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    #[arg(default_value_t = Limit::Recovery.default_seconds() as f64)]
    pub(crate) recovery_timeout: f64,
}

impl Timeouts {
    /// `launcher` with these timeouts, and with waits that end when `guardian` gets a signal.
    pub(crate) fn apply(&self, launcher: Launcher, guardian: &Guardian) -> Launcher {
        Launcher {
            start_timeout: Duration::from_secs_f64(self.start_timeout),
            recovery_timeout: Duration::from_secs_f64(self.recovery_timeout),
            timeout_scale: self.timeout_scale,
            interrupted: guardian.interrupted.clone(),
            ..launcher
        }
    }
}

impl Pace {
    pub(crate) fn has_chosen_jobs(&self) -> bool {
        self.jobs.is_some()
    }

    /// More than the cores, since a job spends much of its time waiting for its adapter.
    pub(crate) fn jobs(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.jobs.map_or((2 * cores).min(16), NonZero::get)
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.001..=10_000.0).contains(number));
    number.ok_or("expected a number from 0.001 to 10000")
}
