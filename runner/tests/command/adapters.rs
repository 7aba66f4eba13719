//! Adapters that are broken or dishonest.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::test_folder::{EASY, TestFolder, ids, is_alive, wait_until};

/// The one case at which the `…_once` adapters misbehave.
const TRIPWIRE: &str = "harness/package/single-file/name-with-spaces-and-accents";

#[test]
fn a_program_that_is_no_adapter_is_diagnosed_once() {
    let dir = TestFolder::new();
    let wrong_version = dir.bad_adapter("wrong_version");
    for adapter in [
        "--adapter false",
        "--adapter cat",
        "--adapter yes",
        "--adapter 'sleep 600'",
        &wrong_version,
    ] {
        let ran = dir
            .run(&format!("-p harness-durable --start-timeout 2 {adapter}"))
            .exits(1);
        assert_eq!(ran.said.matches("ERROR").count(), 1, "{}", ran.said);
        let report = dir.report("harness-durable");
        assert_eq!(report["verdict"], "not-conformant", "{adapter}");
        assert_eq!(report["summary"]["errored"], report["summary"]["total"]);
    }
}

#[test]
fn a_known_failures_file_does_not_excuse_a_failed_start() {
    let dir = TestFolder::new();
    dir.write("known", "**");
    dir.run("-p harness-core --adapter false --known-failures known")
        .exits(1);
}

#[test]
fn a_fault_costs_one_case() {
    let causes = [
        ("exits_once", "last words"),
        ("hangs_once", "no answer to harness/install"),
        ("floods_once", "longer than 16 MiB"),
        ("babbles_once", r"loading \u{1b}[31m"),
        ("wrong_id_once", "id"),
    ];
    for (fault, cause) in causes {
        let dir = TestFolder::new();
        let options = "-p harness-core --filter '**/single-file/*' --jobs 1 --timeout-scale 0.4";
        let ran = dir
            .run(&format!("{options} {}", dir.bad_adapter(fault)))
            .exits(1)
            .says(cause);
        assert!(!ran.said.contains('\u{1b}'));
        let report = dir.report("harness-core");
        assert_eq!(ids(&report, "errored"), [TRIPWIRE], "{fault}");
        assert_eq!(report["summary"]["failed"], 0, "{fault}");
        assert_eq!(report["problem"], serde_json::Value::Null, "{fault}");
        let later = "harness/package/single-file/error-names-the-artifact";
        assert!(ids(&report, "passed").contains(&later), "{fault}");
    }
}

#[test]
fn one_answer_to_everything_passes_no_negative_case() {
    let dir = TestFolder::new();
    for profile in ["harness-verifiable", "acx"] {
        let cases = dir.run(&format!("list -p {profile} --format json")).json();
        let cases = cases["cases"].as_array().unwrap().iter();
        let negative = Vec::from_iter(cases.filter(|case| case["negative"] == true));
        assert!(negative.len() > 200);
        let filters = negative
            .iter()
            .map(|case| format!(" --filter {}", case["id"]));
        let filters = String::from_iter(filters);
        for fault in ["rejects_everything", "accepts_everything"] {
            let adapter = dir.bad_adapter(fault);
            dir.run(&format!("-p {profile} --keep-going {adapter}{filters}"))
                .exits(1);
            let report = dir.report(profile);
            let tried = ["failed", "errored", "skipped"].map(|outcome| ids(&report, outcome).len());
            assert_eq!(ids(&report, "passed"), [""; 0], "{fault}");
            assert_eq!(tried.iter().sum::<usize>(), negative.len(), "{fault}");
        }
    }
}

#[test]
fn an_engine_that_does_nothing_passes_no_case() {
    let dir = TestFolder::new();
    for fault in ["rejects_everything", "accepts_everything"] {
        dir.run(&format!(
            "-p loop-deep -p loop-acp --keep-going {}",
            dir.bad_adapter(fault)
        ))
        .exits(1);
        for profile in ["loop-deep", "loop-acp"] {
            assert_eq!(ids(&dir.report(profile), "passed"), [""; 0], "{fault}");
        }
    }
}

