//! A fault of the machine is never the implementation's. `.ci/steps/15-machine` has those that need a mount.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::desk::{Desk, EASY, Ran, ids, is_alive, wait_until};

/// A `PATH` with every program of the real one but `name`.
fn path_without(desk: &Desk, name: &str) -> std::path::PathBuf {
    let folder = desk.path(&format!("no-{name}"));
    fs::create_dir(&folder).unwrap();
    let programs = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    for program in programs.iter().flat_map(fs::read_dir).flatten().flatten() {
        if program.file_name() != name {
            let _the_first_wins =
                std::os::unix::fs::symlink(program.path(), folder.join(program.file_name()));
        }
    }
    folder
}

/// Starts a run whose adapter stops in one case until the file `go` is there, and waits for that.
fn start_and_hold(desk: &Desk, before: &str, options: &str) -> Child {
    desk.write("tmp/.keep", "");
    let adapter = desk.bad_adapter("waits_for_the_go");
    let run = format!("-p harness-core --filter '**/single-file/*' -j 1 {adapter} {options}");
    let mut command = desk.shell(&format!(r#"{before} exec "$HARNESSCHECK" {run}"#));
    let runner = command
        .env("TMPDIR", desk.path("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| fs::read_to_string(desk.path("stuck")).is_ok_and(|pid| pid.ends_with('\n')));
    runner
}

#[test]
fn a_missing_program_is_named_before_any_case_is_tried() {
    let desk = Desk::new();
    let lacks = [
        ("git", "kapso-check"),
        ("python3", "kapso-check"),
        ("find", "kapso-staging"),
        ("bash", "loop-acp"),
    ];
    for (program, profile) in lacks {
        let path = path_without(&desk, program);
        let run = |options: &str| Ran::of(desk.command(options).env("PATH", &path));
        run(&format!("-p {profile}"))
            .exits(2)
            .says(&format!("there is no {program} on PATH"));
        assert!(!desk.path("conformance-reports").join(profile).exists());
        run(&format!("-p harness-core --filter {EASY}")).exits(0);
    }
    std::os::unix::fs::symlink("/usr/bin/false", desk.path("no-git/git")).unwrap();
    Ran::of(desk.command("-p loop-acp").env("PATH", desk.path("no-git")))
        .exits(2)
        .says("git does not work");
}

#[test]
fn a_missing_temporary_folder_is_named_before_any_case_is_tried() {
    let desk = Desk::new();
    Ran::of(
        desk.command("-p harness-core")
            .env("TMPDIR", "/no/such/folder"),
    )
    .exits(2)
    .says("Set TMPDIR");
    assert!(!desk.path("conformance-reports").exists());
}

#[test]
fn the_jobs_are_fitted_to_the_limit_on_open_files() {
    let desk = Desk::new();
    let run = |limit: &str, jobs: &str| {
        let run = format!(
            r#"ulimit {limit}; exec "$HARNESSCHECK" -p harness-core --filter '**/parallel/**' {jobs}"#
        );
        Ran::of(&mut desk.shell(&run))
    };
    run("-n 256", "--jobs 16")
        .exits(2)
        .says("Raise `ulimit -n` to 800, or give --jobs 4");
    run("-n 90", "").exits(0);
    run("-S -n 64", "--jobs 16").exits(0);
}

#[test]
fn a_proxy_gets_no_call_to_the_mock_services() {
    let desk = Desk::new();
    let run = format!(
        "-p harness-core --filter {EASY} {}",
        desk.bad_adapter("shows_its_environment")
    );
    let variables = [
        ("http_proxy", "http://127.0.0.1:1"),
        ("no_proxy", "example.org"),
    ];
    Ran::of(desk.command(&run).envs(variables)).exits(0);
    assert!(
        desk.read("environment")
            .contains("NO_PROXY=example.org,127.0.0.1\n")
    );
}

#[test]
fn a_fault_during_the_run_makes_it_incomplete_and_no_known_failure() {
    let desk = Desk::new();
    let mut runner = start_and_hold(&desk, "", "--known-failures known --update-known-failures");
    fs::remove_dir_all(desk.path("tmp")).unwrap();
    desk.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(1));
    let report = desk.report("harness-core");
    assert_eq!(report["verdict"], "incomplete");
    assert!(report["problem"].as_str().unwrap().contains("TMPDIR"));
    assert!(!desk.path("known").exists());
}

#[test]
fn a_suspension_longer_than_the_timeout_fails_no_case() {
    let desk = Desk::new();
    let mut runner = start_and_hold(&desk, "", "--timeout-scale 0.3");
    kill_process(Pid::from_child(&runner), Signal::STOP).unwrap();
    thread::sleep(Duration::from_secs(4));
    kill_process(Pid::from_child(&runner), Signal::CONT).unwrap();
    thread::sleep(Duration::from_millis(200));
    desk.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(0));
}

#[test]
fn a_run_under_nohup_outlasts_a_hang_up() {
    let desk = Desk::new();
    let mut runner = start_and_hold(&desk, "trap '' HUP;", "");
    kill_process(Pid::from_child(&runner), Signal::HUP).unwrap();
    desk.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(0));
}

#[test]
fn a_killed_runner_leaves_no_adapter_and_no_folder() {
    let desk = Desk::new();
    let mut runner = start_and_hold(&desk, "", "");
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !is_alive(&desk.read("stuck")));
    wait_until(|| desk.path("tmp").read_dir().unwrap().count() == 1);
}

#[test]
fn ctrl_c_blames_no_case_and_leaves_no_folder() {
    for pause in (0..8).map(|step| Duration::from_millis(step * 70)) {
        let desk = Desk::new();
        desk.write("tmp/.keep", "");
        let mut command =
            desk.command("-p kapso-staging --filter 'kapso/{staging,campaign,references}/**' -j 6");
        command
            .env("TMPDIR", desk.path("tmp"))
            .stdout(Stdio::null())
            .process_group(0);
        let mut runner = command.spawn().unwrap();
        let entries = || desk.path("tmp").read_dir().unwrap().flatten();
        wait_until(|| {
            entries().any(|entry| {
                entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with("harnesscheck-")
            })
        });
        thread::sleep(pause);
        // A terminal signals the whole foreground group, and so the runner's own git too.
        kill_process_group(Pid::from_child(&runner), Signal::INT).unwrap();
        runner.wait().unwrap();
        let report = desk.report("kapso-staging");
        assert_eq!(
            [ids(&report, "failed"), ids(&report, "errored")].concat(),
            [""; 0]
        );
        assert_eq!(
            Vec::from_iter(entries().map(|entry| entry.file_name())),
            [".keep"]
        );
    }
}
