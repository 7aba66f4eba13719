//! What users stored with a release still opens.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Value, json};

use crate::cartridges::export;
use crate::test_folder::{BINARY, Ran, TestFolder};

/// A folder with a copy of the samples of release 0.1.0.
pub(crate) fn with_samples() -> TestFolder {
    copy_of("0.1.0")
}

/// A folder that is a corpus of 19 cases, with revision 1 closed and a lock of the newest format.
pub(crate) fn small_corpus() -> TestFolder {
    let dir = copy_of("0.1.0/corpus");
    dir.run("lint --update").exits(0);
    dir
}

fn copy_of(folder: &str) -> TestFolder {
    let dir = TestFolder::new();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("runner/tests/samples")
        .join(folder);
    for entry in walkdir::WalkDir::new(&samples) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(&samples).unwrap().to_str().unwrap();
            dir.write(name, fs::read(&path).unwrap());
        }
    }
    dir
}

fn assert_every_field_is_read(dir: &TestFolder, folder: &str) {
    let stored: Value = dir.read(&format!("{folder}/report.json")).parse().unwrap();
    let read = harnesscheck_reports::read(&dir.path(folder)).unwrap();
    assert_eq!(json!(read), stored, "{folder}");
}

/// The reference's result for each request in the file, with `database` as its store.
fn results(database: &str, requests: &str) -> Vec<Value> {
    let dir = with_samples();
    let stored = fs::read(dir.path(database)).unwrap();
    dir.write(&format!("sample/{database}"), stored);
    dir.write("agent.md", "You write reports.");
    let requests = File::open(dir.path(requests)).unwrap();
    let mut serve = dir.command("serve");
    let ran = Ran::of(
        serve
            .stdin(requests)
            .env_remove("HARNESSCHECK_POSTGRES_URL"),
    )
    .exits(0);
    let result = |line: &str| line.parse::<Value>().unwrap()["result"].take();
    ran.said.lines().map(result).collect()
}

#[test]
fn a_report_verifies_and_every_field_is_read() {
    let dir = with_samples();
    dir.run("verify report --public-key team.pub --profile loop-acp --revision 1")
        .exits(0)
        .says("required  52 of 52 passed");
    dir.run("summary shard-2")
        .exits(0)
        .says("host_charge, (restart) host_charge");
    for folder in ["report", "shard-1", "shard-2"] {
        assert_every_field_is_read(&dir, folder);
    }
}

#[test]
fn shards_merge() {
    with_samples()
        .run("merge shard-1 shard-2 --public-key team.pub --corpus corpus")
        .exits(1)
        .says("3 of 4 passed, 1 failed");
}

#[test]
fn a_corpus_keeps_to_its_lock_and_runs() {
    let dir = with_samples();
    let linted = dir.run("lint --corpus corpus").exits(0);
    assert_eq!(
        linted.said,
        "19 written cases, 0 derived cases and 23 clauses, with no mistake found.\n"
    );
    dir.run("--corpus corpus --profile all").exits(0);
    for (family, cases) in [("acx", 6), ("harness", 4), ("kapso", 4), ("loop", 5)] {
        let report = dir.report(&format!("sample-{family}"));
        assert_eq!(report["summary"]["passed"], cases, "{family}");
    }
}

#[test]
fn a_known_failures_file_excuses_its_case() {
    let dir = with_samples();
    let adapter = format!("\"'{BINARY}' serve --fault restarts-from-the-root\"");
    let run = format!("--corpus corpus -p sample-harness --adapter {adapter}");
    dir.run(&run).exits(1);
    dir.run(&format!("{run} --known-failures known-failures.txt"))
        .exits(0);
}

#[test]
fn a_file_of_issuers_is_accepted() {
    let dir = with_samples();
    export(&dir, "agent.acx");
    dir.run("check agent.acx --issuers issuers.json").exits(0);
}

#[test]
fn the_harness_store_goes_on_with_its_evaluations() {
    let results = results("harness.sqlite", "harness-requests.jsonl");
    let [.., catalog, completed, waiting, _, denied] = &results[..] else {
        panic!("{results:?}");
    };
    assert_eq!(catalog["packages"].as_array().unwrap().len(), 2);
    assert_eq!(completed["value"], 42);
    assert_eq!(waiting["tool"], "host_charge");
    assert_eq!(denied["state"], "failed");
}

