//! Judging Evidence, Outcomes and Verifier results: against each other, the case, and what the world's Verifiers saw.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::harness::{
    AuthorityClass, Binding, Class, Evidence, Outcome, OutcomeRecord, RECORDS_FORMAT, Records,
    State, Submission, Verification, VerifierRecord, VerifierStatus,
};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::run::Run;
use crate::observed::Evaluation;
use crate::scenario::{PROPERTY, TARGET, expect};

/// The first thing that is wrong, since the rest would follow from it.
type Judged<T = ()> = Result<T, Mismatch>;

fn ensure(holds: bool, expected: &str, saw: &impl Serialize) -> Judged {
    match holds {
        true => Ok(()),
        false => Err(Mismatch::new(expected, show(saw))),
    }
}

fn ensure_same(what: &str, wanted: &impl Serialize, saw: &impl Serialize) -> Judged {
    let holds = same(&json!(wanted), &json!(saw));
    ensure(holds, &format!("{what}: {}", show(wanted)), saw)
}

fn set(ids: &[String]) -> BTreeSet<&String> {
    ids.iter().collect()
}

pub(super) fn judge_records(
    run: Run<'_>,
    found: &Evaluation,
    wanted: Option<&expect::Records>,
) -> Judged {
    let (Some(records), Ok(id)) = (found.records.last(), &found.id) else {
        return Ok(());
    };
    for pair in found.records.windows(2) {
        judge_growth(&pair[0], &pair[1])?;
    }
    ensure_same("records of the format", &RECORDS_FORMAT, &records.format)?;
    let binding = judge_binding(run, found, id, records)?;
    judge_evidence(&records.evidence, binding)?;
    let ending = judge_outcomes(&found.state, id, records)?;
    let outcome = ending.map(|record| &record.outcome);
    let runs = judge_submissions(run, records, binding, outcome)?;
    judge_results(run, records, outcome, &runs)?;
    wanted.map_or(Ok(()), |wanted| judge_contents(records, ending, wanted))
}

/// A later reading has all of an earlier one, unchanged and in its place.
fn judge_growth(before: &Records, after: &Records) -> Judged {
    fn stays<T: Serialize>(before: &[T], after: &[T]) -> Judged {
        let mut pairs = before.iter().enumerate();
        pairs.try_for_each(|(at, record)| ensure_same("a record to stay", record, &after.get(at)))
    }
    fn outcomes(records: &Records) -> Vec<&Outcome> {
        Vec::from_iter(records.outcomes.iter().map(|record| &record.outcome))
    }
    stays(&[&before.binding], &[&after.binding])?;
    stays(&before.evidence, &after.evidence)?;
    stays(&outcomes(before), &outcomes(after))?;
    stays(&before.verifier_results, &after.verifier_results)
}

fn judge_binding<'r>(
    run: Run<'_>,
    found: &Evaluation,
    id: &str,
    records: &'r Records,
) -> Judged<&'r Binding> {
    let label = found.package.as_ref();
    let package = label.and_then(|label| run.facts.installed(label));
    let identity = package.map(|package| [&package.id, &package.version, &package.hash]);
    let is_right = |binding: &&Binding| {
        let bound = [&binding.id, &binding.version, &binding.hash];
        binding.evaluation == id && identity.is_none_or(|identity| identity == bound)
    };
    records.binding.as_ref().filter(is_right).ok_or_else(|| {
        let package = show(&package);
        let expected = format!("records that name the Binding of {id} to {package}");
        Mismatch::new(expected, show(&records.binding))
    })
}

fn judge_evidence(evidence: &[Evidence], binding: &Binding) -> Judged {
    let (origin, mut ids) = ((&binding.evaluation, &binding.hash), BTreeSet::new());
    for item in evidence {
        let canonical = serde_json_canonicalizer::to_vec(&item.value).unwrap_or_default();
        let hash = format!("sha256:{}", hex::encode(Sha256::digest(canonical)));
        ensure_same("the hash of its value", &hash, &item.content_hash)?;
        let found = (&item.source, &item.version);
        ensure_same("Evidence with the source and version", &origin, &found)?;
        let has_scope = !item.scope.is_empty() && item.scope == evidence[0].scope;
        let expected = "Evidence with a producer, and the one Context as its scope";
        ensure(has_scope && !item.producer.is_empty(), expected, item)?;
        let looks_back = set(&item.references).is_subset(&ids);
        let expected = "Evidence that refers only to earlier Evidence";
        ensure(looks_back, expected, item)?;
        let is_new = !item.evidence_id.is_empty() && ids.insert(&item.evidence_id);
        ensure(is_new, "an id of its own for each item of Evidence", item)?;
    }
    Ok(())
}

