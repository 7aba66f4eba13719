//! The running record of one case, for `--trace`.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

const MAX_LINES: usize = 10_000;
const MAX_LINE_CHARS: usize = 16_384;

/// A shared list of timed lines. The default one records nothing.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    lines: Option<Arc<Lines>>,
    prefix: String,
}

struct Lines {
    since: Instant,
    lines: Mutex<Vec<String>>,
}

impl Trace {
    pub(crate) fn new(enabled: bool) -> Self {
        let lines = enabled.then(|| {
            Arc::new(Lines {
                since: Instant::now(),
                lines: Mutex::default(),
            })
        });
        Self {
            lines,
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
            lines: self.lines.clone(),
            prefix,
        }
    }

    pub(crate) fn add(&self, line: fmt::Arguments<'_>) {
        let Some(trace) = &self.lines else { return };
        let mut lines = trace.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() < MAX_LINES {
            let ms = trace.since.elapsed().as_millis();
            lines.push(format!(
                "{ms:>5} ms  {}{}",
                self.prefix,
                clip(&line.to_string(), MAX_LINE_CHARS)
            ));
        }
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let lines = self.lines.as_ref().map(|trace| trace.lines.lock());
        lines.map_or_else(Vec::new, |lines| {
            lines.unwrap_or_else(PoisonError::into_inner).clone()
        })
    }
}

/// At most `most` characters of `text`, with an ellipsis if that is not all of it.
pub(crate) fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
