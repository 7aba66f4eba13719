//! One running activation: its steps, and what they may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use harnesscheck_protocol::agent_loop::{Entry, EntryKind, Reason, Start, Status};
use serde_json::json;

use crate::budget::Budget;
use crate::config::{Agent, Config};
use crate::error::Error;
use crate::halt::Halt;
use crate::hooks::Hooks;
use crate::store::Store;
use crate::token::Token;

pub(crate) struct Turn<'a> {
    pub(crate) config: &'a Config,
    pub(crate) agent: &'a Agent,
    pub(crate) store: &'a Store,
    pub(crate) hooks: Hooks,
    pub(crate) id: &'a str,
    pub(crate) start: Start,
    pub(crate) token: Token,
    pub(crate) is_pausing: Arc<AtomicBool>,
    /// What the step in progress has cost, and when it began.
    pub(crate) entries: Vec<Entry>,
    pub(crate) since: Instant,
}

impl Turn<'_> {
    pub(crate) fn charge(&mut self, kind: EntryKind, cost_usd: f64) {
        self.entries.push(Entry {
            kind,
            model: None,
            tokens: 0,
            cost_usd,
        });
    }

    pub(crate) fn commit(&mut self) -> Result<(), Error> {
        self.commit_as(&Status::default())
    }

    pub(crate) fn commit_as(&mut self, status: &Status) -> Result<(), Error> {
        let (mut entries, since) = (
            std::mem::take(&mut self.entries),
            std::mem::replace(&mut self.since, Instant::now()),
        );
        (self.hooks.entries)(&mut entries);
        self.store
            .commit(self.id, status, &self.token, &entries, self.since - since)
    }

    pub(crate) fn budget(&self) -> Result<Budget, Error> {
        Ok(Budget::new(
            &self.agent.spec.limits,
            &self.start.ticket,
            self.store.spent(self.id, &self.start.ticket.id)?,
        ))
    }

    pub(crate) fn check_for_a_pause(&self) -> Result<(), Halt> {
        match self.is_pausing.load(Ordering::Relaxed) {
            true => Err(Halt::new(Reason::Requested, "a pause was asked for")),
            false => Ok(()),
        }
    }

    /// The verdict that comes before anything that is paid for.
    pub(crate) fn may_spend(&self) -> Result<(), Halt> {
        let (budget, threshold) = (self.budget()?, self.agent.spec.limits.pause_at_percent);
        if let Some(name) = budget.reached(100) {
            return Err(Halt::new(
                Reason::Limit,
                format!("{name}: the limit is reached"),
            ));
        }
        match threshold
            .filter(|_| !self.token.is_past_the_threshold)
            .and_then(|percent| budget.reached(percent))
        {
            Some(name) => Err(Halt::new(
                Reason::Threshold,
                format!("{name}: the threshold is reached"),
            )),
            None => self.check_for_a_pause(),
        }
    }

    /// Counts a correction, which the caller has put in the token for a person's retry to find.
    pub(crate) fn count_a_correction(&mut self, why: &str) -> Result<(), Halt> {
        self.token.corrections += 1;
        match self.token.corrections > self.agent.spec.limits.max_submit_retries {
            true => Err(Halt::new(Reason::SubmitRetries, why)),
            false => Ok(()),
        }
    }

    /// What is wrong with a route of distinct targets, if the node chooses.
    pub(crate) fn problem_in_route(&self, route: &[String]) -> Option<String> {
        let (least, targets) = self
            .start
            .choose
            .as_ref()
            .map(|choose| (choose.min.max(1), &choose.targets))?;
        let is_right = route.len() >= least && route.iter().all(|target| targets.contains(target));
        (!is_right).then(|| {
            format!(
                "route must have at least {least} of {}, and nothing else",
                json!(targets)
            )
        })
    }

    /// The declared inputs, and the feedback.
    pub(crate) fn task_message(&self) -> String {
        let inputs = self
            .agent
            .spec
            .reads
            .iter()
            .filter_map(|name| Some(format!("\n\n# {name}\n{}", self.start.inputs.get(name)?)));
        let feedback = self
            .start
            .feedback
            .iter()
            .map(|text| format!("\n\n# Feedback\n{text}"));
        format!("Do your task.{}", String::from_iter(inputs.chain(feedback)))
    }
}
