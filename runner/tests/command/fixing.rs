//! The loop of fixing: running the failures again, and joining runs.

use serde_json::json;

use crate::test_folder::{Ran, TestFolder, ids};

const SOME: &str = "-p loop-acp --filter 'loop/acp/permissions/*'";

#[test]
fn failed_runs_only_the_failures_and_says_what_was_fixed_and_what_broke() {
    let dir = TestFolder::new();
    let (faulty, mended) = (
        dir.bad_adapter("renamed --fault loop-deny-allows"),
        dir.bad_adapter("renamed"),
    );
    dir.run(&format!("-p loop-acp {mended} --failed"))
        .exits(2)
        .says("needs the report of an earlier run");
    dir.run(&format!("{SOME} {mended}")).exits(0);
    let ran = dir.run(&format!("{SOME} {faulty}")).exits(1);
    let red = dir.report("loop-acp");
    let failed = ids(&red, "failed");
    ran.says(&format!("broke     {} case", failed.len()));

    dir.run(&format!("-p loop-acp {faulty} --failed"))
        .exits(1)
        .says(&format!("unfixed   {} case", failed.len()));
    dir.run(&format!("-p loop-acp {mended} --failed"))
        .exits(0)
        .says(&format!("fixed     {} case", failed.len()));
    let green = dir.report("loop-acp");
    assert_eq!(
        (ids(&green, "passed"), &green["verdict"]),
        (failed, &json!("incomplete"))
    );
    dir.run(&format!("-p loop-acp {mended} --failed"))
        .exits(2)
        .says("selects nothing");
}

#[test]
fn runs_that_cover_a_profile_merge_and_the_worst_result_stands() {
    let dir = TestFolder::new();
    let run = |out: &str, fault: &str, cases: &str| {
        let adapter = dir.bad_adapter(&format!("renamed {fault}"));
        let mut command = dir.command(&format!("{cases} --revision 1 {adapter} --out {out}"));
        // It hides its fault, as a build that fails only now and then would.
        Ran::of(command.env("CLAIMS", r#"s/,"revision":"[^"]*"//"#))
    };
    run("some", "", SOME).exits(0);
    run("rest", "", &SOME.replace("filter", "skip")).exits(0);
    run("unlucky", "--fault loop-deny-allows", SOME).exits(1);
    let merge = |folders: &str| dir.run(&format!("merge {folders} --any-signer --out merged"));
    merge("some unlucky").exits(1).says("no run tried");
    merge("some rest some").exits(1).says("there twice");
    assert!(!dir.path("merged").exists());
    merge("some rest").exits(0).says("loop-acp: conformant");
    dir.run("verify merged/loop-acp --any-signer").exits(0);
    for folders in ["unlucky some rest", "rest some unlucky"] {
        merge(folders).exits(1).says("loop-acp: not-conformant");
    }
}

#[test]
fn smoke_demands_a_profile_only_if_it_is_named() {
    let dir = TestFolder::new();
    let adapter = dir.bad_adapter("lacks_acp");
    dir.run(&format!("smoke {adapter}"))
        .exits(0)
        .says("ok   keeps to the protocol in loop/basic/")
        .says("skip keeps to the protocol in loop/acp/");
    dir.run(&format!("smoke {adapter} -p loop-acp"))
        .exits(1)
        .says("FAIL keeps to the protocol in loop/acp/");
}

#[test]
fn verify_tells_what_was_tested_and_takes_a_profile_that_covers_the_demand() {
    let dir = TestFolder::new();
    dir.run("-p harness-durable --filter 'harness/recovery/effects/*'")
        .exits(0);
    let verify = |more: &str| {
        dir.run(&format!(
            "verify conformance-reports/harness-durable --any-signer {more}"
        ))
    };
    let ran = verify("-p harness-core")
        .exits(0)
        .says("artifact  none is named")
        .says("advisory  ");
    ran.says(" UTC")
        .says("features  ")
        .says("limits    ")
        .says("delivery  at most once");
    let answer = verify("-p harness-distributed --format json")
        .exits(1)
        .json();
    let report = dir.report("harness-durable");
    let results = report["results"].as_array().unwrap().iter();
    let required = results.filter(|result| result["required"] == true).count();
    assert_eq!(
        (&answer["ok"], &answer["artifact"]),
        (&json!(false), &json!(null))
    );
    assert!(
        answer["refused"]
            .as_str()
            .unwrap()
            .contains("harness-distributed")
    );
    assert_eq!(answer["required"]["total"], required);
    assert_eq!(answer["features"]["claimed"], report["features"]);
}
