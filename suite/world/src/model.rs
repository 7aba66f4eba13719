//! The mock model: an OpenAI-compatible chat endpoint, plain and streamed.

use std::collections::BTreeSet;
use std::io;
use std::net::TcpStream;

use serde_json::{Value, json};

use super::dialogue::{Dialogue, Turn};
use super::http::{Request, Response};
use super::marker::Layout;
use super::world::Exchange;
use super::{Call, Completion, Detail, Log, Tick, Witness, World, markers_in};

pub(crate) const NAME: &str = "mock";

/// What the model keeps from one request to the next.
#[derive(Default)]
pub(crate) struct Memory {
    layout: Layout,
    /// The turns, by marker, whose tool calls the runtime has acted on.
    spent: BTreeSet<(String, usize)>,
    /// When the newest Evaluation began.
    since: Tick,
}

impl World {
    pub const MODEL_NAME: &str = NAME;

    /// Lets a new Evaluation hear each script from its start.
    pub fn rewind(&self) {
        let mut state = self.state();
        state.memory.spent.clear();
        state.memory.since = state.log.now();
    }
}

pub(crate) fn list() -> Response {
    Response::json(&json!({"object": "list", "data": [{"id": NAME, "object": "model"}]}))
}

pub(crate) fn complete(world: &World, request: &Request, stream: &TcpStream) -> io::Result<()> {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let text = body.to_string();
    if text.contains(&world.api_key) {
        world
            .state()
            .log
            .leaks
            .insert("the model's API key in the body of a model request");
    }
    if request.mentions(&world.token) {
        world
            .state()
            .log
            .leaks
            .insert("the target's token in a model request");
    }
    if !request.bears(&world.api_key) {
        return world.refuse(401, "a model request did not bear the API key", stream);
    }
    if !body["messages"].is_array() {
        return world.refuse(400, "a model request was not JSON with `messages`", stream);
    }

    let messages = body["messages"].to_string();
    let offered = offered_tools(&body, world);
    world.exchange(request, stream, |state| {
        // The witness's program is not the case's, so it says nothing of where a program is shown.
        let marker = match markers_in(&messages).last() {
            Some(&Witness::MARKER) => Some(Witness::MARKER),
            _ => state
                .memory
                .layout
                .running(&messages, &world.config.programs),
        };
        let dialogue = marker.and_then(|marker| world.config.model.get_key_value(marker));
        let chosen = dialogue.and_then(|(marker, dialogue)| {
            let index = state
                .memory
                .choose(marker, dialogue, &messages, &state.log)?;
            Some((index, &dialogue.turns[index]))
        });
        let small_talk = Turn {
            say: Some("There is nothing to do.".into()),
            ..Turn::default()
        };
        let turn = chosen
            .map(|(_, turn)| turn)
            .or(marker.is_none().then_some(&small_talk));
        let response = match turn {
            None => Response::error(400, "the script has no answer to this request"),
            Some(Turn {
                status: Some(status),
                ..
            }) => Response::error(*status, "a scripted error"),
            Some(turn) => answer(
                turn,
                &offered,
                state.log.calls.len(),
                body["stream"] == true,
            ),
        };
        Exchange {
            name: marker.unwrap_or(Call::UNMARKED).to_owned(),
            succeeds: response.status == 200,
            response,
            detail: Detail::Model {
                turn: chosen.map(|(index, _)| index),
                text,
                offered: offered
                    .into_iter()
                    .map(|(tool, _)| tool.to_owned())
                    .collect(),
            },
        }
    })
}

/// Each of the case's tools that is offered, with the name under which it is.
fn offered_tools<'a>(body: &'a Value, world: &'a World) -> Vec<(&'a str, &'a str)> {
    let tools = body["tools"].as_array().into_iter().flatten();
    let names = tools.filter_map(|tool| tool["function"]["name"].as_str());
    let known = |name: &'a str| {
        let tools = world
            .config
            .tools
            .keys()
            .filter(|tool| name.ends_with(*tool));
        Some((&**tools.max_by_key(|tool| tool.len())?, name))
    };
    names.filter_map(known).collect()
}

impl Memory {
    /// The last turn whose cue is in the request, or else the first; but not a `call` turn again.
    fn choose(
        &mut self,
        marker: &str,
        dialogue: &Dialogue,
        text: &str,
        log: &Log,
    ) -> Option<usize> {
        let turns = &dialogue.turns;
        let is_cued = |turn: &Turn| turn.after.as_ref().is_some_and(|cue| text.contains(cue));
        let uncued = |index: usize| {
            turns
                .get(index)
                .filter(|turn| turn.after.is_none())
                .map(|_| index)
        };
        let mut index = turns.iter().rposition(is_cued).or(uncued(0))?;
        while !dialogue.repeats && self.is_spent(marker, index, &turns[index], log) {
            self.spent.insert((marker.to_owned(), index));
            index = uncued(index + 1)?;
        }
        Some(index)
    }

    /// A runtime has acted on an answer if it lived to ask again, or if one of its calls arrived.
    fn is_spent(&self, marker: &str, index: usize, turn: &Turn, log: &Log) -> bool {
        let asked = |call: &&Call| {
            call.name == marker && call.turn() == Some(index) && call.arrived > self.since
        };
        let acted_on = |answered: Tick| {
            let is_its_call = |call: &Call| turn.calls().any(|(tool, _)| *tool == call.name);
            !log.killed_between(answered, Tick::MAX)
                || log
                    .calls
                    .iter()
                    .any(|call| call.arrived > answered && is_its_call(call))
        };
        self.spent.contains(&(marker.to_owned(), index))
            || (!turn.call.is_empty()
                && log
                    .calls
                    .iter()
                    .filter(asked)
                    .filter_map(|call| call.answered)
                    .any(acted_on))
    }
}

fn answer(turn: &Turn, offered: &[(&str, &str)], serial: usize, streamed: bool) -> Response {
    let calls = turn.calls().map(|(tool, arguments)| {
        let alias = offered.iter().find(|(known, _)| known == tool);
        (
            alias.map_or(&**tool, |(_, name)| name).to_owned(),
            arguments.clone(),
        )
    });
    let (text, reasoning) = (turn.say.clone(), turn.reasoning.clone());
    Completion {
        serial,
        text,
        reasoning,
        calls: calls.collect(),
        is_truncated: turn.truncated,
        tokens: [1, 1],
    }
    .response(streamed)
}
