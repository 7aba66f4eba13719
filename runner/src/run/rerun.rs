//! The command that runs one case of a run again.

use harnesscheck_corpus::Profile;
use harnesscheck_engine::{Limit, redact_known};
use harnesscheck_reports::CaseResult;

use super::options::Options;

pub(super) fn command(result: &CaseResult, profiles: &[&Profile], options: &Options) -> String {
    let profile = profiles
        .iter()
        .find(|profile| result.clauses.iter().all(|id| profile.has_clause(id)));
    let timeouts = &options.pace.timeouts;
    let unless = |value: f64, default: u64| (value != default as f64).then(|| value.to_string());
    let flags = [
        ("--profile", profile.map(|profile| profile.name.clone())),
        ("--adapter", options.adapter.as_deref().map(redact_known)),
        (
            "--corpus",
            options
                .source
                .folder
                .as_ref()
                .map(|folder| folder.display().to_string()),
        ),
        (
            "--revision",
            options
                .selection
                .revision
                .map(|revision| revision.to_string()),
        ),
        ("--timeout-scale", unless(timeouts.timeout_scale, 1)),
        (
            "--start-timeout",
            unless(timeouts.start_timeout, Limit::Start.default_seconds()),
        ),
        (
            "--recovery-timeout",
            unless(timeouts.recovery_timeout, Limit::Recovery.default_seconds()),
        ),
        (
            "--out",
            Some(options.output.for_reruns().display().to_string()),
        ),
        ("--filter", Some(result.id.clone())),
    ];
    let flags = flags.iter().filter_map(|(flag, value)| {
        Some(format!(
            " {flag} {}",
            shlex::try_quote(value.as_ref()?).ok()?
        ))
    });
    format!("harnesscheck{} --trace", String::from_iter(flags))
}
