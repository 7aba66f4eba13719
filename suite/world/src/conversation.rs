//! A request to the model, as it reads on every wire and in every lawful layout.

use serde_json::Value;

#[derive(Debug, Default)]
pub struct Conversation {
    pub model: String,
    /// The system prompt comes first, wherever the wire has it.
    pub messages: Vec<Message>,
    /// How many of the first `messages` the provider recalled from an earlier response.
    pub(crate) recalled: usize,
    pub tools: Vec<OfferedTool>,
    /// Its `tools` as JSON text, with their keys in the order in which they were sent.
    pub tools_as_sent: String,
    pub(crate) forbids_tool_calls: bool,
    pub(crate) is_streamed: bool,
    /// It is streamed, and did not ask for the usage that such a stream otherwise leaves out.
    pub omits_usage: bool,
    /// A later request may refer to it and its reply by their ids.
    pub(crate) is_stored: bool,
}

/// A message, or one block of it on a wire that packs a whole turn into one message.
#[derive(Debug, Clone, Default)]
pub struct Message {
    pub role: Role,
    /// Its content, and the arguments of its calls.
    pub text: String,
    /// The ids of the tool calls that it makes.
    pub(crate) calls: Vec<String>,
    /// The id of the tool call whose result it is.
    pub answers: Option<String>,
    /// It is a further part of the message before it.
    pub continues: bool,
    /// Where it is in the request, such as `messages[2]`.
    pub(crate) path: String,
    /// As JSON text, with its keys in the order in which they were sent.
    pub(crate) as_sent: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// Also called `developer`.
    System,
    #[default]
    User,
    Assistant,
    Tool,
}

#[derive(Debug)]
pub struct OfferedTool {
    pub name: String,
    pub(crate) description: String,
    /// A JSON Schema.
    pub parameters: Value,
    /// The group of tools that it is offered in.
    pub(crate) namespace: Option<String>,
    /// Its input is free text, and not JSON.
    pub(crate) is_custom: bool,
}

impl Conversation {
    /// All of its messages, except a last one that has all of `tags`. A client writes that one anew for each request.
    pub fn history(&self, tags: &[&str]) -> &[Message] {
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

impl Message {
    pub fn has_all(&self, parts: &[&str]) -> bool {
        parts.iter().all(|part| self.text.contains(part))
    }
}

/// `messages` as JSON text, so that a search also finds what is outside their content.
pub(crate) fn as_json(messages: &[Message]) -> String {
    Vec::from_iter(messages.iter().map(|message| &*message.as_sent)).join(",")
}
