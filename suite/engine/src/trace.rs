//! The running record of one case: in brief for a failure's timeline, and in full for `--trace`.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use harnesscheck_reports::{Event, EventKind, clip, counted};

use crate::secrets::{LONGEST_SECRET, excerpt};

/// How many events are kept, and how many characters of each. The latest are those that stay.
#[derive(Clone, Copy)]
struct Size {
    events: usize,
    characters: usize,
}

const BRIEF: Size = Size {
    events: 200,
    characters: 8192,
};
const FULL: Size = Size {
    events: 10_000,
    characters: 16_384,
};

/// A shared list of timed events.
#[derive(Clone)]
pub(crate) struct Trace(Arc<Mutex<Log>>);

struct Log {
    since: Instant,
    is_full: bool,
    entries: VecDeque<Entry>,
    dropped: usize,
    /// Each line that was sent to an adapter, whole, if the record is full.
    requests: String,
    /// The polls since the runner last did anything else, each with its answer.
    polls: BTreeSet<[String; 2]>,
    /// The requests and kills since the last poll.
    acts: usize,
    idle_polls: usize,
}

struct Entry {
    event: Event,
    /// Of a request or a response in a full record: the line as it went over the pipe.
    line: Option<String>,
}

impl Trace {
    pub(crate) fn new(is_full: bool) -> Self {
        let log = Log {
            since: Instant::now(),
            is_full,
            entries: VecDeque::new(),
            dropped: 0,
            requests: String::new(),
            polls: BTreeSet::new(),
            acts: 0,
            idle_polls: 0,
        };
        Self(Arc::new(log.into()))
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn record(&self, event: Event) {
        self.log().push(event, None);
    }

    /// A request or a response, with the line that carried it.
    pub(crate) fn record_line(&self, event: Event, line: &str) {
        let mut log = self.log();
        if log.is_full && event.kind == EventKind::Request {
            log.requests.extend([line, "\n"]);
        }
        let line = log
            .is_full
            .then(|| clip(line, FULL.characters + LONGEST_SECRET));
        log.push(event, line);
    }

    /// The last request was a poll. It is dropped with its response if they have no news, since they would crowd out
    /// what happened.
    pub(crate) fn end_poll(&self, is_idle: bool) {
        let log = &mut *self.log();
        if std::mem::take(&mut log.acts) > 1 {
            log.polls.clear();
        }
        let last = |kind| {
            log.entries
                .iter()
                .rposition(|entry| entry.event.kind == kind)
        };
        let (Some(request), Some(response)) = (last(EventKind::Request), last(EventKind::Response))
        else {
            return;
        };
        let poll = [request, response].map(|at| log.entries[at].event.describe());
        if is_idle || !log.polls.insert(poll) {
            log.entries.remove(response);
            log.entries.remove(request);
            log.idle_polls += 1;
        }
    }

    pub(crate) fn requests(&self) -> String {
        self.log().requests.clone()
    }

    pub(crate) fn timeline(&self) -> Vec<Event> {
        let log = self.log();
        let events = log.entries.iter().map(|entry| entry.event.clone());
        latest(events.collect(), log.dropped, BRIEF)
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let log = self.log();
        let events = log.entries.iter().map(|entry| match &entry.line {
            Some(line) => Event {
                name: None,
                text: line.clone(),
                ..entry.event.clone()
            },
            None => entry.event.clone(),
        });
        let events = latest(events.collect(), log.dropped, FULL);
        let polls = (log.idle_polls > 0).then(|| {
            format!(
                "(left out: {} with no news)",
                counted(log.idle_polls, "poll")
            )
        });
        events.iter().map(Event::to_string).chain(polls).collect()
    }
}

impl Log {
    fn push(&mut self, mut event: Event, line: Option<String>) {
        let size = if self.is_full { FULL } else { BRIEF };
        if self.entries.len() == size.events {
            self.entries.pop_front();
            self.dropped += 1;
        }
        let elapsed = self.since.elapsed();
        event.ms = elapsed.as_millis().try_into().unwrap_or(u64::MAX);
        event.text = clip(&event.text, size.characters + LONGEST_SECRET);
        self.acts += usize::from(matches!(event.kind, EventKind::Request | EventKind::Kill));
        self.entries.push_back(Entry { event, line });
    }
}

/// The last of `events`, redacted, after a note of how many are left out.
fn latest(mut events: Vec<Event>, dropped: usize, size: Size) -> Vec<Event> {
    let excess = events.len().saturating_sub(size.events);
    let left_out = dropped + events.drain(..excess).count();
    let cut = |text: &str| excerpt(text, size.characters);
    for event in &mut events {
        event.text = cut(&event.text);
        event.name = event.name.as_deref().map(cut);
    }
    if left_out > 0 {
        let note = format!("{left_out} earlier events are left out");
        events.insert(0, Event::new(EventKind::Note, note));
    }
    events
}
