//! Failures by their cause, and what each failure says.

use serde_json::Value;

use crate::test_folder::{TestFolder, ids};

fn cases_of(cause: &Value) -> Vec<&str> {
    let cases = cause["cases"].as_array().unwrap().iter();
    cases.map(|id| id.as_str().unwrap()).collect()
}

#[test]
fn a_crash_and_a_wrong_answer_are_two_causes_in_every_view() {
    let dir = TestFolder::new();
    let run = format!(
        "-p harness-core {} --filter 'harness/authority/approvals/*' --filter '**/string-for-an-int*'",
        dir.bad_adapter("crashes_at_approvals allows-type-mismatch")
    );
    let ran = dir.run(&run).exits(1).says("probably from 2 causes");
    let report = dir.report("harness-core");
    let (mut errored, mut failed) = (
        cases_of(&report["causes"][0]),
        cases_of(&report["causes"][1]),
    );
    assert!(errored.len() > 1 && failed.len() > 1, "{}", ran.said);
    errored.sort_unstable();
    failed.sort_unstable();
    let sorted =
        |outcome| Vec::from_iter(std::collections::BTreeSet::from_iter(ids(&report, outcome)));
    assert_eq!((&errored, &failed), (&sorted("errored"), &sorted("failed")));

    let summary = dir.run("summary conformance-reports").exits(0);
    for said in [&ran.said, &summary.said] {
        assert_eq!(said.matches("\nFAIL harness/").count(), 1, "{said}");
        assert_eq!(said.matches("\nERROR harness/").count(), 1, "{said}");
        assert!(said.find("\nERROR harness/") < said.find("\nFAIL harness/"));
    }
    assert_eq!(ran.said.matches("MARK-frame").count(), 1);
    assert!(!dir.read_all("conformance-reports").contains("MARK-frame"));
    let junit = dir.read("conformance-reports/harness-core/junit.xml");
    assert_eq!(junit.matches("<error ").count(), errored.len());

    let all = dir.run(&format!("{run} --all-failures")).exits(1);
    assert_eq!(all.said.matches("\nFAIL harness/").count(), failed.len());
    assert_eq!(all.said.matches("\nERROR harness/").count(), errored.len());
}

#[test]
fn two_hundred_failures_of_one_bug_take_under_150_lines() {
    let dir = TestFolder::new();
    let adapter = dir.bad_adapter("rejects_everything");
    let ran = dir.run(&format!(
        "-p harness-core {adapter} --filter 'harness/language/{{control,places,types,values}}/*'"
    ));
    assert!(ids(&dir.report("harness-core"), "failed").len() >= 200);
    assert!(ran.said.lines().count() < 150, "{}", ran.said);
    ran.says("CAUSE 1 of 1").says("as invalid-package: no");
}

#[test]
fn a_failure_shows_its_input_its_edit_and_its_ruling() {
    let dir = TestFolder::new();
    let adapter = dir.bad_adapter("renamed --fault acx-allows-malformed-capability");
    let ran = dir
        .run(&format!(
            "-p acx-core {adapter} --filter '**/unknown-kind-of-evidence'"
        ))
        .exits(1);
    insta::assert_snapshot!(ran.said.split("\n\n").next().unwrap());
}

#[test]
fn a_failed_control_shows_the_control_and_no_edit() {
    let dir = TestFolder::new();
    let adapter = dir.bad_adapter("rejects_everything");
    dir.run(&format!(
        "-p harness-core {adapter} --filter '**/int-as-a-condition'"
    ))
    .exits(1)
    .says("run       the control");
    let report = dir.report("harness-core");
    let mut results = report["results"].as_array().unwrap().iter();
    let result = results
        .find(|result| result["outcome"] == "failed")
        .unwrap();
    assert_eq!(
        (&result["reason"], &result["input"]["change"]),
        (&"no".into(), &Value::Null)
    );
    assert!(
        result["input"]["text"]
            .as_str()
            .unwrap()
            .contains("(if true")
    );
}

#[test]
fn explain_shows_the_files_that_a_case_generates() {
    let dir = TestFolder::new();
    dir.run("explain int-as-a-condition")
        .exits(0)
        .says("package.hns: |")
        .says("(manifest")
        .says("change    package.hns:");
    dir.run("explain kapso/manifest/fields/smallest-harness")
        .exits(0)
        .says("schema_version: 1");
}

#[test]
fn a_trace_leaves_out_polls_that_bring_no_news() {
    let ran = TestFolder::new()
        .run("-p harness-durable --filter '**/charge-survives-a-crash' --trace")
        .exits(0);
    assert!(!ran.said.contains(r#""state":"running""#));
    ran.says(r#""state":"completed""#).says("with no news");
}
