//! What a scenario can do to an implementation: call it, kill it, and freeze it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::{Arc, Barrier};
use std::time::Duration;
use std::{fs, io, thread};

use harnesscheck_protocol::{Kill, Method};
use harnesscheck_reports::{EventKind, Mismatch};
use tempfile::TempDir;

use crate::adapter::{Adapter, StartSlot, poll};
use crate::machine::cleanup::Task;
use crate::trace::Trace;
use crate::world::{Scene, Script, Server};
use crate::{Bench, Case, Fault, Launcher, Limit};

/// How long a killed runtime's connections may take to close.
pub(crate) const CLOSING: Duration = Duration::from_secs(1);

/// What a family's scenario is played on: the bench, for the length of one case.
pub(crate) struct Stage<'s, 'a> {
    bench: &'s mut Bench<'a>,
    pub(crate) trace: Trace,
    /// The declared limits that the case uses.
    pub(crate) limits: BTreeMap<String, u64>,
    in_control: bool,
    /// Which of a scenario's runs is being played, if it has several.
    pub(crate) run: Option<String>,
    pub(crate) kills: usize,
    /// Whose process is called and killed.
    pub(crate) worker: String,
    /// They are removed when the case is over, since until then a process may be writing to them.
    folders: Vec<(PathBuf, Task)>,
}

impl<'s, 'a> Stage<'s, 'a> {
    pub(crate) fn new(bench: &'s mut Bench<'a>, trace: bool) -> Self {
        Self {
            bench,
            trace: Trace::new(trace),
            limits: BTreeMap::new(),
            in_control: false,
            run: None,
            kills: 0,
            worker: String::new(),
            folders: Vec::new(),
        }
    }

    pub(crate) fn play(&mut self, case: &Case) -> Result<Vec<Mismatch>, Fault> {
        let unsupported = |why: String| Err(Fault::Unsupported(why));
        let Some(support) = self.bench.candidate.support(&case.family) else {
            return unsupported(format!(
                "the adapter does not declare the family {}",
                case.family
            ));
        };
        if let Some(feature) = case.unclaimed_feature(support) {
            return unsupported(format!("the adapter does not claim the feature {feature}"));
        }
        for (name, bounds) in &case.limits {
            let (least, most) = (bounds.least, bounds.most);
            match support.limits.get(name).copied() {
                None => return unsupported(format!("the adapter declares no limit {name}")),
                Some(declared) if declared > most => {
                    return unsupported(format!("the suite tests {name} only up to {most}"));
                }
                Some(declared) if declared < least => {
                    let expected = format!("a limit on {name} of at least {least}");
                    return Ok(vec![Mismatch::new(
                        expected,
                        format!("{declared} declared"),
                    )]);
                }
                Some(declared) => self.limits.insert(name.clone(), declared),
            };
        }

        let fitted = case.fit(&self.limits).map_err(io::Error::other)?;
        if let Some(control) = fitted.control {
            self.in_control = true;
            self.trace.record(EventKind::Note, "the control");
            let mismatches = control.play(self)?;
            if !mismatches.is_empty() {
                return Ok(mismatches);
            }
            (self.in_control, self.run) = (false, None);
            self.trace.record(EventKind::Note, "the edited scenario");
        }
        fitted.scenario.play(self)
    }

