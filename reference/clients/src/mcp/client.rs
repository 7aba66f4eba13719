//! Listing and calling the tools of one server.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use harnesscheck_protocol::mcp::{self, Mirrored, encode_header, has_handshake};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::results::{CallToolResult, ListToolsResult};
use super::session::{Session, rpc_error};
use crate::chat::Tool;
use crate::endpoint::{Endpoint, Error};

const MAX_PAGES: usize = 100;

/// How often a tool may ask for its call to be made again.
const MOST_ROUNDS: usize = 10;

/// One MCP server. The revision is agreed at the first request.
#[derive(Debug)]
pub struct Client {
    endpoint: Endpoint,
    session: Mutex<Option<Session>>,
    /// The arguments that each listed tool wants in headers too.
    mirrored: Mutex<BTreeMap<String, Vec<Mirrored>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Self {
        Self {
            endpoint,
            session: Mutex::default(),
            mirrored: Mutex::default(),
        }
    }

    /// Gives each later request this long, in the session that is already open.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.endpoint = self.endpoint.retimed(timeout);
        if let Some(session) = &mut *lock(&self.session) {
            session.endpoint = self.endpoint.clone();
        }
    }

    /// The revision of MCP that both sides speak. After an error here, no tool has run.
    pub fn revision(&self) -> Result<&'static str, Error> {
        self.session().map(|session| session.revision)
    }

    /// Every tool that the server lists, but for one whose headers could not be sent.
    pub fn tools(&self) -> Result<Vec<Tool>, Error> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let page: ListToolsResult = self.request("tools/list", &params, &[])?;
            for tool in page.tools {
                let mirrored = Mirrored::all_in(&tool.input_schema);
                if mirrored.is_some() || has_handshake(self.revision()?) {
                    lock(&self.mirrored).insert(tool.name.clone(), mirrored.unwrap_or_default());
                    tools.push(Tool {
                        name: tool.name,
                        description: tool.description,
                        parameters: tool.input_schema,
                    });
                }
            }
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
        let mut params = json!({"name": name, "arguments": arguments, "_meta": meta});
        for _ in 0..MOST_ROUNDS {
            let result = match self.call_once(name, &params) {
                // The server has done nothing, and its list says which headers it wants.
                Err(error)
                    if rpc_error(&error)
                        .is_some_and(|error| error.code == mcp::HEADER_MISMATCH) =>
                {
                    self.tools().and_then(|_| self.call_once(name, &params))
                }
                result => result,
            }?;
            if result.result_type.as_deref() != Some("input_required") {
                return Ok(result.into_value());
            }
            match result.request_state {
                Some(state) if result.input_requests.is_none_or(|wanted| wanted.is_empty()) => {
                    params["requestState"] = state.into();
                }
                _ => break,
            }
        }
        Err(Error::Protocol(format!(
            "{name} wants input that this client cannot give"
        )))
    }

    fn call_once(&self, name: &str, params: &Value) -> Result<CallToolResult, Error> {
        let mirrored = lock(&self.mirrored).get(name).cloned().unwrap_or_default();
        let mut headers = vec![(mcp::NAME_HEADER, encode_header(name))];
        headers.extend(mirrored.iter().filter_map(|argument| {
            Some((
                &*argument.header,
                encode_header(&argument.text_in(&params["arguments"])?),
            ))
        }));
        self.request("tools/call", params, &headers)
    }

    fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &Value,
        headers: &[(&str, String)],
    ) -> Result<T, Error> {
        let session = self.session()?;
        let result = match session.request(method, params.clone(), headers) {
            // The server has forgotten the session, and so has done nothing.
            Err(Error::Status { status: 404, .. }) if session.id.is_some() => {
                *lock(&self.session) = None;
                self.session()?.request(method, params.clone(), headers)
            }
            result => result,
        };
        T::deserialize(result?)
            .map_err(|cause| Error::Protocol(format!("the result of {method} is wrong: {cause}")))
    }

    fn session(&self) -> Result<Session, Error> {
        match &mut *lock(&self.session) {
            Some(session) => Ok(session.clone()),
            none => Ok(none.insert(Session::open(&self.endpoint)?).clone()),
        }
    }
}
