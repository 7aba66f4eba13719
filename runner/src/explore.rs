//! `harnesscheck explore`: generated cases, against any implementation.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::Args;
use harnesscheck_corpus::{Case, Corpus, Profile};
use harnesscheck_engine::{AnyModel, Candidate, GeneratedCase, Job, Launcher, Limit, Series};
use harnesscheck_reports::{CaseResult, Length, Outcome, printable};

use crate::corpus::Source;
use crate::exit::Success;
use crate::families::FAMILIES;
use crate::options::Pace;
use crate::save;
use crate::supervisor::Supervisor;
use crate::terminal::{Progress, say, warn};
use crate::{corpus, launch, pool};

/// A smaller case counts as failing only if it does so many times in a row, so that the last is no race.
const REPEATS: usize = 4;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Generate cases of this profile
    #[arg(long, short, value_name = "NAME", default_value = "harness-durable")]
    profile: String,
    /// Generate only this kind of case. May be repeated [default: every kind that the profile has]
    #[arg(long, value_name = "NAME")]
    model: Vec<String>,
    /// The implementation under test [default: the built-in reference]
    #[arg(long, value_name = "'CMD ARGS'")]
    adapter: Option<String>,
    /// How many cases of each kind to try
    #[arg(long, visible_alias = "programs", value_name = "N", default_value = "200", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    cases: u64,
    /// The same seed gives the same cases [default: a new one]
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
    let names = std::slice::from_ref(&options.profile);
    let (corpus, supervisor) = (Source::default().load_for(names)?, Supervisor::new()?);
    let [profile] = corpus::profiles(&corpus, names)?[..] else {
        bail!("`explore` takes one profile");
    };
    let models = models_of(&corpus, profile, &options.model)?;
    let launcher = launch::launcher(options.adapter.as_deref())?;
    let launcher = options.pace.timeouts.apply(launcher, &supervisor);
    let candidate = meet(launcher.clone())?;
    let support = candidate.support(&profile.family);
    let series = Series {
        corpus: &corpus,
        family: &profile.family,
        claimed: support
            .map(|support| support.features.clone())
            .unwrap_or_default(),
        seed: options
            .seed
            .unwrap_or_else(|| time::OffsetDateTime::now_utc().nanosecond().into()),
    };
    warn(format_args!("seed {}", series.seed));
    for model in models {
        if !try_model(model, &series, (&candidate, &launcher), options)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The `named` models or, if none is, all whose cases are in `profile`.
fn models_of(
    corpus: &Corpus,
    profile: &Profile,
    named: &[String],
) -> anyhow::Result<Vec<&'static dyn AnyModel>> {
    let is_within = |model: &&dyn AnyModel| {
        let mut smallest = corpus
            .profiles()
            .iter()
            .filter(|own| own.name == model.profile());
        smallest.any(|own| {
            corpus
                .clauses_of(own)
                .all(|clause| profile.has_clause(&clause.id))
        })
    };
    let all = FAMILIES.iter().flat_map(|family| family.models()).copied();
    let mut models = Vec::from_iter(all.filter(is_within));
    let (known, name) = (
        Vec::from_iter(models.iter().map(|model| model.name())),
        &profile.name,
    );
    ensure!(!known.is_empty(), "no kind of generated case is in {name}");
    if let Some(unknown) = named.iter().find(|name| !known.contains(&name.as_str())) {
        bail!(
            "{name} has no model `{unknown}`; it has: {}",
            known.join(", ")
        );
    }
    models.retain(|model| named.is_empty() || named.iter().any(|name| name == model.name()));
    Ok(models)
}

/// Succeeds if every case passes. Otherwise it shows the first that does not, shrunk.
fn try_model(
    model: &dyn AnyModel,
    series: &Series<'_>,
    (candidate, launcher): (&Candidate, &Launcher),
    options: &Options,
) -> Success {
    let kind = model.name();
    // Every case before the first that fails is tried, so the number of jobs changes nothing.
    let (numbers, first_wrong, kills) = (
        Vec::from_iter(1..=options.cases),
        AtomicU64::new(u64::MAX),
        AtomicU64::new(0),
    );
    let slowest_ms = AtomicU64::new(0);
    let progress = Progress::new(numbers.len(), kind);
    let tried = pool::map(
        &numbers,
        options.pace.jobs(),
        || Job::new(candidate, FAMILIES),
        |job, number| {
            if *number > first_wrong.load(Ordering::Relaxed) {
                return None;
            }
            let result = model
                .generated(series, *number)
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
        warn(match kills.into_inner() {
            0 => format!("{} {kind} passed", options.cases),
            kills => format!("{} {kind} passed, through {kills} kills", options.cases),
        });
        return Ok(true);
    };
    let result = result?;
    if matches!(result.outcome, Outcome::Skipped | Outcome::NotRun) {
        bail!(
            "number {number} of the {kind} was not tried: {}",
            result.message.unwrap_or_default()
        );
    }

    let hasty = for_shrinking(launcher, Duration::from_millis(slowest_ms.into_inner()));
    let (mut smallest, mut shown) = shrink(model, series, number, &result, &hasty)?;
    // A wait that was cut short proves nothing, so that case gets the whole of its time once.
    let may_be_cut_short = hasty.recovery_timeout < launcher.recovery_timeout
        && Duration::from_millis(shown.duration_ms) >= hasty.timeout(Limit::Recovery);
    if may_be_cut_short {
        shown = Job::new(candidate, FAMILIES)
            .run(&smallest.case, false)
            .result;
        if shown.outcome != result.outcome {
            (smallest, shown) = (model.generated(series, number)?, result);
        }
    }
    warn(format_args!(
        "number {number} of the {kind} goes wrong, and shrinks to this one ({}: {})",
        model.unit(),
        smallest.size
    ));
    warn(format_args!(
        "{}\n{}",
        shown.heading(),
        series.corpus.details(&shown, Length::Whole)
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

/// Shrinking runs many cases that may stall. So a recovery gets only twice the time of the
/// `slowest` case that passed, though no less than an answer does.
fn for_shrinking(launcher: &Launcher, slowest: Duration) -> Launcher {
    let enough = (slowest * 2).max(launcher.timeout(Limit::Answer));
    let mut hasty = launcher.clone();
    if enough < launcher.timeout(Limit::Recovery) {
        hasty.recovery_timeout = enough.div_f64(launcher.timeout_scale);
    }
    hasty
}

/// The smallest case that ends as case `number` did in `first`, and its result.
fn shrink(
    model: &dyn AnyModel,
    series: &Series<'_>,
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
    let smallest = model.shrink(series, number, &mut |case| {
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
