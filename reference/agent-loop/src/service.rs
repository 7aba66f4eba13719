//! The engine, as an adapter.

use std::time::Duration;

use harnesscheck_protocol::agent_loop::*;
use harnesscheck_protocol::rpc::{self, Request};
use harnesscheck_protocol::{Method, Support};
use serde_json::Value;

use crate::config::Config;
use crate::engine::Engine;
use crate::flaws::{Flaw, Seam};
use crate::seams::Seams;
use crate::{Error, acp};

/// Answers the methods of the `loop` family.
#[derive(Default)]
pub struct Service {
    engine: Option<Engine>,
    seam: Option<Seam>,
}

impl Service {
    /// One that is wrong in this way.
    pub fn with(flaw: &Flaw) -> Self {
        Self {
            engine: None,
            seam: Some(flaw.seam),
        }
    }

    pub fn support() -> Support {
        Support {
            limits: [(LOOP_GUARD_CALLS.to_owned(), acp::GUARD_CALLS)].into(),
            ..Support::default()
        }
    }

    pub fn handle(&mut self, request: &Request) -> Result<Value, rpc::Error> {
        let Some(seam) = self.seam else {
            return self.answer(request, Seams::SOUND);
        };
        let request = seam.before(request, self.engine.as_ref().map(|it| &*it.store));
        self.answer(&request, seam.inside())
            .map(|result| seam.after(&request, result))
    }

    fn answer(&mut self, request: &Request, seams: Seams) -> Result<Value, rpc::Error> {
        match &*request.method {
            Configure::NAME => request.answer(|project: Configure| {
                self.engine = None;
                match Config::load(project) {
                    Ok(config) => {
                        self.engine =
                            Some(Engine::open(config, seams).map_err(rpc::Error::internal)?)
                    }
                    Err(why) => {
                        return Ok(Configured {
                            refused: Some(why),
                            ..Configured::default()
                        });
                    }
                }
                Ok(Configured::default())
            }),
            Close::NAME => request.answer(|_: Close| {
                self.engine = None;
                Ok(Done {})
            }),
            Start::NAME => self.on(request, |engine, start: Start| {
                Ok(Started {
                    activation: engine.start(start)?,
                })
            }),
            Await::NAME => self.on(request, |engine, it: Await| {
                engine.wait(&it.activation, Duration::from_millis(it.timeout_ms))
            }),
            Pause::NAME => self.on(request, |engine, it: Pause| {
                engine.pause(&it.activation);
                Ok(Done {})
            }),
            Resume::NAME => self.on(request, |engine, it: Resume| {
                engine.resume(&it.activation, it.answer).map(|()| Done {})
            }),
            ReadLedger::NAME => self.on(request, |engine, it: ReadLedger| {
                Ok(Ledger {
                    entries: engine.store.ledger(&it.activation)?,
                })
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
