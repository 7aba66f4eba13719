//! Answering the messages that the transport has taken.

use std::io;
use std::net::TcpStream;

use harnesscheck_protocol::mcp::{SESSION_HEADER, has_handshake};
use harnesscheck_protocol::rpc::{self, Message};
use harnesscheck_reports::Party;
use serde_json::{Value, json};

use super::admission::{self, Refusal};
use super::tools;
use crate::answer::{Answer, Hold};
use crate::config::McpFeature;
use crate::http::Request;
use crate::lenient;
use crate::log::Service;
use crate::response::{EventStream, Response};
use crate::world::World;

/// The revision in which a server should begin a stream with an event that has an id and no data.
const PRIMES_STREAMS: &str = "2025-11-25";

/// A request that is served.
struct Exchange<'a> {
    world: &'a World,
    revision: &'a str,
    id: Value,
}

pub(crate) fn serve(
    world: &World,
    target: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    let own_token = world.token_of(target);
    if world.all_keys().any(|key| request.mentions(key)) {
        let leak = "the model's API key in a request to the tools";
        world.state().log.leaks.insert(leak);
    }
    if world
        .all_tokens()
        .any(|token| token != own_token && request.mentions(token))
    {
        let leak = "another MCP server's token in a request to the tools";
        world.state().log.leaks.insert(leak);
    }
    if let Err(refusal) = admission::check_headers(world, own_token, request) {
        return refuse(world, refusal, Value::Null, stream);
    }
    let message = match Message::parse_strictly(&request.body) {
        Ok(Message::Request(message)) => message,
        Ok(Message::Response(answer)) => {
            if let Err(refusal) = admission::check_session(world, request) {
                return refuse(world, refusal, Value::Null, stream);
            }
            world.change(|state| {
                state
                    .log
                    .pings
                    .remove(answer.id.as_str().unwrap_or_default())
            });
            return Response::accepted().write(stream);
        }
        Err(cause) => {
            let refusal = Refusal::new(
                400,
                format!("the body is not one JSON-RPC message: {cause}"),
            );
            return refuse(world, refusal, Value::Null, stream);
        }
    };
    let id = message.id.clone().unwrap_or_default();
    match admission::revision_of(world, request, &message) {
        Ok(revision) => Exchange {
            world,
            revision,
            id,
        }
        .answer(target, &message, request, stream),
        Err(refusal) => refuse(world, refusal, id, stream),
    }
}

fn refuse(world: &World, refusal: Refusal, id: Value, stream: &TcpStream) -> io::Result<()> {
    let why = refusal.error.message.clone();
    let response =
        Response::json(&Message::response(id, Err(refusal.error))).with_status(refusal.status);
    match refusal.is_of_a_probe {
        true => response.write(stream),
        false => world.refuse(
            (Some(Party::Tools), "the MCP server"),
            &why,
            &response,
            stream,
        ),
    }
}

fn server_info() -> Value {
    json!({"name": "harnesscheck", "version": env!("CARGO_PKG_VERSION")})
}

impl Exchange<'_> {
    fn answer(
        &self,
        target: &str,
        message: &rpc::Request,
        request: &Request,
        stream: &TcpStream,
    ) -> io::Result<()> {
        let (world, has_handshake) = (self.world, has_handshake(self.revision));
        let handshakes = self.log(&message.method);
        let capabilities = json!({"tools": {}});
        let result = match &*message.method {
            // A tool would run even if the caller wanted no answer, so this comes before notifications.
            "tools/call" => return self.call(target, &message.params, request, stream),
            _ if self.id.is_null() => return Response::accepted().write(stream),
            "initialize" if has_handshake => {
                let result = json!({
                    "protocolVersion": self.revision,
                    "capabilities": capabilities,
                    "serverInfo": server_info(),
                });
                let mut response = self.respond(Ok(result));
                if self.has(McpFeature::Sessions) {
                    response = response
                        .with_header(SESSION_HEADER, &admission::session_id(world, handshakes));
                }
                return response.write(stream);
            }
            "ping" if has_handshake => json!({}),
            "server/discover" if !has_handshake => {
                let supported = admission::revisions(&world.config);
                self.not_to_be_cached(
                    json!({"supportedVersions": supported, "capabilities": capabilities}),
                )
            }
            "tools/list" => {
                let cursor = message.params["cursor"].as_str();
                self.not_to_be_cached(tools::list(world, target, cursor))
            }
            other => {
                let unknown =
                    Message::response(self.id.clone(), Err(rpc::Error::unsupported(other)));
                return Response::json(&unknown)
                    .with_status(if has_handshake { 200 } else { 404 })
                    .write(stream);
            }
        };
        self.respond(Ok(result)).write(stream)
    }

    /// Gives the number of handshakes so far.
    fn log(&self, method: &str) -> usize {
        let log = &mut self.world.state().log;
        log.wires.entry(Service::Tools).or_default();
        if method == "initialize" || !has_handshake(self.revision) {
            log.handshakes += 1;
            log.note_wire(Service::Tools, self.revision.to_owned());
        }
        log.handshakes
    }

    fn call(
        &self,
        target: &str,
        params: &Value,
        request: &Request,
        stream: &TcpStream,
    ) -> io::Result<()> {
        self.world
            .deliver(Service::Tools, request, stream, |state| {
                let called = tools::call(self.world, &state.log, target, lenient::read(params));
                let pings = self.pings() && called.answer.is_ok();
                let mut response = match called.answer {
                    Ok(answer) => self.respond(answer),
                    Err(status) => Response::error(status, "a scripted error"),
                };
                response.body = response
                    .body
                    .replace(tools::TOKEN_VARIABLE, self.world.token_of(target));
                Answer {
                    name: called.name,
                    detail: called.detail,
                    succeeds: called.succeeds,
                    response,
                    hold: Hold {
                        pings,
                        delay: called.delay,
                        cut: called.cut,
                        ..Hold::default()
                    },
                }
            })
    }

    fn has(&self, feature: McpFeature) -> bool {
        self.world.config.mcp_features.contains(&feature)
    }

    fn pings(&self) -> bool {
        self.has(McpFeature::Pings) && has_handshake(self.revision)
    }

    fn not_to_be_cached(&self, mut result: Value) -> Value {
        if !has_handshake(self.revision) {
            (result["ttlMs"], result["cacheScope"]) = (json!(0), json!("private"));
        }
        result
    }

    fn respond(&self, mut answer: Result<Value, rpc::Error>) -> Response {
        if let Ok(result) = &mut answer
            && !has_handshake(self.revision)
        {
            result["resultType"] = "complete".into();
            result["_meta"] = json!({"io.modelcontextprotocol/serverInfo": server_info()});
        }
        let message = Message::response(self.id.clone(), answer);
        let keeps_alive = self.has(McpFeature::KeepAlives);
        if !self.has(McpFeature::Events) && !self.pings() && !keeps_alive {
            return Response::json(&message);
        }
        let mut events = EventStream::default();
        if keeps_alive {
            events.push_comment("still here");
            if self.revision == PRIMES_STREAMS {
                events.push_empty(&format!("before-{}", self.id));
            }
        }
        events.push_named("message", message);
        events.into()
    }
}
