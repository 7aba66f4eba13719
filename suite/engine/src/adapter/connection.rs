//! Driving one adapter process over JSON-RPC.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use harnesscheck_protocol::rpc::Message;
use harnesscheck_protocol::{Initialize, Initialized, Kill, Method, VERSION};
use harnesscheck_reports::{Event, EventKind};
use rustix::process::Signal;

use super::process::{self, Process};
use super::response;
use crate::error::CaseError;
use crate::launcher::{Launcher, Limit};
use crate::machine::cleanup::Task;
use crate::machine::watch::SUSPENSION;
use crate::poll::TICK;
use crate::trace::Trace;

/// How long an adapter has to exit by itself.
const EXITING: Duration = Duration::from_millis(500);

/// A running adapter. Dropping it kills it, with all that it started or named.
pub(crate) struct Adapter {
    launcher: Launcher,
    process: Process,
    /// Its name in a case with several processes, and otherwise empty.
    worker: String,
    last_id: u64,
    /// What `initialize` named.
    named: Option<Named>,
    /// What was named for the current scenario.
    named_for_now: Option<Named>,
}

/// Parts of an implementation that are outside the adapter's process group.
struct Named {
    kill: Kill,
    _cleanup: Task,
}

impl From<Kill> for Named {
    fn from(kill: Kill) -> Self {
        let pids = kill.pids.iter().flat_map(|pid| process::target(*pid));
        let kills = String::from_iter(pids.map(|pid| format!("kill -s KILL {pid}; ")));
        let command = shlex::try_join(kill.command.iter().map(String::as_str)).unwrap_or_default();
        Self {
            _cleanup: Task::stop(&(kills + &command)),
            kill,
        }
    }
}

impl Adapter {
    pub(crate) fn spawn(launcher: &Launcher, worker: &str) -> Result<Self, CaseError> {
        if launcher.is_interrupted() {
            return Err(CaseError::Interrupted);
        }
        let process = Process::spawn(&launcher.program, &launcher.arguments);
        let program = launcher.program.clone();
        Ok(Self {
            launcher: launcher.clone(),
            process: process.map_err(|cause| CaseError::Spawn { program, cause })?,
            worker: worker.to_owned(),
            last_id: 0,
            named: None,
            named_for_now: None,
        })
    }

    pub(crate) fn name(&mut self, worker: &str) {
        worker.clone_into(&mut self.worker);
    }

    pub(crate) fn initialize(&mut self, trace: &Trace) -> Result<Initialized, CaseError> {
        let protocol_version = VERSION;
        let mut initialized = self.call(&Initialize { protocol_version }, Limit::Start, trace)?;
        self.named = initialized.kill.take().map(Named::from);
        match initialized.protocol_version {
            VERSION => Ok(initialized),
            other => Err(CaseError::Handshake(format!(
                "the adapter speaks protocol version {other}, and this runner speaks {VERSION}"
            ))),
        }
    }

    pub(crate) fn call<M: Method>(
        &mut self,
        params: &M,
        limit: Limit,
        trace: &Trace,
    ) -> Result<M::Result, CaseError> {
        self.last_id += 1;
        let params = serde_json::to_value(params).map_err(std::io::Error::from)?;
        let event = Event::new(EventKind::Request, params.to_string()).named(M::NAME);
        let request = Message::request(self.last_id, M::NAME, params).to_string();
        trace.record_line(event.of_worker(&self.worker), &request);
        self.process.send(request + "\n");

        let line = self.next_line(M::NAME, limit)?;
        // A line that is no response may be a log, so it stays out of the trace, which goes into the report.
        let response = response::read(&line, M::NAME)?;
        let answer = response.answer.as_ref();
        let text = answer.map_or_else(ToString::to_string, ToString::to_string);
        let event = Event::new(EventKind::Response, text).named(M::NAME);
        let line = String::from_utf8_lossy(&line);
        trace.record_line(event.of_worker(&self.worker), &line);
        response::result::<M>(response, self.last_id)
    }

