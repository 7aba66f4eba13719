//! Applying a seeded fault's change, around the service and by decorating the runtime's components.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_hns::{Failure, Package};
use harnesscheck_protocol::harness::{self as wire, Configure, State};
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::edit;
use serde_json::Value;

use super::change::Change;
use super::memory::Memory;
use crate::authority::{Bounds, Settlement, Tools};
use crate::dispatch::{Delivery, Dispatcher, Model};
use crate::engine::Components;
use crate::error::Result;
use crate::evaluation::{Entry, Evaluation};
use crate::runtime::Runtime;
use crate::store::{Outlasts, Shared, Sqlite, Store};
use crate::workers::Claims;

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

    pub(crate) fn before(&self, request: &Request, runtime: Option<&Runtime>) -> Request {
        let mut request = request.clone();
        if let Change::Before(change) = &self.change {
            change(&mut request, runtime, &self.memory);
        }
        self.memory.remember(&request);
        request
    }

    pub(crate) fn after(&self, request: &Request, result: &mut Value, runtime: Option<&Runtime>) {
        if let (Change::After(change), Some(runtime)) = (&self.change, runtime) {
            change(request, result, runtime, &self.memory);
        }
        match (&self.change, result.get_mut("failure")) {
            (Change::Failures(change), Some(failure)) => edit(failure, change),
            (&Change::Misclassify(right, wrong), Some(failure)) => {
                edit(failure, |failure: &mut wire::Failure| {
                    if failure.class == right {
                        failure.class = wrong;
                    }
                })
            }
            _ => {}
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
            Change::Recovering(change) => change_unfinished(&mut *components.store, *change)?,
            Change::Several(changes) => {
                for change in changes {
                    let (change, memory) = (change.clone(), Arc::clone(&self.memory));
                    components = Self { change, memory }.decorate(components, configuration)?;
                }
                return Ok(components);
            }
            _ => {}
        }
        Ok(Components {
            compiler: components.compiler,
            store: self.around(components.store),
            settlement: self.around(components.settlement),
            model: self.around(components.model),
            dispatcher: self.around(components.dispatcher),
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

fn change_unfinished(store: &mut dyn Store, change: fn(&mut Evaluation, &Package)) -> Result<()> {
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

impl Settlement for Decorated<dyn Settlement> {
    fn scope(&self, mut bounds: Bounds) -> Tools {
        if let Change::Settling(change) = self.change {
            change(&mut bounds, &self.memory);
        }
        self.inner.scope(bounds)
    }
}

impl Model for Decorated<dyn Model> {
    fn complete(&self, mut chat: Chat) -> Result<Reply, Failure> {
        if let Change::ToModel(change) = self.change {
            change(&mut chat, &self.memory);
        }
        let mut reply = self.inner.complete(chat)?;
        if let Change::FromModel(change) = self.change {
            change(&mut reply, &self.memory);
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

macro_rules! unchanged {
    ($(fn $method:ident($($argument:ident),*) -> $result:ty;)*) => {
        $(fn $method(&mut self $(, $argument: &str)*) -> Result<$result> { self.inner.$method($($argument),*) })*
    };
}

impl Store for Decorated<dyn Store> {
    fn register(&mut self, mut package: Package) -> Result<wire::Package> {
        if let Change::Registering(change) = self.change {
            change(&mut package, &self.memory);
        }
        self.inner.register(package)
    }

    fn commit(
        &mut self,
        evaluation: &mut Evaluation,
        shared: &[Shared],
        outlasts: Outlasts,
    ) -> Result<()> {
        if let Change::Saving(change) = self.change {
            change(evaluation, &mut *self.inner);
        }
        self.inner.commit(evaluation, shared, outlasts)
    }

    fn evaluation(&mut self, id: &str) -> Result<Option<Evaluation>> {
        let mut evaluation = self.inner.evaluation(id)?;
        if let (Change::Loading(change), Some(evaluation)) = (&self.change, &mut evaluation) {
            change(evaluation, &mut *self.inner);
        }
        Ok(evaluation)
    }

    fn renew(&mut self, holder: &str, lease: Duration) -> Result<()> {
        self.inner.renew(holder, lease)
    }

    fn live_workers(&mut self) -> Result<BTreeSet<String>> {
        let mut live = self.inner.live_workers()?;
        if let Change::LiveWorkers(change) = self.change {
            change(&mut live);
        }
        Ok(live)
    }

    unchanged! {
        fn catalog() -> Vec<wire::Package>;
        fn package(hash) -> Option<Arc<Package>>;
        fn set_default(objective, hash) -> ();
        fn default_of(objective) -> Option<String>;
        fn state(id) -> Option<State>;
        fn open_claims() -> Vec<(String, Claims)>;
        fn audit(id) -> Vec<Entry>;
        fn agent() -> String;
        fn shared(key) -> Shared;
    }
}
