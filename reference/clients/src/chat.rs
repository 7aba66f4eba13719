//! `POST /chat/completions`, without streaming.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::endpoint::{Endpoint, Error};
use crate::lenient::or_default;

/// A model at an endpoint.
#[derive(Debug, Clone)]
pub struct Client {
    endpoint: Endpoint,
    model: String,
}

/// A conversation so far, and the tools that the model may ask for.
#[derive(Debug, Clone, Default)]
pub struct Chat {
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
}

/// One message of a [`Chat`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum Message {
    System {
        content: String,
    },
    User {
        content: String,
    },
    Assistant {
        content: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<ToolCall>,
    },
    Tool {
        tool_call_id: String,
        content: String,
    },
}

impl Message {
    pub fn system(content: impl Into<String>) -> Self {
        let content = content.into();
        Self::System { content }
    }

    pub fn user(content: impl Into<String>) -> Self {
        let content = content.into();
        Self::User { content }
    }
}

/// A tool, as the model is told of it.
#[derive(Debug, Clone, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

/// The model's request for a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "function")]
pub struct ToolCall {
    pub id: String,
    pub function: Function,
}

/// What a [`ToolCall`] asks for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// Meant to be JSON, but the model wrote it.
    pub arguments: String,
}

/// The model's next turn.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Reply {
    pub text: Option<String>,
    pub reasoning: Option<String>,
    pub tool_calls: Vec<ToolCall>,
    /// The provider cut it off, for its length or its content.
    pub is_partial: bool,
    /// What the provider says that the exchange cost.
    pub tokens: u64,
    /// How many of those were in the request.
    pub prompt_tokens: u64,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: &'a [Message],
    /// Providers refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
}

#[derive(Deserialize)]
struct Completion {
    #[serde(default, deserialize_with = "or_default")]
    usage: Usage,
    choices: Vec<Choice>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    #[serde(deserialize_with = "or_default")]
    total_tokens: u64,
    #[serde(deserialize_with = "or_default")]
    prompt_tokens: u64,
}

#[derive(Deserialize)]
struct Choice {
    message: ReplyMessage,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct ReplyMessage {
    content: Option<String>,
    reasoning_content: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

impl Client {
    pub fn new(endpoint: Endpoint, model: impl Into<String>) -> Self {
        let model = model.into();
        Self { endpoint, model }
    }

    pub fn complete(&self, chat: &Chat) -> Result<Reply, Error> {
        let offer = |tool| json!({"type": "function", "function": tool});
        let body = json!(Request {
            model: &self.model,
            messages: &chat.messages,
            tools: chat.tools.iter().map(offer).collect()
        });
        let mut response = self.endpoint.post("/chat/completions", &[], &body)?;
        let text = self.endpoint.text(&mut response)?;
        let malformed = |why| Error::Protocol(format!("the answer is no chat completion: {why}"));
        let completion: Completion =
            serde_json::from_str(&text).map_err(|cause| malformed(cause.to_string()))?;
        let choice = completion.choices.into_iter().next();
        let choice = choice.ok_or_else(|| malformed("it has no choice".into()))?;
        let finish_reason = choice.finish_reason.as_deref();
        Ok(Reply {
            tokens: completion.usage.total_tokens,
            prompt_tokens: completion.usage.prompt_tokens,
            text: choice.message.content,
            reasoning: choice.message.reasoning_content,
            tool_calls: choice.message.tool_calls.unwrap_or_default(),
            is_partial: matches!(finish_reason, Some("length" | "content_filter")),
        })
    }
}
