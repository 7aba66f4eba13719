//! The mock model: it admits a request, has a reply chosen, and answers.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use serde_json::Value;

use crate::answer::Answer;
use crate::chat::ChatRequest;
use crate::delivery::Service;
use crate::http::Request;
use crate::log::Detail;
use crate::world::World;

pub(crate) const PATH: &str = "/v1/chat/completions";

/// A request to the port of an `endpoint` is answered in order, and one to the world's own address by marker.
pub(crate) fn serve(
    world: &World,
    endpoint: Option<&str>,
    request: &Request,
    stream: &TcpStream,
) -> io::Result<()> {
    let (text, chat) = read(world, request);
    if !request.bears(&world.api_key) {
        let why = match endpoint {
            Some(_) => "that is not the API key",
            None => "a model request did not bear the API key",
        };
        return world.refuse(401, why, stream);
    }
    let is_served = request.method == "POST" && request.path_without_query() == PATH;
    let chat = match (chat, endpoint) {
        (Some(chat), None) => Arc::new(chat),
        (Some(chat), Some(_)) if is_served && !chat.repeats_a_key => Arc::new(chat),
        (None, None) => {
            return world.refuse(400, "a model request was not JSON with `messages`", stream);
        }
        (_, Some(_)) => {
            let why = format!("only a POST of `messages` to {PATH} is served");
            return world.refuse(404, &why, stream);
        }
    };
    let (config, offered) = (&world.config, offered_tools(world, &chat));
    world.deliver(Service::Model, request, stream, |state| {
        let choice = match config.in_order.as_ref().zip(endpoint) {
            Some((in_order, name)) => state.in_order.choose(in_order, name, &chat, &mut state.log),
            None => state.by_marker.choose(config, &chat, &offered, &state.log),
        };
        let response = match choice.reply {
            Ok(completion) => completion.response(chat.is_streamed),
            Err(response) => response,
        };
        Answer {
            name: choice.name,
            detail: Detail::Model {
                turn: choice.turn,
                text,
                offered: offered.iter().map(|(tool, _)| (*tool).to_owned()).collect(),
            },
            succeeds: response.status == 200,
            response,
            hold: choice.hold,
        }
    })
}

/// Gives the body as JSON text and as a request, and logs any credential that does not belong in it.
fn read(world: &World, request: &Request) -> (String, Option<ChatRequest>) {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let text = body.to_string();
    let leak = |what| world.state().log.leaks.insert(what);
    if text.contains(&world.api_key) {
        leak("the model's API key in the body of a model request");
    }
    if request.mentions(&world.token) {
        leak("the target's token in a model request");
    }
    (text, ChatRequest::parse(&body, &request.body))
}

/// Each of the case's tools that is offered, with the name under which it is.
fn offered_tools<'a>(world: &'a World, chat: &'a ChatRequest) -> Vec<(&'a str, &'a str)> {
    let aliases = chat.tools.iter().filter_map(|offered| {
        let known = world.config.tools.keys();
        let known = known.filter(|tool| offered.name.ends_with(*tool));
        Some((&**known.max_by_key(|tool| tool.len())?, &*offered.name))
    });
    aliases.collect()
}
