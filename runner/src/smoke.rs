//! `harnesscheck smoke`: whether an adapter keeps to the protocol.

use clap::Args;
use harnesscheck_reports::{Labelled, printable};
use harnesscheck_suite::{Probe, redact};

use crate::children::Guardian;
use crate::corpus::Source;
use crate::terminal::say;
use crate::{Success, cli, run};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// A command, split like a shell but started without one
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: String,
    #[command(flatten)]
    timeouts: cli::Timeouts,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn smoke(options: &Options) -> Success {
    let (corpus, launcher, guardian) = (
        options.source.load()?,
        run::launcher(Some(&options.adapter))?,
        Guardian::new()?,
    );
    let launcher = options.timeouts.apply(launcher, &guardian);
    let probes = harnesscheck_suite::smoke(&launcher, &corpus)?;
    for Probe {
        what,
        problem,
        stderr,
    } in &probes
    {
        let Some(problem) = problem else {
            say(printable(&format!("ok   {what}")));
            continue;
        };
        let mut details = Labelled::default();
        details.line("cause", &redact(problem));
        if !stderr.trim().is_empty() {
            details.line("stderr", &redact(stderr));
        }
        say(format_args!(
            "FAIL {}\n{}",
            printable(what),
            details.to_string().trim_end()
        ));
    }
    let is_sound = probes.iter().all(|it| it.problem.is_none());
    if is_sound {
        say(
            "\nThe adapter keeps to the protocol. That says nothing of conformance: next, run it with --profile.",
        );
    }
    Ok(is_sound)
}