#[test]
fn the_loop_store_keeps_its_artifact_and_its_ledger() {
    let results = results("agent-loop.sqlite", "loop-requests.jsonl");
    let [.., status, ledger] = &results[..] else {
        panic!("{results:?}");
    };
    assert_eq!(status["artifact"]["count"], 7);
    assert_eq!(ledger["entries"].as_array().unwrap().len(), 3);
    assert_eq!(ledger["entries"][0]["tokens"], 1200);
}

#[test]
fn rewriting_a_case_in_format_2_is_no_edit_to_a_closed_revision() {
    let dir = with_samples();
    dir.run("lint --corpus corpus --update").exits(0);
    let file = "corpus/fixtures/acx/workflows/staffing.yaml";
    let old = dir.read(file);
    assert!(old.contains("${digest:"), "{old}");
    let label = |rest: &str| rest.replacen('}', "') }}", 1);
    let mut parts = old.split("${digest:");
    let head = parts.next().unwrap().replace("format: 1", "format: 2");
    let new = parts.fold(head, |text, rest| text + "{{ digest('" + &label(rest));
    dir.write(file, &new);
    dir.run("lint --corpus corpus").exits(0);
    dir.write(file, new.replace("digest('", "keyid('"));
    dir.run("lint --corpus corpus")
        .exits(1)
        .says("the case acx/workflows/staffing/the-one-that-fits has been edited");
}

#[test]
fn a_lock_of_format_1_guards_its_revision_until_it_is_migrated() {
    let dir = copy_of("0.1.0/corpus");
    let (old, file) = (
        dir.read("corpus.lock"),
        "fixtures/harness/language/control.yaml",
    );
    dir.edit(file, "if 1", "if 2");
    dir.run("lint --update")
        .exits(1)
        .says("a required case has been edited");
    dir.run("lint --update --amend 'loop/basic/route/no-route=It is another case.'")
        .exits(1);
    assert_eq!(dir.read("corpus.lock"), old);
    dir.run("lint --update --amend 'harness/language/control/int-as-a-condition=It had 1.'")
        .exits(0);
    let new = dir.read("corpus.lock");
    for line in old.lines().skip(2) {
        let kept = if line.starts_with("closed") { 3 } else { 2 };
        let start = Vec::from_iter(line.split(' ').take(kept));
        assert!(
            new.lines()
                .any(|line| line.split(' ').take(kept).eq(start.iter().copied())),
            "{line}"
        );
    }
    dir.run("list --changed-in 1").exits(0).says("It had 1.");
}

#[test]
fn a_signed_corpus_with_a_lock_of_format_2_still_vouches_for_its_report() {
    let dir = copy_of("steward");
    let lock = dir.read("corpus/corpus.lock");
    assert_eq!(
        lock.parse::<harnesscheck_corpus::Lock>()
            .unwrap()
            .to_string(),
        lock
    );
    dir.run("lint --corpus corpus").exits(0);
    dir.run("list --corpus corpus --changed-in 2")
        .exits(0)
        .says("The condition was 1")
        .says("the reference does not pass it");
    dir.run(
        "verify report --any-signer --corpus corpus --steward-key steward.pub --require conformant",
    )
    .exits(0)
    .says("corpus of Sample Steward");
    assert_every_field_is_read(&dir, "report");
}

#[test]
fn a_corpus_with_transforms_and_anchors_keeps_to_its_lock_and_runs() {
    let dir = copy_of("0.2.0");
    dir.run("lint --corpus corpus")
        .exits(0)
        .says("2 written cases, 1 derived cases");
    dir.run("--corpus corpus -p sample-harness")
        .exits(0)
        .says("3 of 3 passed");
}

#[test]
fn a_report_with_causes_verifies_and_every_field_is_read() {
    let dir = copy_of("0.2.0");
    dir.run("verify report --public-key team.pub --corpus corpus")
        .exits(0)
        .says("2 of 3 passed, 1 failed");
    assert_every_field_is_read(&dir, "report");
}
