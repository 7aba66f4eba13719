//! The parts of a model's requests and replies that seeded faults change.

use harnesscheck_clients::chat::{Chat, Message, Reply};
use serde_json::Value;

pub(super) fn says(message: &Message, start: &str) -> bool {
    matches!(message, Message::User { content } if content.starts_with(start))
}

pub(super) fn is_the_budget(message: &Message) -> bool {
    says(message, "<budget>")
}

pub(super) fn is_a_result(message: &Message) -> bool {
    matches!(message, Message::Tool { .. })
}

pub(super) fn offers(chat: &Chat, name: &str) -> bool {
    chat.tools.iter().any(|tool| tool.name == name)
}

/// A summary or an extraction.
pub(super) fn is_a_side_call(chat: &Chat) -> bool {
    chat.tools.is_empty()
}

pub(super) fn is_a_subagents(chat: &Chat) -> bool {
    !is_a_side_call(chat) && !offers(chat, "submit")
}

/// The text of each message of the user or of a tool that `is_chosen`.
pub(super) fn texts(
    chat: &mut Chat,
    is_chosen: fn(&Message) -> bool,
) -> impl Iterator<Item = &mut String> {
    let chosen = chat
        .messages
        .iter_mut()
        .filter(move |message| is_chosen(message));
    chosen.filter_map(|message| match message {
        Message::User { content } | Message::Tool { content, .. } => Some(content),
        _ => None,
    })
}

/// Changes the arguments of each call of `reply` whose tool `is_chosen`.
pub(super) fn rewrite(reply: &mut Reply, is_chosen: fn(&str) -> bool, change: fn(&mut Value)) {
    let functions = reply.tool_calls.iter_mut().map(|call| &mut call.function);
    for function in functions.filter(|function| is_chosen(&function.name)) {
        if let Ok(mut given) = function.arguments.parse() {
            change(&mut given);
            function.arguments = given.to_string();
        }
    }
}

pub(super) fn clip(text: &mut String, bytes: usize) {
    text.truncate(text.floor_char_boundary(bytes));
}
