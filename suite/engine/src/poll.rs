//! Waiting for what gives no event to wait on.

use std::thread;
use std::time::{Duration, Instant};

/// How often a wait looks for an interrupt or an exit.
pub const TICK: Duration = Duration::from_millis(50);

/// Whether `done` comes true within `patience`.
pub fn poll(patience: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    let mut pause = Duration::from_micros(200);
    while !done() {
        if start.elapsed() >= patience {
            return false;
        }
        thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(20));
    }
    true
}
