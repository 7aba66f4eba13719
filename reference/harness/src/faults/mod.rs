//! Seeded faults, with which `harnesscheck mutants` shows that cases can fail.
//!
//! None of them is in the runtime's logic. Each is a [`Flaw`] of the compiler or a decorator over one
//! [`Seam`]: [`decorators`] has the wrappers, and the other files the faults, by what they break.

mod catalog;
mod decorators;
mod effects;
mod recovery;
mod verification;
mod workers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_hns::{Failure, Flaw, Package};
use serde_json::Value;

use crate::Runtime;
use crate::authority::Bounds;
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::Evaluation;
use crate::store::Store;

/// One way for the runtime to be wrong.
#[derive(Clone)]
pub(crate) struct Fault {
    pub(crate) name: String,
    /// The clauses that it breaks.
    pub(crate) clauses: &'static [&'static str],
    seam: Seam,
}

/// A name, clauses and a seam.
type Row = (&'static str, &'static [&'static str], Seam);

#[derive(Clone)]
enum Seam {
    Compiler(Flaw),
    /// Changes the parameters of one method.
    Before(&'static str, fn(&mut Value, Option<&Runtime>, &Notes)),
    /// Changes the result of one method.
    After(&'static str, fn(&mut Value, &Runtime, &Notes)),
    /// Changes every failure that is reported.
    Failures(fn(&mut Value)),
    /// Runs on the database whenever it is opened.
    Sql(&'static str),
    Registering(fn(&mut Package, &Notes)),
    Loading(fn(&mut Evaluation, &mut dyn Store)),
    Saving(fn(&mut Evaluation, &mut dyn Store)),
    /// Changes each unfinished Evaluation that a new process finds.
    Reviving(fn(&mut Evaluation, &Package)),
    /// Changes who is taken to be alive.
    Counting(fn(&mut BTreeSet<String>, &Notes)),
    Settling(fn(&mut Bounds, &Notes)),
    Asking(fn(&mut Chat, &Notes)),
    Hearing(fn(&mut Reply, &Notes)),
    Delivering(fn(&dyn Dispatcher, Delivery, &Notes) -> Result<Value, Failure>),
    /// Decorators, one over another.
    Several(&'static [Seam]),
}

impl Fault {
    pub(crate) fn all() -> Vec<Self> {
        let flaws = Flaw::all().into_iter();
        let flaws = flaws.map(|flaw| Self {
            name: flaw.name.clone(),
            clauses: flaw.clauses,
            seam: Seam::Compiler(flaw),
        });
        let rows = [
            catalog::FAULTS,
            effects::FAULTS,
            recovery::FAULTS,
            verification::FAULTS,
            workers::FAULTS,
        ]
        .concat()
        .into_iter();
        flaws
            .chain(rows.map(|(name, clauses, seam)| Self {
                name: name.to_owned(),
                clauses,
                seam,
            }))
            .collect()
    }
}

/// A fault at work.
#[derive(Clone)]
pub(crate) struct Saboteur {
    seam: Seam,
    notes: Arc<Notes>,
}

impl Saboteur {
    pub(crate) fn new(fault: Fault) -> Self {
        Self {
            seam: fault.seam,
            notes: Arc::default(),
        }
    }
}

/// What a fault remembers until the next `harness/configure`. The last parameters of each method are
/// there under its name.
#[derive(Default)]
struct Notes(Mutex<BTreeMap<String, Value>>);

impl Notes {
    fn with<T>(&self, act: impl FnOnce(&mut BTreeMap<String, Value>) -> T) -> T {
        act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn get(&self, key: &str) -> Value {
        self.with(|notes| notes.get(key).cloned().unwrap_or_default())
    }

    /// Notes `value`, and gives what was there.
    fn swap(&self, key: &str, value: Value) -> Option<Value> {
        self.with(|notes| notes.insert(key.to_owned(), value))
    }

    /// The first value that was noted under `key`, which may be this one.
    fn first(&self, key: &str, value: Value) -> Value {
        self.with(|notes| notes.entry(key.to_owned()).or_insert(value).clone())
    }
}

/// Changes each item of a JSON array.
fn each(items: &mut Value, change: impl FnMut(&mut Value)) {
    items.as_array_mut().into_iter().flatten().for_each(change);
}
