//! Replacing the older messages of a long conversation with a summary.

use harnesscheck_clients::chat::{Chat, Message};
use serde_json::json;

use crate::config::Role;
use crate::turn::{Halt, Turn};

/// The system prompt and the first user message.
const OPENING: usize = 2;

/// For what the provider has not counted yet.
const BYTES_A_TOKEN: usize = 4;

impl Turn<'_> {
    /// Says whether a summary was due.
    pub(super) fn summarise(&mut self, role: &Role) -> Result<bool, Halt> {
        let (limits, frame) = (&self.agent.spec.limits, self.frame());
        let uncounted = frame
            .messages
            .iter()
            .rev()
            .take_while(|it| !matches!(it, Message::Assistant { .. }));
        let size = frame.tokens.saturating_add(
            (json!(Vec::from_iter(uncounted)).to_string().len() / BYTES_A_TOKEN) as u64,
        );
        let mut kept = frame
            .messages
            .len()
            .saturating_sub(limits.summarize_keep_messages);
        // A result stays with its call.
        while let Some(Message::Tool { .. }) = frame.messages.get(kept) {
            kept -= 1;
        }
        if frame.is_summarised
            || kept <= OPENING
            || limits.summarize_tokens.is_none_or(|most| size <= most)
        {
            return Ok(false);
        }
        let messages = vec![
            Message::System { content: "Summarise this part of an agent's work in a few sentences. Keep every fact that it still needs.".into() },
            Message::User { content: json!(frame.messages[OPENING..kept]).to_string() },
        ];
        let summary = self
            .call_model(
                &role.model,
                &Chat {
                    messages,
                    tools: Vec::new(),
                },
            )?
            .text;
        let summary = summary
            .filter(|it| !it.is_empty())
            .ok_or(Halt::failed("the model gave no summary"))?;
        let frame = self.frame();
        frame.messages.splice(
            OPENING..kept,
            [Message::User {
                content: format!("A summary of your earlier work:\n{summary}"),
            }],
        );
        frame.is_summarised = true;
        Ok(true)
    }
}
