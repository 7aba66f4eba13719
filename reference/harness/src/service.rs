//! The runtime behind the adapter protocol.

use std::time::Duration;

use harnesscheck_hns::Limits;
use harnesscheck_protocol::harness::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use harnesscheck_reference_common::{Reference, SeededFault};
use serde_json::Value;

use crate::faults::{Fault, Saboteur};
use crate::{Error, Runtime, Storage};

const FEATURES: [&str; 9] = [
    "fn",
    "par",
    "run",
    "block-strings",
    "json-adapters",
    "loose-returns",
    "live-revocation",
    "host-views",
    "context-proposals",
];

/// Answers the `harness/…` methods.
pub struct Service {
    storage: Storage,
    runtime: Option<Runtime>,
    saboteur: Option<Saboteur>,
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
        let limits = Limits::default();
        let limits = [
            ("source_bytes", limits.source_bytes),
            ("syntax_nesting", limits.syntax_nesting),
            ("expression_depth", limits.expression_depth),
            ("typed_nodes", limits.typed_nodes),
            ("fields", limits.fields),
            ("map_elements", limits.map_elements),
            ("tool_effects", limits.tool_effects),
            ("inferences", limits.inferences),
            ("model_rounds", limits.model_rounds),
            ("par_branches", limits.par_branches),
            ("program_nesting", limits.program_nesting),
            ("functions", limits.functions),
            ("call_depth", limits.call_depth),
        ];
        Support {
            features: FEATURES.map(String::from).into(),
            limits: limits
                .map(|(name, most)| (name.to_owned(), most as u64))
                .into(),
        }
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        let listed = |fault: Fault| SeededFault::new(fault.name, fault.clauses, ());
        Fault::all().into_iter().map(listed).collect()
    }

    fn seed(&mut self, name: &str) {
        let fault = Fault::all().into_iter().find(|fault| fault.name == name);
        self.saboteur = fault.map(Saboteur::new);
    }

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let Some(saboteur) = self.saboteur.clone() else {
            return self.answer(request);
        };
        let mut result = self.answer(&saboteur.before(request, self.runtime.as_ref()))?;
        saboteur.after(request, &mut result, self.runtime.as_ref());
        Ok(result)
    }
}

impl Service {
    pub fn new(storage: Storage) -> Self {
        Self {
            storage,
            runtime: None,
            saboteur: None,
        }
    }

    fn answer(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let runtime = self.runtime.as_ref().ok_or(Error::Closed);
        let done = |result: crate::Result<()>| Ok(result.map(|()| Done {})?);
        match &*request.method {
            Configure::NAME => request.answer(|it: Configure| self.configure(&it)),
            Close::NAME => {
                self.runtime = None;
                request.answer(|Close {}| Ok(Done {}))
            }
            Authorize::NAME => {
                request.answer(|it: Authorize| done(runtime?.authorize(it.authority)))
            }
            Recover::NAME => request.answer(|Recover {}| done(runtime?.recover())),
            Install::NAME => request.answer(|it: Install| Ok(runtime?.install(&it.path)?)),
            List::NAME => request.answer(|List {}| {
                Ok(Catalog {
                    packages: runtime?.catalog()?,
                })
            }),
            SetDefault::NAME => request
                .answer(|it: SetDefault| Ok(runtime?.set_default(&it.objective, &it.package)?)),
            Start::NAME => request.answer(|it: Start| Ok(runtime?.start(&it)?)),
            Await::NAME => request.answer(|it: Await| {
                Ok(runtime?.wait_for(&it.evaluation, Duration::from_millis(it.timeout_ms))?)
            }),
            Approve::NAME => request.answer(|it: Approve| {
                done(runtime?.approve(&it.evaluation, &it.approval, it.allow))
            }),
            Cancel::NAME => request.answer(|it: Cancel| done(runtime?.cancel(&it.evaluation))),
            ReadBinding::NAME => request.answer(|it: ReadBinding| {
                Ok(Bound {
                    binding: runtime?.binding(&it.evaluation)?,
                })
            }),
            ReadMind::NAME => request.answer(|ReadMind {}| Ok(runtime?.mind()?)),
            ReadAudit::NAME => request.answer(|it: ReadAudit| Ok(runtime?.audit(&it.evaluation)?)),
            ReadRecords::NAME => {
                request.answer(|it: ReadRecords| Ok(runtime?.records(&it.evaluation)?))
            }
            Verify::NAME => {
                request.answer(|it: Verify| Ok(runtime?.verify(&it.evaluation, &it.verifier)?))
            }
            Invalidate::NAME => request.answer(|it: Invalidate| {
                Ok(runtime?.invalidate(&it.evaluation, &it.verifier_result_id, &it.reason)?)
            }),
            Complete::NAME => request.answer(|it: Complete| Ok(runtime?.complete(&it)?)),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn configure(&mut self, configuration: &Configure) -> Result<Configured, rpc::Error> {
        self.runtime = None;
        self.runtime = Some(match &self.saboteur {
            Some(saboteur) => Runtime::open_with(configuration, &self.storage, |seams| {
                saboteur.decorate(seams, configuration)
            })?,
            None => Runtime::open(configuration, &self.storage)?,
        });
        Ok(Configured::default())
    }
}
