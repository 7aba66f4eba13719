//! Taking leases on the work that is due, doing it, and bringing its answers back.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;

use harnesscheck_clients::chat::{self, Chat};
use harnesscheck_hns::{Failure, FailureKind};

use super::{Engine, Open};
use crate::dispatch::Delivery;
use crate::evaluation::{Evaluation, Job, Stage, Turn};
use crate::plan::Plan;

pub(super) enum Work {
    Call(Delivery),
    Round(Chat),
}

impl Work {
    /// Whether it must never be done twice.
    pub(super) fn is_final(&self) -> bool {
        matches!(self, Self::Call(call) if !call.is_idempotent)
    }
}

impl Engine {
    /// Leases the work that nobody has, and gives its ids. Leases on work that is over are dropped.
    pub(super) fn claim(&self, evaluation: &mut Evaluation) -> BTreeSet<String> {
        let is_out = |job: &&mut Job| job.stage == Stage::Sent;
        let mut out = BTreeSet::from_iter(
            evaluation
                .jobs_and_checks()
                .filter(is_out)
                .map(|job| job.work_id.clone()),
        );
        out.extend(
            evaluation
                .inferences()
                .filter(|it| matches!(it.turn, Turn::Asked { .. }))
                .map(|it| it.id.clone()),
        );
        let waiting = evaluation
            .jobs_and_checks()
            .filter(|job| job.stage == Stage::Ready);
        let unserved = waiting
            .filter_map(|job| Some(self.route(&job.tool)?.0.to_owned()))
            .collect();

        let claims = &mut evaluation.claims;
        claims.unserved = unserved;
        claims.leases.retain(|work_id, _| out.remove(work_id));
        out.iter()
            .for_each(|work_id| claims.grant(work_id, &self.identity.holder));
        out
    }

    /// The target of a tool or a Verifier, and whether a call of it may be repeated.
    fn route(&self, name: &str) -> Option<(&str, bool)> {
        let tool = self
            .deployment
            .tools
            .get(name)
            .map(|it| (&*it.declared.target, it.declared.idempotent));
        tool.or_else(|| Some((&self.deployment.verifiers.get(name)?.target, true)))
    }

    /// The work that the record says is out.
    pub(super) fn outstanding(&self, evaluation: &mut Evaluation) -> Vec<(String, Work)> {
        let calls = evaluation
            .jobs_and_checks()
            .filter(|job| job.stage == Stage::Sent)
            .filter_map(|job| {
                let (target, is_idempotent) = self.route(&job.tool)?;
                let delivery = Delivery {
                    work_id: job.work_id.clone(),
                    tool: job.tool.clone(),
                    target: target.to_owned(),
                    arguments: job.arguments.clone(),
                    is_idempotent,
                    fence: None,
                };
                Some((job.work_id.clone(), Work::Call(delivery)))
            });
        let mut work = Vec::from_iter(calls);
        for inference in evaluation.inferences() {
            let Turn::Asked { offered } = &inference.turn else {
                continue;
            };
            let tools = offered
                .iter()
                .filter_map(|name| self.deployment.tools.get(name))
                .map(|tool| chat::Tool {
                    name: tool.declared.name.clone(),
                    description: tool.declared.description.clone(),
                    parameters: tool.declared.input_schema.clone(),
                });
            work.push((
                inference.id.clone(),
                Work::Round(Chat {
                    messages: inference.messages.clone(),
                    tools: tools.collect(),
                }),
            ));
        }
        work
    }

    pub(super) fn send(
        self: &Arc<Self>,
        open: &mut Open,
        evaluation: &mut Evaluation,
        claimed: &BTreeSet<String>,
    ) {
        for (work_id, work) in self.outstanding(evaluation) {
            let Some(lease) = evaluation
                .claims
                .leases
                .get(&work_id)
                .filter(|_| claimed.contains(&work_id))
            else {
                continue;
            };
            let ticket = (work_id, lease.fence);
            open.in_flight.insert(ticket.clone());
            let (engine, id) = (Arc::clone(self), evaluation.id().to_owned());
            thread::spawn(move || engine.perform(&id, &ticket, work));
        }
    }

    fn perform(self: &Arc<Self>, id: &str, ticket @ (work_id, fence): &(String, u64), work: Work) {
        match work {
            Work::Call(delivery) => {
                let fence = self.identity.lease.map(|_| *fence);
                let outcome = self.dispatcher.deliver(Delivery { fence, ..delivery });
                self.complete(id, ticket, |plan| {
                    plan.complete_call(work_id, outcome.clone())
                });
            }
            Work::Round(chat) => {
                let reply = self.model.complete(chat);
                self.complete(id, ticket, |plan| {
                    plan.complete_round(work_id, reply.clone())
                });
            }
        }
    }

    fn complete(
        self: &Arc<Self>,
        id: &str,
        ticket @ (work_id, fence): &(String, u64),
        answer: impl Fn(&mut Plan<'_>),
    ) {
        let Some(open) = &mut *self.lock() else {
            return;
        };
        open.in_flight.remove(ticket);
        let event = |plan: &mut Plan<'_>| match plan.evaluation.claims.redeem(work_id, *fence) {
            true => {
                answer(plan);
                Ok(())
            }
            false => Err(Failure::new(FailureKind::Integrity, "the lease is over")),
        };
        if let Err(error) = self.transition(open, id, event) {
            open.stalled.insert(id.to_owned(), error);
            self.committed.notify_all();
        }
    }
}
