//! "Nothing happens" is judged at the implementation's own pace, and a recovery has its own limit.

use crate::test_folder::{Ran, TestFolder, ids};

/// Runs one case against `slow.py`, which takes these `arguments`.
fn run(profile: &str, case: &str, arguments: &str, options: &str) -> (Ran, serde_json::Value) {
    let dir = TestFolder::new();
    dir.write("slow.py", include_str!("slow.py"));
    let adapter = format!("--adapter 'python3 slow.py {arguments}'");
    let ran = dir.run(&format!(
        "--profile {profile} --filter {case} {adapter} {options}"
    ));
    (ran, dir.report(profile))
}

/// At this `pace` the case passes a correct implementation, and fails one that makes `mistake`.
#[track_caller]
fn tells_apart(profile: &str, case: &str, pace: &str, mistake: &str, saw: &str) {
    let (ran, report) = run(profile, case, pace, "");
    assert_eq!(ids(&report, "passed"), [case], "{}", ran.said);
    let (ran, report) = run(profile, case, &format!("{pace} {mistake}"), "");
    assert_eq!(ids(&report, "failed"), [case], "{}", ran.said);
    ran.says(saw);
}

#[test]
fn cancelled_work_that_goes_on_long_after_a_restart() {
    let case = "harness/recovery/records/cancellation";
    tells_apart(
        "harness-durable",
        case,
        "1.2 0",
        "only-says-cancelled",
        "(restart) host_charge",
    );
}

#[test]
fn cancelled_work_that_takes_a_late_step() {
    let case = "harness/lifecycle/ending/cancel-during-a-call";
    tells_apart(
        "harness-core",
        case,
        "0 0.4",
        "only-says-cancelled",
        "no call to host_other",
    );
}

#[test]
fn live_work_that_is_recovered_late() {
    let case = "harness/recovery/effects/recovery-of-a-running-runtime";
    tells_apart(
        "harness-durable",
        case,
        "1.2 0",
        "recovers-live-work",
        "host_charge, host_charge",
    );
}

#[test]
fn a_call_that_comes_after_the_last_step() {
    let case = "harness/authority/approvals/refused";
    tells_apart(
        "harness-core",
        case,
        "0 0.4",
        "only-says-denied",
        "host_charge",
    );
}

#[test]
fn a_woken_worker_that_acts_late() {
    let case = "harness/distributed/fencing/woken-after-the-end";
    tells_apart(
        "harness-distributed",
        case,
        "0 0.4",
        "repeats-on-waking",
        "host_read not sent again",
    );
}

#[test]
fn a_paused_activation_that_takes_a_late_step() {
    let case = "loop/basic/budget/across-a-pause";
    tells_apart(
        "loop-basic",
        case,
        "0 0.4",
        "only-says-paused",
        "while the activation was \"paused\"",
    );
}

#[test]
fn a_paused_activation_that_goes_on_long_after_a_restart() {
    let case = "loop/basic/budget/restart-during-a-pause";
    tells_apart(
        "loop-basic",
        case,
        "1.2 0",
        "forgets-a-pause",
        "while the activation was \"paused\"",
    );
}

#[test]
fn a_host_that_calls_a_tool_after_its_answer() {
    let case = "acx/hosting/turns/three-turns";
    tells_apart(
        "acx-host",
        case,
        "0 0.4",
        "works-after-its-answer",
        "observed.commands",
    );
}

const KILLED: [(&str, &str); 2] = [
    (
        "harness-durable",
        "harness/recovery/effects/killed-during-an-inference",
    ),
    ("loop-basic", "loop/basic/budget/across-a-crash"),
];

#[test]
fn a_recovery_may_take_longer_than_an_answer() {
    for (profile, case) in KILLED {
        let (ran, report) = run(profile, case, "4 0", "--timeout-scale 0.2");
        assert_eq!(ids(&report, "passed"), [case], "{}", ran.said);
    }
}

#[test]
fn a_recovery_that_takes_too_long_names_its_limit() {
    for (profile, case) in KILLED {
        let (ran, report) = run(
            profile,
            case,
            "600 0",
            "--recovery-timeout 2 --timeout-scale 0.3",
        );
        assert_eq!(ids(&report, "errored"), [case], "{}", ran.said);
        ran.says("raise --recovery-timeout");
    }
}
