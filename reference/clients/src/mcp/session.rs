//! Agreeing on a revision with a server, and exchanging messages in it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use harnesscheck_protocol::mcp::{self, REVISIONS, has_handshake};
use harnesscheck_protocol::rpc::{self, Message};
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::Body;
use ureq::http::Response;

use crate::endpoint::{Endpoint, Error, header};
use crate::events::Events;

const ACCEPT: (&str, &str) = ("accept", "application/json, text/event-stream");

/// How often a stream is resumed, and the most that a server can make the client wait for that.
const MOST_RESUMPTIONS: usize = 10;
const LONGEST_RETRY: Duration = Duration::from_secs(30);

/// The id of the last request to any server.
static LAST_ID: AtomicU64 = AtomicU64::new(0);

#[derive(Debug, Clone)]
pub(super) struct Session {
    pub(super) endpoint: Endpoint,
    pub(super) revision: &'static str,
    pub(super) id: Option<String>,
}

/// The revisions that a server lists, in a result or in an error.
#[derive(Deserialize)]
struct Supported {
    #[serde(alias = "supportedVersions")]
    supported: Vec<String>,
}

fn client_info() -> Value {
    json!({"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION")})
}

/// The JSON-RPC error that came with an HTTP error.
pub(super) fn rpc_error(error: &Error) -> Option<rpc::Error> {
    let Error::Status { body, .. } = error else {
        return None;
    };
    rpc::Error::deserialize(serde_json::from_str::<Value>(body).ok()?.get("error")?).ok()
}

impl Session {
    /// Tries the newest revision first. A server that does not know it gets a handshake.
    pub(super) fn open(endpoint: &Endpoint) -> Result<Self, Error> {
        let mut session = Self {
            endpoint: endpoint.clone(),
            revision: REVISIONS[0],
            id: None,
        };
        let listed = match session.request("server/discover", json!({}), &[]) {
            Ok(result) => Some(result),
            Err(
                error @ Error::Status {
                    status: 400 | 404 | 405,
                    ..
                },
            ) => rpc_error(&error).and_then(|error| error.data),
            Err(Error::Protocol(_)) => None,
            Err(error) => return Err(error),
        };
        session.revision = match listed.and_then(|listed| Supported::deserialize(listed).ok()) {
            Some(Supported { supported }) => newest_of(&supported)?,
            None => REVISIONS
                .into_iter()
                .find(|revision| has_handshake(revision))
                .unwrap_or_default(),
        };
        if has_handshake(session.revision) {
            session.shake_hands()?;
        }
        Ok(session)
    }

    fn shake_hands(&mut self) -> Result<(), Error> {
        let params = json!({"protocolVersion": self.revision, "capabilities": {}, "clientInfo": client_info()});
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed);
        let response =
            self.endpoint
                .post("", &[ACCEPT], &Message::request(id, "initialize", params))?;
        self.id = header(&response, mcp::SESSION_HEADER).map(str::to_owned);
        let result = self.result("initialize", id, response)?;
        self.revision = newest_of(&[result["protocolVersion"]
            .as_str()
            .unwrap_or_default()
            .to_owned()])?;
        self.tell(&Message::notification(
            "notifications/initialized",
            Value::Null,
        ))
    }

    /// `mirrored` has the headers that repeat parts of `params`, for the revisions that want them.
    pub(super) fn request(
        &self,
        method: &str,
        mut params: Value,
        mirrored: &[(&str, String)],
    ) -> Result<Value, Error> {
        let mut headers = self.headers();
        if !has_handshake(self.revision) {
            let meta = &mut params["_meta"];
            meta[mcp::META_REVISION] = self.revision.into();
            meta[mcp::META_CAPABILITIES] = json!({});
            meta["io.modelcontextprotocol/clientInfo"] = client_info();
            headers.push((mcp::METHOD_HEADER, method));
            headers.extend(mirrored.iter().map(|(name, value)| (*name, &**value)));
        }
        let id = LAST_ID.fetch_add(1, Ordering::Relaxed);
        let response = self
            .endpoint
            .post("", &headers, &Message::request(id, method, params))?;
        self.result(method, id, response)
    }

    /// Sends a message that gets no answer.
    fn tell(&self, message: &Message) -> Result<(), Error> {
        let mut accepted = self.endpoint.post("", &self.headers(), message)?;
        self.endpoint.text(&mut accepted).map(drop)
    }

    fn headers(&self) -> Vec<(&str, &str)> {
        let session = self.id.as_deref().map(|id| (mcp::SESSION_HEADER, id));
        [ACCEPT, (mcp::REVISION_HEADER, self.revision)]
            .into_iter()
            .chain(session)
            .collect()
    }

    fn result(&self, method: &str, id: u64, mut response: Response<Body>) -> Result<Value, Error> {
        let answer = match response.body().mime_type() {
            // The server has the request by now, so no later error may look as if it had not.
            Some("text/event-stream") => {
                Some(self.answer_in(response, id).map_err(|error| match error {
                    Error::Transport(_) => error,
                    other => self.endpoint.transport(other),
                })?)
            }
            _ => match Message::parse(self.endpoint.text(&mut response)?.as_bytes()) {
                Ok(Message::Response(response)) => Some(response.answer),
                _ => None,
            },
        };
        match answer {
            Some(Ok(result)) if result.is_object() => Ok(result),
            Some(Err(error)) => Err(Error::Protocol(format!(
                "{method} failed: {}",
                error.message
            ))),
            _ => Err(Error::Protocol(format!(
                "the answer to {method} is no MCP result"
            ))),
        }
    }

    /// Reads events until one answers `id`. The server may make requests before that, and leave the stream open after.
    fn answer_in(
        &self,
        mut stream: Response<Body>,
        id: u64,
    ) -> Result<Result<Value, rpc::Error>, Error> {
        for _ in 0..=MOST_RESUMPTIONS {
            let mut events = Events::new(&self.endpoint, stream);
            let ended = loop {
                match events
                    .next_data()
                    .map(|data| data.map(|data| Message::parse(data.as_bytes())))
                {
                    Ok(Some(Ok(Message::Response(response)))) if response.id == id => {
                        return Ok(response.answer);
                    }
                    Ok(Some(Ok(Message::Request(request)))) => self.answer(request)?,
                    Ok(Some(_)) => {}
                    Ok(None) => {
                        break self
                            .endpoint
                            .transport("the event stream ended with no answer");
                    }
                    Err(error) => break error,
                }
            };
            let last_id = events
                .last_id
                .filter(|_| has_handshake(self.revision))
                .ok_or(ended)?;
            std::thread::sleep(events.retry.min(LONGEST_RETRY));
            stream = self
                .endpoint
                .get(&[self.headers(), vec![("last-event-id", &last_id)]].concat())?;
        }
        Err(self
            .endpoint
            .transport("the event stream was resumed too often"))
    }

    fn answer(&self, request: rpc::Request) -> Result<(), Error> {
        let answer = match &*request.method {
            "ping" => Ok(json!({})),
            other => Err(rpc::Error::unsupported(other)),
        };
        request
            .id
            .map_or(Ok(()), |id| self.tell(&Message::response(id, answer)))
    }
}

fn newest_of(theirs: &[String]) -> Result<&'static str, Error> {
    let shared = REVISIONS
        .into_iter()
        .find(|ours| theirs.iter().any(|revision| revision == ours));
    shared.ok_or_else(|| {
        Error::Protocol(format!(
            "the server speaks no known revision of MCP: {theirs:?}"
        ))
    })
}
