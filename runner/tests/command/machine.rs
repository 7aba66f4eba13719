//! A fault of the machine is never the implementation's. `.ci/steps/15-machine` has those that need a mount.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::test_folder::{EASY, Ran, TestFolder, ids, is_alive, wait_until};

/// A `PATH` with every program of the real one but `name`.
fn path_without(dir: &TestFolder, name: &str) -> std::path::PathBuf {
    let folder = dir.path(&format!("no-{name}"));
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
fn start_and_hold(dir: &TestFolder, before: &str, options: &str) -> Child {
    dir.write("tmp/.keep", "");
    let adapter = dir.bad_adapter("waits_for_the_go");
    let run = format!("-p harness-core --filter '**/single-file/*' -j 1 {adapter} {options}");
    let mut command = dir.shell(&format!(r#"{before} exec "$HARNESSCHECK" {run}"#));
    let runner = command
        .env("TMPDIR", dir.path("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| fs::read_to_string(dir.path("stuck")).is_ok_and(|pid| pid.ends_with('\n')));
    runner
}

#[test]
fn a_missing_program_is_named_before_any_case_is_tried() {
    let dir = TestFolder::new();
    let lacks = [
        ("git", "kapso-check"),
        ("python3", "kapso-check"),
        ("find", "kapso-staging"),
        ("bash", "loop-acp"),
    ];
    for (program, profile) in lacks {
        let path = path_without(&dir, program);
        let run = |options: &str| Ran::of(dir.command(options).env("PATH", &path));
        run(&format!("-p {profile}"))
            .exits(2)
            .says(&format!("there is no {program} on PATH"));
        assert!(!dir.path("conformance-reports").join(profile).exists());
        run(&format!("-p harness-core --filter {EASY}")).exits(0);
    }
    std::os::unix::fs::symlink("/usr/bin/false", dir.path("no-git/git")).unwrap();
    Ran::of(dir.command("-p loop-acp").env("PATH", dir.path("no-git")))
        .exits(2)
        .says("git does not work");
}

#[test]
fn a_missing_temporary_folder_is_named_before_any_case_is_tried() {
    let dir = TestFolder::new();
    Ran::of(
        dir.command("-p harness-core")
            .env("TMPDIR", "/no/such/folder"),
    )
    .exits(2)
    .says("Set TMPDIR");
    assert!(!dir.path("conformance-reports").exists());
}

#[test]
fn the_jobs_are_fitted_to_the_limit_on_open_files() {
    let dir = TestFolder::new();
    let run = |limit: &str, jobs: &str| {
        let run = format!(
            r#"ulimit {limit}; exec "$HARNESSCHECK" -p harness-core --filter '**/parallel/**' {jobs}"#
        );
        Ran::of(&mut dir.shell(&run))
    };
    run("-n 256", "--jobs 16")
        .exits(2)
        .says("Raise `ulimit -n` to 800, or give --jobs 4");
    run("-n 90", "").exits(0);
    run("-S -n 64", "--jobs 16").exits(0);
}

#[test]
fn a_proxy_gets_no_call_to_the_mock_services() {
    let dir = TestFolder::new();
    let run = format!(
        "-p harness-core --filter {EASY} {}",
        dir.bad_adapter("shows_its_environment")
    );
    let variables = [
        ("http_proxy", "http://127.0.0.1:1"),
        ("no_proxy", "example.org"),
    ];
    Ran::of(dir.command(&run).envs(variables)).exits(0);
    assert!(
        dir.read("environment")
            .contains("NO_PROXY=example.org,127.0.0.1\n")
    );
}

#[test]
fn a_fault_during_the_run_makes_it_incomplete_and_no_known_failure() {
    let dir = TestFolder::new();
    let mut runner = start_and_hold(&dir, "", "--known-failures known --update-known-failures");
    fs::remove_dir_all(dir.path("tmp")).unwrap();
    dir.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(1));
    let report = dir.report("harness-core");
    assert_eq!(report["verdict"], "incomplete");
    assert!(report["problem"].as_str().unwrap().contains("TMPDIR"));
    assert!(!dir.path("known").exists());
}

#[test]
fn a_suspension_longer_than_the_timeout_fails_no_case() {
    let dir = TestFolder::new();
    let mut runner = start_and_hold(&dir, "", "--timeout-scale 0.3");
    kill_process(Pid::from_child(&runner), Signal::STOP).unwrap();
    thread::sleep(Duration::from_secs(4));
    kill_process(Pid::from_child(&runner), Signal::CONT).unwrap();
    thread::sleep(Duration::from_millis(200));
    dir.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(0));
}

#[test]
fn a_run_under_nohup_outlasts_a_hang_up() {
    let dir = TestFolder::new();
    let mut runner = start_and_hold(&dir, "trap '' HUP;", "");
    kill_process(Pid::from_child(&runner), Signal::HUP).unwrap();
    dir.write("go", "");
    assert_eq!(runner.wait().unwrap().code(), Some(0));
}

#[test]
fn a_killed_runner_leaves_no_adapter_and_no_folder() {
    let dir = TestFolder::new();
    let mut runner = start_and_hold(&dir, "", "");
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !is_alive(&dir.read("stuck")));
    wait_until(|| dir.path("tmp").read_dir().unwrap().count() == 1);
}

#[test]
fn ctrl_c_blames_no_case_and_leaves_no_folder() {
    for pause in (0..8).map(|step| Duration::from_millis(step * 70)) {
        let dir = TestFolder::new();
        dir.write("tmp/.keep", "");
        let mut command =
            dir.command("-p kapso-staging --filter 'kapso/{staging,campaign,references}/**' -j 6");
        command
            .env("TMPDIR", dir.path("tmp"))
            .stdout(Stdio::null())
            .process_group(0);
        let mut runner = command.spawn().unwrap();
        let entries = || dir.path("tmp").read_dir().unwrap().flatten();
        wait_until(|| {
            entries().any(|entry| {
                entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with("harnesscheck-")
            })
        });
        thread::sleep(pause);
        // A terminal signals the whole foreground group, with any child that is still in it.
        kill_process_group(Pid::from_child(&runner), Signal::INT).unwrap();
        runner.wait().unwrap();
        let report = dir.report("kapso-staging");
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
