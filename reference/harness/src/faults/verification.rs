//! Faults of host effects, of Verifiers, and of the records of both.

use harnesscheck_protocol::harness::{State, VerifierStatus};
use serde_json::{Value, json};

use super::Seam::*;
use super::{Notes, Row, each};
use crate::Runtime;
use crate::evaluation::Evaluation;
use crate::store::Store;

const RECORDS: &str = "harness/records";
const START: &str = "harness/start";
const AWAIT: &str = "harness/await";

#[rustfmt::skip]
pub(super) const FAULTS: &[Row] = &[
    ("loses-the-source-of-evidence", &["harness/9/evidence-keeps-its-origin"], After(RECORDS, |it, _, _| each(&mut it["evidence"], |item| item["source"] = json!("unknown")))),
    ("versions-evidence-by-number", &["harness/9/evidence-keeps-its-origin"], After(RECORDS, |it, _, _| each(&mut it["evidence"], |item| item["version"] = json!("1.0.0")))),
    ("hashes-evidence-as-it-is-written", &["harness/12/records-are-portable"], Saving(|it, _| it.records.evidence.iter_mut().for_each(|item| item.content_hash = crate::digest(&item.value.to_string().into())))),
    ("records-the-latest-binding", &["harness/12/records-name-the-binding"], After(RECORDS, name_the_latest)),
    ("records-no-outcome-of-a-failure", &["harness/12/every-end-has-an-outcome"], Saving(|it, _| if matches!(it.end, Some(State::Failed { .. } | State::Cancelled)) { it.records.outcomes.clear() })),
    ("takes-a-self-report-for-verification", &["harness/9/self-reports-verify-nothing"], After(RECORDS, |it, _, _| each(&mut it["outcomes"], |record| if record["outcome"]["status"] == "succeeded" { record["verification"] = json!("verified") }))),
    ("drops-references-between-evidence", &["yao-profile/6/evidence-is-committed"], Saving(|it, _| it.records.evidence.iter_mut().for_each(|item| item.references.clear()))),
    ("merges-equal-evidence", &["yao-profile/6/evidence-is-committed"], Saving(|it, _| it.records.evidence.dedup_by_key(|item| item.content_hash.clone()))),
    ("calls-every-outcome-a-success", &["yao-profile/6/outcomes-are-committed"], Saving(|it, _| it.records.outcomes.iter_mut().filter(|it| !it.terminal).for_each(|it| it.status = "succeeded".into()))),
    ("keeps-an-uncommitted-candidate", &["yao-profile/6/candidates-are-pure"], After(RECORDS, invent_evidence)),
    ("commits-again-after-a-restart", &["yao-sem/9/host-effects-happen-once"], Reviving(|it, _| it.records.evidence.extend(it.records.evidence.last().cloned()))),
    ("forgets-evidence", &["harness/12/verifiable-records-are-durable"], Reviving(|it, _| it.records.evidence.clear())),
    ("forgets-verifier-results", &["harness/12/verifiable-records-are-durable"], Sql("UPDATE evaluations SET record = json_set(record, '$.records.results', json('[]'))")),
    ("forgets-required-verifiers", &["harness/12/verifiable-records-are-durable"], Reviving(|it, _| it.required_verifiers.clear())),
    ("shows-another-kind-in-a-view", &["yao-profile/5/views-show-the-object"], After(AWAIT, |it, _, _| if it["value"].is_array() { it["value"][0] = json!("other") })),
    ("learns-nothing", &["yao-profile/8/proposals-change-the-mind"], Sql("CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON shared BEGIN DELETE FROM shared; END")),
    ("ignores-the-base-version", &["yao-profile/8/stale-proposals-change-nothing"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER INSERT ON shared BEGIN UPDATE shared SET content = replace(content, '\"version\":1', '\"version\":0'); END")),

    ("skips-required-verifiers", &["harness/13/required-verifiers-run", "harness/13/missing-verifiers-fail"], Before(START, |it, _, _| it["verifiers"] = json!([]))),
    ("runs-every-known-verifier", &["harness/9/declaring-is-not-running"], Before(START, |it, _, notes| it["verifiers"] = notes.get("harness/configure")["verifiers"].as_array().into_iter().flatten().map(|it| it["name"].clone()).collect())),
    ("verifies-in-its-own-process", &["harness/9/verifiers-are-contained"], Delivering(|to, it, _| if it.arguments.contains_key("outcome") { Ok(json!({"status": "pass"})) } else { to.deliver(it) })),
    ("withholds-the-evidence", &["harness/9/verifiers-get-the-outcome"], Delivering(|to, mut it, _| { it.arguments.entry("evidence").and_modify(|it| *it = json!([])); to.deliver(it) })),
    ("takes-any-answer-for-a-pass", &["harness/9/only-a-pass-verifies"], Delivering(|to, it, _| match it.arguments.contains_key("outcome") { true => to.deliver(it).or(Ok(Value::Null)).map(|_| json!({"status": "pass"})), false => to.deliver(it) })),
    ("names-no-checked-property", &["harness/9/verifier-results-say-what-was-checked"], Saving(|it, _| it.records.results.iter_mut().for_each(|it| it.result.checked_property = "everything".into()))),
    ("misclassifies-failed-verification", &["harness/10/class-verification"], Failures(|it| if it["class"] == "verification" { it["class"] = json!("tool") })),
    ("keeps-only-the-last-result", &["harness/12/results-are-append-only"], Saving(|it, _| { let results = &mut it.records.results; results.drain(..results.len().saturating_sub(1)); })),
    ("invalidates-in-place", &["harness/12/results-are-append-only"], Saving(invalidate_in_place)),
    ("learns-from-each-verdict", &["harness/8/verification-changes-no-mind"], Sql(
        "CREATE TRIGGER IF NOT EXISTS fault AFTER UPDATE ON evaluations WHEN json_array_length(new.record, '$.records.results') > 0
        BEGIN DELETE FROM shared; INSERT INTO shared VALUES ('mind', 1, '{\"verdicts\": true}'); END")),
];

fn name_the_latest(records: &mut Value, runtime: &Runtime, _: &Notes) {
    if let Some(latest) = runtime.catalog().unwrap_or_default().pop() {
        records["binding"]["hash"] = json!(latest.hash);
    }
}

fn invent_evidence(records: &mut Value, _: &Runtime, _: &Notes) {
    if records["evidence"] == json!([]) {
        let binding = &records["binding"];
        records["evidence"] = json!([{
            "evidence_id": "candidate", "kind": "candidate", "value": null, "content_hash": crate::digest(&Value::Null),
            "references": [], "producer": "program", "source": binding["evaluation"], "scope": "context", "version": binding["hash"],
        }]);
    }
}

fn invalidate_in_place(evaluation: &mut Evaluation, _: &mut dyn Store) {
    let results = &mut evaluation.records.results;
    if results.iter().any(|it| it.invalidates.is_some()) {
        results[0].result.status = VerifierStatus::Invalidated;
    }
}
