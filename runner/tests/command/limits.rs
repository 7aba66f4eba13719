//! Inputs past each limit, and a machine that fails the run. Cartridges and harnesses have their own.

use std::fs;
use std::process::Stdio;

use crate::test_folder::{BINARY, EASY, Ran, TestFolder};

/// Runs with at most 512 MiB of data and 20 s of processor time, past which the kernel ends it.
fn capped(dir: &TestFolder, arguments: &str) -> Ran {
    shell(
        dir,
        &format!(r#"ulimit -d 524288; ulimit -t 20; exec "$HARNESSCHECK" {arguments}"#),
    )
}

fn shell(dir: &TestFolder, script: &str) -> Ran {
    Ran::of(&mut dir.shell(script))
}

#[test]
fn a_package_past_a_limit_is_refused() {
    let dir = TestFolder::new();
    dir.write("deep.hns", "(".repeat(200_000));
    capped(&dir, "check deep.hns").exits(1).says("128");
    fs::File::create(dir.path("huge.hns"))
        .unwrap()
        .set_len(1 << 34)
        .unwrap();
    capped(&dir, "check huge.hns").exits(1).says("262144");
}

#[test]
fn a_corpus_past_a_limit_is_refused() {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| text);
    let doubling = String::from_iter((1..40).map(|n| format!("  - &a{n} [*a{0}, *a{0}]\n", n - 1)));
    let wide = format!(
        "format: 1\ncases:\n  - &a [{}]\n  - [{}]\n",
        "x,".repeat(100_000),
        "*a,".repeat(100_000)
    );
    let files = [
        ("#".repeat(5 << 20), "larger than 4 MiB"),
        (
            format!("format: 1\ncases: {}", "[".repeat(1 << 20)),
            "nests",
        ),
        (
            format!("format: 1\ncases:\n  - &a0 x\n{doubling}"),
            "aliases",
        ),
        (wide, "aliases"),
    ];
    for (text, cause) in files {
        dir.write("corpus/fixtures/loop/big.yaml", text);
        capped(&dir, "list -p loop-acp --corpus corpus")
            .exits(2)
            .says("fixtures/loop/big.yaml")
            .says(cause);
    }
}

#[test]
fn an_endless_file_is_refused() {
    let dir = TestFolder::new();
    capped(&dir, "-p loop-acp --known-failures /dev/zero")
        .exits(2)
        .says("larger than 4 MiB");
    capped(&dir, "-p loop-acp --key /dev/zero").exits(2);
    fs::create_dir(dir.path("big")).unwrap();
    fs::File::create(dir.path("big/report.json"))
        .unwrap()
        .set_len(1 << 34)
        .unwrap();
    capped(&dir, "summary big").exits(2).says("at most 256 MiB");
}

#[test]
fn an_adapter_that_floods_costs_little() {
    let (dir, run) = (
        TestFolder::new(),
        format!("-p harness-core --filter {EASY} --start-timeout 3 --adapter"),
    );
    capped(&dir, &format!("{run} 'cat /dev/zero'"))
        .exits(1)
        .says("longer than 16 MiB");
    capped(&dir, &format!("{run} 'sh -c \"yes >&2\"'"))
        .exits(1)
        .says("no answer to initialize");
    assert!(
        dir.report("harness-core")["problem"]
            .as_str()
            .unwrap()
            .len()
            < 4096
    );
}

#[test]
fn a_flood_of_the_mock_model_is_refused() {
    let dir = TestFolder::new();
    dir.write("flood.py", include_str!("flood.py"));
    let run = format!("-p harness-core --filter {EASY} --adapter");
    capped(
        &dir,
        &format!(r#"{run} "sh -c 'python3 flood.py | \"\$HARNESSCHECK\" serve'""#),
    )
    .exits(0);
    let answer = dir.read("answer");
    assert!(answer.starts_with("HTTP/1.1 413"), "{answer}");
    assert!(answer.contains("longer than 16 MiB"), "{answer}");
}

#[test]
fn a_write_that_fails_leaves_the_last_report_whole() {
    let (dir, run) = (
        TestFolder::new(),
        format!("-p harness-core --filter {EASY}"),
    );
    dir.run(&run).exits(0);
    let before = dir.read("conformance-reports/harness-core/report.dsse.json");
    // A limit on the size of a file fails a write part-way, as a full disk does. A run would notice it beforehand.
    let limited = |arguments: &str| {
        shell(
            &dir,
            &format!(r#"trap '' XFSZ; ulimit -f 200; exec "$HARNESSCHECK" {arguments}"#),
        )
    };
    limited(&run).exits(2).says("Raise `ulimit -f`");
    dir.run(&format!("{run} --shard 1/1 --out shard")).exits(0);
    limited("merge shard --any-signer")
        .exits(2)
        .says("cannot write the report to");
    assert_eq!(
        dir.read("conformance-reports/harness-core/report.dsse.json"),
        before
    );
    assert!(
        !dir.run("verify conformance-reports/harness-core --any-signer")
            .exits(0)
            .said
            .contains("unsigned")
    );
}

#[test]
fn two_runs_at_once_leave_one_whole_report() {
    let dir = TestFolder::new();
    let runs = [(); 2].map(|()| {
        dir.command("-p loop-acp --revision 1")
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    });
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 2]);
    dir.run("verify conformance-reports/loop-acp --any-signer")
        .exits(0)
        .says("conformant");
}

#[test]
fn no_secret_from_the_environment_reaches_a_trace_or_a_report() {
    let (dir, secret) = (TestFolder::new(), "0f3a-kept-from-everyone");
    // An adapter's own debugging output is the likeliest way for one to get out.
    let introduce = r#"read -r line; echo "$line" | "$HARNESSCHECK" serve; read -r line"#;
    dir.write(
        "adapter.sh",
        format!(r#"{introduce}; env | grep TOKEN >&2; echo "$MY_TOKEN""#),
    );
    for adapter in [
        format!("'{BINARY}' serve"),
        format!("sh adapter.sh {secret}"),
    ] {
        let mut command = dir.command(&format!(
            "-p all --filter '**/{{smallest-package,label,listed-variable}}' \
            --trace --adapter \"{adapter}\""
        ));
        let said = Ran::of(command.env("MY_TOKEN", secret)).says("trace").said;
        let files = walkdir::WalkDir::new(dir.path("conformance-reports"))
            .into_iter()
            .flatten();
        assert!(!said.contains(secret), "{said}");
        assert!(
            files
                .filter_map(|it| fs::read_to_string(it.path()).ok())
                .all(|text| !text.contains(secret))
        );
    }
}
