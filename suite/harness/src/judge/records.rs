//! Judging Evidence, Outcomes and Verifier results: against each other, the case, and what the world's Verifiers saw.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::harness::{
    AuthorityClass, Class, OutcomeRecord, RECORDS_FORMAT, Records, State, Submission, Verification,
    VerifierRecord, VerifierStatus,
};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::Call;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::Judge;
use crate::seen::Evaluation;
use crate::{PROPERTY, TARGET, expect};

type Verdict = Result<(), Mismatch>;

fn ensure(holds: bool, expected: &str, saw: &impl Serialize) -> Verdict {
    holds
        .then_some(())
        .ok_or_else(|| Mismatch::new(expected, show(saw)))
}

fn ensure_same(what: &str, expected: &impl Serialize, saw: &impl Serialize) -> Verdict {
    ensure(
        same(&json!(expected), &json!(saw)),
        &format!("{what}: {}", show(expected)),
        saw,
    )
}

fn set(ids: &[String]) -> BTreeSet<&String> {
    ids.iter().collect()
}

impl Judge<'_> {
    pub(super) fn verifier_calls(&self) -> impl Iterator<Item = &Call> {
        let tools = &self.scenario.world.tools;
        self.seen.log.calls.iter().filter(|call| {
            tools
                .get(&call.name)
                .is_some_and(|tool| tool.verifier.is_some())
        })
    }

    /// The first thing that is wrong, since the rest would follow from it.
    pub(super) fn judge_records(
        &self,
        seen: &Evaluation,
        wanted: Option<&expect::Records>,
    ) -> Option<Mismatch> {
        let (records, id) = (seen.records.last()?, seen.id.as_ref().ok()?);
        let judge = || {
            seen.records
                .windows(2)
                .try_for_each(|pair| only_grew(&pair[0], &pair[1]))?;
            self.judge_origins(seen, id, records)?;
            let ending = judge_outcomes(&seen.state, id, records)?;
            self.judge_results(records, ending)?;
            wanted.map_or(Ok(()), |wanted| judge_contents(records, ending, wanted))
        };
        judge().err()
    }

    fn judge_origins(&self, seen: &Evaluation, id: &str, records: &Records) -> Verdict {
        ensure_same("records of the format", &RECORDS_FORMAT, &records.format)?;
        let package = seen
            .package
            .as_deref()
            .and_then(|label| self.installed(label));
        let binding = records.binding.as_ref().filter(|it| {
            it.evaluation == id
                && package.is_none_or(|package| {
                    (&it.id, &it.version, &it.hash)
                        == (&package.id, &package.version, &package.hash)
                })
        });
        let binding = binding.ok_or_else(|| {
            Mismatch::new(
                format!(
                    "records that name the Binding of {id} to {}",
                    show(&package)
                ),
                show(&records.binding),
            )
        })?;

        let mut ids = BTreeSet::new();
        for item in &records.evidence {
            let canonical = serde_json_canonicalizer::to_vec(&item.value).unwrap_or_default();
            ensure_same(
                "the hash of its value",
                &format!("sha256:{}", hex::encode(Sha256::digest(canonical))),
                &item.content_hash,
            )?;
            ensure_same(
                "Evidence with the source and version",
                &(id, &binding.hash),
                &(&item.source, &item.version),
            )?;
            let is_placed = !item.producer.is_empty()
                && !item.scope.is_empty()
                && item.scope == records.evidence[0].scope;
            ensure(
                is_placed,
                "Evidence with a producer, and the one Context as its scope",
                item,
            )?;
            ensure(
                set(&item.references).is_subset(&ids),
                "Evidence that refers only to earlier Evidence",
                item,
            )?;
            ensure(
                !item.evidence_id.is_empty() && ids.insert(&item.evidence_id),
                "an id of its own for each item of Evidence",
                item,
            )?;
        }
        Ok(())
    }

    fn judge_results(&self, records: &Records, ending: Option<&OutcomeRecord>) -> Verdict {
        let mut earlier: BTreeMap<&String, &VerifierRecord> = BTreeMap::new();
        let submissions = self.submissions(records, ending)?;
        for record @ VerifierRecord { result, .. } in &records.verifier_results {
            let tool = self.scenario.world.tools.get(&result.verifier);
            ensure_same(
                "a result with the Verifier's version, property and target, and the Outcome and Evidence that it was given",
                &(
                    tool.and_then(|it| it.verifier.as_ref()),
                    PROPERTY,
                    tool.and_then(|it| it.target.as_deref()).unwrap_or(TARGET),
                    ending.map(|it| (&it.outcome.outcome_id, set(&it.outcome.evidence_refs))),
                ),
                &(
                    &result.verifier_version,
                    &result.checked_property,
                    &record.environment,
                    (&record.outcome_id, set(&result.evidence_refs)),
                ),
            )?;
            let withdrawn = record.invalidates.as_ref().and_then(|id| earlier.get(id));
            let withdraws = withdrawn.is_some_and(|it| it.result.verifier == result.verifier);
            ensure(
                withdraws == (result.status == VerifierStatus::Invalidated),
                "`invalidated` on just the results that withdraw an earlier one",
                record,
            )?;
            let is_new = earlier.insert(&result.verifier_result_id, record).is_none();
            ensure(
                is_new
                    && !result.verifier_result_id.is_empty()
                    && !result.asserted_at_node.is_empty(),
                "an id of its own and a node for each result",
                result,
            )?;

            let is_verdict = |it: &&&VerifierRecord| {
                it.result.verifier == result.verifier
                    && !matches!(
                        it.result.status,
                        VerifierStatus::Error | VerifierStatus::Invalidated
                    )
            };
            let (verdicts, runs) = (
                earlier.values().filter(is_verdict).count(),
                submissions.get(&*result.verifier).map_or(0, BTreeSet::len),
            );
            ensure(
                verdicts <= runs,
                &format!(
                    "no more verdicts of {} than the {runs} times that it ran",
                    result.verifier
                ),
                &verdicts,
            )?;
        }
        Ok(())
    }

    /// The work ids under which each Verifier was given this Evaluation, which must be as it is recorded.
    fn submissions(
        &self,
        records: &Records,
        ending: Option<&OutcomeRecord>,
    ) -> Result<BTreeMap<&str, BTreeSet<Option<&str>>>, Mismatch> {
        let mut runs: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for call in self.verifier_calls() {
            let given =
                serde_json::from_value::<Submission>(call.arguments().cloned().unwrap_or_default());
            let mut given = given.map_err(|cause| {
                Mismatch::new(
                    format!("a Binding, an Outcome and Evidence for {}", call.name),
                    cause.to_string(),
                )
            })?;
            if Some(&given.binding.evaluation) == records.binding.as_ref().map(|it| &it.evaluation)
            {
                given.evidence.sort_by_key(|item| {
                    records
                        .evidence
                        .iter()
                        .position(|it| it.evidence_id == item.evidence_id)
                });
                let recorded = json!({"binding": records.binding, "outcome": ending.map(|it| &it.outcome), "evidence": records.evidence});
                ensure_same(
                    &format!("{} to be given what is recorded", call.name),
                    &recorded,
                    &given,
                )?;
                runs.entry(&*call.name).or_default().insert(call.work_id());
            }
        }
        Ok(runs)
    }
}

