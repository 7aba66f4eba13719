//! What is stored of an activation after each step.

use std::collections::BTreeMap;

use harnesscheck_clients::chat::{Message, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// All that resuming needs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Token {
    /// The agent's conversation, and above it that of a subagent.
    pub(crate) frames: Vec<Frame>,
    pub(crate) todos: Vec<Todo>,
    /// The model has replied to a call that showed the plan.
    pub(crate) is_plan_shown: bool,
    pub(crate) corrections: u32,
    /// A person has let it go on past the threshold.
    pub(crate) is_past_the_threshold: bool,
    pub(crate) acp: Session,
}

/// One conversation. Its first two messages are the system prompt and the task.
#[derive(Serialize, Deserialize)]
pub(crate) struct Frame {
    pub(crate) subagent: Option<String>,
    pub(crate) messages: Vec<Message>,
    /// The size of the last call and its reply, by the provider's count.
    pub(crate) tokens: u64,
    /// It has not been sent since it was summarised.
    pub(crate) is_summarised: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Todo {
    content: String,
    status: String,
}

impl Frame {
    pub(crate) fn new(subagent: Option<String>, prompt: &str, task: String) -> Self {
        let messages = vec![Message::system(prompt), Message::user(task)];
        Self {
            subagent,
            messages,
            tokens: 0,
            is_summarised: false,
        }
    }

    /// The first call of the last reply that has no result yet.
    pub(crate) fn pending(&self) -> Option<&ToolCall> {
        let is_result = |message: &&Message| matches!(message, Message::Tool { .. });
        let results = self.messages.iter().rev().take_while(is_result).count();
        match self.messages.iter().nth_back(results)? {
            Message::Assistant { tool_calls, .. } => tool_calls.get(results),
            _ => None,
        }
    }

    pub(crate) fn answer(&mut self, content: String) {
        let result = self.pending().map(|call| Message::Tool {
            tool_call_id: call.id.clone(),
            content,
        });
        self.messages.extend(result);
    }
}

/// The part of the token that belongs to the `acp` harness.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Session {
    pub(crate) id: Option<String>,
    /// The digest of each file before the first prompt.
    pub(crate) baseline: Option<BTreeMap<String, String>>,
    /// The prompt whose turn has not ended.
    pub(crate) due: Option<String>,
    /// All that was said, for a new session to take over from.
    pub(crate) transcript: String,
    pub(crate) final_message: String,
    /// The running total that this session last reported.
    pub(crate) cost: f64,
    /// The last tool call, and how often in a row it was made.
    pub(crate) repeated: (Operation, u64),
    /// What a person was asked about, and then their answer. It is used once.
    pub(crate) asked: Option<(Operation, Option<bool>)>,
}

/// A tool call, whatever its id.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Operation {
    pub(crate) kind: String,
    pub(crate) title: String,
    pub(crate) input: Value,
}

impl Session {
    pub(crate) fn decide(&mut self, is_allowed: bool) {
        if let Some((operation, answer)) = &mut self.asked {
            *answer = Some(is_allowed);
            let verdict = if is_allowed {
                "allowed it, so do it now"
            } else {
                "denied it"
            };
            self.due = Some(format!(
                "You asked for: {}. A person has {verdict}. Go on with the task.",
                operation.title
            ));
        }
    }
}
