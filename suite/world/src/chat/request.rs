//! A Chat Completions request, read so that any lawful layout looks the same.

use std::iter::once;

use serde_json::Value;

#[derive(Debug)]
pub struct ChatRequest {
    /// The model that it names. A faulty request may have any JSON there.
    pub model: Value,
    pub messages: Vec<ChatMessage>,
    pub tools: Vec<OfferedTool>,
    /// Its `tools` as JSON text, with their keys in the order in which they were sent.
    pub tools_as_sent: String,
    /// Its `messages` as JSON text, so that a search also finds what is outside their content.
    pub(crate) messages_as_json: String,
    pub(crate) forbids_tool_calls: bool,
    pub(crate) is_streamed: bool,
    /// If so, the order of its keys is not known.
    pub(crate) repeats_a_key: bool,
}

#[derive(Debug)]
pub struct ChatMessage {
    pub role: Role,
    /// Its content, and the arguments of its calls.
    pub text: String,
    /// The id of the tool call whose result it is.
    pub answers: Option<String>,
    as_sent: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Also called `developer`.
    System,
    User,
    Assistant,
    Tool,
    Other,
}

#[derive(Debug)]
pub struct OfferedTool {
    pub name: String,
    /// A JSON Schema.
    pub parameters: Value,
}

impl ChatRequest {
    /// Reads `body`, which was parsed from `bytes`. Only a list of `messages` is required.
    pub(crate) fn parse(body: &Value, bytes: &[u8]) -> Option<Self> {
        // Unlike a JSON value, a YAML one keeps the order of its keys.
        let ordered: serde_yaml::Value = serde_json::from_slice(bytes).unwrap_or_default();
        let as_sent = |part: &serde_yaml::Value| serde_json::to_string(part).unwrap_or_default();
        let messages = body["messages"].as_array()?.iter().enumerate();
        let messages = messages.map(|(place, message)| {
            ChatMessage::parse(message, as_sent(&ordered["messages"][place]))
        });
        let tools = items(&body["tools"]).filter_map(|tool| {
            Some(OfferedTool {
                name: tool["function"]["name"].as_str()?.to_owned(),
                parameters: tool["function"]["parameters"].clone(),
            })
        });
        Some(Self {
            model: body["model"].clone(),
            messages: messages.collect(),
            tools: tools.collect(),
            tools_as_sent: as_sent(&ordered["tools"]),
            messages_as_json: body["messages"].to_string(),
            forbids_tool_calls: body["tool_choice"] == "none",
            is_streamed: body["stream"] == true,
            repeats_a_key: ordered.is_null(),
        })
    }

    /// All of its messages, except a last one that has all of `tags`. A client writes that one anew for each request.
    pub fn history(&self, tags: &[&str]) -> &[ChatMessage] {
        match self.messages.split_last() {
            Some((last, history)) if !tags.is_empty() && last.has_all(tags) => history,
            _ => &self.messages,
        }
    }

    /// Whether its [history](Self::history) begins with that of `earlier`, key for key.
    pub fn extends(&self, earlier: &Self, tags: &[&str]) -> bool {
        let (own, earlier) = (self.history(tags), earlier.history(tags));
        let mut pairs = own.iter().zip(earlier);
        own.len() >= earlier.len() && pairs.all(|(one, other)| one.as_sent == other.as_sent)
    }

    pub fn repeats(&self, earlier: &Self, tags: &[&str]) -> bool {
        self.extends(earlier, tags) && earlier.extends(self, tags)
    }
}

impl ChatMessage {
    fn parse(message: &Value, as_sent: String) -> Self {
        let parts = items(&message["content"]).map(|part| &part["text"]);
        let arguments = items(&message["tool_calls"]).map(|call| &call["function"]["arguments"]);
        let texts = once(&message["content"]).chain(parts).chain(arguments);
        Self {
            role: match message["role"].as_str() {
                Some("system" | "developer") => Role::System,
                Some("user") => Role::User,
                Some("assistant") => Role::Assistant,
                Some("tool") => Role::Tool,
                _ => Role::Other,
            },
            text: Vec::from_iter(texts.filter_map(Value::as_str)).join("\n"),
            answers: message["tool_call_id"].as_str().map(String::from),
            as_sent,
        }
    }

    pub fn has_all(&self, parts: &[&str]) -> bool {
        parts.iter().all(|part| self.text.contains(part))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &str) -> ChatRequest {
        let text = format!(r#"{{"messages": [{messages}]}}"#);
        ChatRequest::parse(&text.parse().unwrap(), text.as_bytes()).unwrap()
    }

    #[test]
    fn another_order_of_keys_is_another_prefix() {
        let first = read(r#"{"role": "user", "content": "a"}"#);
        assert!(read(r#"{"role":"user","content":"a"}, {"role": "user"}"#).extends(&first, &[]));
        assert!(!read(r#"{"content": "a", "role": "user"}"#).extends(&first, &[]));
    }

    #[test]
    fn a_last_message_with_the_tags_is_no_part_of_the_history() {
        let [first, second] =
            [1, 2].map(|count| read(&format!(r#"{{}}, {{"content": "<a>{count}</a>"}}"#)));
        assert!(second.repeats(&first, &["<a>", "</a>"]));
        assert!(!second.repeats(&first, &[]));
    }
}
