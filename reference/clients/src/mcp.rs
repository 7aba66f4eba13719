//! The client side of MCP over Streamable HTTP: the handshake, and requests answered in JSON or in events.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use harnesscheck_protocol::rpc::{self, Message};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use ureq::Body;
use ureq::http::Response;

use crate::chat::Tool;
use crate::endpoint::{Endpoint, Error, header, limited_body};
use crate::lenient::or_default;

const VERSION: &str = "2025-11-25";
const ACCEPT: (&str, &str) = ("accept", "application/json, text/event-stream");
const SESSION: &str = "mcp-session-id";
const MAX_PAGES: usize = 100;

/// One MCP server. The handshake happens at the first request.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    session: Mutex<Option<Session>>,
    last_id: AtomicU64,
}

#[derive(Debug, Clone)]
struct Session {
    version: String,
    id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InitializeResult {
    #[serde(default, deserialize_with = "or_default")]
    protocol_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListToolsResult {
    #[serde(deserialize_with = "or_default")]
    tools: Vec<ListedTool>,
    #[serde(deserialize_with = "or_default")]
    next_cursor: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListedTool {
    #[serde(deserialize_with = "or_default")]
    name: String,
    #[serde(deserialize_with = "or_default")]
    description: String,
    input_schema: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallToolResult {
    #[serde(deserialize_with = "or_default")]
    content: Vec<ContentBlock>,
    #[serde(deserialize_with = "or_default")]
    is_error: bool,
    structured_content: Option<Value>,
}

#[derive(Deserialize)]
struct ContentBlock {
    #[serde(default, deserialize_with = "or_default")]
    text: Option<String>,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            session: Mutex::default(),
            last_id: AtomicU64::default(),
        }
    }

    /// Makes the handshake, unless that is done. After an error here, no tool has run.
    pub fn connect(&self) -> Result<(), Error> {
        self.session().map(drop)
    }

    /// The protocol revision that the server agreed to.
    pub fn revision(&self) -> Result<String, Error> {
        self.session().map(|session| session.version)
    }

    /// Every tool that the server lists.
    pub fn tools(&self) -> Result<Vec<Tool>, Error> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let page: ListToolsResult = self.request("tools/list", params)?;
            tools.extend(page.tools.into_iter().map(|tool| Tool {
                name: tool.name,
                description: tool.description,
                parameters: tool.input_schema,
            }));
            match page.next_cursor {
                Some(cursor) => params = json!({"cursor": cursor}),
                None => return Ok(tools),
            }
        }
        Err(Error::Protocol(format!(
            "its list of tools has more than {MAX_PAGES} pages"
        )))
    }

    /// Calls a tool. The inner error is the tool's own: the text of a result with `isError`.
    pub fn call_tool(
        &self,
        name: &str,
        arguments: &Map<String, Value>,
        meta: &Value,
    ) -> Result<Result<Value, String>, Error> {
        let params = json!({"name": name, "arguments": arguments, "_meta": meta});
        let result: CallToolResult = self.request("tools/call", params)?;
        let texts = result.content.into_iter().filter_map(|block| block.text);
        let text = Vec::from_iter(texts).join("\n");
        if result.is_error {
            return Ok(Err(text));
        }
        let parsed = || serde_json::from_str(&text).ok();
        let value = result.structured_content.or_else(parsed);
        Ok(Ok(value.unwrap_or(text.into())))
    }

    fn request<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Error> {
        let session = self.session()?;
        let answer = match self.exchange(Some(&session), method, &params) {
            // The server has forgotten the session, and so has done nothing.
            Err(Error::Status { status: 404, .. }) if session.id.is_some() => {
                *self.session.lock().unwrap_or_else(PoisonError::into_inner) = None;
                self.exchange(Some(&self.session()?), method, &params)
            }
            answer => answer,
        };
        answer.map(|(result, _)| result)
    }

    fn session(&self) -> Result<Session, Error> {
        let mut known = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(session) = &*known {
            return Ok(session.clone());
        }
        let client = json!({"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION")});
        let params = json!({"protocolVersion": VERSION, "capabilities": {}, "clientInfo": client});
        let (result, id): (InitializeResult, _) = self.exchange(None, "initialize", &params)?;
        let session = Session {
            version: result.protocol_version.unwrap_or(VERSION.into()),
            id,
        };
        let initialized = Message::notification("notifications/initialized", Value::Null);
        let mut accepted = self.post(Some(&session), &initialized)?;
        self.endpoint.text(&mut accepted)?;
        Ok(known.insert(session).clone())
    }

    fn post(&self, session: Option<&Session>, message: &Message) -> Result<Response<Body>, Error> {
        let mut headers = vec![ACCEPT];
        headers.extend(session.map(|session| ("mcp-protocol-version", &*session.version)));
        headers.extend(session.and_then(|session| Some((SESSION, session.id.as_deref()?))));
        self.endpoint.post("", &headers, message)
    }

    /// The result of one request, and the session id that came with it.
    fn exchange<T: DeserializeOwned>(
        &self,
        session: Option<&Session>,
        method: &str,
        params: &Value,
    ) -> Result<(T, Option<String>), Error> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut response = self.post(session, &Message::request(id, method, params.clone()))?;
        let session_id = header(&response, SESSION).map(str::to_owned);
        let answered = match response.body().mime_type() {
            Some("text/event-stream") => Some(self.event_with(id, &mut response)?),
            _ => response_in(&self.endpoint.text(&mut response)?),
        };
        let result = match answered.map(|response| response.answer) {
            Some(Ok(Value::Object(result))) => T::deserialize(result).ok(),
            Some(Err(rpc::Error { message, .. })) => {
                return Err(Error::Protocol(format!("{method} failed: {message}")));
            }
            _ => None,
        };
        let malformed = || Error::Protocol(format!("the answer to {method} is no MCP result"));
        Ok((result.ok_or_else(malformed)?, session_id))
    }

    /// Reads events until one answers `id`. The server may leave the stream open after it.
    fn event_with(&self, id: u64, response: &mut Response<Body>) -> Result<rpc::Response, Error> {
        let stream = limited_body(response).reader();
        let mut data = String::new();
        for line in BufReader::new(stream).lines() {
            let line = line.map_err(|cause| self.endpoint.transport(cause))?;
            if let Some(more) = line.strip_prefix("data:") {
                data += more;
                data.push('\n');
            } else if line.is_empty() {
                let event = self.endpoint.redact(&std::mem::take(&mut data));
                if let Some(response) = response_in(&event).filter(|response| response.id == id) {
                    return Ok(response);
                }
            }
        }
        Err(Error::Transport(
            "the event stream ended with no answer".into(),
        ))
    }
}

fn response_in(text: &str) -> Option<rpc::Response> {
    match Message::parse(text.as_bytes()) {
        Ok(Message::Response(response)) => Some(response),
        _ => None,
    }
}
