//! The control loop: load, advance, commit, and only then send (Harness §6.2).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use harnesscheck_clients::chat::{self, Chat};
use harnesscheck_hns::{Compiler, Failure, FailureKind};
use harnesscheck_protocol::harness::{Authority, State};

use crate::authority::Settlement;
use crate::deployment::Tool;
use crate::dispatch::{Delivery, Dispatcher, Model};
use crate::evaluation::{Evaluation, Stage, Turn, classified};
use crate::plan::Plan;
use crate::store::{Outlasts, Store};
use crate::{Error, Result};

/// The parts of a runtime that can be exchanged.
pub(crate) struct Seams {
    pub(crate) compiler: Compiler,
    pub(crate) store: Box<dyn Store>,
    pub(crate) settlement: Box<dyn Settlement>,
    pub(crate) model: Box<dyn Model>,
    pub(crate) dispatcher: Box<dyn Dispatcher>,
}

pub(crate) struct Engine {
    pub(crate) compiler: Compiler,
    tools: BTreeMap<String, Tool>,
    settlement: Box<dyn Settlement>,
    model: Box<dyn Model>,
    dispatcher: Box<dyn Dispatcher>,
    /// Nothing once it is closed. It is never held across a call to the model or a tool.
    open: Mutex<Option<Open>>,
    committed: Condvar,
}

pub(crate) struct Open {
    pub(crate) store: Box<dyn Store>,
    pub(crate) authority: Authority,
    /// The ids of the work that a thread of this process is waiting on.
    in_flight: BTreeSet<String>,
    /// Why an answer could not be committed, by Evaluation. It stands still until it is recovered.
    stalled: BTreeMap<String, Error>,
}

enum Work {
    Call(Delivery),
    Round(Chat),
}

impl Engine {
    pub(crate) fn new(
        seams: Seams,
        tools: BTreeMap<String, Tool>,
        authority: Authority,
    ) -> Arc<Self> {
        let Seams {
            compiler,
            store,
            settlement,
            model,
            dispatcher,
        } = seams;
        let open = Open {
            store,
            authority,
            in_flight: BTreeSet::new(),
            stalled: BTreeMap::new(),
        };
        Arc::new(Self {
            compiler,
            tools,
            settlement,
            model,
            dispatcher,
            open: Mutex::new(Some(open)),
            committed: Condvar::new(),
        })
    }