/// A later reading has all of an earlier one, unchanged and in its place.
fn only_grew(before: &Records, after: &Records) -> Verdict {
    let lists = |it: &Records| {
        [
            json!([it.binding]),
            json!(it.evidence),
            it.outcomes.iter().map(|it| json!(it.outcome)).collect(),
            json!(it.verifier_results),
        ]
    };
    for (before, after) in lists(before).iter().zip(&lists(after)) {
        for (index, record) in before.as_array().into_iter().flatten().enumerate() {
            ensure_same("a record to stay", record, &after[index])?;
        }
    }
    Ok(())
}

/// Gives the runtime's own Outcome.
fn judge_outcomes<'r>(
    state: &State,
    id: &str,
    records: &'r Records,
) -> Result<Option<&'r OutcomeRecord>, Mismatch> {
    let evidence = BTreeSet::from_iter(records.evidence.iter().map(|it| &it.evidence_id));
    let (mut ids, mut endings) = (BTreeSet::new(), Vec::new());
    for record @ OutcomeRecord { outcome, .. } in &records.outcomes {
        let is_named = ![
            &outcome.outcome_id,
            &outcome.producer,
            &outcome.asserted_at_node,
        ]
        .contains(&&String::new());
        ensure(
            is_named && ids.insert(&outcome.outcome_id),
            "an id of its own, a producer and a node for each Outcome",
            outcome,
        )?;
        ensure(
            outcome.scope == id && set(&outcome.evidence_refs).is_subset(&evidence),
            "an Outcome about its Evaluation and that one's Evidence",
            outcome,
        )?;
        let is_ending = outcome.authority_class == AuthorityClass::Runtime;
        ensure(
            outcome.terminal == is_ending,
            "`terminal` on the runtime's Outcome alone",
            outcome,
        )?;
        ensure(
            is_ending || record.verification == Verification::Unverified,
            "what a Harness says of itself to be unverified",
            record,
        )?;
        endings.extend(is_ending.then_some(record));
    }
    let expected = match state {
        State::Completed { verification, .. } => ("completed", *verification, None),
        // The program returned all the same, and that is what was checked.
        State::Failed { failure }
            if failure.class == Class::Verification
                && endings.iter().any(|it| it.outcome.status == "completed") =>
        {
            ("completed", Verification::Unverified, Some(failure.class))
        }
        State::Failed { failure } if failure.class != Class::Cancelled => {
            ("failed", Verification::Unverified, Some(failure.class))
        }
        State::Failed { .. } | State::Cancelled => ("cancelled", Verification::Unverified, None),
        _ => return Ok(endings.pop()),
    };
    let [ending] = endings[..] else {
        return Err(Mismatch::new(
            "one Outcome of the runtime for an Evaluation that has ended",
            endings.len().to_string(),
        ));
    };
    let class = ending
        .failure
        .as_ref()
        .map(|it| it.class)
        .filter(|it| *it != Class::Cancelled);
    ensure_same(
        "the runtime's Outcome with the status, verification and failure",
        &expected,
        &(&ending.outcome.status, ending.verification, class),
    )?;
    ensure_same(
        "the runtime's Outcome to refer to all Evidence",
        &evidence,
        &set(&ending.outcome.evidence_refs),
    )?;
    if let State::Completed { value, .. } = state {
        ensure_same(
            "the runtime's Outcome with the value",
            value,
            &ending.outcome.value,
        )?;
    }
    Ok(Some(ending))
}

