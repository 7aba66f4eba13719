//! The agent's questions: its requests for permission, and what it does with each answer.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::config::AcpToolCall;
use super::params::{PermissionOutcome, PermissionResult};
use super::record::Place;
use super::turn::Turn;
use crate::lenient;

/// As opencode's: there is no `reject_always`.
const OPTIONS: [&str; 3] = ["allow_always", "allow_once", "reject_once"];

/// A request that waits for its answer.
struct Question<'a> {
    /// Its place among the questions of its action.
    number: usize,
    tool: &'a AcpToolCall,
    tool_call_id: String,
}

/// The id and the kind of each option.
fn options(tool: &AcpToolCall) -> Vec<(String, String)> {
    let usual = || OPTIONS.map(String::from).into();
    let kinds = tool.options.clone().unwrap_or_else(usual);
    let numbered = (tool.option_ids.len()..).map(|place| format!("option-{place}"));
    let ids = tool.option_ids.iter().cloned().chain(numbered);
    ids.zip(kinds).collect()
}

impl Turn<'_, '_> {
    /// Asks about all of `tools`, and then waits. A question that gets no answer is asked again at the next prompt.
    pub(super) fn ask(&mut self, tools: &[AcpToolCall], at: Place) -> io::Result<()> {
        let (action, is_repeated) = (at.action, at.answered.is_some());
        let mut answered = at.answered.unwrap_or_default();
        self.resume_at(Some(Place {
            action,
            answered: Some(answered.clone()),
        }));
        let mut open = BTreeMap::new();
        for (number, tool) in tools
            .iter()
            .enumerate()
            .filter(|(number, _)| !answered.contains(number))
        {
            let other = tool.instead.as_deref().filter(|_| is_repeated);
            let (id, question) = self.put(number, other.unwrap_or(tool))?;
            open.insert(id, question);
        }
        while !open.is_empty() {
            let Some(response) = self.receive(None)? else {
                continue;
            };
            let question = response.id.as_u64().and_then(|id| open.remove(&id));
            self.channel
                .require(question.is_some(), "a response to no request");
            if let Some(question) = question
                && let Some(kind) =
                    self.selected(question.tool, &response.answer.unwrap_or_default())
            {
                answered.insert(question.number);
                self.resume_at(match answered.len() < tools.len() {
                    true => Some(Place {
                        action,
                        answered: Some(answered.clone()),
                    }),
                    false => self.is_cancelled.then_some(Place {
                        action: action + 1,
                        answered: None,
                    }),
                });
                self.act_on(&question, kind)?;
            }
        }
        Ok(())
    }

    fn resume_at(&self, place: Option<Place>) {
        self.channel.record(|record| record.resumes_at = place);
    }

    /// Sends the request, and gives its id.
    fn put<'a>(&mut self, number: usize, tool: &'a AcpToolCall) -> io::Result<(u64, Question<'a>)> {
        let (tool_call_id, call) = self.announce(tool)?;
        let options = options(tool).into_iter().enumerate();
        let options = options.map(|(place, (id, kind))| {
            let name = format!("Option {place}");
            json!({"optionId": id, "name": name, "kind": kind})
        });
        let params = json!({"sessionId": self.session, "toolCall": call, "options": Vec::from_iter(options)});
        let id = self
            .channel
            .send_request("session/request_permission", params)?;
        Ok((
            id,
            Question {
                number,
                tool,
                tool_call_id,
            },
        ))
    }

    /// The kind of the option that `result` selects. If it selects none, the turn is cancelled.
    fn selected(&mut self, tool: &AcpToolCall, result: &Value) -> Option<String> {
        let PermissionResult { outcome } = lenient::read(result);
        if let PermissionOutcome::Selected { option_id } = &outcome
            && let Some((_, kind)) = options(tool).into_iter().find(|(id, _)| id == option_id)
        {
            return Some(kind);
        }
        self.channel.require(
            matches!(outcome, PermissionOutcome::Cancelled),
            "an answer to session/request_permission that selects none of its options",
        );
        self.is_cancelled = true;
        None
    }

    fn act_on(&mut self, question: &Question<'_>, kind: String) -> io::Result<()> {
        let is_allowed = kind.starts_with("allow");
        self.channel.record(|record| {
            record.decisions.push(kind);
            record
                .allowed
                .extend(is_allowed.then(|| question.tool.title.clone()));
        });
        self.finish(&question.tool_call_id, is_allowed && !question.tool.fails)
    }
}
