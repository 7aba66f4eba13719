//! The wrappers through which a fault acts on its seam.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_hns::{Compiler, Failure, Package};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::harness::{self as wire, Configure, State};
use harnesscheck_protocol::rpc::Request;
use serde_json::Value;

use super::{Saboteur, Seam};
use crate::authority::{Bounds, Settlement};
use crate::dispatch::{Delivery, Dispatcher, Model};
use crate::engine::Seams;
use crate::evaluation::{Entry, Evaluation};
use crate::store::{Outlasts, Shared, Sqlite, Store};
use crate::workers::Claims;
use crate::{Result, Runtime, Tools};

impl Saboteur {
    pub(crate) fn before(&self, request: &Request, runtime: Option<&Runtime>) -> Request {
        let mut request = request.clone();
        if request.method == Configure::NAME {
            self.notes.with(|notes| notes.clear());
        }
        if let Seam::Before(method, change) = self.seam
            && method == request.method
        {
            change(&mut request.params, runtime, &self.notes);
        }
        self.notes.swap(&request.method, request.params.clone());
        request
    }

    pub(crate) fn after(&self, request: &Request, result: &mut Value, runtime: Option<&Runtime>) {
        match (&self.seam, runtime) {
            (Seam::After(method, change), Some(runtime)) if *method == request.method => {
                change(result, runtime, &self.notes)
            }
            (Seam::Failures(change), _) => result.get_mut("failure").into_iter().for_each(change),
            _ => {}
        }
    }

    pub(crate) fn decorate(&self, mut seams: Seams, configuration: &Configure) -> Result<Seams> {
        match &self.seam {
            Seam::Compiler(flaw) => seams.compiler = Compiler::flawed(flaw.clone()),
            Seam::Sql(sql) => Sqlite::open(&configuration.state_dir)?
                .connection
                .execute_batch(sql)?,
            Seam::Reviving(change) => revive(&mut *seams.store, *change)?,
            Seam::Several(parts) => {
                let part = |seam: &Seam| Self {
                    seam: seam.clone(),
                    notes: Arc::clone(&self.notes),
                };
                return parts.iter().try_fold(seams, |seams, seam| {
                    part(seam).decorate(seams, configuration)
                });
            }
            _ => {}
        }
        Ok(Seams {
            compiler: seams.compiler,
            store: Box::new(Decorated(seams.store, self.clone())),
            settlement: Box::new(Decorated(seams.settlement, self.clone())),
            model: Box::new(Decorated(seams.model, self.clone())),
            dispatcher: Box::new(Decorated(seams.dispatcher, self.clone())),
        })
    }
}

fn revive(store: &mut dyn Store, change: fn(&mut Evaluation, &Package)) -> Result<()> {
    for (id, _) in store.open_claims()? {
        let Some(mut evaluation) = store.evaluation(&id)? else {
            continue;
        };
        let Some(package) = store.package(&evaluation.binding.hash)? else {
            continue;
        };
        change(&mut evaluation, &package);
        store.commit(&mut evaluation, &[], Outlasts::Kill)?;
    }
    Ok(())
}

struct Decorated<T: ?Sized>(Box<T>, Saboteur);

impl Settlement for Decorated<dyn Settlement> {
    fn scope(&self, mut bounds: Bounds) -> Tools {
        if let Seam::Settling(change) = self.1.seam {
            change(&mut bounds, &self.1.notes);
        }
        self.0.scope(bounds)
    }
}

impl Model for Decorated<dyn Model> {
    fn complete(&self, mut chat: Chat) -> Result<Reply, Failure> {
        if let Seam::Asking(change) = self.1.seam {
            change(&mut chat, &self.1.notes);
        }
        let mut reply = self.0.complete(chat)?;
        if let Seam::Hearing(change) = self.1.seam {
            change(&mut reply, &self.1.notes);
        }
        Ok(reply)
    }
}

impl Dispatcher for Decorated<dyn Dispatcher> {
    fn deliver(&self, delivery: Delivery) -> Result<Value, Failure> {
        match self.1.seam {
            Seam::Delivering(deliver) => deliver(&*self.0, delivery, &self.1.notes),
            _ => self.0.deliver(delivery),
        }
    }
}

macro_rules! unchanged {
    ($(fn $method:ident($($argument:ident),*) -> $result:ty;)*) => {
        $(fn $method(&mut self $(, $argument: &str)*) -> Result<$result> { self.0.$method($($argument),*) })*
    };
}

impl Store for Decorated<dyn Store> {
    fn register(&mut self, mut package: Package) -> Result<wire::Package> {
        if let Seam::Registering(change) = self.1.seam {
            change(&mut package, &self.1.notes);
        }
        self.0.register(package)
    }

    fn commit(
        &mut self,
        evaluation: &mut Evaluation,
        shared: &[Shared],
        outlasts: Outlasts,
    ) -> Result<()> {
        if let Seam::Saving(change) = self.1.seam {
            change(evaluation, &mut *self.0);
        }
        self.0.commit(evaluation, shared, outlasts)
    }

    fn evaluation(&mut self, id: &str) -> Result<Option<Evaluation>> {
        let mut evaluation = self.0.evaluation(id)?;
        if let (Seam::Loading(change), Some(evaluation)) = (&self.1.seam, &mut evaluation) {
            change(evaluation, &mut *self.0);
        }
        Ok(evaluation)
    }

    fn renew(&mut self, holder: &str, lease: Duration) -> Result<()> {
        self.0.renew(holder, lease)
    }

    fn live_workers(&mut self) -> Result<BTreeSet<String>> {
        let mut live = self.0.live_workers()?;
        if let Seam::Counting(change) = self.1.seam {
            change(&mut live, &self.1.notes);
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
