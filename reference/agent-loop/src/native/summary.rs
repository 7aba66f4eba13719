//! Replacing the older messages of a long conversation with a summary.

use harnesscheck_clients::chat::Message;
use serde_json::json;

use crate::config::Role;
use crate::halt::Halt;
use crate::turn::Turn;

/// The system prompt and the first user message.
const OPENING: usize = 2;

/// For what the provider has not counted yet.
const BYTES_A_TOKEN: usize = 4;

const INSTRUCTION: &str = "Summarise this part of an agent's work in a few sentences. \
    Keep every fact that it still needs.";

impl Turn<'_> {
    /// Says whether a summary was due.
    pub(super) fn summarise(&mut self, role: &Role) -> Result<bool, Halt> {
        let (limits, frame) = (&self.agent.spec.limits, self.frame());
        let (count, latest_first) = (frame.messages.len(), frame.messages.iter().rev());
        let uncounted =
            latest_first.take_while(|message| !matches!(message, Message::Assistant { .. }));
        let bytes = json!(Vec::from_iter(uncounted)).to_string().len();
        let size = frame.tokens.saturating_add((bytes / BYTES_A_TOKEN) as u64);
        let mut kept = count.saturating_sub(limits.summarize_keep_messages);
        // A result stays with its call.
        while let Some(Message::Tool { .. }) = frame.messages.get(kept) {
            kept -= 1;
        }
        let is_too_long = limits.summarize_tokens.is_some_and(|most| size > most);
        if frame.is_summarised || kept <= OPENING || !is_too_long {
            return Ok(false);
        }
        let older = json!(frame.messages[OPENING..kept]);
        (self.hooks.summary)(self.frame(), &mut kept, limits);
        let summary = self.ask_once(&role.model, INSTRUCTION, &older)?;
        if summary.is_empty() {
            return Err(Halt::failed("the model gave no summary"));
        }
        let summary = Message::user(format!("A summary of your earlier work:\n{summary}"));
        let frame = self.frame();
        frame.messages.splice(OPENING..kept, [summary]);
        frame.is_summarised = true;
        Ok(true)
    }
}
