//! Checking the protocol alone, with no judgement of the implementation.

use std::collections::BTreeSet;

use harnesscheck_corpus::{Corpus, Profile};
use harnesscheck_protocol::{Initialized, Method, VERSION};
use harnesscheck_reports::{CaseResult, Outcome, show};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::adapter::Adapter;
use crate::candidate::Candidate;
use crate::error::CaseError;
use crate::family::AnyFamily;
use crate::job::Job;
use crate::launcher::{Launcher, Limit};
use crate::trace::Trace;

/// One thing that the protocol asks of an adapter.
#[derive(Debug)]
pub struct Probe {
    pub what: String,
    pub finding: Finding,
    /// The end of the adapter's stderr.
    pub stderr: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    Holds,
    /// What to mend.
    Broken(String),
    /// Why it could not be judged.
    Untried(String),
}

/// How many of a profile's cases are tried, while the adapter says that it does not support them.
const MOST_CASES: usize = 4;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Unknown {}

impl Method for Unknown {
    const NAME: &'static str = "harnesscheck/no_such_method";
    type Result = Value;
}

/// What a later runner might send.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Newer {
    protocol_version: u32,
    added_later: bool,
}

impl Method for Newer {
    const NAME: &'static str = "initialize";
    type Result = Initialized;
}

/// Tries each thing in turn, and a case of each of `profiles` or, with none, of those that the adapter supports. An adapter that cannot be started at all is an error.
pub fn smoke(
    launcher: &Launcher,
    corpus: &Corpus,
    profiles: &[&Profile],
    families: &[&dyn AnyFamily],
) -> Result<Vec<Probe>, CaseError> {
    let mut probes = Vec::new();
    let mut report = |what: &str, problem: Option<String>, stderr| {
        probes.push(Probe {
            what: what.to_owned(),
            finding: problem.map_or(Finding::Holds, Finding::Broken),
            stderr,
        });
    };
    let candidate = match Candidate::meet(launcher.clone()) {
        Ok(candidate) => candidate,
        Err((error, _)) if error.is_the_machines() => return Err(error),
        Err((error, stderr)) => {
            report("answers initialize", Some(describe(error)), stderr);
            return Ok(probes);
        }
    };
    report("answers initialize", None, String::new());
    let problem = strange_claims(&candidate, corpus);
    report("claims what the profiles know", problem, String::new());

    let (mut adapter, trace) = (Adapter::spawn(launcher, "")?, Trace::new(false));
    let newer = Newer {
        protocol_version: VERSION,
        added_later: true,
    };
    let again = adapter.call(&newer, Limit::Start, &trace);
    let recognised = again.and_then(|claims| candidate.recognise(&claims));
    let what = "says the same in a second process, and ignores a field that it does not know";
    report(what, recognised.err().map(describe), adapter.take_stderr());
    drop(adapter);

    let mut adapter = Adapter::spawn(launcher, "")?;
    let initialized = adapter.initialize(&trace);
    let problem = match initialized.and_then(|_| adapter.call(&Unknown {}, Limit::Answer, &trace)) {
        Err(CaseError::Unsupported(_)) => None,
        Ok(result) => Some(format!("it gave the result {}", show(&result))),
        Err(error) => Some(describe(error)),
    };
    let what = "answers an unknown method with the error -32601";
    report(what, problem, adapter.take_stderr());
    let problem = (!adapter.dismiss()).then(|| "it was still running, and was killed".to_owned());
    report("exits when its stdin closes", problem, String::new());

    for profile in profiles {
        let result = try_profile(profile, &candidate, corpus, families)?;
        probes.extend(result.map(|result| probe(profile, result, true)));
    }
    for family in candidate
        .claims
        .families
        .keys()
        .filter(|_| profiles.is_empty())
    {
        // An adapter names no profile, so it is taken to support those in which it gives an answer.
        let mut tried = Vec::new();
        for profile in corpus
            .profiles_of(family)
            .filter(|profile| profile.extends.is_empty())
        {
            let result = try_profile(profile, &candidate, corpus, families)?;
            tried.extend(result.map(|result| (profile, result)));
        }
        let has_answered =
            |result: &CaseResult| matches!(result.outcome, Outcome::Passed | Outcome::Failed);
        let supports_one = tried.iter().any(|(_, result)| has_answered(result));
        probes.extend(tried.into_iter().map(|(profile, result)| {
            let is_meant = !supports_one && result.outcome == Outcome::Errored;
            probe(profile, result, is_meant)
        }));
    }
    if launcher.is_interrupted() {
        return Err(CaseError::Interrupted);
    }
    Ok(probes)
}

