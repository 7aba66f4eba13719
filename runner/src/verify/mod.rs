//! `harnesscheck verify`: whether a folder of reports is as its signer left it, and whole.

mod view;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, ValueEnum};
use harnesscheck_corpus::Corpus;
use harnesscheck_protocol::Support;
use harnesscheck_reports::{self as reports, Claim, Report, Signer, Verified};

use crate::corpus::Source;
use crate::exit::Success;
use crate::options::Format;
use crate::steward::{Releases, StewardKey};
use crate::{corpus, keys, views};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// One profile's folder, such as conformance-reports/harness-durable
    folder: PathBuf,
    #[command(flatten)]
    trust: Trust,
    /// Demand this verdict, for an adapter and on a released corpus
    #[arg(long, value_name = "VERDICT")]
    require: Option<Demand>,
    /// Demand this profile, or one that has all its cases
    #[arg(long, short, value_name = "NAME")]
    profile: Option<String>,
    /// Demand this revision, or a later one
    #[arg(long, value_name = "N")]
    revision: Option<u32>,
    /// Demand that this was what was tested: a file, or NAME@sha256:HEX
    #[arg(long, value_name = "ARTIFACT")]
    artifact: Option<String>,
    #[arg(long, default_value = "human")]
    format: Format,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    steward_key: StewardKey,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Trust {
    /// The key that must have signed it, in SPKI PEM
    #[arg(long, value_name = "FILE")]
    public_key: Option<PathBuf>,
    /// Take the key in the folder. That shows only that the files belong together
    #[arg(long)]
    pub(crate) any_signer: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Demand {
    Conformant,
}

impl Trust {
    /// Checks the signature alone. The inner error is why the folder is refused.
    pub(crate) fn verify(&self, folder: &Path) -> anyhow::Result<Result<Verified, String>> {
        ensure!(folder.is_dir(), "{} is no folder", folder.display());
        let signer = self
            .public_key
            .as_deref()
            .map(keys::public_key)
            .transpose()?
            .map_or(Signer::Any, |key| Signer::Key(key.into()));
        Ok(reports::verify(folder, signer).map_err(|error| error.to_string()))
    }
}

/// A signer could otherwise drop the cases that fail, or call them advisory.
pub(crate) fn has_every_case(report: &Report, corpus: &Corpus) -> Result<(), String> {
    let claim = &report.claim;
    let profile = corpus
        .profiles()
        .iter()
        .find(|profile| profile.name == claim.profile)
        .and_then(|profile| profile.at(claim.revision));
    let Some(profile) = profile else {
        let remedy = "use a newer harnesscheck, or give the --corpus that it ran on";
        return Err(format!(
            "it is of revision {} of {}, whose cases are not known here; {remedy}",
            claim.revision, claim.profile
        ));
    };
    let support = Support {
        features: claim.features.clone(),
        ..Support::default()
    };
    let present = BTreeSet::from_iter(
        report
            .results
            .iter()
            .filter(|result| result.required)
            .map(|result| &result.id),
    );
    match Vec::from_iter(
        corpus
            .cases_of(&profile)
            .filter(|case| case.is_required_of(&support) && !present.contains(&case.id)),
    )[..]
    {
        [] => Ok(()),
        ref lacking @ [first, ..] => Err(format!(
            "it lacks {} of the required cases of {} at revision {}, such as {}",
            lacking.len(),
            profile.name,
            profile.revision,
            first.id
        )),
    }
}

/// Holds the report to what the steward signed. Its run need not have been given their key.
fn accept_steward(report: &mut Report, releases: &Releases) -> Result<(), String> {
    let claim = &mut report.claim;
    let stewards =
        releases.stewards_of(&claim.suite.corpus_digest, &claim.profile, claim.revision)?;
    let named = claim
        .suite
        .steward
        .get_or_insert_with(|| stewards[0].clone());
    if !stewards.contains(&&*named) {
        return Err(format!(
            "it names the steward {named}, but the corpus is signed by {}",
            stewards[0]
        ));
    }
    claim.suite.released_corpus = true;
    Ok(())
}

/// Whether the profile of `claim` is `name`, or has every case of that one at the same revision.
fn covers(claim: &Claim, name: &str, corpus: &Corpus) -> bool {
    let profile = |name: &str| {
        let mut all = corpus.profiles().iter();
        all.find(|profile| profile.name == name)?.at(claim.revision)
    };
    let Some((own, demanded)) = profile(&claim.profile).zip(profile(name)) else {
        return false;
    };
    let mut cases = corpus.cases_of(&demanded).peekable();
    cases.peek().is_some() && cases.all(|case| own.includes(case))
}

fn unmet_demand(
    report: &Report,
    corpus: &Corpus,
    options: &Options,
) -> anyhow::Result<Option<String>> {
    let (claim, artifact) = (
        &report.claim,
        options
            .artifact
            .as_deref()
            .map(crate::artifact::artifact)
            .transpose()?,
    );
    let is_required = options.require.is_some();
    // With a steward's key, a report on any other corpus has been refused already.
    let is_known =
        options.steward_key.is_given() || corpus::is_released(&claim.suite.corpus_digest);
    let unmet = [
        options
            .profile
            .as_ref()
            .filter(|name| **name != claim.profile && !covers(claim, name, corpus))
            .map(|name| format!("the profile {name}")),
        options
            .revision
            .filter(|revision| *revision > claim.revision)
            .map(|revision| format!("revision {revision} or a later one")),
        artifact
            .filter(|demanded| {
                claim
                    .artifact
                    .as_ref()
                    .is_none_or(|own| own.digest != demanded.digest)
            })
            .map(|demanded| format!("the artifact {}", demanded.digest)),
        (is_required && !report.certifies())
            .then(|| "a conformant adapter on the released corpus".into()),
        (is_required && !is_known).then(|| match claim.suite.steward {
            Some(_) => {
                "a corpus that is known here; give the steward's --corpus and --steward-key".into()
            }
            None => "a corpus that this version knows; a newer one may".into(),
        }),
    ];
    Ok(unmet.into_iter().flatten().next())
}

pub(crate) fn verify(options: &Options) -> Success {
    if let Ok([inside, ..]) =
        views::report_folders(std::slice::from_ref(&options.folder)).as_deref()
    {
        ensure!(
            inside.parent() != Some(&options.folder),
            "name one profile's folder, such as {}",
            inside.display()
        );
    }
    let mut verified = match options.trust.verify(&options.folder)? {
        Ok(verified) => verified,
        Err(why) => return view::refuse(&why, options),
    };
    let report = &mut verified.report;
    let corpus = options
        .source
        .load_for(std::slice::from_ref(&report.claim.profile))?;
    let releases = options.steward_key.releases(&options.source, &corpus)?;
    let is_the_stewards = releases.map_or(Ok(()), |releases| accept_steward(report, &releases?));
    if let Err(why) = is_the_stewards.and_then(|()| has_every_case(report, &corpus)) {
        return view::refuse(&why, options);
    }
    let unmet = unmet_demand(report, &corpus, options)?;
    view::show(&verified, unmet.as_deref(), options)?;
    Ok(unmet.is_none())
}