#[test]
fn skipping_is_not_passing() {
    let dir = TestFolder::new();
    dir.run(&format!(
        "-p harness-core --filter '**/package/**' {}",
        dir.bad_adapter("skips_everything")
    ))
    .exits(1)
    .says("SKIP");
    let report = dir.report("harness-core");
    assert_eq!(report["verdict"], "incomplete");
    assert_eq!(report["summary"]["passed"], 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_runtime_that_outlives_the_kill_is_found_out() {
    let dir = TestFolder::new();
    let options = "-p harness-durable --filter '**/charge-survives-a-crash'";
    dir.run(&format!("{options} {}", dir.bad_adapter("dodges_the_kill")))
        .exits(1)
        .says("did not die");
    assert_eq!(dir.report("harness-durable")["verdict"], "not-conformant");
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_the_run() {
    let dir = TestFolder::new();
    dir.run(&format!(
        "-p harness-core --filter {EASY} {}",
        dir.bad_adapter("leaves_a_daemon")
    ))
    .exits(0);
    let daemons = dir.read("daemons");
    assert_eq!(daemons.lines().count(), 2);
    assert!(!daemons.lines().any(is_alive));
}

#[test]
fn an_interrupted_run_leaves_a_signed_report_and_nothing_else() {
    let dir = TestFolder::new();
    dir.write("tmp/.keep", "");
    let options = format!(
        "-p harness-core --filter '**/single-file/*' -j 1 {}",
        dir.bad_adapter("waits_to_be_interrupted")
    );
    let mut runner = dir
        .command(&options)
        .env("TMPDIR", dir.path("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| dir.path("stuck").exists());
    kill_process(Pid::from_child(&runner), Signal::INT).unwrap();

    assert_eq!(runner.wait().unwrap().code(), Some(1));
    assert!(!is_alive(&dir.read("stuck")));
    assert_eq!(dir.path("tmp").read_dir().unwrap().count(), 1);
    dir.run("verify conformance-reports/harness-core --any-signer")
        .exits(0)
        .says("incomplete");
    assert!(ids(&dir.report("harness-core"), "passed").contains(&EASY));
}

#[test]
fn a_slow_start_is_no_fault_and_starts_are_paced() {
    let (dir, cores) = (
        TestFolder::new(),
        std::thread::available_parallelism().unwrap().get(),
    );
    let run = format!(
        "-p harness-core --filter '**/single-file/*' {}",
        dir.bad_adapter("starts_slowly")
    );
    // An answer may take 1.5 s, and a start takes 2 s. It only sleeps, so four may share a core.
    let most = 4 * cores;
    dir.run(&format!("{run} --timeout-scale 0.15 --jobs {}", most + 2))
        .exits(0);
    let at_once = dir.read("starts");
    assert!(
        at_once
            .lines()
            .all(|count| count.trim().parse::<usize>().unwrap() <= most),
        "{at_once}"
    );
    dir.run(&format!("{run} --start-timeout 0.5"))
        .exits(1)
        .says("raise --start-timeout");
}

#[test]
fn the_same_fault_in_every_case_is_shown_at_once_and_stops_the_run() {
    for (fault, cause) in [
        ("hangs", "raise --timeout-scale"),
        ("prints_a_banner", "Welcome to MARK-banner"),
    ] {
        let dir = TestFolder::new();
        let run = format!(
            "-p harness-durable -j 4 --timeout-scale 0.1 {}",
            dir.bad_adapter(fault)
        );
        let ran = dir.run(&run).exits(1).says("--keep-going");
        let (_, early) = ran.said.split_once("errored, and the run goes on").unwrap();
        assert!(early.contains(cause), "{early}");
        let report = dir.report("harness-durable");
        assert_eq!(report["verdict"], "not-conformant");
        assert!(
            (8..16).contains(&ids(&report, "errored").len()),
            "{}",
            report["summary"]
        );
    }
}

#[test]
fn a_fault_after_each_kill_stops_only_the_cases_that_kill() {
    let dir = TestFolder::new();
    let cases = "--filter '**/recovery/effects/*' --filter '**/single-file/*' -j 2";
    let run = format!(
        "-p harness-durable {cases} {}",
        dir.bad_adapter("cannot_recover")
    );
    dir.run(&run).exits(1).says("--keep-going");
    assert!(ids(&dir.report("harness-durable"), "passed").contains(&EASY));
    for every_case in [
        "--keep-going",
        "--known-failures known --update-known-failures",
        "--known-failures known",
    ] {
        dir.run(&format!("{run} {every_case}"))
            .exits((every_case == "--keep-going").into());
        assert!(
            dir.report("harness-durable")["problem"].is_null(),
            "{every_case}"
        );
    }
}
