//! The running record of one case: in brief for a failure's timeline, and in full for `--trace`.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use harnesscheck_reports::{Event, EventKind};

use crate::redact;

/// How many events are kept, and how many characters of each. The latest are those that stay.
const BRIEF: (usize, usize) = (80, 240);
const FULL: (usize, usize) = (10_000, 16_384);

/// Text is cut this far past what is shown until it has been redacted, so that no secret is cut in two.
const LONGEST_SECRET: usize = 4096;

/// A shared list of timed events. The default one records nothing.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    log: Option<Arc<Mutex<Log>>>,
    prefix: String,
}

struct Log {
    since: Instant,
    is_full: bool,
    events: VecDeque<Event>,
    total: usize,
    /// Each line that was sent to an adapter, whole, if the record is full.
    requests: String,
}

impl Trace {
    pub(crate) fn new(is_full: bool) -> Self {
        let log = Log {
            since: Instant::now(),
            is_full,
            events: VecDeque::new(),
            total: 0,
            requests: String::new(),
        };
        Self {
            log: Some(Arc::new(log.into())),
            prefix: String::new(),
        }
    }

    /// The same list, for lines about one worker.
    pub(crate) fn of(&self, worker: &str) -> Self {
        let prefix = if worker.is_empty() {
            String::new()
        } else {
            format!("[{worker}] ")
        };
        Self {
            log: self.log.clone(),
            prefix,
        }
    }

    fn log(&self) -> Option<MutexGuard<'_, Log>> {
        Some(
            self.log
                .as_ref()?
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        )
    }

    /// Something that the mock world saw or did.
    pub(crate) fn add(&self, line: fmt::Arguments<'_>) {
        self.record(EventKind::World, &line.to_string());
    }

    pub(crate) fn sent(&self, request: &str) {
        self.record(EventKind::Request, request.trim_end());
        self.log()
            .filter(|log| log.is_full)
            .into_iter()
            .for_each(|mut log| log.requests += request);
    }

    pub(crate) fn record(&self, kind: EventKind, text: &str) {
        let Some(mut log) = self.log() else { return };
        // A poll that found nothing new would crowd out what happened.
        if !log.is_full
            && kind == EventKind::Response
            && text.len() < 100
            && text.contains(r#""running""#)
        {
            let asked = log
                .events
                .iter()
                .rposition(|it| it.kind == EventKind::Request);
            log.total -= usize::from(asked.and_then(|at| log.events.remove(at)).is_some());
            return;
        }
        let (most, longest) = if log.is_full { FULL } else { BRIEF };
        let event = Event {
            ms: log.since.elapsed().as_millis() as u64,
            kind,
            text: self.prefix.clone() + &clip(text, longest + LONGEST_SECRET),
        };
        if log.events.len() == most {
            log.events.pop_front();
        }
        log.events.push_back(event);
        log.total += 1;
    }

    pub(crate) fn requests(&self) -> String {
        self.log()
            .map(|log| log.requests.clone())
            .unwrap_or_default()
    }

    pub(crate) fn timeline(&self) -> Vec<Event> {
        let mut events = self.latest(BRIEF);
        // The frame is the same in every message, and would take up most of a line.
        for event in &mut events {
            let start = match event.kind {
                EventKind::Request => r#""method":""#,
                EventKind::Response => r#""result":"#,
                _ => continue,
            };
            if let Some((head, rest)) = event.text.split_once(start) {
                let (worker, rest) = (
                    head.split('{').next().unwrap_or_default(),
                    rest.strip_suffix('}').unwrap_or(rest),
                );
                event.text = format!("{worker}{}", rest.replacen(r#"","params":"#, " ", 1));
            }
        }
        events
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        self.latest(FULL).iter().map(Event::to_string).collect()
    }

    fn latest(&self, (most, longest): (usize, usize)) -> Vec<Event> {
        let Some(log) = self.log() else {
            return Vec::new();
        };
        let kept = log
            .events
            .iter()
            .skip(log.events.len().saturating_sub(most));
        let left_out = log.total - kept.len();
        let note = (left_out > 0).then(|| Event {
            ms: 0,
            kind: EventKind::Note,
            text: format!("{left_out} earlier events are left out"),
        });
        note.into_iter()
            .chain(kept.map(|it| Event {
                text: excerpt(&it.text, longest),
                ..*it
            }))
            .collect()
    }
}

/// At most `most` characters of `text`, with an ellipsis if that is not all of it.
pub(crate) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The same, of text that may hold a secret.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    clip(&redact(&clip(text, most + LONGEST_SECRET)), most)
}