    fn next_line(&mut self, method: &'static str, limit: Limit) -> Result<Vec<u8>, CaseError> {
        let after = self.launcher.timeout(limit);
        let (mut waited, mut since) = (Duration::ZERO, Instant::now());
        let mut exited = None;
        while waited < after {
            // Time in which the runner was suspended is not the adapter's.
            waited += std::mem::replace(&mut since, Instant::now())
                .elapsed()
                .min(SUSPENSION);
            if self.launcher.is_interrupted() {
                return Err(CaseError::Interrupted);
            }
            let status = match self.process.stdout.recv_timeout(TICK) {
                Ok(Ok(line)) if line.trim_ascii().is_empty() => continue,
                Ok(Ok(line)) => return Ok(line),
                Ok(Err(cause)) => {
                    let problem = format!("wrote what cannot be read: {cause}");
                    return Err(CaseError::Garbage { method, problem });
                }
                Err(RecvTimeoutError::Disconnected) => self.process.exit_within(EXITING),
                // A child may keep stdout open. One more tick lets a last answer through first.
                Err(RecvTimeoutError::Timeout) if exited.is_some() => exited,
                Err(RecvTimeoutError::Timeout) => {
                    exited = self.process.exit_within(Duration::ZERO);
                    continue;
                }
            };
            let status = status.map_or("it closed stdout".into(), |status| status.to_string());
            return Err(CaseError::Exited { method, status });
        }
        Err(CaseError::Stalled {
            what: format!("there was no answer to {method}"),
            after,
            limit,
        })
    }

    /// Sets what else a kill must reach during the current scenario.
    pub(crate) fn also_kill(&mut self, named: Option<Kill>) {
        self.named_for_now = named.map(Named::from);
    }

    /// The end of what it wrote to stderr since the last call.
    pub(crate) fn take_stderr(&self) -> String {
        self.process.take_stderr()
    }

    /// Sends SIGKILL to its process group and to whatever it named.
    pub(crate) fn kill(&mut self) -> Result<(), CaseError> {
        self.process.kill_group();
        let patience = self.launcher.timeout(Limit::Answer);
        let mut result = Ok(());
        let all_named = [self.named.take(), self.named_for_now.take()];
        for named in all_named.into_iter().flatten() {
            for pid in &named.kill.pids {
                result = result.and(process::send(*pid, Signal::KILL));
            }
            result = result.and(process::run_command(&named.kill.command, patience));
        }
        result.map_err(CaseError::Kill)
    }

    /// Stops its process group and whatever it named, or lets them go on.
    pub(crate) fn set_frozen(&self, is_frozen: bool) -> Result<(), CaseError> {
        let all_named = self.named.iter().chain(&self.named_for_now);
        let mut all_named = all_named.map(|named| &named.kill);
        let cannot_freeze = |named: &Kill| {
            !named.command.is_empty() && (named.freeze.is_empty() || named.wake.is_empty())
        };
        if all_named.clone().any(cannot_freeze) {
            return Err(CaseError::Unsupported(
                "the adapter names a kill command, but none to `freeze` and `wake`".into(),
            ));
        }
        let signal = if is_frozen {
            Signal::STOP
        } else {
            Signal::CONT
        };
        self.process.signal_group(signal);
        let reached = all_named.try_for_each(|kill| {
            for pid in &kill.pids {
                process::send(*pid, signal)?;
            }
            let command = if is_frozen { &kill.freeze } else { &kill.wake };
            process::run_command(command, self.launcher.timeout(Limit::Answer))
        });
        reached.map_err(CaseError::Kill)
    }

    pub(crate) fn is_killed(&self) -> bool {
        self.process.killed
    }

    /// Closes stdin and gives it a moment to tidy up. Says whether it then exited.
    pub(crate) fn dismiss(&mut self) -> bool {
        self.process.close_stdin();
        let patience = self.launcher.scaled(EXITING);
        self.process.exit_within(patience).is_some()
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        // Nobody is left to tell: no case is judged on this kill.
        let _ = self.kill();
    }
}
