//! `harnesscheck merge`: one report from those of a run's shards, or of other runs of one build.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use harnesscheck_reports::{self as reports, CaseResult, Outcome, Report, printable};

use crate::corpus::Source;
use crate::exit::Success;
use crate::run::Output;
use crate::terminal::say;
use crate::verify::{Trust, has_every_case};
use crate::views;

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// What each run wrote: its --out folder, or one profile's folder in that
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    source: Source,
}

/// Exits as the one run would have. If any report is refused, nothing is written.
pub(crate) fn merge(options: &Options) -> Success {
    let key = options.output.key()?;
    let refuse = |what: &dyn std::fmt::Display, why: String| {
        say(printable(&format!("REFUSED {what}: {why}")));
        Ok(false)
    };
    let mut runs: BTreeMap<String, Vec<Report>> = BTreeMap::new();
    for folder in views::report_folders(&options.folders)? {
        match options.trust.verify(&folder)? {
            Ok(verified)
                if options.trust.any_signer
                    && key
                        .as_ref()
                        .is_some_and(|key| key.public() != verified.signer) =>
            {
                let why = "another key signed it, and with --any-signer your key would vouch for anyone's report. \
                           Name its signer with --public-key";
                return refuse(&folder.display(), why.into());
            }
            Ok(verified) => runs
                .entry(verified.report.claim.profile.clone())
                .or_default()
                .push(verified.report),
            Err(why) => return refuse(&folder.display(), why),
        }
    }
    let corpus = options
        .source
        .load_for(&Vec::from_iter(runs.keys().cloned()))?;
    let mut merged = Vec::new();
    for (profile, reports) in &runs {
        if let Err(why) = reports
            .iter()
            .try_for_each(|report| has_every_case(report, &corpus))
        {
            return refuse(profile, why);
        }
        match reports::merge(reports) {
            Ok(report) => merged.push(report),
            Err(why) => return refuse(profile, why.to_string()),
        }
    }
    let is_success = merged.iter().all(|report| {
        // With no problem, a case that did not run is one that the runs did not select.
        let mut selected = report
            .results
            .iter()
            .filter(|result| result.outcome != Outcome::NotRun);
        report.claim.problem.is_none() && selected.all(CaseResult::is_acceptable)
    });
    options.output.write(merged, &corpus, key)?;
    Ok(is_success)
}