/// Gives the runtime's own Outcome.
fn judge_outcomes<'r>(
    state: &State,
    id: &str,
    records: &'r Records,
) -> Judged<Option<&'r OutcomeRecord>> {
    let evidence = BTreeSet::from_iter(records.evidence.iter().map(|item| &item.evidence_id));
    let (mut ids, mut endings) = (BTreeSet::new(), Vec::new());
    for record @ OutcomeRecord { outcome, .. } in &records.outcomes {
        let (own_id, node) = (&outcome.outcome_id, &outcome.asserted_at_node);
        let names = [own_id, &outcome.producer, node];
        let is_named = !names.contains(&&String::new()) && ids.insert(own_id);
        let expected = "an id of its own, a producer and a node for each Outcome";
        ensure(is_named, expected, outcome)?;
        let is_own = outcome.scope == id && set(&outcome.evidence_refs).is_subset(&evidence);
        let expected = "an Outcome about its Evaluation and that one's Evidence";
        ensure(is_own, expected, outcome)?;
        let is_ending = outcome.authority_class == AuthorityClass::Runtime;
        let expected = "`terminal` on the runtime's Outcome alone";
        ensure(outcome.terminal == is_ending, expected, outcome)?;
        let is_unverified = record.verification == Verification::Unverified;
        let expected = "what a Harness says of itself to be unverified";
        ensure(is_ending || is_unverified, expected, record)?;
        endings.extend(is_ending.then_some(record));
    }
    let has_returned = endings
        .iter()
        .any(|ending| ending.outcome.status == "completed");
    let wanted = match state {
        State::Completed { verification, .. } => ("completed", *verification, None),
        // The program returned all the same, and that is what was checked.
        State::Failed { failure } if failure.class == Class::Verification && has_returned => {
            ("completed", Verification::Unverified, Some(failure.class))
        }
        State::Failed { failure } if failure.class != Class::Cancelled => {
            ("failed", Verification::Unverified, Some(failure.class))
        }
        State::Failed { .. } | State::Cancelled => ("cancelled", Verification::Unverified, None),
        _ => return Ok(endings.pop()),
    };
    let [ending @ OutcomeRecord { outcome, .. }] = endings[..] else {
        let expected = "one Outcome of the runtime for an Evaluation that has ended";
        return Err(Mismatch::new(expected, endings.len().to_string()));
    };
    let class = ending.failure.as_ref().map(|failure| failure.class);
    let class = class.filter(|class| *class != Class::Cancelled);
    let what = "the runtime's Outcome with the status, verification and failure";
    let found = (&outcome.status, ending.verification, class);
    ensure_same(what, &wanted, &found)?;
    let what = "the runtime's Outcome to refer to all Evidence";
    ensure_same(what, &evidence, &set(&outcome.evidence_refs))?;
    if let State::Completed { value, .. } = state {
        let what = "the runtime's Outcome with the value";
        ensure_same(what, value, &outcome.value)?;
    }
    Ok(Some(ending))
}

/// The work ids under which each Verifier was given an Evaluation.
type VerifierRuns<'a> = BTreeMap<&'a str, BTreeSet<Option<&'a str>>>;

/// What each Verifier was given of this Evaluation must be as it is recorded.
fn judge_submissions<'a>(
    run: Run<'a>,
    records: &Records,
    binding: &Binding,
    outcome: Option<&Outcome>,
) -> Judged<VerifierRuns<'a>> {
    let (evidence, mut runs) = (&records.evidence, VerifierRuns::new());
    let place = |item: &Evidence| {
        let mut ids = evidence.iter().map(|own| &own.evidence_id);
        ids.position(|id| *id == item.evidence_id)
    };
    for call in run.verifier_calls() {
        let name = &*call.name;
        let given = Submission::deserialize(call.arguments().unwrap_or(&Value::Null));
        let expected = format!("a Binding, an Outcome and Evidence for {name}");
        let mut given = given.map_err(|cause| Mismatch::new(expected, cause.to_string()))?;
        if given.binding.evaluation == binding.evaluation {
            given.evidence.sort_by_key(place);
            let recorded = json!({"binding": binding, "outcome": outcome, "evidence": evidence});
            let what = format!("{name} to be given what is recorded");
            ensure_same(&what, &recorded, &given)?;
            runs.entry(name).or_default().insert(call.work_id());
        }
    }
    Ok(runs)
}

