//! Bugs planted on purpose, with which `harnesscheck mutants` shows that cases can fail.
//!
//! Each reference has an enum `Change` of the kinds of change that it can undergo, such as to waive a
//! rule or to edit a request, and tables of [`Row`]s. No seeded fault is in a reference's own logic.

use harnesscheck_protocol::Method;
use harnesscheck_protocol::rpc::Request;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// One way for a reference to be wrong. Outside that reference, `Change` is left out.
#[derive(Debug, Clone)]
pub struct SeededFault<Change = ()> {
    /// No two have the same, even in different families.
    pub name: String,
    /// The clauses that it breaks.
    pub clauses: &'static [&'static str],
    pub change: Change,
}

/// A seeded fault in a table: its name without the family's prefix, its clauses and its change.
pub type Row<Change> = (&'static str, &'static [&'static str], Change);

impl<Change> SeededFault<Change> {
    pub fn new(name: String, clauses: &'static [&'static str], change: Change) -> Self {
        Self {
            name,
            clauses,
            change,
        }
    }

    pub fn map<Other>(self, convert: impl FnOnce(Change) -> Other) -> SeededFault<Other> {
        SeededFault::new(self.name, self.clauses, convert(self.change))
    }
}

/// The seeded faults in `tables`, each with `prefix` before its name.
pub fn from_tables<Change: Clone>(
    prefix: &str,
    tables: &[&[Row<Change>]],
) -> Vec<SeededFault<Change>> {
    let rows = tables.concat().into_iter();
    rows.map(|(name, clauses, change)| SeededFault::new(format!("{prefix}{name}"), clauses, change))
        .collect()
}

/// The names and clauses alone.
pub fn list<Change>(faults: Vec<SeededFault<Change>>) -> Vec<SeededFault> {
    faults.into_iter().map(|fault| fault.map(drop)).collect()
}

/// The change of the seeded fault that has this name.
pub fn find<Change>(faults: Vec<SeededFault<Change>>, name: &str) -> Option<Change> {
    let found = faults.into_iter().find(|fault| fault.name == name);
    found.map(|fault| fault.change)
}

/// Changes `value` as a `T`. It stays as it is if it is not one.
pub fn edit<T: Serialize + DeserializeOwned>(value: &mut Value, change: impl FnOnce(&mut T)) {
    if let Ok(mut typed) = T::deserialize(&*value) {
        change(&mut typed);
        *value = json!(typed);
    }
}

/// Changes the parameters of `request`, if it calls `M`.
pub fn edit_params<M: Method>(request: &mut Request, change: impl FnOnce(&mut M)) {
    if request.method == M::NAME {
        edit(&mut request.params, change);
    }
}

/// Changes the result of `request`, given its parameters, if it calls `M`.
pub fn edit_result<M: Method>(
    request: &Request,
    result: &mut Value,
    change: impl FnOnce(&M, &mut M::Result),
) {
    if request.method == M::NAME
        && let Ok(params) = M::deserialize(&request.params)
    {
        edit(result, |result| change(&params, result));
    }
}

/// The items of a JSON array, and none of anything else.
pub fn items(array: &mut Value) -> impl Iterator<Item = &mut Value> {
    array.as_array_mut().into_iter().flatten()
}
