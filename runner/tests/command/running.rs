//! Selecting, running and reporting.

use crate::test_folder::{BINARY, EASY, TestFolder, ids};

#[test]
fn a_self_test_is_conformant_and_certifies_nobody() {
    let dir = TestFolder::new();
    dir.run("--profile harness-core --profile harness-durable --revision 1")
        .exits(0)
        .says("harness-durable: conformant (self-test");
    let (core, durable) = (dir.report("harness-core"), dir.report("harness-durable"));
    assert_eq!(core["subject"], "reference");
    assert!(
        ids(&core, "passed")
            .iter()
            .all(|id| ids(&durable, "passed").contains(id))
    );
    assert!(
        core["results"]
            .as_array()
            .unwrap()
            .iter()
            .all(|result| result["kills"] == 0)
    );

    let schema = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/reports/schemas/report-v1.json"
    ))
    .unwrap();
    jsonschema::validate(&serde_json::from_str(&schema).unwrap(), &durable).unwrap();
    dir.run("verify conformance-reports/harness-durable --any-signer")
        .exits(0);
    dir.run("verify conformance-reports/harness-durable --any-signer --require conformant")
        .exits(1)
        .says("self-test");
}

#[test]
fn only_a_whole_run_of_an_adapter_meets_the_demand() {
    let dir = TestFolder::new();
    let demand = "verify conformance-reports/harness-core --any-signer --require conformant";
    dir.run(&format!(
        "-p harness-core --revision 1 {}",
        dir.bad_adapter("renamed")
    ))
    .exits(0);
    dir.run(demand).exits(0);

    dir.run(&format!(
        "-p harness-core {} --filter '**/single-file/*' --skip {EASY}",
        dir.bad_adapter("renamed")
    ))
    .exits(0);
    let report = dir.report("harness-core");
    assert_eq!(report["verdict"], "incomplete");
    assert!(ids(&report, "not_run").contains(&EASY));
    dir.run(demand).exits(1);
}

#[test]
fn a_failure_says_what_is_wrong_and_how_to_see_it_again() {
    let dir = TestFolder::new();
    std::os::unix::fs::symlink(BINARY, dir.path("runtime")).unwrap();
    let ran = dir.run("-p harness-durable --adapter './runtime serve --fault restarts-from-the-root' --filter \
        '**/charge-survives-a-crash'").exits(1);
    insta::assert_snapshot!(ran.said.split("\n\n").next().unwrap());
    let rerun = ran
        .said
        .lines()
        .find_map(|line| line.trim().strip_prefix("rerun     harnesscheck"))
        .unwrap();
    dir.run(rerun)
        .exits(1)
        .says("SIGKILL")
        .says("world ← host_charge");
}

#[test]
fn a_trace_shows_no_credential_and_no_case_id_reaches_the_adapter() {
    let ran = TestFolder::new()
        .run("-p harness-core --filter '**/call-and-answer' --trace")
        .exits(0)
        .says("[secret]");
    assert!(!ran.said.contains("hcsecret"));
    assert_eq!(ran.said.matches("call-and-answer").count(), 1);
}

#[test]
fn bad_usage_exits_with_2_and_writes_no_report() {
    let dir = TestFolder::new();
    dir.write("file", "");
    let mistakes = [
        ("--profile harness-durabel", "there are "),
        ("-p harness-core --adapter ' '", "--adapter is empty"),
        ("-p harness-core --adapter \"'open\"", "never closed"),
        (
            "-p harness-core --adapter ./missing",
            "cannot start `./missing`",
        ),
        (
            "-p harness-core --filter smallest-package",
            "no case is selected",
        ),
        ("-p harness-core --filter '['", "--filter"),
        ("-p harness-core --jobs 0", "--jobs"),
        ("-p harness-core --timeout-scale nan", "--timeout-scale"),
        (
            "-p harness-core --key missing",
            "cannot use the key missing",
        ),
        (
            "-p harness-core --out file/reports",
            "cannot write to the folder",
        ),
        ("-p harness-core --corpus missing", "corpus"),
        ("--adapter cat", "--profile"),
        ("serve --fault none", "no fault `none`"),
    ];
    for (arguments, cause) in mistakes {
        dir.run(arguments).exits(2).says(cause);
    }
    assert!(!dir.path("conformance-reports/harness-core").exists());
}