fn judge_results(
    run: Run<'_>,
    records: &Records,
    outcome: Option<&Outcome>,
    runs: &VerifierRuns<'_>,
) -> Judged {
    use VerifierStatus::{Error, Invalidated};
    // The Verifier of each result so far, by the result's id, and how many verdicts each Verifier has given.
    let (mut earlier, mut verdicts) = (BTreeMap::new(), BTreeMap::new());
    for record @ VerifierRecord { result, .. } in &records.verifier_results {
        let (name, id) = (&*result.verifier, &result.verifier_result_id);
        let tool = run.case.world.tools.get(name);
        ensure_same(
            "a result with the Verifier's version, property and target, and the Outcome and Evidence that it was given",
            &(
                tool.and_then(|tool| tool.verifier.as_ref()),
                PROPERTY,
                tool.and_then(|tool| tool.target.as_deref())
                    .unwrap_or(TARGET),
                outcome.map(|outcome| (&outcome.outcome_id, set(&outcome.evidence_refs))),
            ),
            &(
                &result.verifier_version,
                &result.checked_property,
                &record.environment,
                (&record.outcome_id, set(&result.evidence_refs)),
            ),
        )?;
        let mut withdrawn = record.invalidates.iter();
        let withdraws = withdrawn.any(|id| earlier.get(id) == Some(&name));
        let is_marked = result.status == Invalidated;
        let expected = "`invalidated` on just the results that withdraw an earlier one";
        ensure(withdraws == is_marked, expected, record)?;
        let is_new = !id.is_empty() && earlier.insert(id, name).is_none();
        let has_node = !result.asserted_at_node.is_empty();
        let expected = "an id of its own and a node for each result";
        ensure(is_new && has_node, expected, result)?;

        let count = verdicts.entry(name).or_insert(0);
        *count += usize::from(!matches!(result.status, Error | Invalidated));
        let times = runs.get(name).map_or(0, BTreeSet::len);
        let expected = format!("no more verdicts of {name} than the {times} times that it ran");
        ensure(*count <= times, &expected, count)?;
    }
    Ok(())
}

fn judge_contents(
    records: &Records,
    ending: Option<&OutcomeRecord>,
    wanted: &expect::Records,
) -> Judged {
    let places = |ids: &[String]| {
        let numbered = (1..).zip(&records.evidence);
        let named = numbered.filter(|(_, item)| ids.contains(&item.evidence_id));
        named.map(|(place, _)| place).collect()
    };
    if let Some(wanted) = &wanted.evidence {
        let found = records.evidence.iter().map(|item| expect::Evidence {
            kind: item.kind.clone(),
            value: item.value.clone(),
            refs: places(&item.references),
        });
        ensure_same("Evidence", wanted, &Vec::from_iter(found))?;
    }
    if let Some(wanted) = &wanted.outcomes {
        let outcomes = records.outcomes.iter().map(|record| &record.outcome);
        let claims = outcomes.filter(|outcome| !outcome.terminal);
        let found = claims.map(|claim| expect::Outcome {
            status: claim.status.clone(),
            value: claim.value.clone(),
            evidence: places(&claim.evidence_refs),
        });
        ensure_same("Outcomes of the Harness", wanted, &Vec::from_iter(found))?;
    }
    let mut results = records.verifier_results.iter().map(|record| &record.result);
    if let Some(wanted) = &wanted.results {
        let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for result in results.clone() {
            let statuses = found.entry(&result.verifier).or_default();
            statuses.push(result.status);
        }
        ensure_same("Verifier results", wanted, &found)?;
    }
    if let Some(wanted) = &wanted.output {
        let found = results.next().map(|result| &result.output);
        ensure_same("a Verifier's output", wanted, &found)?;
    }
    if let Some(wanted) = &wanted.limitations {
        let found = ending.map(|ending| !ending.limitations.is_empty());
        ensure_same("an Outcome with limitations", wanted, &found)?;
    }
    Ok(())
}
