//! The kinds of change that a seeded fault makes to the runtime.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_hns::{Compiler, Failure, Package};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::harness::{self as wire, Class};
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::{self, edit_params, edit_result};
use serde_json::Value;

use super::memory::Memory;
use crate::authority::Bounds;
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::Evaluation;
use crate::runtime::Runtime;
use crate::store::Store;

pub(super) type Row = seeded_faults::Row<Change>;

type EditRequest = dyn Fn(&mut Request, Option<&Runtime>, &Memory) + Send + Sync;
type EditResult = dyn Fn(&Request, &mut Value, &Runtime, &Memory) + Send + Sync;

#[derive(Clone)]
pub(crate) enum Change {
    Compiling(Compiler),
    Before(Arc<EditRequest>),
    After(Arc<EditResult>),
    /// Changes every failure that is reported.
    Failures(fn(&mut wire::Failure)),
    /// Reports each failure of the first class as one of the second.
    Misclassify(Class, Class),
    /// Runs on the database whenever it is opened.
    Sql(&'static str),
    Registering(fn(&mut Package, &Memory)),
    Loading(fn(&mut Evaluation, &mut Store)),
    Saving(fn(&mut Evaluation, &mut Store)),
    /// Changes each unfinished Evaluation that a new process finds.
    Recovering(fn(&mut Evaluation, &Package)),
    /// Changes who is taken to be alive.
    LiveWorkers(fn(&mut BTreeSet<String>)),
    Settling(fn(&mut Bounds, &Memory)),
    ToModel(fn(&mut Chat, &Memory)),
    FromModel(fn(&mut Reply, &Memory)),
    /// Turns an answer of the model into a failure, if it gives one.
    Reading(fn(&Reply) -> Option<Failure>),
    Delivering(fn(&dyn Dispatcher, Delivery, &Memory) -> Result<Value, Failure>),
    /// Changes that make one bug together.
    Several(Vec<Change>),
}

/// Changes the parameters of one method.
pub(super) fn before<M: Method + 'static>(change: fn(&mut M, Option<&Runtime>, &Memory)) -> Change {
    Change::Before(Arc::new(move |request, runtime, memory| {
        edit_params(request, |params| change(params, runtime, memory));
    }))
}

/// Changes the result of one method.
pub(super) fn after<M: Method + 'static>(change: fn(&mut M::Result, &Runtime, &Memory)) -> Change {
    Change::After(Arc::new(move |request, result, runtime, memory| {
        edit_result::<M>(request, result, |_, result| change(result, runtime, memory));
    }))
}

/// Changes a stored Evaluation, if there is one, as an event would.
pub(super) fn amend(runtime: Option<&Runtime>, id: &str, change: impl Fn(&mut Evaluation)) {
    if let Some(runtime) = runtime {
        let _ = runtime.apply(id, |plan| change(plan.evaluation));
    }
}

/// The package that a stored Evaluation is bound to.
pub(super) fn bound_package(runtime: &Runtime, id: &str) -> Option<Package> {
    let package = Cell::new(None);
    let _ = runtime.apply(id, |plan| package.set(Some(plan.package.clone())));
    package.take()
}
