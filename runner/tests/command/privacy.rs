//! What a published folder must not hold.

use serde_json::json;

use crate::released_formats::with_samples;
use crate::test_folder::{EASY, Ran, TestFolder};

const INTRODUCE: &str = r#"read -r line; echo "$line" | "$HARNESSCHECK" serve; read -r line"#;

#[test]
fn arguments_and_logs_are_in_the_terminal_and_the_local_log_alone() {
    let scripts = [
        "echo MARK-log >&2".to_owned(),
        "echo MARK-log".to_owned(),
        format!("{INTRODUCE}; echo MARK-log >&2"),
        format!("{INTRODUCE}; echo MARK-log"),
        format!(r#"{INTRODUCE}; echo '{{"level": "error", "error": "MARK-log"}}'"#),
    ];
    for script in scripts {
        let dir = TestFolder::new();
        dir.write("adapter.sh", &script);
        let adapter =
            "/bin/sh adapter.sh --api-key=MARK-key mysql://u:MARK-password@db /home/MARK-user/x";
        dir.run(&format!(
            "-p harness-core --filter {EASY} --adapter '{adapter}'"
        ))
        .exits(1)
        .says("MARK-log")
        .says(".state/harnesscheck/logs");
        assert!(
            !dir.read_all("conformance-reports").contains("MARK-"),
            "{script}"
        );
        assert_eq!(dir.report("harness-core")["environment"]["adapter"], "sh");
        let log = dir.read_all(".state");
        assert!(
            log.contains("MARK-log") && log.contains("--api-key=MARK-key"),
            "{log}"
        );
    }
}

#[test]
fn what_an_answer_repeats_is_redacted() {
    let dir = TestFolder::new();
    let message = "MARK-argument failed at postgres://u:MARK-password@db in /home/MARK-user/app.py";
    let answer = json!({"id": 2, "error": {"code": 1, "message": message}});
    dir.write("adapter.sh", format!("{INTRODUCE}; echo '{answer}'"));
    let run =
        format!("-p harness-core --filter {EASY} --adapter 'sh adapter.sh --name=MARK-argument'");
    Ran::of(dir.command(&run).env("HOME", "/home/MARK-user")).exits(1);
    let published = dir.read_all("conformance-reports");
    assert!(published.contains("[argument] failed at postgres://u:[secret]@db in ~/app.py"));
    assert!(!published.contains("MARK-"));
}

#[test]
fn a_merge_does_not_publish_what_old_shards_hold() {
    let dir = with_samples();
    assert!(dir.read_all("shard-2").contains("made-up"));
    dir.run("merge shard-1 shard-2 --public-key team.pub --corpus corpus")
        .exits(1);
    let merged = dir.read_all("conformance-reports");
    assert!(
        merged.contains("host_charge") && !merged.contains("made-up") && !merged.contains("mysql")
    );
}
