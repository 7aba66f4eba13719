//! Running a program of the machine's without waiting for ever.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Output};
use std::time::{Duration, Instant};

use harnesscheck_protocol::kapso::Machine;
use rustix::process::{Pid, Signal, kill_process};

/// A number of seconds, which replaces the default of every [`Limit`].
const TIMEOUT_VARIABLE: &str = "HARNESSCHECK_CHECK_TIMEOUT";

const POLL: Duration = Duration::from_millis(2);
const MAX_ANSWER_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Limit {
    /// For a program that has only a short answer to give.
    Total,
    /// For a program that may take long, and reports its progress: any output restarts the clock.
    Silence,
}

impl Limit {
    fn seconds(self, machine: &Machine) -> io::Result<u64> {
        match (machine.env.get(TIMEOUT_VARIABLE), self) {
            (Some(text), _) if !text.is_empty() => text.parse().map_err(|_| {
                io::Error::other(format!(
                    "{TIMEOUT_VARIABLE} must be a whole number of seconds"
                ))
            }),
            (_, Self::Total) => Ok(15),
            (_, Self::Silence) => Ok(60),
        }
    }
}

/// What `command` prints. Past its limit it is killed, with all that it started.
pub(crate) fn output(command: &mut Command, limit: Limit, machine: &Machine) -> io::Result<Output> {
    let seconds = limit.seconds(machine)?;
    // A pipe would stay open for as long as any daemon that the program leaves behind.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let mut child = command.spawn()?;
    let status = wait(&mut child, [&stdout, &stderr], limit, seconds);
    if status.is_err() {
        kill_tree(Pid::from_child(&child));
        child.wait()?;
    }
    Ok(Output {
        status: status?,
        stdout: contents(stdout)?,
        stderr: contents(stderr)?,
    })
}

fn wait(
    child: &mut Child,
    outputs: [&File; 2],
    limit: Limit,
    seconds: u64,
) -> io::Result<ExitStatus> {
    let (mut start, mut printed) = (Instant::now(), 0);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let before = printed;
        printed = outputs[0].metadata()?.len() + outputs[1].metadata()?.len();
        match limit {
            Limit::Silence if printed > before => start = Instant::now(),
            Limit::Total if printed > MAX_ANSWER_BYTES => {
                return Err(io::Error::other("it prints without end"));
            }
            _ => {}
        }
        if start.elapsed().as_secs() >= seconds {
            let why =
                format!("it did not answer in {seconds} s; {TIMEOUT_VARIABLE} raises that limit");
            return Err(io::Error::new(io::ErrorKind::TimedOut, why));
        }
        std::thread::sleep(POLL);
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The program has no process group of its own, since that would keep Ctrl-C from it, and keep ssh
/// from asking for a passphrase.
fn kill_tree(root: Pid) {
    let mut left = vec![root];
    while let Some(pid) = left.pop() {
        // Stopped, it starts no more children. An error means that it has already ended.
        let _ = kill_process(pid, Signal::STOP);
        left.extend(children(pid));
        let _ = kill_process(pid, Signal::KILL);
    }
}

/// Without `/proc` there are none to be found.
fn children(parent: Pid) -> impl Iterator<Item = Pid> {
    let line = format!("\nPPid:\t{}\n", parent.as_raw_nonzero());
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(move |entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        status.contains(&line).then_some(pid)
    })
}
