//! What a scenario can do to an implementation: call it, kill it, and freeze it.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use harnesscheck_protocol::{Kill, Method};
use harnesscheck_reports::{Delivery, Event, EventKind};
use harnesscheck_world::{Events, Server, World, WorldConfig};

use crate::adapter::{Adapter, StartSlot};
use crate::candidate::Candidate;
use crate::error::CaseError;
use crate::launcher::{Launcher, Limit};
use crate::machine::cleanup::Task;
use crate::machine::watch;
use crate::poll::poll;
use crate::spares::Spares;
use crate::trace::Trace;

/// How long a killed runtime's connections may take to close.
pub const CLOSING: Duration = Duration::from_secs(1);

/// The adapter processes and the mock server of one job. They last from case to case.
pub(crate) struct Resources<'a> {
    pub(crate) candidate: &'a Candidate,
    /// By worker. Most cases have one, with the empty name.
    pub(crate) adapters: BTreeMap<String, Adapter>,
    pub(crate) spares: Option<&'a Spares>,
    pub(crate) server: Option<Server>,
    /// Where a case's folders are made and left, if they are not temporary.
    pub(crate) keeps_in: Option<PathBuf>,
}

/// How many new processes a case has needed, and how long it has waited for them.
#[derive(Debug, Default, Clone, Copy)]
pub struct Starts {
    pub count: usize,
    pub waited: Duration,
}

/// The adapter processes, mock world and trace of the case that is running.
pub struct CaseContext<'s, 'a> {
    resources: &'s mut Resources<'a>,
    trace: Trace,
    /// The declared limits that the case uses.
    pub limits: BTreeMap<String, u64>,
    /// Which of a scenario's runs is under way, if it has several. A failure shows it.
    pub run: Option<String>,
    pub kills: usize,
    /// Whether the case may kill, and so need more processes.
    pub(crate) may_kill: bool,
    pub(crate) starts: Starts,
    /// What the runtime has done with interrupted calls so far.
    pub delivery: Option<Delivery>,
    /// The implementation's own reason, in the run that was judged last.
    pub(crate) reason: Option<String>,
    /// Whose process is called and killed.
    pub worker: String,
    /// The world that was started last, for the control or for the scenario that is running.
    pub(crate) world: Option<Arc<World>>,
    /// They are removed when the case is over, since until then a process may be writing to them.
    folders: Vec<(PathBuf, Task)>,
}

impl<'s, 'a> CaseContext<'s, 'a> {
    pub(crate) fn new(resources: &'s mut Resources<'a>, trace: Trace) -> Self {
        Self {
            resources,
            trace,
            limits: BTreeMap::new(),
            run: None,
            kills: 0,
            may_kill: false,
            starts: Starts::default(),
            delivery: None,
            reason: None,
            worker: String::new(),
            world: None,
            folders: Vec::new(),
        }
    }

    pub fn launcher(&self) -> &Launcher {
        &self.resources.candidate.launcher
    }

    /// Whether the machine has kept the runner itself waiting, so that a measured time may be too long.
    pub fn has_stalled_since(&self, start: Instant) -> bool {
        watch::has_stalled_since(start)
    }

    /// Adds a line of the runner's own to the trace.
    pub fn note(&self, text: &str) {
        self.trace.record(Event::new(EventKind::Note, text));
    }

    /// Where a mock service reports what it sees and does.
    pub fn events(&self) -> Events {
        let trace = self.trace.clone();
        Arc::new(move |event| trace.record(event))
    }

    /// A new folder, by its canonical path. Its name is random, so it tells the adapter nothing.
    pub fn folder(&mut self) -> io::Result<PathBuf> {
        let kept = self.resources.keeps_in.as_ref();
        let parent = kept.cloned().unwrap_or_else(std::env::temp_dir);
        let folder = tempfile::Builder::new()
            .prefix("harnesscheck-")
            .tempdir_in(parent.canonicalize()?)?
            .keep();
        if kept.is_none() {
            self.folders.push((folder.clone(), Task::remove(&folder)));
        }
        Ok(folder)
    }

    /// Has the mock services answer as `config` says from now on.
    pub fn start_world(&mut self, config: WorldConfig) -> io::Result<Arc<World>> {
        let events = self.events();
        let server = match &mut self.resources.server {
            Some(server) => server,
            none => none.insert(Server::start()?),
        };
        let world = server.start_world(config, events)?;
        Ok(self.world.insert(world).clone())
    }

    /// A runtime may recover inside whichever call comes first after a kill, so each call then has that long.
    fn limit(&self) -> Limit {
        if self.kills > 0 {
            Limit::Recovery
        } else {
            Limit::Answer
        }
    }

    /// Calls the adapter, starting a process if there is none.
    pub fn call<M: Method>(&mut self, params: &M) -> Result<M::Result, CaseError> {
        let (limit, mut slot) = (self.limit(), None);
        if !self.resources.adapters.contains_key(&self.worker) {
            let begun = Instant::now();
            let started = self.start();
            self.starts.count += 1;
            self.starts.waited += begun.elapsed();
            slot = started?;
        }
        // Many adapters load their implementation only at its first call, so that is part of the start.
        let _slot = slot.filter(|_| limit == Limit::Answer);
        let adapter = self.resources.adapters.get_mut(&self.worker);
        let adapter = adapter.expect("it has been started");
        adapter.call(params, limit, &self.trace)
    }

