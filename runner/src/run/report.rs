//! One profile's report, from a run that may have covered several.

use harnesscheck_protocol::Implementation;
use harnesscheck_reports::{Artifact, Claim, Report, Subject, Suite};
use harnesscheck_suite::{Corpus, Profile, redact};

use super::{Options, Sitting};

const UNKNOWN: &str = "unknown";

pub(super) fn of(
    profile: &Profile,
    corpus: &Corpus,
    sitting: &Sitting<'_>,
    options: &Options,
    artifact: Option<Artifact>,
) -> Report {
    let claims = sitting.claims.as_ref();
    let support = claims
        .and_then(|claims| claims.families.get(&profile.family))
        .cloned()
        .unwrap_or_default();
    let results = corpus
        .cases_of(profile)
        .map(|case| match sitting.examined.get(&*case.id) {
            Some(examined) => examined.result.clone(),
            None => case.not_run(Some(&support)),
        });
    let results = results.collect();
    let rulings = corpus.rulings_of(
        corpus
            .cases_of(profile)
            .filter(|case| case.is_required_of(&support)),
    );

    let mut environment = claims
        .map(|claims| claims.environment.clone())
        .unwrap_or_default();
    environment
        .entry("storage".into())
        .or_insert(UNKNOWN.into());
    environment.insert(
        "adapter".into(),
        options
            .adapter
            .clone()
            .unwrap_or("harnesscheck serve".into()),
    );
    environment.insert(
        "platform".into(),
        format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS),
    );
    environment.insert(
        "timeout_scale".into(),
        options.pace.timeouts.timeout_scale.to_string(),
    );
    environment.values_mut().for_each(|it| *it = redact(it));
    let nobody = || Implementation {
        name: UNKNOWN.into(),
        version: UNKNOWN.into(),
        revision: None,
    };
    let claim = Claim {
        profile: profile.name.clone(),
        revision: profile.revision,
        subject: if options.adapter.is_some() {
            Subject::Adapter
        } else {
            Subject::Reference
        },
        implementation: claims.map_or_else(nobody, |claims| claims.implementation.clone()),
        artifact,
        shard: options.selection.shard,
        // A feature that the profile does not know was not tested, so it is not repeated under a signature.
        features: support
            .features
            .into_iter()
            .filter(|feature| profile.features.contains_key(feature))
            .collect(),
        limits: support.limits,
        environment,
        specification: corpus.specification_of(profile).clone(),
        suite: Suite {
            version: env!("CARGO_PKG_VERSION").into(),
            corpus_digest: corpus.digest().to_owned(),
            released_corpus: crate::corpus::is_released(corpus.digest()),
        },
        started_at: sitting.started_at,
        problem: sitting.problem.clone(),
    };
    Report::new(
        claim,
        results,
        corpus.clauses_of(profile).cloned().collect(),
        rulings,
    )
}
