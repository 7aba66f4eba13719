//! How long an engine is to wait from each request to the model to the next.

use std::time::Duration;

use serde::Deserialize;

/// In seconds: a request that is later than this is not given a second run, and is not waited for.
pub(crate) const SLIGHT: f64 = 1.0;

/// The least and the most seconds of each wait.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Waits(Vec<(u16, f64)>);

impl Waits {
    pub(crate) fn least(&self) -> Duration {
        Duration::from_secs(self.0.iter().map(|(least, _)| u64::from(*least)).sum())
    }

    /// The least and the most of each. With a timeout `scale`, a slow machine is given more, and never less.
    pub(crate) fn bounds(&self, scale: f64) -> impl ExactSizeIterator<Item = (f64, f64)> {
        self.0.iter().map(move |&(least, most)| {
            let least = f64::from(least);
            (least, least + (most - least) * scale.max(1.0))
        })
    }

    /// Whether the `wait` after this many requests is already far too long.
    pub(crate) fn is_overdue(&self, requests: usize, wait: Duration, scale: f64) -> bool {
        let bounds = requests
            .checked_sub(1)
            .and_then(|place| self.bounds(scale).nth(place));
        bounds.is_some_and(|(_, most)| wait.as_secs_f64() > most + SLIGHT)
    }
}