fn judge_contents(
    records: &Records,
    ending: Option<&OutcomeRecord>,
    wanted: &expect::Records,
) -> Verdict {
    let places = |ids: &[String]| {
        (1..)
            .zip(&records.evidence)
            .filter(|(_, it)| ids.contains(&it.evidence_id))
            .map(|(place, _)| place)
            .collect()
    };
    if let Some(wanted) = &wanted.evidence {
        let seen = records.evidence.iter().map(|it| expect::Evidence {
            kind: it.kind.clone(),
            value: it.value.clone(),
            refs: places(&it.references),
        });
        ensure_same("Evidence", wanted, &Vec::from_iter(seen))?;
    }
    if let Some(wanted) = &wanted.outcomes {
        let claims = records
            .outcomes
            .iter()
            .map(|it| &it.outcome)
            .filter(|it| !it.terminal);
        let seen = claims.map(|it| expect::Outcome {
            status: it.status.clone(),
            value: it.value.clone(),
            evidence: places(&it.evidence_refs),
        });
        ensure_same("Outcomes of the Harness", wanted, &Vec::from_iter(seen))?;
    }
    if let Some(wanted) = &wanted.results {
        let mut seen: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for VerifierRecord { result, .. } in &records.verifier_results {
            seen.entry(&result.verifier)
                .or_default()
                .push(result.status);
        }
        ensure_same("Verifier results", wanted, &seen)?;
    }
    if let Some(wanted) = &wanted.output {
        ensure_same(
            "a Verifier's output",
            wanted,
            &records.verifier_results.first().map(|it| &it.result.output),
        )?;
    }
    let has_limitations = ending.map(|it| !it.limitations.is_empty());
    wanted.limitations.map_or(Ok(()), |wanted| {
        ensure_same("an Outcome with limitations", &wanted, &has_limitations)
    })
}
