//! Running the coding host, or what stands in for it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use harnesscheck_protocol::kapso::{Host, Session};

use crate::files::holding;

const POLL: Duration = Duration::from_millis(2);

/// One run of a host.
pub(crate) struct Launch {
    /// The program and all of its arguments.
    pub(crate) command: Vec<String>,
    pub(crate) directory: PathBuf,
    pub(crate) environment: BTreeMap<String, String>,
    pub(crate) prompt: String,
    /// Its output is added to this file.
    pub(crate) stream: PathBuf,
    pub(crate) session: Session,
}

pub(super) fn name(host: Host) -> &'static str {
    match host {
        Host::ClaudeCode => "claude_code",
        Host::Codex => "codex",
    }
}

/// Runs it to its end or its timeout, and says how it ended.
pub(super) fn run(launch: &Launch) -> io::Result<&'static str> {
    let (program, arguments) =
        (launch.command.split_first()).ok_or_else(|| io::Error::other("the command is empty"))?;
    let prompt = holding(&launch.prompt)?;
    let (stream, timeout) = (&launch.stream, launch.session.timeout_seconds);
    stream.parent().map(std::fs::create_dir_all).transpose()?;
    let mut child = Command::new(program)
        .args(arguments)
        .current_dir(&launch.directory)
        .env_clear()
        .envs(&launch.environment)
        .stdin(prompt)
        .stdout(File::options().create(true).append(true).open(stream)?)
        .spawn()?;
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(if status.success() { "success" } else { "error" });
        }
        if timeout.is_some_and(|timeout| start.elapsed().as_secs_f64() > timeout) {
            child.kill()?;
            return child.wait().map(|_| "timeout");
        }
        std::thread::sleep(POLL);
    }
}
