//! No result is lost, and no loss goes unnoticed.

use std::fs;

use crate::released_formats::with_samples;
use crate::test_folder::{EASY, Ran, TestFolder};

const FOLDER: &str = "conformance-reports/sample-harness";
const COPY: &str = "conformance-reports/last-whole/sample-harness";

#[test]
fn a_partial_run_keeps_the_report_of_the_whole() {
    let dir = with_samples();
    dir.run("keygen").exits(0);
    let adapter = dir.bad_adapter("renamed --fault restarts-from-the-root");
    let run = format!("--corpus corpus -p sample-harness {adapter}");
    let verify = |folder: &str| {
        dir.run(&format!(
            "verify {folder} --corpus corpus --public-key harnesscheck.pub"
        ))
    };
    let whole = dir.run(&format!("{run} --key harnesscheck.key")).exits(1);
    let rerun = whole
        .said
        .lines()
        .find_map(|line| line.trim().strip_prefix("rerun     harnesscheck"));
    dir.run(rerun.unwrap()).exits(1);
    verify(FOLDER).exits(0);

    for part in ["--filter '**/cancellation'", "--shard 1/2"] {
        dir.run(&format!("{run} {part}")).exits(0);
        assert_eq!(dir.report("sample-harness")["verdict"], "incomplete");
        verify(COPY).exits(0).says("3 of 4 passed, 1 failed");
    }
    assert_eq!(
        dir.run("summary conformance-reports")
            .said
            .matches("## ")
            .count(),
        1
    );
    dir.run(&run).exits(1);
    assert!(!dir.path("conformance-reports/last-whole").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let dir = with_samples();
    crate::cartridges::export(&dir, "agent.acx");
    let commands = [
        "check agent.acx --format sarif",
        "check agent.acx",
        "summary report",
        "matrix report",
        "diff report report --format json",
        "completions bash",
        "--version",
    ];
    for command in commands {
        let full = fs::File::create("/dev/full").unwrap();
        Ran::of(dir.command(command).stdout(full))
            .exits(2)
            .says("cannot write to stdout");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::of(dir.command("summary report").stdout(writer)).exits(0);
}

#[test]
fn what_is_in_the_way_of_a_result_is_found_before_the_run() {
    let obstacles = [
        ("conformance-reports/harness-core", ""),
        ("conformance-reports/harness-core/junit.xml/file", ""),
        (
            "lists",
            "--known-failures lists/known --update-known-failures",
        ),
    ];
    for (file, options) in obstacles {
        let dir = TestFolder::new();
        dir.write(file, "");
        let adapter = dir.bad_adapter("shows_its_environment");
        dir.run(&format!(
            "-p harness-core --filter {EASY} {adapter} {options}"
        ))
        .exits(2)
        .says("in the way");
        assert!(!dir.path("environment").exists(), "{file}");
    }
}

#[test]
fn a_key_that_cannot_be_written_leaves_no_file() {
    let dir = TestFolder::new();
    // A limit on the size of a file fails a write, as a full disk does.
    Ran::of(&mut dir.shell(r#"trap '' XFSZ; ulimit -f 0; exec "$HARNESSCHECK" keygen"#)).exits(2);
    assert_eq!(dir.path("").read_dir().unwrap().count(), 0);
    dir.run("keygen").exits(0);
}
