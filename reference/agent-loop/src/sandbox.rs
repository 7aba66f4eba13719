//! Starting a child process with little of the engine's environment.

use std::process::Command;

use harnesscheck_protocol::agent_loop::Configure;

/// All that a child gets of the engine's environment, unless a manifest names more.
const PASSED_ON: [&str; 4] = ["PATH", "HOME", "TMPDIR", "LANG"];

/// `words` behind the sandbox's prefix, in the workspace, with only the named variables.
pub(crate) fn command(project: &Configure, words: &[String], names: &[String]) -> Command {
    let mut words = project.sandbox.iter().chain(words);
    let mut command = Command::new(words.next().map_or("", String::as_str));
    let names = PASSED_ON
        .into_iter()
        .chain(names.iter().map(String::as_str));
    command
        .args(words)
        .current_dir(&project.workspace)
        .env_clear()
        .envs(names.filter_map(|name| Some((name, variable(project, name)?))));
    command
}

/// A variable of the engine's environment.
pub(crate) fn variable(project: &Configure, name: &str) -> Option<String> {
    let configured = project.env.get(name).cloned();
    configured.or_else(|| std::env::var(name).ok())
}
