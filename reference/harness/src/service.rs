//! The runtime behind the adapter protocol.

use std::time::Duration;

use harnesscheck_clients::chat::Wire;
use harnesscheck_hns::Limits;
use harnesscheck_protocol::harness::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use harnesscheck_reference_common::seeded_faults::{find, list};
use harnesscheck_reference_common::{Reference, SeededFault};
use serde_json::{Value, json};

use crate::error::Error;
use crate::runtime::Runtime;
use crate::seeded_faults::{self, Injector};
use crate::store::Storage;

const FEATURES: [&str; 11] = [
    "fn",
    "par",
    "run",
    "block-strings",
    "json-adapters",
    "loose-returns",
    "live-revocation",
    "host-views",
    "context-proposals",
    "objective-proposals",
    "optional-references",
];

/// Answers the `harness/…` methods.
pub struct Service {
    storage: Storage,
    wire: Wire,
    runtime: Option<Runtime>,
    injector: Option<Injector>,
}

impl From<Error> for rpc::Error {
    fn from(error: Error) -> Self {
        Self::internal(error)
    }
}

impl Reference for Service {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn support(&self) -> Support {
        let limits = serde_json::from_value(json!(Limits::default()));
        Support {
            features: FEATURES.map(String::from).into(),
            limits: limits.expect("each limit is a count"),
        }
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        list(seeded_faults::all())
    }

    fn seed(&mut self, name: &str) {
        self.injector = find(seeded_faults::all(), name).map(Injector::new);
    }

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let Some(injector) = self.injector.clone() else {
            return self.answer(request);
        };
        let mut result = self.answer(&injector.before(request, self.runtime.as_ref()))?;
        injector.after(request, &mut result, self.runtime.as_ref());
        Ok(result)
    }
}

impl Service {
    pub fn new(storage: Storage, wire: Wire) -> Self {
        Self {
            storage,
            wire,
            runtime: None,
            injector: None,
        }
    }

    fn answer(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let runtime = self.runtime.as_ref().ok_or(Error::Closed);
        let done = |result: Result<(), Error>| Ok(result.map(|()| Done {})?);
        match &*request.method {
            Configure::NAME => request.answer(|params: Configure| self.configure(&params)),
            Close::NAME => {
                self.runtime = None;
                request.answer(|Close {}| Ok(Done {}))
            }
            Authorize::NAME => {
                request.answer(|params: Authorize| done(runtime?.authorize(params.authority)))
            }
            Recover::NAME => request.answer(|Recover {}| done(runtime?.recover())),
            Install::NAME => request.answer(|params: Install| Ok(runtime?.install(&params.path)?)),
            List::NAME => request.answer(|List {}| {
                let packages = runtime?.catalog()?;
                Ok(Catalog { packages })
            }),
            SetDefault::NAME => request.answer(|params: SetDefault| {
                Ok(runtime?.set_default(&params.objective, &params.package)?)
            }),
            Start::NAME => request.answer(|params: Start| Ok(runtime?.start(&params)?)),
            Await::NAME => request.answer(|params: Await| {
                Ok(runtime?
                    .wait_for(&params.evaluation, Duration::from_millis(params.timeout_ms))?)
            }),
            Approve::NAME => request.answer(|params: Approve| {
                done(runtime?.approve(&params.evaluation, &params.approval, params.allow))
            }),
            Cancel::NAME => {
                request.answer(|params: Cancel| done(runtime?.cancel(&params.evaluation)))
            }
            ReadBinding::NAME => request.answer(|params: ReadBinding| {
                let binding = runtime?.binding(&params.evaluation)?;
                Ok(Bound { binding })
            }),
            ReadMind::NAME => request.answer(|ReadMind {}| Ok(runtime?.mind()?)),
            ReadAudit::NAME => {
                request.answer(|params: ReadAudit| Ok(runtime?.audit(&params.evaluation)?))
            }
            ReadRecords::NAME => {
                request.answer(|params: ReadRecords| Ok(runtime?.records(&params.evaluation)?))
            }
            Verify::NAME => request.answer(|params: Verify| {
                Ok(runtime?.verify(&params.evaluation, &params.verifier)?)
            }),
            Invalidate::NAME => request.answer(|params: Invalidate| {
                let result = &params.verifier_result_id;
                Ok(runtime?.invalidate(&params.evaluation, result, &params.reason)?)
            }),
            Complete::NAME => request.answer(|params: Complete| Ok(runtime?.complete(&params)?)),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn configure(&mut self, configuration: &Configure) -> Result<Configured, rpc::Error> {
        self.runtime = None;
        let exchange = |components| match &self.injector {
            Some(injector) => injector.decorate(components, configuration),
            None => Ok(components),
        };
        self.runtime = Some(Runtime::open_with(
            configuration,
            &self.storage,
            self.wire,
            exchange,
        )?);
        Ok(Configured::default())
    }
}
