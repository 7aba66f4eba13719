//! `harnesscheck completions`: a script for a shell.

use clap::builder::PossibleValuesParser;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::corpus::{ALL, EMBEDDED};
use crate::exit::Success;
use crate::terminal::say;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    shell: Shell,
}

pub(crate) fn completions(options: &Options, command: Command) -> Success {
    let mut script = Vec::new();
    clap_complete::generate(
        options.shell,
        &mut with_profiles(command),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    say(String::from_utf8(script)?);
    Ok(true)
}

/// The command itself takes any name, since `--corpus` may bring other profiles.
fn with_profiles(command: Command) -> Command {
    let names = || {
        EMBEDDED
            .iter()
            .filter_map(|(path, _)| path.strip_prefix("profiles/")?.strip_suffix(".yaml"))
            .chain([ALL])
    };
    let command = command.mut_args(|argument| {
        if argument.get_id() == "profile" {
            argument.value_parser(PossibleValuesParser::new(names()))
        } else {
            argument
        }
    });
    command.mut_subcommands(with_profiles)
}
