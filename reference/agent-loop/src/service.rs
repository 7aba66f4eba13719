//! The engine, as an adapter.

use std::time::Duration;

use harnesscheck_clients::chat::Wire;
use harnesscheck_protocol::agent_loop::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use harnesscheck_reference_common::seeded_faults::{find, list};
use harnesscheck_reference_common::{Reference, SeededFault};
use serde_json::Value;

use crate::config::Config;
use crate::engine::Engine;
use crate::error::Error;
use crate::hooks::Hooks;
use crate::seeded_faults::change::Change;
use crate::store::Store;
use crate::{acp, seeded_faults};

/// Answers the methods of the `loop` family.
pub struct Service {
    wire: Wire,
    engine: Option<Engine>,
    change: Option<Change>,
}

impl Reference for Service {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn support(&self) -> Support {
        Support {
            limits: [(LOOP_GUARD_CALLS.to_owned(), acp::GUARD_CALLS)].into(),
            ..Support::default()
        }
    }

    fn seeded_faults(&self) -> Vec<SeededFault> {
        list(seeded_faults::all())
    }

    fn seed(&mut self, name: &str) {
        self.change = find(seeded_faults::all(), name);
    }

    fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let Some(change) = self.change else {
            return self.answer(request, Hooks::NONE);
        };
        let request = change.before(request, self.store());
        let result = self.answer(&request, change.hooks())?;
        Ok(change.after(&request, result, self.store()))
    }
}

impl Service {
    pub fn new(wire: Wire) -> Self {
        Self {
            wire,
            engine: None,
            change: None,
        }
    }

    fn store(&self) -> Option<&Store> {
        self.engine.as_ref().map(|engine| &*engine.store)
    }

    fn answer(&mut self, request: &Request, hooks: Hooks) -> Result<Value, rpc::Error> {
        match &*request.method {
            Configure::NAME => request.answer(|project: Configure| {
                self.engine = None;
                let mut configured = Configured::default();
                match Config::load(project, self.wire) {
                    Ok(config) => {
                        self.engine =
                            Some(Engine::open(config, hooks).map_err(rpc::Error::internal)?)
                    }
                    Err(why) => configured.refused = Some(why),
                }
                Ok(configured)
            }),
            Close::NAME => request.answer(|_: Close| {
                self.engine = None;
                Ok(Done {})
            }),
            Start::NAME => self.on(request, |engine, start: Start| {
                engine.start(start).map(|activation| Started { activation })
            }),
            Await::NAME => self.on(request, |engine, params: Await| {
                engine.wait(&params.activation, Duration::from_millis(params.timeout_ms))
            }),
            Pause::NAME => self.on(request, |engine, params: Pause| {
                engine.pause(&params.activation);
                Ok(Done {})
            }),
            Resume::NAME => self.on(request, |engine, params: Resume| {
                engine.resume(&params.activation, params.answer)?;
                Ok(Done {})
            }),
            ReadLedger::NAME => self.on(request, |engine, params: ReadLedger| {
                let entries = engine.store.ledger(&params.activation)?;
                Ok(Ledger { entries })
            }),
            other => Err(rpc::Error::unsupported(other)),
        }
    }

    fn on<M: Method>(
        &mut self,
        request: &Request,
        act: impl FnOnce(&mut Engine, M) -> Result<M::Result, Error>,
    ) -> Result<Value, rpc::Error> {
        let engine = self
            .engine
            .as_mut()
            .ok_or(rpc::Error::invalid_params("loop/configure comes first"))?;
        request.answer(|params| act(engine, params).map_err(rpc::Error::internal))
    }
}
