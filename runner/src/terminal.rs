//! Writing to stdout and stderr. A reader that has gone, such as `head`, is no error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// How often a plain line of progress is written.
const HEARTBEAT: Duration = Duration::from_secs(5);

/// The first error in writing to stdout.
static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

pub(crate) fn say(line: impl Display) {
    note_loss(writeln!(io::stdout(), "{line}"));
}

pub(crate) fn note_loss(written: io::Result<()>) {
    if let Some(cause) = written
        .err()
        .filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe)
    {
        LOST_OUTPUT.get_or_init(|| cause);
    }
}

/// An error if some of the output was lost, as on a full disk.
pub(crate) fn finish() -> anyhow::Result<()> {
    note_loss(io::stdout().flush());
    match LOST_OUTPUT.get() {
        Some(cause) => anyhow::bail!("cannot write to stdout: {cause}"),
        None => Ok(()),
    }
}

pub(crate) fn say_json(value: &impl Serialize) -> serde_json::Result<()> {
    serde_json::to_string(value).map(say)
}

pub(crate) fn warn(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A bar on a terminal, and now and then a plain line elsewhere.
pub(crate) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    /// How many items have gone wrong, and when the last line was written.
    state: Mutex<(usize, Instant)>,
}

impl Progress {
    pub(crate) fn new(total: usize, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
        let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
        let bar = bar
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(unit);
        Self {
            bar,
            unit,
            state: Mutex::new((0, Instant::now())),
        }
    }

    /// Writes to stderr, above the bar.
    pub(crate) fn note(&self, text: &str) {
        self.bar.suspend(|| warn(text));
    }

    /// For items that all take about as long.
    pub(crate) fn advance(&self, went_well: bool) {
        let left = (self.bar.position() > 0).then(|| self.bar.eta());
        self.advance_expecting(went_well, left);
    }

    pub(crate) fn advance_expecting(&self, went_well: bool, left: Option<Duration>) {
        let (wrong, last_line) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *wrong += usize::from(!went_well);
        let mut message = match wrong {
            0 => self.unit.to_owned(),
            _ => format!("{}, {wrong} gone wrong", self.unit),
        };
        if let Some(left) = left.filter(|left| left.as_secs() > 0) {
            message += &format!(", about {} left", HumanDuration(left));
        }
        self.bar.inc(1);
        if io::stderr().is_terminal() {
            self.bar.set_message(message);
        } else if last_line.elapsed() >= HEARTBEAT {
            *last_line = Instant::now();
            warn(format_args!(
                "{}/{} {message}",
                self.bar.position(),
                self.bar.length().unwrap_or(0)
            ));
        }
    }
}