    fn lock(&self) -> MutexGuard<'_, Option<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Open) -> Result<T>) -> Result<T> {
        act(self.lock().as_mut().ok_or(Error::Closed)?)
    }

    /// Answers that are still to come are dropped, as in a crash.
    pub(crate) fn close(&self) {
        self.lock().take();
        self.committed.notify_all();
    }

    pub(crate) fn wait_for(&self, id: &str, timeout: Duration) -> Result<State> {
        let (start, mut guard) = (Instant::now(), self.lock());
        loop {
            let open = guard.as_mut().ok_or(Error::Closed)?;
            open.stalled.remove(id).map_or(Ok(()), Err)?;
            match (open.store.state(id)?, timeout.checked_sub(start.elapsed())) {
                (Some(State::Running), Some(left)) => {
                    guard = self
                        .committed
                        .wait_timeout(guard, left)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0;
                }
                (state, _) => return Ok(state.unwrap_or(State::Unknown)),
            }
        }
    }

    /// Applies `event` to a stored Evaluation, unless it is unknown or has ended.
    pub(crate) fn transition(
        self: &Arc<Self>,
        open: &mut Open,
        id: &str,
        event: impl FnOnce(&mut Plan<'_>),
    ) -> Result<()> {
        let Some(evaluation) = open.store.evaluation(id)?.filter(|it| it.end.is_none()) else {
            return Ok(());
        };
        let infallible = |plan: &mut Plan<'_>| {
            event(plan);
            Ok(())
        };
        self.advance(open, evaluation, infallible).map(drop)
    }

    /// If `event` refuses, nothing is committed.
    pub(crate) fn advance(
        self: &Arc<Self>,
        open: &mut Open,
        mut evaluation: Evaluation,
        event: impl FnOnce(&mut Plan<'_>) -> Result<(), Failure>,
    ) -> Result<Result<(), Failure>> {
        match open.store.package(&evaluation.binding.hash)? {
            Some(package) => {
                let mut plan = Plan {
                    evaluation: &mut evaluation,
                    package: &package,
                    compiler: &self.compiler,
                    tools: &self.tools,
                    authority: &open.authority,
                    settlement: &*self.settlement,
                };
                if let Err(refusal) = event(&mut plan) {
                    return Ok(Err(refusal));
                }
                plan.reclaim_calls(|id| open.in_flight.contains(id));
                plan.reclaim_inferences(|id| open.in_flight.contains(id));
                plan.advance();
            }
            None => {
                let failure = classified(&Failure::new(
                    FailureKind::Integrity,
                    "the bound package is gone from the catalog",
                ));
                evaluation.finish(State::Failed { failure });
            }
        }

        let is_final =
            |(_, work): &(String, Work)| matches!(work, Work::Call(call) if !call.is_idempotent);
        let outlasts = if self.due(open, &mut evaluation).iter().any(is_final) {
            Outlasts::PowerCut
        } else {
            Outlasts::Kill
        };
        open.store.commit(&mut evaluation, outlasts)?;
        self.committed.notify_all();
        for (work_id, work) in self.due(open, &mut evaluation) {
            open.in_flight.insert(work_id.clone());
            let (engine, id) = (Arc::clone(self), evaluation.id().to_owned());
            thread::spawn(move || engine.perform(&id, &work_id, work));
        }
        Ok(Ok(()))
    }

    /// The work that the record says is out, but that no thread has.
    fn due(&self, open: &Open, evaluation: &mut Evaluation) -> Vec<(String, Work)> {
        let mut due = Vec::new();
        for job in evaluation
            .jobs()
            .filter(|job| job.stage == Stage::Sent && !open.in_flight.contains(&job.work_id))
        {
            let delivery = self.tools.get(&job.tool).map(|tool| Delivery {
                work_id: job.work_id.clone(),
                tool: job.tool.clone(),
                target: tool.declared.target.clone(),
                arguments: job.arguments.clone(),
                is_idempotent: tool.declared.idempotent,
            });
            due.extend(delivery.map(|delivery| (job.work_id.clone(), Work::Call(delivery))));
        }
        for inference in evaluation
            .inferences()
            .filter(|it| !open.in_flight.contains(&it.id))
        {
            let Turn::Asked { offered } = &inference.turn else {
                continue;
            };
            let tools = offered
                .iter()
                .filter_map(|name| self.tools.get(name))
                .map(|tool| chat::Tool {
                    name: tool.declared.name.clone(),
                    description: tool.declared.description.clone(),
                    parameters: tool.declared.input_schema.clone(),
                });
            due.push((
                inference.id.clone(),
                Work::Round(Chat {
                    messages: inference.messages.clone(),
                    tools: tools.collect(),
                }),
            ));
        }
        due
    }

    fn perform(self: &Arc<Self>, id: &str, work_id: &str, work: Work) {
        match work {
            Work::Call(delivery) => {
                let outcome = self.dispatcher.deliver(delivery);
                self.complete(id, work_id, |plan| plan.complete_call(work_id, outcome));
            }
            Work::Round(chat) => {
                let reply = self.model.complete(chat);
                self.complete(id, work_id, |plan| plan.complete_round(work_id, reply));
            }
        }
    }

    fn complete(self: &Arc<Self>, id: &str, work_id: &str, event: impl FnOnce(&mut Plan<'_>)) {
        let Some(open) = &mut *self.lock() else {
            return;
        };
        open.in_flight.remove(work_id);
        if let Err(error) = self.transition(open, id, event) {
            open.stalled.insert(id.to_owned(), error);
            self.committed.notify_all();
        }
    }
}
