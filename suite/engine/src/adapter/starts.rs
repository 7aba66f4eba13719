//! Pacing the starts of adapters, so that each has a core to start on, and counting what they cost.

use std::num::NonZero;
use std::sync::{Condvar, LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// A start that mostly waits still counts as this part of a core, since its work may be done by a daemon.
const LEAST_SHARE: f64 = 0.25;

/// In hundredths of a core.
static FREE: LazyLock<Mutex<usize>> =
    LazyLock::new(|| Mutex::new(100 * thread::available_parallelism().map_or(1, NonZero::get)));
static FREED: Condvar = Condvar::new();

/// What one start of an adapter takes, up to its answer to `initialize`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct StartCost {
    pub(crate) time: Duration,
    pub(crate) processor_time: Duration,
}

/// The right to start an adapter.
pub(crate) struct StartSlot(usize);

impl StartCost {
    /// In hundredths of a core.
    fn share(self) -> usize {
        let share = self.processor_time.div_duration_f64(self.time);
        (100.0 * share.clamp(LEAST_SHARE, 1.0)) as usize
    }
}

impl StartSlot {
    pub(crate) fn wait(cost: StartCost) -> Self {
        let share = cost.share();
        let free = FREE.lock().unwrap_or_else(PoisonError::into_inner);
        let free = FREED.wait_while(free, |free| *free < share);
        *free.unwrap_or_else(PoisonError::into_inner) -= share;
        Self(share)
    }
}

impl Drop for StartSlot {
    fn drop(&mut self) {
        *FREE.lock().unwrap_or_else(PoisonError::into_inner) += self.0;
        FREED.notify_all();
    }
}

/// The processor time of all the children of this process that have ended.
#[allow(unsafe_code, reason = "no safe interface reads it")]
pub(crate) fn processor_time_of_children() -> Duration {
    // SAFETY: all zeros is a valid `rusage`, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Duration::from_secs_f64(seconds(usage.ru_utime) + seconds(usage.ru_stime))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_takes_from_a_quarter_of_a_core_to_one() {
        let shares = [0, 1000, 2000, 5000].map(|milliseconds| {
            let (time, processor_time) =
                (Duration::from_secs(2), Duration::from_millis(milliseconds));
            StartCost {
                time,
                processor_time,
            }
            .share()
        });
        assert_eq!(shares, [25, 50, 100, 100]);
    }
}
