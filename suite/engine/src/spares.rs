//! Adapters that are started before they are needed, so that a kill does not wait for its successor.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use harnesscheck_protocol::Initialized;

use crate::adapter::{Adapter, StartCost, StartSlot};
use crate::candidate::Candidate;
use crate::error::CaseError;
use crate::launcher::Launcher;
use crate::trace::Trace;

/// A quicker start is not worth a process that sits idle.
const SLOW_START: Duration = Duration::from_millis(200);

/// A process, and how it answered `initialize`.
pub(crate) type Started = (Adapter, Result<Initialized, CaseError>);

/// The spare processes that the jobs of a run share. Dropping it ends those that were not needed.
pub struct Spares {
    launcher: Launcher,
    cost: StartCost,
    most: usize,
    /// Oldest first. One that could not be spawned gives nothing.
    starts: Mutex<VecDeque<JoinHandle<Option<Started>>>>,
    is_closed: Arc<AtomicBool>,
}

impl Spares {
    /// One for each of the `jobs`. With one job there is none, since its processes may share a port or a lock.
    pub fn new(candidate: &Candidate, jobs: usize) -> Self {
        let are_of_use = jobs > 1 && candidate.start_cost.time >= SLOW_START;
        Self {
            launcher: candidate.launcher.clone(),
            cost: candidate.start_cost,
            most: if are_of_use { jobs } else { 0 },
            starts: Mutex::default(),
            is_closed: Arc::default(),
        }
    }

    /// Begins as many starts as are lacking. Each waits for a free core.
    fn refill(&self) {
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
        for _ in starts.len()..self.most {
            let (launcher, cost) = (self.launcher.clone(), self.cost);
            let is_closed = self.is_closed.clone();
            let start = move || {
                let _slot = StartSlot::wait(cost);
                if is_closed.load(Ordering::Relaxed) {
                    return None;
                }
                let mut adapter = Adapter::spawn(&launcher, "").ok()?;
                let claims = adapter.initialize(&Trace::new(false));
                Some((adapter, claims))
            };
            // With no thread to be had, a job starts its adapter itself.
            starts.extend(thread::Builder::new().spawn(start));
        }
    }

    /// One that is ready, or else the oldest once it is. If `refills`, another is started in its place meanwhile.
    pub(crate) fn take(&self, refills: bool) -> Option<Started> {
        let start = {
            let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
            let ready = starts.iter().position(JoinHandle::is_finished);
            starts.remove(ready.unwrap_or(0))
        };
        if refills {
            self.refill();
        }
        start?.join().ok()?
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::Relaxed);
        let starts = self
            .starts
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        for (mut adapter, _) in starts.drain(..).filter_map(|start| start.join().ok()?) {
            adapter.dismiss();
        }
    }
}
