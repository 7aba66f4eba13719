//! Who has which work, where several processes share a store (Harness §12, Distributed).
//!
//! No process owns an Evaluation. It holds a lease on each call that it has sent, and keeps them all by
//! one heartbeat in the store. Each lease has a fencing token, and an answer counts only under the last.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use harnesscheck_protocol::harness::Worker;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::new_id;

/// Shorter ones would be lost to ordinary delays.
const LEAST_LEASE_MS: u64 = 50;

/// The part of an Evaluation's record that says where its work is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Claims {
    /// The last fencing token that was given out.
    pub(crate) fence: u64,
    /// By work id.
    pub(crate) leases: BTreeMap<String, Lease>,
    /// The targets for which a call waits until a worker that reaches them comes by.
    pub(crate) unserved: BTreeSet<String>,
    /// The token and the result's digest of each call that was answered out of band, by work id.
    pub(crate) handed_in: BTreeMap<String, (u64, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) holder: String,
    pub(crate) fence: u64,
}

impl Claims {
    pub(crate) fn grant(&mut self, work_id: &str, holder: &str) {
        self.fence += 1;
        let (holder, fence) = (holder.to_owned(), self.fence);
        let lease = Lease { holder, fence };
        self.leases.insert(work_id.to_owned(), lease);
    }

    /// Ends the lease on `work_id`, and says whether it was the one with this token.
    pub(crate) fn release(&mut self, work_id: &str, fence: u64) -> bool {
        let lease = self.leases.get(work_id);
        let is_current = lease.is_some_and(|lease| lease.fence == fence);
        is_current && self.leases.remove(work_id).is_some()
    }
}

/// This process.
pub(crate) struct Identity {
    /// New each time that it opens the store, so it never mistakes a dead process's lease for its own.
    pub(crate) holder: String,
    /// Nothing if it has the store to itself.
    pub(crate) lease: Option<Duration>,
}

impl Identity {
    pub(crate) fn new(worker: Option<&Worker>) -> Result<Self> {
        if worker.is_some_and(|worker| worker.lease_ms < LEAST_LEASE_MS) {
            return Err(Error::Configuration(format!(
                "a lease lasts at least {LEAST_LEASE_MS} ms"
            )));
        }
        Ok(Self {
            holder: new_id(worker.map_or("alone", |worker| &worker.id))?,
            lease: worker.map(|worker| Duration::from_millis(worker.lease_ms)),
        })
    }
}
