//! A model's reply on the wire: a chat completion, plain or streamed.

use serde_json::{Value, json};

use crate::http::Response;

pub(crate) const MODEL_NAME: &str = "mock";

pub(crate) fn list_models() -> Response {
    Response::json(&json!({"object": "list", "data": [{"id": MODEL_NAME, "object": "model"}]}))
}

#[derive(Default)]
pub(crate) struct Completion {
    /// It makes the ids unique.
    pub(crate) serial: usize,
    pub(crate) text: Option<String>,
    pub(crate) reasoning: Option<String>,
    /// A name and its arguments. A string is sent as it is, so it need not be JSON.
    pub(crate) calls: Vec<(String, Value)>,
    pub(crate) is_truncated: bool,
    /// Of the request, and of the reply.
    pub(crate) tokens: [u64; 2],
}

impl Completion {
    pub(crate) fn call_ids(&self) -> impl Iterator<Item = String> {
        (0..self.calls.len()).map(|index| format!("call_{}_{index}", self.serial))
    }

    pub(crate) fn response(&self, streamed: bool) -> Response {
        let (serial, [read, written]) = (self.serial, self.tokens);
        let calls = Vec::from_iter(self.call_ids().zip(&self.calls).map(|(id, (name, arguments))| {
            let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
        }));
        let finish_reason = match (self.is_truncated, calls.is_empty()) {
            (true, _) => "length",
            (false, true) => "stop",
            (false, false) => "tool_calls",
        };
        let envelope = |object: &str, choice: Value| {
            json!({
                "id": format!("chatcmpl-{serial}"),
                "object": object,
                "created": 0,
                "model": MODEL_NAME,
                "choices": [choice],
            })
        };
        let total = read.saturating_add(written);
        let usage =
            json!({"prompt_tokens": read, "completion_tokens": written, "total_tokens": total});

        if streamed {
            let chunk = |delta: Value, finish_reason: Option<&str>| {
                let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
                envelope("chat.completion.chunk", choice)
            };
            let mut last = chunk(json!({}), Some(finish_reason));
            last["usage"] = usage;
            let deltas = self.deltas(calls).into_iter();
            let chunks = deltas.map(|delta| chunk(delta, None));
            let events = chunks.chain([last]).map(|chunk| chunk.to_string());
            return Response::events(events.chain(["[DONE]".to_owned()]));
        }
        let mut message = json!({"role": "assistant", "content": self.text});
        if let Some(reasoning) = &self.reasoning {
            message["reasoning_content"] = json!(reasoning);
        }
        if !calls.is_empty() {
            message["tool_calls"] = calls.into();
        }
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason});
        let mut completion = envelope("chat.completion", choice);
        completion["usage"] = usage;
        Response::json(&completion)
    }

    /// Text and arguments come in two pieces, as they may from a real provider.
    fn deltas(&self, calls: Vec<Value>) -> Vec<Value> {
        fn halves(text: &str) -> [String; 2] {
            let (head, tail) = text.split_at(text.floor_char_boundary(text.len() / 2));
            [head.to_owned(), tail.to_owned()]
        }
        let mut deltas = vec![json!({"role": "assistant"})];
        if let Some(text) = &self.reasoning {
            deltas.push(json!({"reasoning_content": text}));
        }
        if let Some(text) = &self.text {
            deltas.extend(halves(text).map(|half| json!({"content": half})));
        }
        for (index, mut call) in calls.into_iter().enumerate() {
            let [head, tail] = halves(call["function"]["arguments"].as_str().unwrap_or_default());
            call["index"] = index.into();
            call["function"]["arguments"] = head.into();
            deltas.push(json!({"tool_calls": [call]}));
            deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": tail}}]}));
        }
        deltas
    }
}
