//! One profile's report, from a run that may have covered several.

use std::collections::BTreeSet;

use harnesscheck_corpus::{Corpus, Profile};
use harnesscheck_engine::Service;
use harnesscheck_protocol::Implementation;
use harnesscheck_reports::{
    Artifact, CaseResult, Claim, Delivery, REFERENCE_NAME, Report, Steward, Subject, Suite,
};

use super::attempt::Attempt;
use super::options::Options;
use super::private;

pub(super) fn of(
    profile: &Profile,
    corpus: &Corpus,
    attempt: &Attempt<'_>,
    options: &Options,
    artifact: Option<Artifact>,
    steward: Option<Steward>,
) -> Report {
    let claims = attempt.claims.as_ref();
    let support = claims
        .and_then(|claims| claims.families.get(&profile.family))
        .cloned()
        .unwrap_or_default();
    let results = corpus
        .cases_of(profile)
        .map(|case| match attempt.runs.get(&*case.id) {
            Some(run) => run.result.clone(),
            None => case.not_run(Some(&support)),
        });
    let results = Vec::from_iter(results);
    // What went wrong with another profile's cases is not this one's problem.
    let problem = attempt
        .problem
        .clone()
        .filter(|_| claims.is_none() || results.iter().any(CaseResult::was_cut_short));
    let cases = corpus.cases_of(profile).zip(&results);
    let shown = cases.filter(|(_, result)| result.required || result.outcome.is_wrong());
    let rulings = corpus.rulings_of(shown.map(|(case, _)| case));
    let runs = || {
        let cases = corpus.cases_of(profile);
        cases.filter_map(|case| attempt.runs.get(&*case.id))
    };

    let mut environment = claims
        .map(|claims| claims.environment.clone())
        .unwrap_or_default();
    environment
        .entry("storage".into())
        .or_insert(Claim::UNKNOWN.into());
    environment.insert(
        private::ADAPTER.into(),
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
    let timeouts = &options.pace.timeouts;
    for (key, seconds) in [
        ("start_timeout", timeouts.start_timeout),
        ("recovery_timeout", timeouts.recovery_timeout),
    ] {
        environment.insert(key.into(), seconds.to_string());
    }
    for (key, service) in [
        ("model_api", Service::Model),
        ("mcp_revision", Service::Tools),
    ] {
        let used = BTreeSet::from_iter(
            runs()
                .filter_map(|run| run.wires.get(&service))
                .flatten()
                .map(String::as_str),
        );
        match used.is_empty() {
            true => environment.remove(key),
            false => {
                environment.insert(key.into(), Vec::from_iter(used).join(Claim::BETWEEN_VALUES))
            }
        };
    }
    let nobody = || Implementation {
        name: Claim::UNKNOWN.into(),
        version: Claim::UNKNOWN.into(),
        revision: None,
    };
    let is_the_reference =
        claims.is_some_and(|claims| claims.implementation.name == REFERENCE_NAME);
    let claim = Claim {
        profile: profile.name.clone(),
        revision: profile.revision,
        subject: if options.adapter.is_some() && !is_the_reference {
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
        delivery: Delivery::of(runs().map(|run| run.delivery), &results),
        environment,
        specification: corpus.specification_of(profile).clone(),
        suite: Suite {
            version: env!("CARGO_PKG_VERSION").into(),
            corpus_digest: corpus.digest().to_owned(),
            released_corpus: steward.is_some() || crate::corpus::is_released(corpus.digest()),
            steward,
        },
        started_at: attempt.started_at,
        problem,
    };
    Report::new(
        claim,
        results,
        corpus.clauses_of(profile).cloned().collect(),
        rulings,
    )
}
