//! Turning `--adapter` into a command.

use anyhow::Context;
use harnesscheck_engine::Launcher;

use crate::references;

/// With no `adapter`, it starts the built-in reference.
pub(crate) fn launcher(adapter: Option<&str>) -> anyhow::Result<Launcher> {
    let Some(command) = adapter else {
        return Ok(references::launcher(None)?);
    };
    let mut words = shlex::split(command)
        .context("--adapter has a quote that is never closed")?
        .into_iter();
    // An unset variable in a script must not turn into a self-test.
    let program = words
        .next()
        .context("--adapter is empty; leave it out to run the reference")?;
    Ok(Launcher::new(program, words.collect()))
}
