//! How to start an adapter, and how long to wait for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A kind of wait, each with a timeout of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// From starting a process to its answer to `initialize`.
    Start,
    /// For an answer, or for the next event.
    Answer,
    /// The same after a kill, when an engine may first have to notice that its worker has died.
    Recovery,
}

impl Limit {
    /// The timeout at a scale of 1, unless the user sets another.
    pub const fn default_seconds(self) -> u64 {
        match self {
            Self::Start => 60,
            Self::Answer => 10,
            Self::Recovery => 120,
        }
    }

    /// The option that raises it.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Start => "--start-timeout",
            Self::Answer => "--timeout-scale",
            Self::Recovery => "--recovery-timeout",
        }
    }
}

/// An adapter's command, and its timeouts.
#[derive(Debug, Clone)]
pub struct Launcher {
    pub program: String,
    pub arguments: Vec<String>,
    pub start_timeout: Duration,
    pub recovery_timeout: Duration,
    /// Multiplies every timeout.
    pub timeout_scale: f64,
    /// Once set, every wait ends with [`CaseError::Interrupted`](crate::CaseError::Interrupted).
    pub interrupted: Arc<AtomicBool>,
}

impl Launcher {
    pub fn new(program: impl Into<String>, arguments: Vec<String>) -> Self {
        Self {
            program: program.into(),
            arguments,
            start_timeout: Duration::from_secs(Limit::Start.default_seconds()),
            recovery_timeout: Duration::from_secs(Limit::Recovery.default_seconds()),
            timeout_scale: 1.0,
            interrupted: Arc::default(),
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn scaled(&self, duration: Duration) -> Duration {
        duration.mul_f64(self.timeout_scale)
    }

    pub fn timeout(&self, limit: Limit) -> Duration {
        self.scaled(match limit {
            Limit::Start => self.start_timeout,
            Limit::Answer => Duration::from_secs(limit.default_seconds()),
            Limit::Recovery => self.recovery_timeout,
        })
    }
}
