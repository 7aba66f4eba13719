//! The command line. Each command's own options are beside its code.

use clap::{Parser, Subcommand};

use crate::{
    anchor, check, completions, coverage, diff, explain, explore, export, keys, lint, list, matrix,
    merge, mutants, new, references, render, run, smoke, steward, verify, views,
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
    /// Show a case, a clause, a ruling or a section, with its reasons
    Explain(explain::Options),
    /// Print a profile's clauses and rulings by section, as Markdown or HTML
    Render(render::Options),
    /// Hunt for bugs with generated cases, and shrink the first that goes wrong
    Explore(explore::Options),
    /// Make a key for signing reports or a corpus
    Keygen(keys::Options),
    /// Check a report's signature, and that it has every case
    Verify(verify::Options),
    /// Put shards, or other runs of one build, together in one report
    Merge(merge::Options),
    /// Show what changed between two reports
    Diff(diff::Options),
    /// Print the verdict of reports and the causes of their failures, in Markdown
    Summary(views::Options),
    /// Print several implementations' reports side by side, in Markdown
    Matrix(matrix::Options),
    /// Write the corpus and its JSON Schemas to a folder, to edit it there
    Export(export::Options),
    /// Write the scaffold of an adapter, or of a case, a clause or a ruling
    New(new::Options),
    /// Tie a sentence of a specification to its clauses
    Anchor(anchor::Options),
    /// Find mistakes in the corpus
    Lint(lint::Options),
    /// Release a corpus of your own, as its steward
    Sign(steward::Options),
    /// Show which cases test each clause, or each sentence of a specification
    Coverage(coverage::Options),
    /// Run the cases against seeded faults, to show that they can fail
    Mutants(mutants::Options),
    /// Be the reference implementations, as an adapter on stdio
    Serve(references::Options),
    /// Print the completions for a shell
    Completions(completions::Options),
}