/// The result of the profile's smallest plain case that the adapter supports, or else of its smallest.
fn try_profile(
    profile: &Profile,
    candidate: &Candidate,
    corpus: &Corpus,
    families: &[&dyn AnyFamily],
) -> Result<Option<CaseResult>, CaseError> {
    let support = candidate
        .support(&profile.family)
        .cloned()
        .unwrap_or_default();
    let parents = Vec::from_iter(
        corpus
            .profiles_of(&profile.family)
            .filter(|other| profile.extends.contains(&other.name)),
    );
    let mut plain = Vec::from_iter(corpus.cases_of(profile).filter(|case| {
        case.is_required_of(&support) && !case.is_negative() && case.limits.is_empty()
    }));
    plain.sort_by_cached_key(|case| {
        let is_inherited = parents.iter().any(|parent| parent.includes(case));
        (is_inherited, case.size())
    });
    // Cases of one file mostly need the same methods.
    let mut files = BTreeSet::new();
    let quick = plain
        .iter()
        .filter(|case| !case.kills() && case.waits().is_zero());
    let mut skipped = None;
    for case in quick
        .filter(|case| files.insert(&case.file))
        .take(MOST_CASES)
    {
        let result = Job::new(candidate, families).run(case, false).result;
        match result.outcome {
            Outcome::NotRun => return Err(CaseError::Machine(result.message.unwrap_or_default())),
            Outcome::Skipped => skipped = skipped.or(Some(result)),
            _ => return Ok(Some(result)),
        }
    }
    Ok(skipped)
}

/// Getting no answer is a fault only if the adapter `is_meant` for the profile.
fn probe(profile: &Profile, result: CaseResult, is_meant: bool) -> Probe {
    let problem = result
        .message
        .map(|message| with_line(message, result.stray_line.as_deref()));
    Probe {
        what: format!(
            "keeps to the protocol in {}, a case of {}",
            result.id, profile.name
        ),
        finding: match problem {
            None => Finding::Holds,
            Some(problem) if is_meant => Finding::Broken(problem),
            Some(problem) => Finding::Untried(problem),
        },
        stderr: result.stderr.unwrap_or_default(),
    }
}

fn describe(error: CaseError) -> String {
    with_line(error.to_string(), error.stray_line())
}

fn with_line(message: String, stray_line: Option<&str>) -> String {
    match stray_line {
        Some(line) => format!("{message}. The line was: {line}"),
        None => message,
    }
}

/// A misspelt name would only make cases be skipped.
fn strange_claims(candidate: &Candidate, corpus: &Corpus) -> Option<String> {
    let (mut problems, families) = (Vec::new(), &candidate.claims.families);
    let mut compare = |what: &str, claimed: Vec<&String>, known: BTreeSet<&String>| {
        let names = Vec::from_iter(known.iter().map(|name| name.as_str())).join(", ");
        let names = if names.is_empty() { "none" } else { &names };
        for name in claimed.iter().filter(|name| !known.contains(*name)) {
            problems.push(format!("there is no {what} `{name}`; there are {names}"));
        }
    };
    let known = corpus.profiles().iter().map(|profile| &profile.family);
    compare("family", families.keys().collect(), known.collect());
    for (family, support) in families {
        let (mut features, mut limits) = (BTreeSet::new(), BTreeSet::new());
        for profile in corpus.profiles_of(family) {
            features.extend(profile.features.keys());
            limits.extend(profile.limits.keys());
        }
        let claimed = support.features.iter().collect();
        compare(&format!("{family} feature"), claimed, features);
        let claimed = support.limits.keys().collect();
        compare(&format!("{family} limit"), claimed, limits);
    }
    if families.is_empty() {
        problems.push("`families` is empty, so every case would be skipped".to_owned());
    }
    (!problems.is_empty()).then(|| problems.join("\n"))
}
