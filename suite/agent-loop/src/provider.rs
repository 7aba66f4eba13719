//! The mock provider: an endpoint for each alias, and one script of replies behind them all.

use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant, SystemTime};

use harnesscheck_reports::{Event, WorldAction};
use harnesscheck_world::http::Response;
use harnesscheck_world::{Completion, http};
use serde_json::{Value, json};

use super::record::{Attempt, LoopWorld, Record};
use super::request::Request;
use super::scenario::{Alias, Interrupt, Reply};

/// After this many requests the engine is taken to be in an endless loop.
pub(super) const MOST_ATTEMPTS: usize = 100;

pub(super) fn serve(world: &LoopWorld, alias: &str, stream: &TcpStream) -> io::Result<()> {
    http::serve(stream, |request| {
        let path = request.path.split('?').next().unwrap_or_default();
        let response = match Request::read(&request.body) {
            _ if !request.bears(&world.api_key) => Response::error(401, "that is not the API key"),
            Some(read) if request.method == "POST" && path == "/v1/chat/completions" => {
                complete(world, alias, read, stream)?
            }
            _ => Response::error(
                404,
                "only a POST of `messages` to /v1/chat/completions is served",
            ),
        };
        let event = Event::world(WorldAction::Sent, &response.body);
        (world.trace)(event.named(alias).with_status(response.status));
        response.write(stream)
    })
}

fn complete(
    world: &LoopWorld,
    alias: &str,
    request: Request,
    stream: &TcpStream,
) -> io::Result<Response> {
    (world.trace)(Event::world(WorldAction::Received, request.body.to_string()).named(alias));
    let (mut record, endpoint, replies) = (
        world.record(),
        &world.scenario.models[alias],
        &world.scenario.replies,
    );
    if record.is_over || record.attempts.len() > MOST_ATTEMPTS {
        return Err(io::ErrorKind::ConnectionAborted.into());
    }
    record.latency.stop();
    take_back_a_dropped_reply(&mut record, replies, &request);
    let earlier = record
        .attempts
        .iter()
        .filter(|it| it.alias == alias)
        .count();
    let (serial, place) = (record.attempts.len(), record.replied);
    record.attempts.push(Attempt {
        alias: alias.to_owned(),
        request,
        arrived: Instant::now(),
        calls: None,
    });
    if endpoint.stalls {
        drop(record);
        world.hold(Duration::MAX, |_| true);
        return Err(io::ErrorKind::TimedOut.into());
    } else if let Some(status) = endpoint
        .statuses
        .get(earlier)
        .copied()
        .or(endpoint.always)
        .filter(|it| *it != 200)
    {
        return Ok(failure(endpoint, status));
    }
    let Some(reply) = replies.get(place) else {
        record.violate(format!(
            "a request to the model after the {place} that the case needs"
        ));
        return Ok(Response::error(400, "the script has no more replies"));
    };
    let interrupt = reply
        .before
        .filter(|_| record.interrupted_at.replace(place) != Some(place));
    let completion = completion(&record, reply, serial);
    let response = completion.response(record.attempts[serial].request.body["stream"] == true);
    if interrupt != Some(Interrupt::Kill) {
        record.replied += 1;
        record.attempts[serial].calls = Some(completion.call_ids().collect());
    }
    drop(record);
    world.hold(Duration::from_secs(reply.takes.into()), |_| true);
    interrupt.map_or(Ok(()), |it| world.interrupt(it, stream))?;
    if interrupt != Some(Interrupt::Kill) {
        world.record().latency.start();
    }
    Ok(response)
}

/// An engine may drop the reply that was in flight when it was paused. It then gets that one again.
fn take_back_a_dropped_reply(record: &mut Record, replies: &[Reply], next: &Request) {
    let was_paused = |place: usize| {
        place + 1 == record.replied && replies[place].before == Some(Interrupt::Pause)
    };
    if record.interrupted_at.is_some_and(was_paused)
        && let Some(last) = record.attempts.last_mut()
        && next.extends(&last.request)
        && last.request.extends(next)
        && last.calls.take().is_some()
    {
        record.replied -= 1;
    }
}

fn failure(endpoint: &Alias, status: u16) -> Response {
    let date = |seconds: u32| {
        httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(seconds.into()))
    };
    let mut response = Response::error(status, "a scripted error");
    response.retry_after = endpoint.retry_after.clone().or(endpoint.retry_at.map(date));
    response
}

fn completion(record: &Record, reply: &Reply, serial: usize) -> Completion {
    let mut text = reply
        .say
        .as_ref()
        .map(|said| said.clone() + &" lorem-ipsum".repeat(reply.pad.into()));
    let mut calls = Vec::from_iter(
        reply
            .call
            .iter()
            .flatten()
            .map(|(tool, arguments)| spell(record, tool, arguments)),
    );
    if let Some(artifact) = &reply.submit {
        let mut arguments = json!({"artifact": artifact});
        reply
            .route
            .iter()
            .for_each(|route| arguments["route"] = route.clone());
        calls.push(spell(record, "submit", &arguments));
    }
    if let Some(fields) = &reply.extract {
        let request = &record.attempts[serial].request;
        match request
            .tools()
            .next()
            .filter(|_| request.body["tool_choice"] != "none")
        {
            Some((name, parameters)) if parameters["properties"].get("artifact").is_some() => {
                calls.push((name.into(), json!({"artifact": fields})))
            }
            Some((name, _)) => calls.push((name.into(), fields.clone())),
            None => text = Some(fields.to_string()),
        }
    }
    Completion {
        serial,
        text,
        calls,
        tokens: reply.tokens,
        ..Completion::default()
    }
}

/// A call in the engine's own words: as it declared them, or as it has offered the tool.
fn spell(record: &Record, tool: &str, arguments: &Value) -> (String, Value) {
    let Some(spelling) = record.spellings.get(tool) else {
        let plain = tool.replace('.', "_");
        let offered = || {
            record
                .attempts
                .iter()
                .flat_map(|it| it.request.tools())
                .map(|(name, _)| name)
        };
        let name = offered()
            .find(|it| *it == plain)
            .or_else(|| offered().find(|it| it.ends_with(&plain)));
        return (name.unwrap_or(&plain).to_owned(), arguments.clone());
    };
    let rename = |(key, value): (&String, &Value)| {
        (
            spelling.arguments.get(key).unwrap_or(key).clone(),
            value.clone(),
        )
    };
    let renamed = arguments
        .as_object()
        .map(|given| Value::Object(given.iter().map(rename).collect()));
    (spelling.name.clone(), renamed.unwrap_or(arguments.clone()))
}