    pub(crate) fn describe_run(&self) -> Option<String> {
        let control = "the control, which is the scenario without its edit and must be accepted";
        let parts = [self.in_control.then_some(control), self.run.as_deref()];
        let parts: Vec<&str> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    pub(crate) fn launcher(&self) -> &Launcher {
        &self.bench.candidate.launcher
    }

    /// A folder for one run of the scenario. Its name is random, so it tells the adapter nothing.
    pub(crate) fn folder(&mut self) -> io::Result<TempDir> {
        let (mut builder, kept) = (tempfile::Builder::new(), self.bench.keeps_in.as_ref());
        builder.prefix("harnesscheck-").disable_cleanup(true);
        let folder = builder.tempdir_in(kept.cloned().unwrap_or_else(std::env::temp_dir))?;
        if kept.is_none() {
            self.folders
                .push((folder.path().to_owned(), Task::remove(folder.path())));
        }
        Ok(folder)
    }

    /// Has the mock world play `script` from now on.
    pub(crate) fn set_scene(&mut self, script: Script) -> io::Result<Arc<Scene>> {
        let server = match &mut self.bench.server {
            Some(server) => server,
            none => none.insert(Server::start()?),
        };
        server.set_scene(script, self.trace.clone())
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
    pub(crate) fn call<M: Method>(&mut self, params: &M) -> Result<M::Result, Fault> {
        let (candidate, trace) = (self.bench.candidate, self.trace.of(&self.worker));
        let (limit, mut slot) = (self.limit(), None);
        let adapter = match self.bench.adapters.entry(self.worker.clone()) {
            Entry::Occupied(adapter) => adapter.into_mut(),
            Entry::Vacant(none) => {
                slot = Some(StartSlot::wait());
                let adapter = none.insert(Adapter::spawn(&candidate.launcher)?);
                candidate.recognise(&adapter.initialize(&trace)?)?;
                adapter
            }
        };
        // Many adapters load their implementation only at its first call, so that is part of the start.
        let _slot = slot.filter(|_| limit == Limit::Answer);
        adapter.call(params, limit, &trace)
    }

    /// Calls the processes of `workers` all at the same moment.
    pub(crate) fn call_at_once<M: Method<Result: Send> + Sync>(
        &mut self,
        workers: &BTreeSet<String>,
        params: &M,
    ) -> Result<Vec<M::Result>, Fault> {
        let limit = self.limit();
        let adapters = Vec::from_iter(
            self.bench
                .adapters
                .iter_mut()
                .filter(|(worker, _)| workers.contains(*worker)),
        );
        let (start, trace) = (&Barrier::new(adapters.len()), &self.trace);
        thread::scope(|scope| {
            let calls = Vec::from_iter(adapters.into_iter().map(|(worker, adapter)| {
                scope.spawn(move || {
                    start.wait();
                    adapter.call(params, limit, &trace.of(worker))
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
    pub(crate) fn call_first<M: Method>(&mut self, params: &M) -> Result<M::Result, Fault> {
        let used = self.bench.adapters.contains_key(&self.worker);
        match self.call(params) {
            Err(Fault::Exited { .. } | Fault::Garbage { .. } | Fault::NoResponse { .. })
                if used =>
            {
                self.forget();
                self.call(params)
            }
            result => result,
        }
    }

    /// Ends the process. The next call starts another.
    pub(crate) fn forget(&mut self) {
        self.bench.adapters.remove(&self.worker);
    }

    /// Sets what else a kill must reach during this scenario.
    pub(crate) fn also_kill(&mut self, named: Option<Kill>) {
        if let Some(adapter) = self.bench.adapters.get_mut(&self.worker) {
            adapter.also_kill(named);
        }
    }

    /// Kills every process after a fault, when nothing is known of their state.
    pub(crate) fn halt(&mut self) {
        let is_interrupted = self.launcher().is_interrupted();
        for adapter in self.bench.adapters.values_mut() {
            if is_interrupted {
                // It has done nothing wrong, and may have temporary files of its own to remove.
                adapter.dismiss();
            }
            // The case already has a fault to report.
            let _ = adapter.kill();
        }
    }

    /// Crashes the implementation, and checks by the calls that `scene` holds that it died.
    pub(crate) fn kill(&mut self, scene: &Scene) -> Result<(), Fault> {
        scene.freeze();
        self.trace
            .of(&self.worker)
            .record(EventKind::Kill, "SIGKILL");
        self.kills += 1;
        if let Some(adapter) = self.bench.adapters.get_mut(&self.worker) {
            adapter.kill()?;
        }
        if !poll(self.launcher().scaled(CLOSING), || {
            scene.held_callers_are_gone(&self.worker)
        }) {
            return Err(Fault::Survived);
        }
        self.forget();
        Ok(())
    }

    pub(crate) fn set_frozen(&self, worker: &str, is_frozen: bool) -> Result<(), Fault> {
        self.trace.of(worker).record(
            EventKind::Kill,
            if is_frozen { "SIGSTOP" } else { "SIGCONT" },
        );
        self.bench
            .adapters
            .get(worker)
            .map_or(Ok(()), |adapter| adapter.set_frozen(is_frozen))
    }
}

impl Drop for Stage<'_, '_> {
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
