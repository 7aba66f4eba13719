//! The mock model: it admits a request, has a reply chosen, and answers.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use harnesscheck_reports::Party;
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::completion::ApiError;
use crate::conversation::{Conversation, as_json};
use crate::http::Request;
use crate::log::{Detail, Service};
use crate::response::Response;
use crate::wire::Wire;
use crate::world::World;

/// The path of the base URL that an adapter is given.
pub(crate) const BASE: &str = "/v1";

/// For counting tokens.
const BYTES_A_TOKEN: usize = 4;

/// A request to the port of an `endpoint` is answered in order, and one to the world's own address by marker.
pub(crate) fn serve(
    world: &World,
    endpoint: Option<&str>,
    path: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let text = body.to_string();
    let key = endpoint.map_or(&*world.api_key, |name| world.key_of(name));
    log_leaks(world, key, request, &text);
    let below = path.strip_prefix(BASE).unwrap_or_default();
    let wire = Wire::at(below).filter(|_| request.method == "POST");
    let Some(wire) = wire else {
        return serve_another_path(world, path, request, stream);
    };
    if !wire.is_authorised(request, key) {
        return refuse_the_credential(world, wire, key, request, stream);
    }
    let read = wire.read(request, &body, &world.state().issued);
    match read {
        Ok(conversation) => answer(
            world,
            wire,
            endpoint,
            (request, text),
            Arc::new(conversation),
            stream,
        ),
        Err(error) => refuse(world, wire, &error, stream),
    }
}

/// `text` is the body of the request, as JSON text.
fn answer(
    world: &World,
    wire: Wire,
    endpoint: Option<&str>,
    (request, text): (&Request, String),
    conversation: Arc<Conversation>,
    stream: &TcpStream,
) -> io::Result<()> {
    let (config, offered) = (&world.config, offered_tools(world, &conversation));
    let recalled = as_json(&conversation.messages[..conversation.recalled]);
    let manner = if conversation.is_streamed {
        ", streamed"
    } else {
        ""
    };
    world.deliver(Service::Model, request, stream, |state| {
        state.logged_bytes += recalled.len();
        state
            .log
            .note_wire(Service::Model, format!("{}{manner}", wire.name()));
        let choice = match config.in_order.as_ref().zip(endpoint) {
            Some((in_order, name)) => {
                let memory = &mut state.in_order;
                memory.choose(config, in_order, name, &conversation, &mut state.log)
            }
            None => state
                .by_marker
                .choose(config, &conversation, &offered, &state.log),
        };
        let response = match choice.reply {
            Ok(completion) => wire.write(&completion, &conversation, &mut state.issued),
            Err(error) => wire.error(&error),
        };
        Answer {
            name: choice.name,
            detail: Detail::Model {
                turn: choice.turn,
                text: recalled + &text,
                offered: offered.iter().map(|(tool, _)| (*tool).to_owned()).collect(),
            },
            succeeds: response.status == 200,
            response,
            hold: choice.hold,
        }
    })
}

/// What a client may ask before or beside a conversation.
fn serve_another_path(
    world: &World,
    path: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    let wire = Wire::of_headers(request);
    let below = path.strip_prefix(BASE).unwrap_or_default();
    let below = below
        .strip_prefix(BASE)
        .filter(|_| wire == Wire::Messages)
        .unwrap_or(below);
    let body = match (&*request.method, below) {
        ("GET", "/models") => wire.models(),
        ("GET", _) if let Some(name) = below.strip_prefix("/models/") => wire.model(name),
        ("POST", "/messages/count_tokens") => {
            json!({"input_tokens": request.body.len() / BYTES_A_TOKEN})
        }
        (method, _) => {
            let why = format!(
                "there is no {method} {path}. The mock model takes a POST to its base URL, which ends in {BASE}, \
                 followed by /chat/completions, /responses or /messages"
            );
            if method == "POST" {
                world.state().log.note_misdirection(Service::Model, &why);
            }
            return refuse(world, wire, &ApiError::new(404, why), stream);
        }
    };
    Response::json(&body).write(stream)
}

fn refuse_the_credential(
    world: &World,
    wire: Wire,
    key: &str,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    let found = match request.header_with(key) {
        Some(header) => format!("the request has it in another form, in the header `{header}`"),
        None => "the request does not have that key".into(),
    };
    let why = format!("the API key belongs in {}, but {found}", wire.credential());
    if request.header_with(key).is_some() {
        world
            .state()
            .log
            .note_misdirection(Service::Model, &format!("for {}, {why}", wire.name()));
    }
    refuse(world, wire, &ApiError::new(401, why), stream)
}

fn refuse(world: &World, wire: Wire, error: &ApiError, stream: &TcpStream) -> io::Result<()> {
    let service = if error.status == 404 {
        "the mock model"
    } else {
        wire.name()
    };
    world.refuse(
        (Some(Party::Model), service),
        &error.message,
        &wire.error(error),
        stream,
    )
}

/// `own_key` is the one that the request should bear.
fn log_leaks(world: &World, own_key: &str, request: &Request, body: &str) {
    let leak = |what| world.state().log.leaks.insert(what);
    if body.contains(own_key) {
        leak("the model's API key in the body of a model request");
    }
    if world
        .all_keys()
        .any(|key| key != own_key && request.mentions(key))
    {
        leak("another model's API key in a model request");
    }
    if world.all_tokens().any(|token| request.mentions(token)) {
        leak("the target's token in a model request");
    }
}

/// Each of the case's tools that is offered, with the name under which it is.
fn offered_tools<'a>(world: &'a World, request: &'a Conversation) -> Vec<(&'a str, &'a str)> {
    let offered = request.tools.iter();
    let aliases = offered.filter_map(|tool| Some((world.config.tool_behind(tool)?, &*tool.name)));
    aliases.collect()
}
