//! Running git, with as much of the user's configuration as each job needs.

use std::env;
use std::path::Path;
use std::process::Command;

use harnesscheck_protocol::kapso::Machine;

use crate::error::Error;
use crate::machine::{MachineExt, is_search_path};
use crate::process::{self, Limit};

/// Each points git at another repository, or changes the one that it makes. git sets several of
/// them for its hooks. Other `GIT_*` variables may hold credentials, so those are kept.
const REPOSITORY_VARIABLES: [&str; 19] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_ATTR_SOURCE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DEFAULT_HASH",
    "GIT_DEFAULT_REF_FORMAT",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REFERENCE_BACKEND",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_TEMPLATE_DIR",
    "GIT_WORK_TREE",
];

const SETTINGS: [&str; 11] = [
    // These would run a program, which may be a file of the repository.
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    "gc.auto=0",
    "maintenance.auto=false",
    // These would change the bytes of a file.
    "core.autocrlf=false",
    "core.eol=lf",
    "core.attributesFile=/dev/null",
    // These would break a fetch.
    "clone.rejectShallow=false",
    "clone.filterSubmodules=false",
    "fetch.recurseSubmodules=false",
    "init.defaultBranch=main",
];

/// What git prints, run in `folder` with the user's credentials, proxies and `insteadOf`.
pub(crate) fn git(machine: &Machine, folder: &Path, arguments: &[&str]) -> Result<String, Error> {
    run(command(machine, folder)?, arguments, machine)
}

/// As [`git`], with none of the user's configuration, so that a commit is the same files for everyone.
pub(crate) fn unconfigured_git(
    machine: &Machine,
    folder: &Path,
    arguments: &[&str],
) -> Result<String, Error> {
    let mut command = command(machine, folder)?;
    for name in machine.env.keys() {
        if name.starts_with("GIT_") && name != "GIT_EXEC_PATH" {
            command.env_remove(name);
        }
    }
    command.envs([
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_ATTR_NOSYSTEM", "1"),
    ]);
    run(command, arguments, machine)
}

fn command(machine: &Machine, folder: &Path) -> Result<Command, Error> {
    let program = (machine.find("git")).ok_or(Error::Harness("git is not on PATH".into()))?;
    let mut command = machine.command(&program);
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    // A relative entry could make a file of the repository the `ssh` that git runs.
    for (name, value) in machine.env.iter().filter(|(name, _)| is_search_path(name)) {
        let absolute = env::split_paths(value).filter(|entry| entry.is_absolute());
        match env::join_paths(absolute) {
            Ok(value) if !value.is_empty() => command.env(name, value),
            _ => command.env_remove(name),
        };
    }
    command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    command.current_dir(folder).env("GIT_TERMINAL_PROMPT", "0");
    Ok(command)
}

fn run(mut command: Command, arguments: &[&str], machine: &Machine) -> Result<String, Error> {
    let failed = |why: &str| Error::Harness(format!("git {}: {why}", arguments[0]));
    let output = process::output(command.args(arguments), Limit::Silence, machine)
        .map_err(|cause| failed(&cause.to_string()))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        // A progress meter redraws its line with a CR. `lines` takes off the CRLF that ssh writes.
        let lines = said.lines().filter_map(|line| line.rsplit('\r').next());
        let lines = lines.filter(|line| !line.starts_with("Cloning into"));
        return Err(failed(Vec::from_iter(lines).join("\n").trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
