//! One running activation: its steps, and what they may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use harnesscheck_protocol::agent_loop::{Entry, EntryKind, Reason, Start, Status};
use serde_json::{Value, json};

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
        let mut entries = std::mem::take(&mut self.entries);
        let since = std::mem::replace(&mut self.since, Instant::now());
        (self.hooks.entries)(&mut entries);
        (self.hooks.saving)(&mut self.token);
        self.store
            .commit(self.id, status, &self.token, &entries, self.since - since)
    }

    pub(crate) fn budget(&self) -> Result<Budget, Error> {
        let (limits, ticket) = (&self.agent.spec.limits, &self.start.ticket);
        let spent = self.store.spent(self.id, &ticket.id)?;
        Ok(Budget::new(limits, ticket, spent))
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
            let why = format!("{name}: the limit is reached");
            return Err(Halt::new(Reason::Limit, why));
        }
        let threshold = threshold.filter(|_| !self.token.is_past_the_threshold);
        if let Some(name) = threshold.and_then(|percent| budget.reached(percent)) {
            let why = format!("{name}: the threshold is reached");
            return Err(Halt::new(Reason::Threshold, why));
        }
        self.check_for_a_pause()
    }

    /// Counts a correction, which the caller has put in the token for a person's retry to find.
    pub(crate) fn count_a_correction(&mut self, why: &str) -> Result<(), Halt> {
        self.token.corrections += 1;
        match self.token.corrections > self.agent.spec.limits.max_submit_retries {
            true => Err(Halt::new(Reason::SubmitRetries, why)),
            false => Ok(()),
        }
    }

    /// Ends the turn if the artifact is valid, and so is the route of distinct targets. Otherwise says what is wrong.
    pub(crate) fn complete(&self, artifact: Value, mut route: Vec<String>) -> Result<String, Halt> {
        let mut problems = self.agent.problems_in(&artifact);
        if let Some(mut choose) = self.start.choose.clone() {
            (self.hooks.route)(&mut route, &mut choose);
            let (least, targets) = (choose.min.max(1), &choose.targets);
            if route.len() < least || !route.iter().all(|target| targets.contains(target)) {
                let targets = json!(targets);
                problems.push(format!(
                    "route must have at least {least} of {targets}, and nothing else"
                ));
            }
        }
        if problems.is_empty() {
            let route = self.start.choose.is_some().then_some(route);
            return Err(Halt::completed(artifact, route));
        }
        Ok(problems.join("; "))
    }

    /// The declared inputs, and the feedback.
    pub(crate) fn task_message(&self) -> String {
        let mut message = "Do your task.".to_owned();
        for name in &self.agent.spec.reads {
            if let Some(input) = self.start.inputs.get(name) {
                message += &format!("\n\n# {name}\n{input}");
            }
        }
        for text in &self.start.feedback {
            message += &format!("\n\n# Feedback\n{text}");
        }
        message
    }
}
