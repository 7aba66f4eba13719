//! Making sure that no process outlives a run, be it ended or interrupted.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{fs, io};

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// While it lives, a signal asks the run to stop, and on Linux orphans come to this process.
/// Dropping it kills them, even one that has shed its process group and its environment.
pub(crate) struct Supervisor {
    pub(crate) interrupted: Arc<AtomicBool>,
    /// A shell that `exec`s the runner leaves it children that are not ours to kill.
    inherited: Vec<Pid>,
}

impl Supervisor {
    pub(crate) fn new() -> io::Result<Self> {
        let interrupted = Arc::default();
        for signal in [SIGINT, SIGTERM]
            .into_iter()
            .chain((!is_under_nohup()).then_some(SIGHUP))
        {
            signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
        }
        #[cfg(target_os = "linux")]
        {
            process::set_child_subreaper(Some(process::getpid()))?;
            // An adapter of the same user could otherwise read the signing key from /proc.
            process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable)?;
        }
        Ok(Self {
            interrupted,
            inherited: children(),
        })
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Each one that dies may leave orphans of its own.
        loop {
            let strays = children()
                .into_iter()
                .filter(|pid| !self.inherited.contains(pid));
            let killed = strays.filter(|pid| process::kill_process(*pid, Signal::KILL).is_ok());
            if killed
                .filter(|pid| process::waitpid(Some(*pid), WaitOptions::empty()).is_ok())
                .count()
                == 0
            {
                break;
            }
        }
    }
}

/// Whether this process was started with SIGHUP ignored.
#[allow(unsafe_code, reason = "no safe interface reads a signal's disposition")]
fn is_under_nohup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGHUP, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Without `/proc` there are none to be found.
fn children() -> Vec<Pid> {
    // Reading all of /proc is slow, and mostly there is no child.
    let without_reaping = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if let Err(Errno::CHILD) = process::waitid(WaitId::All, without_reaping) {
        return Vec::new();
    }
    let own = std::process::id().to_string();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let children = entries.filter_map(|entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name, in parentheses, may hold anything. The state and the parent follow it.
        (stat.rsplit_once(')')?.1.split_whitespace().nth(1)? == own).then_some(pid)
    });
    children.collect()
}