    /// Gives the worker a process: a spare one, or else a new one, with the slot in which that has started.
    fn start(&mut self) -> Result<Option<StartSlot>, CaseError> {
        let candidate = self.resources.candidate;
        let spares = self.resources.spares;
        let ((mut adapter, claims), slot) = match spares.and_then(|all| all.take(self.may_kill)) {
            Some(spare) => {
                self.note("a new process, which has already been sent initialize");
                (spare, None)
            }
            None => {
                let slot = StartSlot::wait(candidate.start_cost);
                let mut adapter = Adapter::spawn(&candidate.launcher, &self.worker)?;
                let claims = adapter.initialize(&self.trace);
                ((adapter, claims), Some(slot))
            }
        };
        adapter.name(&self.worker);
        // One that has failed is kept too, for its stderr.
        self.resources.adapters.insert(self.worker.clone(), adapter);
        candidate.recognise(&claims?)?;
        Ok(slot)
    }

    /// Calls a method that asks for news. If the answer `is_idle`, or is as before, the call is left out of the trace.
    pub fn poll<M: Method>(
        &mut self,
        params: &M,
        is_idle: impl Fn(&M::Result) -> bool,
    ) -> Result<M::Result, CaseError> {
        let result = self.call(params)?;
        self.trace.end_poll(is_idle(&result));
        Ok(result)
    }

    /// Calls the processes of `workers` all at the same moment.
    pub fn call_at_once<M: Method<Result: Send> + Sync>(
        &mut self,
        workers: &BTreeSet<String>,
        params: &M,
    ) -> Result<Vec<M::Result>, CaseError> {
        let limit = self.limit();
        let mut adapters = Vec::from_iter(&mut self.resources.adapters);
        adapters.retain(|(worker, _)| workers.contains(*worker));
        let (start, trace) = (&Barrier::new(adapters.len()), &self.trace);
        thread::scope(|scope| {
            let calls = Vec::from_iter(adapters.into_iter().map(|(_, adapter)| {
                scope.spawn(move || {
                    start.wait();
                    adapter.call(params, limit, trace)
                })
            }));
            calls
                .into_iter()
                .map(|call| call.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        })
    }

    /// Makes the first call of a scenario. What an earlier one left behind, a stray line or a process
    /// that has since exited, is not held against it.
    pub fn call_first<M: Method>(&mut self, params: &M) -> Result<M::Result, CaseError> {
        let used = self.resources.adapters.contains_key(&self.worker);
        match self.call(params) {
            Err(
                CaseError::Exited { .. } | CaseError::Garbage { .. } | CaseError::NoResponse { .. },
            ) if used => {
                self.forget();
                self.call(params)
            }
            result => result,
        }
    }

    /// Ends the process. The next call starts another.
    pub fn forget(&mut self) {
        self.resources.adapters.remove(&self.worker);
    }

    /// Sets what else a kill must reach during this scenario.
    pub fn also_kill(&mut self, named: Option<Kill>) {
        if let Some(adapter) = self.resources.adapters.get_mut(&self.worker) {
            adapter.also_kill(named);
        }
    }

    /// Kills every process after a fault, when nothing is known of their state.
    pub fn halt(&mut self) {
        let is_interrupted = self.launcher().is_interrupted();
        for adapter in self.resources.adapters.values_mut() {
            if is_interrupted {
                // It has done nothing wrong, and may have temporary files of its own to remove.
                adapter.dismiss();
            }
            // The case already has a fault to report.
            let _ = adapter.kill();
        }
    }

    /// Crashes the implementation, and checks by the calls that `world` holds that it died.
    pub fn kill(&mut self, world: &World) -> Result<(), CaseError> {
        world.freeze();
        self.trace
            .record(Event::new(EventKind::Kill, "SIGKILL").of_worker(&self.worker));
        self.kills += 1;
        if let Some(adapter) = self.resources.adapters.get_mut(&self.worker) {
            adapter.kill()?;
        }
        let is_gone = || world.held_callers_are_gone(&self.worker);
        if !poll(self.launcher().scaled(CLOSING), is_gone) {
            return Err(CaseError::Survived);
        }
        self.forget();
        Ok(())
    }

    pub fn set_frozen(&self, worker: &str, is_frozen: bool) -> Result<(), CaseError> {
        let signal = if is_frozen { "SIGSTOP" } else { "SIGCONT" };
        self.trace
            .record(Event::new(EventKind::Kill, signal).of_worker(worker));
        let adapter = self.resources.adapters.get(worker);
        adapter.map_or(Ok(()), |adapter| adapter.set_frozen(is_frozen))
    }
}

impl Drop for CaseContext<'_, '_> {
    fn drop(&mut self) {
        for (folder, _) in &self.folders {
            let is_being_written =
                |cause: io::Error| cause.kind() == io::ErrorKind::DirectoryNotEmpty;
            poll(CLOSING, || {
                !fs::remove_dir_all(folder).is_err_and(is_being_written)
            });
        }
    }
}
