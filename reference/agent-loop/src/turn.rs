//! One running activation: its token, its steps, and the ways in which it stops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use harnesscheck_protocol::agent_loop::{Answer, Entry, EntryKind, Reason, Start, State, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::budget::Budget;
use crate::config::{Agent, Config};
use crate::seams::Seams;
use crate::store::Store;
use crate::{Error, acp, native};

/// How often a wait looks for a pause.
pub(crate) const TICK: Duration = Duration::from_millis(10);

/// All that resuming needs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Token {
    /// The agent's conversation, and above it that of a subagent.
    pub(crate) frames: Vec<native::Frame>,
    pub(crate) todos: Vec<native::Todo>,
    pub(crate) corrections: u32,
    /// A person has let it go on past the threshold.
    pub(crate) is_past_the_threshold: bool,
    pub(crate) acp: acp::Session,
}

/// Why a turn goes no further. It travels as an error, so that any step can end with it.
pub(crate) struct Halt(pub(crate) Box<Status>);

impl Halt {
    pub(crate) fn new(reason: Reason, message: impl ToString) -> Self {
        let (state, options) = match reason {
            Reason::Requested | Reason::Threshold => (State::Paused, None),
            Reason::Limit => (State::Stopped, None),
            Reason::Permission => (State::NeedsHuman, Some(vec![Answer::Allow, Answer::Deny])),
            Reason::LoopGuard | Reason::SubmitRetries | Reason::HarnessFailed => (
                State::NeedsHuman,
                Some(vec![Answer::Retry, Answer::TakeOver, Answer::Close]),
            ),
        };
        Self(
            Status {
                state,
                reason: Some(reason),
                options,
                message: Some(message.to_string()),
                ..Status::default()
            }
            .into(),
        )
    }

    pub(crate) fn failed(why: impl ToString) -> Self {
        Self::new(Reason::HarnessFailed, why)
    }

    pub(crate) fn completed(artifact: Value, route: Option<Vec<String>>) -> Self {
        Self(
            Status {
                state: State::Completed,
                artifact: Some(artifact),
                route,
                ..Status::default()
            }
            .into(),
        )
    }
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(cause: E) -> Self {
        Self::failed(cause.into())
    }
}

pub(crate) struct Turn<'a> {
    pub(crate) config: &'a Config,
    pub(crate) agent: &'a Agent,
    pub(crate) store: &'a Store,
    pub(crate) seams: Seams,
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
        (self.seams.entries)(&mut entries);
        self.store.commit(
            self.id,
            status,
            &json!(self.token),
            &entries,
            self.since - since,
        )
    }

    pub(crate) fn budget(&self) -> Result<Budget, Error> {
        Ok(Budget::new(
            &self.agent.spec.limits,
            &self.start.ticket,
            self.store.spent(self.id, &self.start.ticket.id)?,
        ))
    }

    pub(crate) fn heed_a_pause(&self) -> Result<(), Halt> {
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
            None => self.heed_a_pause(),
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
    pub(crate) fn objection_to(&self, route: &[String]) -> Option<String> {
        let (least, targets) = self
            .start
            .choose
            .as_ref()
            .map(|it| (it.min.max(1), &it.targets))?;
        let is_right = route.len() >= least && route.iter().all(|it| targets.contains(it));
        (!is_right).then(|| {
            format!(
                "route must have at least {least} of {}, and nothing else",
                json!(targets)
            )
        })
    }

    /// The declared inputs, and the feedback.
    pub(crate) fn briefing(&self) -> String {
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
            .map(|it| format!("\n\n# Feedback\n{it}"));
        format!("Do your task.{}", String::from_iter(inputs.chain(feedback)))
    }
}
