//! What a seeded fault remembers until the next `harness/configure`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

use harnesscheck_protocol::Method;
use harnesscheck_protocol::harness::{Binding, Configure, Package};
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::lock;
use serde_json::Value;

use crate::authority::{Bounds, Tools};

#[derive(Default)]
pub(crate) struct Memory(Mutex<Remembered>);

/// A process has one seeded fault, so some fields serve several.
#[derive(Default)]
pub(super) struct Remembered {
    /// The last parameters of each method, by its name.
    params: BTreeMap<String, Value>,
    pub(super) first_bounds: Option<Bounds>,
    pub(super) has_admitted: bool,
    pub(super) first_answer: Option<Option<String>>,
    pub(super) last_conversation: Option<String>,
    /// The Evaluations whose completion has been reported.
    pub(super) reported: BTreeSet<String>,
    pub(super) granted: Tools,
    pub(super) packages: Vec<Package>,
    /// By the hash of their package.
    pub(super) bindings: BTreeMap<String, Binding>,
    /// By tool and arguments.
    pub(super) tool_results: BTreeMap<String, Value>,
    /// The work id and the fencing token of a call that waits.
    pub(super) waiting_call: Option<(String, u64)>,
}

impl Memory {
    pub(super) fn lock(&self) -> MutexGuard<'_, Remembered> {
        lock(&self.0)
    }

    pub(super) fn remember(&self, request: &Request) {
        let mut remembered = self.lock();
        if request.method == Configure::NAME {
            *remembered = Remembered::default();
        }
        remembered
            .params
            .insert(request.method.clone(), request.params.clone());
    }

    /// The parameters of the last call of `M`.
    pub(super) fn last<M: Method>(&self) -> Option<M> {
        M::deserialize(self.lock().params.get(M::NAME)?).ok()
    }
}
