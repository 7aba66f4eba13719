//! The cost of running commands.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::ensure;
use wait4::Wait4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    /// Of the processes and all their children, on all cores together.
    pub(crate) processor_seconds: f64,
    /// The most that one process had resident. It is never below what this one has.
    pub(crate) bytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.2} ms, {:.0} MiB",
            self.seconds * 1e3,
            self.bytes / f64::from(1 << 20)
        )
    }
}

/// Runs the commands one after another. Each must succeed, or its time would mean nothing.
fn once(commands: &mut [Command]) -> anyhow::Result<Cost> {
    let (start, mut bytes, mut processor_seconds) = (Instant::now(), 0, 0.0);
    for command in commands {
        let used = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?
            .wait4()?;
        ensure!(
            used.status.success(),
            "{command:?} ended with {}",
            used.status
        );
        bytes = bytes.max(used.rusage.maxrss);
        processor_seconds += (used.rusage.utime + used.rusage.stime).as_secs_f64();
    }
    Ok(Cost {
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds,
        bytes: bytes as f64,
    })
}

/// The median run of each job. They take turns, so that a change in load falls on all alike.
pub(crate) fn medians<const N: usize>(
    runs: usize,
    mut jobs: [Vec<Command>; N],
) -> anyhow::Result<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (job, costs) in jobs.iter_mut().zip(&mut costs) {
            costs.push(once(job)?);
        }
    }
    Ok(costs.map(|mut costs| {
        costs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        costs[runs / 2]
    }))
}
