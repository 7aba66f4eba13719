//! `harnesscheck smoke`: whether an adapter keeps to the protocol.

use clap::Args;
use harnesscheck_engine::{Finding, Probe, redact};
use harnesscheck_reports::{Labelled, printable};

use crate::corpus::Source;
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::options::Timeouts;
use crate::supervisor::Supervisor;
use crate::terminal::say;
use crate::{corpus, launch};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// A command, split like a shell but started without one
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: String,
    /// Try a case of this profile. May be repeated [default: of each that the adapter turns out to support]
    #[arg(long, short, value_name = "NAME")]
    profile: Vec<String>,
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
    let profiles = match options.profile.is_empty() {
        true => Vec::new(),
        false => corpus::profiles(&corpus, &options.profile)?,
    };
    let probes = harnesscheck_engine::smoke(&launcher, &corpus, &profiles, FAMILIES)?;
    for Probe {
        what,
        finding,
        stderr,
    } in &probes
    {
        let (word, problem, stderr) = match finding {
            Finding::Holds => {
                say(printable(&format!("ok   {what}")));
                continue;
            }
            Finding::Broken(problem) => ("FAIL", problem, &**stderr),
            Finding::Untried(why) => ("skip", why, ""),
        };
        let mut details = Labelled::default();
        details.line("cause", &redact(problem));
        if !stderr.trim().is_empty() {
            details.line("stderr", &redact(stderr));
        }
        say(format_args!(
            "{word} {}\n{}",
            printable(what),
            details.to_string().trim_end()
        ));
    }
    let is_sound = probes
        .iter()
        .all(|probe| !matches!(probe.finding, Finding::Broken(_)));
    if is_sound {
        say(
            "\nThe adapter keeps to the protocol. That says nothing of conformance: next, run it with --profile.",
        );
    }
    Ok(is_sound)
}
