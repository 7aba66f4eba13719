//! Applying a seeded fault's change, around the service and by decorating the runtime's components.

use std::collections::BTreeSet;
use std::sync::Arc;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_hns::{Failure, Package};
use harnesscheck_protocol::harness::Configure;
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::edit;
use serde_json::{Value, json};

use super::change::Change;
use super::memory::Memory;
use crate::dispatch::{Delivery, Dispatcher, Model};
use crate::engine::Components;
use crate::error::Result;
use crate::evaluation::Evaluation;
use crate::runtime::Runtime;
use crate::store::{Hooks, Outlasts, Sqlite, Store};

#[derive(Clone)]
pub(crate) struct Injector {
    change: Change,
    memory: Arc<Memory>,
}

impl Injector {
    pub(crate) fn new(change: Change) -> Self {
        let memory = Arc::default();
        Self { change, memory }
    }

    fn changes(&self) -> &[Change] {
        match &self.change {
            Change::Several(changes) => changes,
            change => std::slice::from_ref(change),
        }
    }

    pub(crate) fn before(&self, request: &Request, runtime: Option<&Runtime>) -> Request {
        let mut request = request.clone();
        for change in self.changes() {
            if let Change::Before(change) = change {
                change(&mut request, runtime, &self.memory);
            }
        }
        self.memory.remember(&request);
        request
    }

    pub(crate) fn after(&self, request: &Request, result: &mut Value, runtime: Option<&Runtime>) {
        for change in self.changes() {
            if let (Change::After(change), Some(runtime)) = (change, runtime) {
                change(request, result, runtime, &self.memory);
            }
            match (change, result.get_mut("failure")) {
                (Change::Failures(change), Some(failure)) => edit(failure, change),
                (Change::Misclassify(right, wrong), Some(failure))
                    if failure["class"] == json!(right) =>
                {
                    failure["class"] = json!(wrong)
                }
                _ => {}
            }
        }
    }

    pub(crate) fn decorate(
        &self,
        mut components: Components,
        configuration: &Configure,
    ) -> Result<Components> {
        match &self.change {
            Change::Compiling(compiler) => components.compiler = compiler.clone(),
            Change::Sql(sql) => Sqlite::open(&configuration.state_dir)?
                .connection
                .execute_batch(sql)?,
            Change::Recovering(change) => change_unfinished(&mut components.store, *change)?,
            &Change::Settling(change) => {
                let (settle, memory) = (components.settlement, Arc::clone(&self.memory));
                components.settlement = Box::new(move |mut bounds| {
                    change(&mut bounds, &memory);
                    settle(bounds)
                });
            }
            Change::Several(changes) => {
                for change in changes {
                    let (change, memory) = (change.clone(), Arc::clone(&self.memory));
                    components = Self { change, memory }.decorate(components, configuration)?;
                }
                return Ok(components);
            }
            _ => {}
        }
        components.store.hooks.push(Arc::new(self.clone()));
        Ok(Components {
            model: self.around(components.model),
            dispatcher: self.around(components.dispatcher),
            ..components
        })
    }

    fn around<T: ?Sized>(&self, inner: Box<T>) -> Box<Decorated<T>> {
        Box::new(Decorated {
            inner,
            change: self.change.clone(),
            memory: Arc::clone(&self.memory),
        })
    }
}

fn change_unfinished(store: &mut Store, change: fn(&mut Evaluation, &Package)) -> Result<()> {
    for (id, _) in store.open_claims()? {
        if let Some(mut evaluation) = store.evaluation(&id)?
            && let Some(package) = store.package(&evaluation.binding.hash)?
        {
            change(&mut evaluation, &package);
            store.commit(&mut evaluation, &[], Outlasts::Kill)?;
        }
    }
    Ok(())
}

struct Decorated<T: ?Sized> {
    inner: Box<T>,
    change: Change,
    memory: Arc<Memory>,
}

impl Model for Decorated<dyn Model> {
    fn complete(&self, mut chat: Chat) -> Result<Reply, Failure> {
        if let Change::ToModel(change) = self.change {
            change(&mut chat, &self.memory);
        }
        let mut reply = self.inner.complete(chat)?;
        match self.change {
            Change::FromModel(change) => change(&mut reply, &self.memory),
            Change::Reading(read) => read(&reply).map_or(Ok(()), Err)?,
            _ => {}
        }
        Ok(reply)
    }
}

impl Dispatcher for Decorated<dyn Dispatcher> {
    fn deliver(&self, delivery: Delivery) -> Result<Value, Failure> {
        match self.change {
            Change::Delivering(deliver) => deliver(&*self.inner, delivery, &self.memory),
            _ => self.inner.deliver(delivery),
        }
    }
}

impl Hooks for Injector {
    fn registering(&self, package: &mut Package) {
        if let Change::Registering(change) = self.change {
            change(package, &self.memory);
        }
    }

    fn saving(&self, evaluation: &mut Evaluation, store: &mut Store) {
        if let Change::Saving(change) = self.change {
            change(evaluation, store);
        }
    }

    fn loaded(&self, evaluation: &mut Evaluation, store: &mut Store) {
        if let Change::Loading(change) = self.change {
            change(evaluation, store);
        }
    }

    fn found_alive(&self, workers: &mut BTreeSet<String>) {
        if let Change::LiveWorkers(change) = self.change {
            change(workers);
        }
    }
}
