//! The client side of MCP over Streamable HTTP: the handshake, and requests answered in JSON or in events.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use serde_json::{Map, Value, json};
use ureq::Body;
use ureq::http::Response;

use crate::chat::Tool;
use crate::endpoint::{MAX_RESPONSE_BYTES, header};
use crate::{Endpoint, Error};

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

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            session: Mutex::default(),
            last_id: AtomicU64::default(),
        }
    }

    /// Shakes hands, unless that is done. After an error here, no tool has run.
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
            let page = self.request("tools/list", params)?;
            tools.extend(
                page["tools"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|tool| Tool {
                        name: tool["name"].as_str().unwrap_or_default().to_owned(),
                        description: tool["description"].as_str().unwrap_or_default().to_owned(),
                        parameters: tool["inputSchema"].clone(),
                    }),
            );
            match page["nextCursor"].as_str() {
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
        let mut result = self.request(
            "tools/call",
            json!({"name": name, "arguments": arguments, "_meta": meta}),
        )?;
        let blocks = result["content"].as_array().into_iter().flatten();
        let text = Vec::from_iter(blocks.filter_map(|block| block["text"].as_str())).join("\n");
        if result["isError"] == true {
            return Ok(Err(text));
        }
        let structured = result
            .get_mut("structuredContent")
            .map(Value::take)
            .filter(|it| !it.is_null());
        Ok(Ok(structured
            .or_else(|| serde_json::from_str(&text).ok())
            .unwrap_or(text.into())))
    }

    fn request(&self, method: &str, params: Value) -> Result<Value, Error> {
        let session = self.session()?;
        let answer = match self.exchange(Some(&session), method, &params) {
            // The server has forgotten the session, and so has done nothing.
            Err(Error::Status { status: 404, .. }) if session.id.is_some() => {
                self.session
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .take();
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
        let (result, id) = self.exchange(None, "initialize", &params)?;
        let session = Session {
            version: result["protocolVersion"]
                .as_str()
                .unwrap_or(VERSION)
                .to_owned(),
            id,
        };
        let mut accepted = self.post(
            Some(&session),
            &json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        )?;
        self.endpoint.text(&mut accepted)?;
        Ok(known.insert(session).clone())
    }

    fn post(&self, session: Option<&Session>, message: &Value) -> Result<Response<Body>, Error> {
        let mut headers = vec![ACCEPT];
        headers.extend(session.map(|session| ("mcp-protocol-version", &*session.version)));
        headers.extend(session.and_then(|session| Some((SESSION, session.id.as_deref()?))));
        self.endpoint.post("", &headers, message)
    }

    /// The result of one request, and the session id that came with it.
    fn exchange(
        &self,
        session: Option<&Session>,
        method: &str,
        params: &Value,
    ) -> Result<(Value, Option<String>), Error> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut response = self.post(
            session,
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
        )?;
        let session_id = header(&response, SESSION).map(str::to_owned);
        let mut message = match response.body().mime_type() {
            Some("text/event-stream") => self.event_with(id, &mut response)?,
            _ => serde_json::from_str(&self.endpoint.text(&mut response)?).unwrap_or_default(),
        };
        match message.get_mut("result").map(Value::take) {
            Some(result @ Value::Object(_)) => Ok((result, session_id)),
            _ => Err(Error::Protocol(
                match message["error"]["message"].as_str() {
                    Some(error) => format!("{method} failed: {error}"),
                    None => format!("the answer to {method} is no MCP result"),
                },
            )),
        }
    }

    /// Reads events until one answers `id`. The server may leave the stream open after it.
    fn event_with(&self, id: u64, response: &mut Response<Body>) -> Result<Value, Error> {
        let stream = response
            .body_mut()
            .with_config()
            .limit(MAX_RESPONSE_BYTES)
            .reader();
        let mut data = String::new();
        for line in BufReader::new(stream).lines() {
            let line = line.map_err(|cause| self.endpoint.transport(cause))?;
            if let Some(more) = line.strip_prefix("data:") {
                data += more;
                data.push('\n');
            } else if line.is_empty() {
                let event = self.endpoint.redact(&std::mem::take(&mut data));
                let message: Value = serde_json::from_str(&event).unwrap_or_default();
                if message["id"] == id && message.get("method").is_none() {
                    return Ok(message);
                }
            }
        }
        Err(Error::Transport(
            "the event stream ended with no answer".into(),
        ))
    }
}
