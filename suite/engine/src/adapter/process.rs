//! An adapter's process: its pipes, and making sure that it and its children are dead.

use std::collections::VecDeque;
use std::env;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use harnesscheck_protocol::rpc;
use rustix::process::{self, Pid, Signal, WaitOptions};

use crate::machine::cleanup::Task;
use crate::poll::poll;
use crate::secrets::SIGNING_KEY_VARIABLE;

/// Marks every descendant of one adapter process, even one that leaves its process group.
const TAG_VARIABLE: &str = "HARNESSCHECK_ADAPTER_TAG";

/// What the tags of all this program's adapters begin with.
static RUN: OnceLock<String> = OnceLock::new();

/// The id of this run, once it has started an adapter.
pub fn own_run() -> Option<String> {
    RUN.get().cloned()
}

/// In an adapter: the id of the run that has started it, if one has.
pub fn enclosing_run() -> Option<String> {
    Some(env::var(TAG_VARIABLE).ok()?.split_once('-')?.0.to_owned())
}

/// How much of the end of stderr is kept.
const STDERR_BYTES: usize = 2048;

/// How long a process that got SIGKILL may take to go.
const DYING: Duration = Duration::from_secs(2);

/// A child in a process group of its own. A thread tends each pipe, so no pipe can block the runner.
pub(super) struct Process {
    child: Child,
    tag: String,
    stdin: Option<Sender<String>>,
    pub(super) stdout: Receiver<io::Result<Vec<u8>>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
    pub(super) killed: bool,
    _cleanup: Task,
}

impl Process {
    pub(super) fn spawn(program: &str, arguments: &[String]) -> io::Result<Self> {
        let own = harnesscheck_world::random_hex()?;
        let tag = format!("{}-{own}", RUN.get_or_init(|| own.clone()));
        let (stdin_end, mut stdin) = io::pipe()?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let (requests, to_write) = mpsc::channel::<String>();
        let write = move |line: String| stdin.write_all(line.as_bytes());
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(write))?;
        // With no room in the channel, an adapter that floods stdout blocks instead of filling memory.
        let (read, lines) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while let Some(line) = rpc::read_line(&mut stdout).transpose() {
                if read.send(line).is_err() {
                    break;
                }
            }
        })?;
        let tail = Arc::default();
        let kept = Arc::clone(&tail);
        let stderr_reader = thread::Builder::new().spawn(move || keep_tail(stderr, &kept))?;

        let child = Command::new(program)
            .args(arguments)
            .env_remove(SIGNING_KEY_VARIABLE)
            .env(TAG_VARIABLE, &tag)
            .envs(proxy_exceptions())
            .process_group(0)
            .stdin(stdin_end)
            .stdout(stdout_end)
            .stderr(stderr_end)
            .spawn()?;
        let strays = format!("grep -ls {tag} /proc/[0-9]*/environ | cut -d/ -f3");
        let cleanup = Task::stop(&format!("kill -s KILL -- -{} $({strays})", child.id()));
        Ok(Self {
            child,
            tag,
            stdin: Some(requests),
            stdout: lines,
            stderr: tail,
            stderr_reader,
            _cleanup: cleanup,
            killed: false,
        })
    }

    pub(super) fn send(&self, line: String) {
        // A closed pipe shows as an exit or a silence when the answer is read.
        let _ = self.stdin.as_ref().map(|stdin| stdin.send(line));
    }

    pub(super) fn close_stdin(&mut self) {
        self.stdin = None;
    }

    /// Its exit status, if it ends within `patience`.
    pub(super) fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let mut status = None;
        poll(patience, || {
            status = self.child.try_wait().ok().flatten();
            status.is_some()
        });
        status
    }

    /// Takes what stderr has held since the last call.
    pub(super) fn take_stderr(&self) -> String {
        if self.killed {
            poll(Duration::from_millis(100), || {
                self.stderr_reader.is_finished()
            });
        }
        let mut tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut *tail))).into_owned()
    }

    pub(super) fn signal_group(&self, signal: Signal) {
        // A group that is gone shows when the adapter is next called.
        let _ = process::kill_process_group(Pid::from_child(&self.child), signal);
    }

    /// Sends SIGKILL to the process group, and waits until it is empty and its locks are free.
    pub(super) fn kill_group(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        let group = Pid::from_child(&self.child);
        let _ = process::kill_process_group(group, Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
        poll(DYING, || {
            // Where the runner adopts orphans, they stay in the group until it reaps them.
            while let Ok(Some(_)) = process::waitpgid(group, WaitOptions::NOHANG) {}
            process::test_kill_process_group(group).is_err()
        });
    }

    /// Kills the descendants that left the group. Without `/proc` it finds none.
    fn kill_strays(&self) {
        let tag = format!("{TAG_VARIABLE}={}", self.tag);
        let is_tagged = |pid: &u32| {
            let environment = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            let mut entries = environment.split(|byte| *byte == 0);
            entries.any(|entry| entry == tag.as_bytes())
        };
        poll(DYING, || {
            let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
            let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
            // Reading every process's environment at every kill would take most of a run.
            let younger = pids.filter(|pid| *pid > self.child.id());
            let strays = younger.filter(is_tagged);
            let killed = strays.filter(|pid| send(*pid, Signal::KILL).is_ok());
            killed.count() == 0
        });
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_group();
        self.kill_strays();
    }
}

/// With a proxy in the environment, most HTTP clients would send it the calls that are meant for the mock services.
fn proxy_exceptions() -> Vec<(&'static str, String)> {
    let value = |name: &&str| env::var(name).ok().filter(|value| !value.is_empty());
    let proxies = ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
    let has_a_proxy = proxies.iter().any(|name| value(name).is_some());
    let names = ["no_proxy", "NO_PROXY"];
    let exceptions = match names.iter().find_map(value) {
        _ if !has_a_proxy => return Vec::new(),
        Some(all) if all == "*" => all,
        Some(own) => own + ",127.0.0.1",
        None => "127.0.0.1".into(),
    };
    names.map(|name| (name, exceptions.clone())).into()
}

fn keep_tail(mut stderr: impl Read, tail: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 8192];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&buffer[..count]);
        let excess = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..excess);
    }
}

/// The process that an adapter named, unless it is init, the runner or the runner's parent.
pub(super) fn target(pid: u32) -> Result<Pid, String> {
    let spared = [Some(Pid::INIT), Some(process::getpid()), process::getppid()];
    let target = i32::try_from(pid).ok().and_then(Pid::from_raw);
    target
        .filter(|target| !spared.contains(&Some(*target)))
        .ok_or_else(|| format!("pid {pid} cannot be the implementation"))
}

pub(super) fn send(pid: u32, signal: Signal) -> Result<(), String> {
    match process::kill_process(target(pid)?, signal) {
        Ok(()) | Err(rustix::io::Errno::SRCH) => Ok(()),
        Err(cause) => Err(format!("pid {pid}: {cause}")),
    }
}

/// Runs a command that an adapter named. Its status is not judged: there may be nothing left to act on.
pub(super) fn run_command(command: &[String], patience: Duration) -> Result<(), String> {
    let Some((program, arguments)) = command.split_first() else {
        return Ok(());
    };
    let mut child = Command::new(program)
        .args(arguments)
        .env_remove(SIGNING_KEY_VARIABLE)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|cause| format!("`{program}`: {cause}"))?;
    let ended = poll(patience, || !matches!(child.try_wait(), Ok(None)));
    let _ = child.kill();
    let _ = child.wait();
    ended
        .then_some(())
        .ok_or_else(|| format!("`{program}` did not end"))
}
