//! `harnesscheck smoke`: whether an adapter keeps to the protocol.

use clap::Args;
use harnesscheck_engine::{Probe, redact};
use harnesscheck_reports::{Labelled, printable};

use crate::corpus::Source;
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::launch;
use crate::options::Timeouts;
use crate::supervisor::Supervisor;
use crate::terminal::say;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// A command, split like a shell but started without one
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: String,
    #[command(flatten)]
    timeouts: Timeouts,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn smoke(options: &Options) -> Success {
    let (corpus, launcher, supervisor) = (
        options.source.load()?,
        launch::launcher(Some(&options.adapter))?,
        Supervisor::new()?,
    );
    let launcher = options.timeouts.apply(launcher, &supervisor);
    let probes = harnesscheck_engine::smoke(&launcher, &corpus, FAMILIES)?;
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
    let is_sound = probes.iter().all(|probe| probe.problem.is_none());
    if is_sound {
        say(
            "\nThe adapter keeps to the protocol. That says nothing of conformance: next, run it with --profile.",
        );
    }
    Ok(is_sound)
}
