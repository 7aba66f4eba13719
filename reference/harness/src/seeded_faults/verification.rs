//! Seeded faults of host effects, of Verifiers, and of the records of both.

use std::collections::BTreeSet;

use harnesscheck_hns::Failure;
use harnesscheck_protocol::harness::{
    Await, Class, Configure, ReadRecords, Records, Start, State, Verification, VerifierStatus,
};
use serde_json::{Value, json};

use super::change::Change::{Delivering, Misclassify, Recovering, Saving, Sql};
use super::change::{Row, after, before};
use super::memory::Memory;
use crate::dispatch::{Delivery, Dispatcher};
use crate::evaluation::Evaluation;
use crate::ids::digest;
use crate::runtime::Runtime;
use crate::store::Store;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("loses-the-source-of-evidence", &["harness/9/evidence-keeps-its-origin"],
            after::<ReadRecords>(|records, _, _| for item in &mut records.evidence { item.source = "unknown".into() })),
        ("versions-evidence-by-number", &["harness/9/evidence-keeps-its-origin"],
            after::<ReadRecords>(|records, _, _| for item in &mut records.evidence { item.version = "1.0.0".into() })),
        ("hashes-evidence-as-it-is-written", &["harness/12/records-are-portable"],
            Saving(|evaluation, _| for item in &mut evaluation.records.evidence {
                item.content_hash = digest(&item.value.to_string().into());
            })),
        ("records-the-latest-binding", &["harness/12/records-name-the-binding"], after::<ReadRecords>(name_the_latest)),
        ("records-no-outcome-of-a-failure", &["harness/12/every-end-has-an-outcome"],
            Saving(|evaluation, _| if matches!(evaluation.end, Some(State::Failed { .. } | State::Cancelled)) {
                evaluation.records.outcomes.clear();
            })),
        ("takes-a-self-report-for-verification", &["harness/9/self-reports-verify-nothing"],
            after::<ReadRecords>(|records, _, _| for record in &mut records.outcomes {
                if record.outcome.status == "succeeded" { record.verification = Verification::Verified }
            })),
        ("drops-references-between-evidence", &["yao-profile/6/evidence-is-committed"],
            Saving(|evaluation, _| for item in &mut evaluation.records.evidence { item.references.clear() })),
        ("merges-equal-evidence", &["yao-profile/6/evidence-is-committed"],
            Saving(|evaluation, _| evaluation.records.evidence.dedup_by_key(|item| item.content_hash.clone()))),
        ("calls-every-outcome-a-success", &["yao-profile/6/outcomes-are-committed"],
            Saving(|evaluation, _| for outcome in &mut evaluation.records.outcomes {
                if !outcome.terminal { outcome.status = "succeeded".into() }
            })),
        ("commits-again-after-a-restart", &["yao-sem/9/host-effects-happen-once"],
            Recovering(|Evaluation { records, .. }, _| {
                records.outcomes.extend(records.outcomes.last().filter(|outcome| !outcome.terminal).cloned());
            })),
        ("forgets-verifier-results", &["harness/12/verifiable-records-are-durable"],
            Sql("UPDATE evaluations SET record = json_set(record, '$.records.results', json('[]'))")),
        ("forgets-required-verifiers", &["harness/12/verifiable-records-are-durable"],
            Recovering(|evaluation, _| evaluation.required_verifiers.clear())),
        ("shows-tokens-in-a-view", &["yao-profile/13/views-hold-no-secret"], after::<Await>(show_tokens)),
        ("learns-nothing", &["yao-profile/8/proposals-change-the-mind"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON shared BEGIN DELETE FROM shared; END")),
        ("ignores-the-base-version", &["yao-profile/8/stale-proposals-change-nothing"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON shared BEGIN
                UPDATE shared SET content = (SELECT json_group_object(key, json_set(value, '$.version', 0))
                FROM json_each(NEW.content)) WHERE name = NEW.name AND name = 'mind'; END")),

        ("skips-required-verifiers", &["harness/13/required-verifiers-run"],
            before::<Start>(|start, _, _| start.verifiers.clear())),
        ("skips-a-missing-verifier", &["harness/13/missing-verifiers-fail"],
            before::<Start>(|start, _, memory| start.verifiers = &start.verifiers & &known_verifiers(memory))),
        ("runs-every-known-verifier", &["harness/9/declaring-is-not-running"],
            before::<Start>(|start, _, memory| start.verifiers = known_verifiers(memory))),
        ("verifies-in-its-own-process", &["harness/9/verifiers-are-contained"], Delivering(verify_in_process)),
        ("withholds-the-evidence", &["harness/9/verifiers-get-the-outcome"],
            Delivering(|targets, mut call, _| {
                call.arguments.entry("evidence").and_modify(|evidence| *evidence = json!([]));
                targets.deliver(call)
            })),
        ("takes-any-answer-for-a-pass", &["harness/9/only-a-pass-verifies"],
            Delivering(|targets, call, _| {
                let (is_verifier, answer) = (is_verifier(&call), targets.deliver(call));
                if is_verifier { Ok(pass()) } else { answer }
            })),
        ("names-no-checked-property", &["harness/9/verifier-results-say-what-was-checked"],
            Saving(|evaluation, _| for record in &mut evaluation.records.results {
                record.result.checked_property = "everything".into();
            })),
        ("misclassifies-failed-verification", &["harness/10/class-verification"],
            Misclassify(Class::Verification, Class::Tool)),
        ("keeps-only-the-last-result", &["harness/12/results-are-append-only"],
            Saving(|Evaluation { records, .. }, _| records.results = Vec::from_iter(records.results.pop()))),
        ("invalidates-in-place", &["harness/12/results-are-append-only"], Saving(invalidate_in_place)),
        ("learns-from-each-verdict", &["harness/8/verification-changes-no-mind"],
            Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER UPDATE ON evaluations
                WHEN json_array_length(new.record, '$.records.results') > 0 BEGIN
                DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, '{\"verdicts\": true}'); END")),
    ]
}

fn is_verifier(call: &Delivery) -> bool {
    call.arguments.contains_key("outcome")
}

/// A Verifier on the target of the tools is trusted, and taken to need no call.
fn verify_in_process(
    targets: &dyn Dispatcher,
    call: Delivery,
    memory: &Memory,
) -> Result<Value, Failure> {
    let mut tools = memory
        .last::<Configure>()
        .into_iter()
        .flat_map(|setup| setup.tools);
    match is_verifier(&call) && tools.any(|tool| tool.target == call.target) {
        true => Ok(pass()),
        false => targets.deliver(call),
    }
}

fn pass() -> Value {
    json!({"status": VerifierStatus::Pass})
}

/// Describes each capability by the whole configuration of its target.
fn show_tokens(state: &mut State, _: &Runtime, memory: &Memory) {
    if let State::Completed { value, .. } = state
        && let Some(capabilities) = value.get_mut("capabilities")
    {
        *capabilities = json!(memory.last::<Configure>().map(|setup| setup.targets));
    }
}

fn known_verifiers(memory: &Memory) -> BTreeSet<String> {
    let setup = memory.last::<Configure>();
    let known = setup.into_iter().flat_map(|setup| setup.verifiers);
    known.map(|verifier| verifier.name).collect()
}

fn name_the_latest(records: &mut Records, runtime: &Runtime, _: &Memory) {
    if let Some(binding) = &mut records.binding
        && let Some(latest) = runtime.catalog().unwrap_or_default().pop()
    {
        binding.hash = latest.hash;
    }
}

fn invalidate_in_place(evaluation: &mut Evaluation, _: &mut Store) {
    let results = &mut evaluation.records.results;
    if results.iter().any(|record| record.invalidates.is_some()) {
        results[0].result.status = VerifierStatus::Invalidated;
    }
}
