//! Cleaning up after a runner that is killed.
//!
//! One shell, in a process group of its own, is told what would have to be stopped and removed. It does that
//! when its stdin closes, which happens however the runner ends.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use crate::secrets::SIGNING_KEY_VARIABLE;

/// Each task is a variable, such as `harnesscheck_stop3`. Processes stop first, so that none writes to a removed
/// folder.
const SCRIPT: &str = r#"
finish() {
    for kind in stop remove; do
        slot=0
        while [ "$slot" -le "${last_slot-0}" ]; do
            eval "task=\${harnesscheck_$kind$slot-}"
            eval "$task"
            slot=$((slot + 1))
        done
    done
}
trap finish EXIT
"#;

struct Shell {
    /// Without a shell there is no cleanup after a kill, and the run is still sound.
    stdin: Option<ChildStdin>,
    slots: BTreeSet<usize>,
}

impl Shell {
    fn lock() -> MutexGuard<'static, Self> {
        static SHELL: LazyLock<Mutex<Shell>> = LazyLock::new(|| Mutex::new(Shell::start()));
        SHELL.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start() -> Self {
        let spawned = Command::new("/bin/sh")
            .env_remove(SIGNING_KEY_VARIABLE)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let mut shell = Self {
            stdin: spawned.ok().and_then(|shell| shell.stdin),
            slots: BTreeSet::new(),
        };
        shell.tell(SCRIPT);
        shell
    }

    fn tell(&mut self, lines: &str) {
        self.stdin
            .take_if(|stdin| stdin.write_all(lines.as_bytes()).is_err());
    }
}

/// Something that is done if the runner ends while this is alive.
pub(crate) struct Task {
    kind: &'static str,
    slot: usize,
}

impl Task {
    /// Runs a line of the shell that stops processes.
    pub(crate) fn stop(line: &str) -> Self {
        Self::new("stop", line)
    }

    pub(crate) fn remove(folder: &Path) -> Self {
        let line = folder
            .to_str()
            .and_then(|folder| shlex::try_join(["rm", "-rf", "--", folder]).ok());
        Self::new("remove", &line.unwrap_or_default())
    }

    fn new(kind: &'static str, line: &str) -> Self {
        let mut shell = Shell::lock();
        let slot = (0..)
            .find(|slot| !shell.slots.contains(slot))
            .unwrap_or_default();
        shell.slots.insert(slot);
        let line = shlex::try_quote(line).unwrap_or_default();
        let last_slot = shell.slots.last().copied().unwrap_or(slot);
        shell.tell(&format!(
            "harnesscheck_{kind}{slot}={line} last_slot={last_slot}\n"
        ));
        Self { kind, slot }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        let mut shell = Shell::lock();
        shell.slots.remove(&self.slot);
        shell.tell(&format!("unset harnesscheck_{}{}\n", self.kind, self.slot));
    }
}
