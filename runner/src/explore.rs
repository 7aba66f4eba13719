//! `harnesscheck explore`: generated programs and kills, against any Harness runtime.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::Args;
use harnesscheck_corpus::Case;
use harnesscheck_engine::{Candidate, Job, Launcher, Limit};
use harnesscheck_reports::{CaseResult, Outcome, printable};
use harnesscheck_suite_harness::{Explorer, GeneratedCase};

use crate::corpus::Source;
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::options::Pace;
use crate::save;
use crate::supervisor::Supervisor;
use crate::terminal::{Progress, say, warn};
use crate::{launch, pool};

/// Generated cases belong to this profile, so only its family is loaded.
const PROFILE: &str = "harness-durable";

/// A smaller program counts as failing only if it does so many times in a row, so that the last is no race.
const REPEATS: usize = 4;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// The implementation under test [default: the built-in reference]
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: Option<String>,
    /// How many programs to try
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    programs: u64,
    /// The same seed gives the same programs [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the failing case to this new file, instead of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pace: Pace,
}

pub(crate) fn explore(options: &Options) -> Success {
    if let Some(out) = &options.out {
        ensure!(!out.exists(), "{} is already there", out.display());
        save::ensure_writable_file(out)?;
    }
    let (corpus, supervisor) = (
        Source::default().load_for(&[PROFILE.into()])?,
        Supervisor::new()?,
    );
    let launcher = launch::launcher(options.adapter.as_deref())?;
    let launcher = options.pace.timeouts.apply(launcher, &supervisor);
    let candidate = meet(launcher.clone())?;
    let seed = options
        .seed
        .unwrap_or_else(|| u64::from(time::OffsetDateTime::now_utc().nanosecond()));
    let explorer = Explorer::new(&corpus, &candidate, seed);
    warn(format_args!("seed {seed}"));

    // Every program before the first that fails is tried, so the number of jobs changes nothing.
    let (numbers, first_wrong, kills) = (
        Vec::from_iter(1..=options.programs),
        AtomicU64::new(u64::MAX),
        AtomicU64::new(0),
    );
    let slowest_ms = AtomicU64::new(0);
    let progress = Progress::new(numbers.len(), "programs");
    let tried = pool::map(
        &numbers,
        options.pace.jobs(),
        || Job::new(&candidate, FAMILIES),
        |job, number| {
            if *number > first_wrong.load(Ordering::Relaxed) {
                return None;
            }
            let result = explorer
                .generated(*number)
                .map(|generated| job.run(&generated.case, false).result);
            let passed = result
                .as_ref()
                .ok()
                .filter(|result| result.outcome == Outcome::Passed);
            progress.advance(passed.is_some());
            if let Some(passed) = passed {
                kills.fetch_add(passed.kills as u64, Ordering::Relaxed);
                slowest_ms.fetch_max(passed.duration_ms, Ordering::Relaxed);
                return None;
            }
            first_wrong.fetch_min(*number, Ordering::Relaxed);
            Some(Box::new((*number, result)))
        },
    );
    drop(progress);
    let Some((number, result)) = tried.into_iter().flatten().next().map(|wrong| *wrong) else {
        warn(format_args!(
            "{} programs passed, through {} kills",
            options.programs,
            kills.into_inner()
        ));
        return Ok(true);
    };
    let result = result?;
    if matches!(result.outcome, Outcome::Skipped | Outcome::NotRun) {
        bail!(
            "program {number} was not tried: {}",
            result.message.unwrap_or_default()
        );
    }

    let hasty = for_shrinking(&launcher, Duration::from_millis(slowest_ms.into_inner()));
    let (mut smallest, mut shown) = shrink(&explorer, number, &result, &hasty)?;
    // A wait that was cut short proves nothing, so that program gets the whole of its time once.
    let may_be_cut_short = hasty.recovery_timeout < launcher.recovery_timeout
        && Duration::from_millis(shown.duration_ms) >= hasty.timeout(Limit::Recovery);
    if may_be_cut_short {
        shown = Job::new(&candidate, FAMILIES)
            .run(&smallest.case, false)
            .result;
        if shown.outcome != result.outcome {
            (smallest, shown) = (explorer.generated(number)?, result);
        }
    }
    warn(format_args!(
        "program {number} is wrong, and shrinks to this one (effects: {})",
        smallest.effects
    ));
    warn(format_args!(
        "{}\n{}",
        shown.heading(),
        shown.details(corpus.clauses())
    ));
    match &options.out {
        Some(out) => save::write(out, &smallest.yaml)?,
        None => say(printable(smallest.yaml.trim_end())),
    }
    Ok(false)
}

fn meet(launcher: Launcher) -> anyhow::Result<Candidate> {
    Candidate::meet(launcher).map_err(|(error, stderr)| anyhow::anyhow!("{error}\n{stderr}"))
}

/// Shrinking plays many programs that may stall. So a recovery gets only twice the time of the
/// `slowest` program that passed, though no less than an answer does.
fn for_shrinking(launcher: &Launcher, slowest: Duration) -> Launcher {
    let enough = (slowest * 2).max(launcher.timeout(Limit::Answer));
    let mut hasty = launcher.clone();
    if enough < launcher.timeout(Limit::Recovery) {
        hasty.recovery_timeout = enough.div_f64(launcher.timeout_scale);
    }
    hasty
}

/// The smallest program that ends as program `number` did in `first`, and its result.
fn shrink(
    explorer: &Explorer<'_>,
    number: u64,
    first: &CaseResult,
    launcher: &Launcher,
) -> anyhow::Result<(GeneratedCase, CaseResult)> {
    let candidate = meet(launcher.clone())?;
    let (mut job, mut result) = (Job::new(&candidate, FAMILIES), first.clone());
    let mut fails = |case: &Case| -> Option<CaseResult> {
        let mut again = || {
            (!launcher.is_interrupted())
                .then(|| job.run(case, false).result)
                .filter(|result| result.outcome == first.outcome)
        };
        (1..REPEATS).try_fold(again()?, |_, _| again())
    };
    let smallest = explorer.shrink(number, |case| {
        fails(case).map(|smaller| result = smaller).is_some()
    })?;
    Ok((smallest, result))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_waits_for_a_recovery_as_long_as_this_runtime_needs() {
        let mut launcher = Launcher::new("adapter", Vec::new());
        launcher.timeout_scale = 2.0;
        let wait = |slowest| {
            for_shrinking(&launcher, Duration::from_secs(slowest)).timeout(Limit::Recovery)
        };
        assert_eq!(
            [0, 30, 500].map(|slowest| wait(slowest).as_secs()),
            [20, 60, 240]
        );
    }
}
