//! Judging waits on a machine that may be busy. Load can only lengthen a gap, so one that is too
//! short is wrong at once, while one that is too long may be the machine's doing.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use harnesscheck_reports::Mismatch;
use serde::Deserialize;

/// In seconds: how much too short a gap may be.
const LEEWAY: f64 = 0.05;

/// In seconds: a gap that is later than this is not tried again, and soon not waited for.
const SLIGHT: f64 = 1.0;

const BEAT: Duration = Duration::from_millis(20);
const STALL: Duration = Duration::from_millis(250);

/// In seconds: the least and the most from each request to the next.
#[derive(Default, Deserialize)]
pub(super) struct Windows(Vec<(u16, f64)>);

pub(super) struct Late {
    pub(super) mismatch: Mismatch,
    pub(super) is_slight: bool,
}

impl Windows {
    pub(super) fn are_set(&self) -> bool {
        !self.least().is_zero()
    }

    pub(super) fn least(&self) -> Duration {
        Duration::from_secs(self.0.iter().map(|(least, _)| u64::from(*least)).sum())
    }

    /// The most for the gap after this many requests. A slow machine is given more, and never less.
    fn most(&self, requests: usize, scale: f64) -> Option<f64> {
        let (least, most) = self.0.get(requests.checked_sub(1)?)?;
        Some(f64::from(*least) + (most - f64::from(*least)) * scale.max(1.0))
    }

    /// Whether the gap after this many requests is already far too long.
    pub(super) fn is_missed(&self, requests: usize, gap: Duration, scale: f64) -> bool {
        self.most(requests, scale)
            .is_some_and(|most| gap.as_secs_f64() > most + SLIGHT)
    }

    /// A wait that never came to an end was not judged.
    pub(super) fn unmet(&self, gaps: &[Duration]) -> Option<Mismatch> {
        (gaps.len() < self.0.len()).then(|| {
            Mismatch::new(
                format!("{} waits between requests", self.0.len()),
                gaps.len().to_string(),
            )
        })
    }

    /// The gaps that were too short, and those that were too long.
    pub(super) fn judge(&self, gaps: &[Duration], scale: f64) -> (Vec<Mismatch>, Vec<Late>) {
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for (place, (&(least, _), gap)) in
            (1..).zip(self.0.iter().zip(gaps.iter().map(Duration::as_secs_f64)))
        {
            let mismatch = |bound: String| {
                Mismatch::new(
                    format!("a wait of {bound} s before request {}", place + 1),
                    format!("{gap:.2} s"),
                )
            };
            if gap < f64::from(least) - LEEWAY {
                early.push(mismatch(format!("at least {least}")));
            } else if let Some(most) = self.most(place, scale).filter(|most| gap > *most) {
                late.push(Late {
                    mismatch: mismatch(format!("at most {most}")),
                    is_slight: gap <= most + SLIGHT,
                });
            }
        }
        (early, late)
    }
}

/// A thread that notices when it is woken late.
pub(super) struct Heartbeat(Sender<()>, JoinHandle<bool>);

impl Heartbeat {
    pub(super) fn start() -> Self {
        let (stop, stopped) = channel();
        let thread = thread::spawn(move || {
            loop {
                let began = Instant::now();
                let is_beating = stopped.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout);
                if began.elapsed() > STALL || !is_beating {
                    return began.elapsed() > STALL;
                }
            }
        });
        Self(stop, thread)
    }

    pub(super) fn has_stalled(self) -> bool {
        drop(self.0);
        self.1.join().unwrap_or(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(gap: f64, scale: f64) -> (usize, Vec<bool>) {
        let (early, late) = Windows(vec![(2, 3.0)]).judge(&[Duration::from_secs_f64(gap)], scale);
        (early.len(), late.iter().map(|it| it.is_slight).collect())
    }

    #[test]
    fn a_gap_is_early_right_slightly_late_or_late() {
        assert_eq!(
            [1.9, 1.96, 3.5, 4.1].map(|gap| judged(gap, 1.0)),
            [(1, vec![]), (0, vec![]), (0, vec![true]), (0, vec![false])]
        );
    }

    #[test]
    fn a_timeout_scale_only_widens_the_late_end() {
        assert_eq!(
            [judged(1.9, 3.0), judged(4.9, 3.0), judged(2.9, 0.1)],
            [(1, vec![]), (0, vec![]), (0, vec![])]
        );
    }
}
