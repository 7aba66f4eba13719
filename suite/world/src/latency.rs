//! How long an implementation takes to act, and so how long "nothing happens" must be watched.

use std::time::{Duration, Instant};

/// A wrong act may take this many times as long as the slowest right one.
const MARGIN: u32 = 2;

/// The longest time so far from a cause, such as an answer, to the implementation's next act.
#[derive(Debug, Clone, Copy, Default)]
pub struct Latency {
    since: Option<Instant>,
    longest: Duration,
}

impl Latency {
    /// The implementation has just been given cause to act.
    pub fn start(&mut self) {
        self.start_after(Duration::ZERO);
    }

    /// It has cause to act once `delay`, such as a lease, has passed.
    pub fn start_after(&mut self, delay: Duration) {
        self.since = Instant::now().checked_add(delay);
    }

    /// It has acted.
    pub fn stop(&mut self) {
        let taken = self.since.take().map(|since| since.elapsed());
        self.longest = self.longest.max(taken.unwrap_or_default());
    }

    /// It may wait on purpose now, as before a retry, so its next act says nothing of its speed.
    pub fn discard(&mut self) {
        self.since = None;
    }

    /// Takes in what was measured elsewhere.
    pub fn include(&mut self, other: Self) {
        self.longest = self.longest.max(other.longest);
    }

    /// How long nothing must happen. A latency counts up to `limit`, the most that an answer may take.
    pub fn silence(self, limit: Duration) -> Duration {
        self.longest.min(limit) * MARGIN
    }
}
