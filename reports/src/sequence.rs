//! A timeline, laid out as a sequence diagram.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Event, EventKind, Party, WorldAction, clip};

const RUNNER: usize = 0;
const IMPLEMENTATION: usize = 1;

/// How much of a payload a row shows before it is opened.
const PREVIEW_CHARACTERS: usize = 90;

#[derive(Serialize)]
pub(crate) struct Diagram<'a> {
    lanes: Vec<&'static str>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    ms: u64,
    /// The classes that the style sheet knows.
    class: &'static str,
    /// The leftmost lane that it touches, and how many lanes further it reaches.
    lane: usize,
    span: usize,
    /// Who sends to whom, for a reader who cannot see the arrow.
    route: String,
    label: String,
    preview: String,
    payload: &'a str,
}

pub(crate) fn diagram(timeline: &[Event]) -> Diagram<'_> {
    let of_the_world = timeline
        .iter()
        .filter(|event| event.kind == EventKind::World);
    let parties = BTreeSet::from_iter(of_the_world.map(|event| event.party));
    let names = parties.iter().map(|party| match party {
        Some(Party::Model) => "model",
        Some(Party::Tools) => "tools",
        Some(Party::Agent) => "agent",
        None => "world",
    });
    let lanes = Vec::from_iter(["runner", "implementation"].into_iter().chain(names));
    let rows = timeline.iter().map(|event| {
        let service = IMPLEMENTATION + 1 + parties.range(..event.party).count();
        row(event, service, &lanes)
    });
    Diagram {
        rows: rows.collect(),
        lanes,
    }
}

/// `service` is the lane of the event's party, if it has one.
fn row<'a>(event: &'a Event, service: usize, lanes: &[&str]) -> Row<'a> {
    let (class, from, to, verb) = match (event.kind, event.action) {
        (EventKind::Request, _) => ("right", RUNNER, IMPLEMENTATION, ""),
        (EventKind::Response, _) => ("left", IMPLEMENTATION, RUNNER, ""),
        (EventKind::Kill, _) => ("right kill", RUNNER, IMPLEMENTATION, ""),
        (EventKind::Note, _) => ("note", RUNNER, RUNNER, ""),
        (_, Some(WorldAction::Received) | None) => ("right world", IMPLEMENTATION, service, ""),
        (_, Some(WorldAction::Sent)) => ("left world", service, IMPLEMENTATION, ""),
        (_, Some(WorldAction::Refused)) => ("left broken", service, IMPLEMENTATION, "refused"),
        (_, Some(WorldAction::Cut)) => ("left broken", service, IMPLEMENTATION, "cut short"),
        (_, Some(WorldAction::Held)) => ("held", IMPLEMENTATION, service, "is held"),
    };
    let (own_words, payload) = match event.kind {
        EventKind::Kill | EventKind::Note => (&*event.text, ""),
        _ => (verb, &*event.text),
    };
    let words = [
        event.worker.as_ref().map(|worker| format!("[{worker}]")),
        event.name.clone(),
        event.status.map(|status| status.to_string()),
        (!own_words.is_empty()).then(|| own_words.to_owned()),
    ];
    Row {
        ms: event.ms,
        class,
        lane: from.min(to),
        span: from.abs_diff(to),
        route: match class {
            "note" | "held" => String::new(),
            _ => format!("{} to {}", lanes[from], lanes[to]),
        },
        label: Vec::from_iter(words.into_iter().flatten()).join(" "),
        preview: clip(payload, PREVIEW_CHARACTERS),
        payload,
    }
}
