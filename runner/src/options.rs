//! The options that several commands share.

use std::num::NonZero;
use std::time::Duration;

use clap::{Args, ValueEnum};
use harnesscheck_engine::{Launcher, Limit};

use crate::supervisor::Supervisor;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Human,
    Json,
}

/// How many cases run at once, and how long each may take.
#[derive(Args)]
pub(crate) struct Pace {
    /// How many adapter processes run at once [default: twice the cores, at most 16]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    pub(crate) timeouts: Timeouts,
}

/// How long the runner waits for an adapter.
#[derive(Args)]
pub(crate) struct Timeouts {
    /// Multiply every timeout, for a slow implementation or machine
    #[arg(long, value_name = "X", default_value = "1", value_parser = positive)]
    pub(crate) timeout_scale: f64,
    /// How long an adapter may take to start and answer `initialize`
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    #[arg(default_value_t = Limit::Start.default_seconds() as f64)]
    pub(crate) start_timeout: f64,
    /// How long an implementation may take to go on with its work after a kill
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    #[arg(default_value_t = Limit::Recovery.default_seconds() as f64)]
    pub(crate) recovery_timeout: f64,
}

impl Timeouts {
    /// `launcher` with these timeouts, and with waits that end when `supervisor` gets a signal.
    pub(crate) fn apply(&self, launcher: Launcher, supervisor: &Supervisor) -> Launcher {
        Launcher {
            start_timeout: Duration::from_secs_f64(self.start_timeout),
            recovery_timeout: Duration::from_secs_f64(self.recovery_timeout),
            timeout_scale: self.timeout_scale,
            interrupted: supervisor.interrupted.clone(),
            ..launcher
        }
    }
}

impl Pace {
    pub(crate) fn has_chosen_jobs(&self) -> bool {
        self.jobs.is_some()
    }

    /// More than the cores, since a job spends much of its time waiting for its adapter.
    pub(crate) fn jobs(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.jobs.map_or((2 * cores).min(16), NonZero::get)
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.001..=10_000.0).contains(number));
    number.ok_or("expected a number from 0.001 to 10000")
}
