//! What helps an implementer: `smoke`, `explain`, `--keep`, suggestions, completions and trials.

use std::process::Stdio;

use harnesscheck::libtest_mimic::{Arguments, run};

use crate::test_folder::{BINARY, EASY, Ran, TestFolder};

const HELLO: &str = concat!(
    r#"{"id":1,"result":{"protocol_version":1,"#,
    r#""implementation":{"name":"a","version":"1"},"families":{"loop":{}}}}"#
);

#[test]
fn smoke_passes_the_reference_in_each_family() {
    let ran = TestFolder::new()
        .run(&format!("smoke --adapter \"'{BINARY}' serve\""))
        .exits(0);
    assert_eq!(ran.said.matches("ok   keeps to the protocol in").count(), 5);
}

#[test]
fn smoke_says_what_to_mend() {
    let dir = TestFolder::new();
    let empty =
        r#"read -r line; echo '{"id":2,"result":{}}'; read -r line; echo '{"id":3,"result":{}}'"#;
    let faults = [
        (format!("starting\n{HELLO}"), "", "logs belong on stderr"),
        (
            HELLO.replace(r#""id":1"#, r#""id":"1""#),
            "",
            "did not give the request's id, 1",
        ),
        (
            HELLO.replace(r#","version":"1""#, ""),
            "",
            "result.implementation: missing field `version`",
        ),
        (
            HELLO.replace("loop", "loops"),
            "",
            "there is no family `loops`",
        ),
        (HELLO.into(), "sleep 60", "FAIL exits when its stdin closes"),
        (HELLO.into(), empty, "it gave the result {}"),
        (HELLO.into(), empty, "missing field `activation`"),
    ];
    for (hello, rest, advice) in faults {
        dir.write(
            "adapter.sh",
            format!("read -r line; echo '{hello}'; {rest}"),
        );
        dir.run("smoke --adapter 'sh adapter.sh' --timeout-scale 0.2")
            .exits(1)
            .says(advice);
    }
    dir.run("smoke --adapter ./absent").exits(2);
}

#[test]
fn explain_gives_the_rule_its_source_and_its_rulings() {
    let dir = TestFolder::new();
    let case = dir
        .run("explain number-as-text-under-deep")
        .exits(0)
        .says("CASE loop/basic/submit/")
        .says("- case: number-as-text");
    case.says("MUST: A submitted artifact is accepted only")
        .says("Submit, artifact and route")
        .says("RULING loop/ruling/validation");
    dir.run("explain harness/7/no-duplicate-effect")
        .exits(0)
        .says("sends-a-call-in-doubt-afresh")
        .says("§7")
        .says("/charge-survives-a-crash  (required)");
    dir.run("explain loop/ruling/confined")
        .exits(0)
        .says("reads-nothing-outside  (advisory)");
    dir.run("explain charge-survives-a-crahs")
        .exits(2)
        .says("did you mean `harness/recovery/effects/charge-survives-a-crash`");
}

#[test]
fn kept_requests_can_be_replayed() {
    let dir = TestFolder::new();
    dir.run("-p kapso-check --keep kept")
        .exits(2)
        .says("selects one case");
    let list = dir.run("list --filter 'kapso/loading/hash/*'").said;
    let case = list.split_whitespace().next().unwrap();
    dir.run(&format!("-p kapso-check --filter {case} --keep 'the case'"))
        .exits(0);
    let requests = std::fs::File::open(dir.path("the case/requests.jsonl")).unwrap();
    let replayed = Ran::of(dir.command("serve").stdin(Stdio::from(requests)))
        .exits(0)
        .says(r#""hash":"#)
        .said;
    let trace = dir.read("the case/trace.txt");
    assert!(
        replayed.lines().all(|line| trace.contains(line)),
        "{replayed}\n{trace}"
    );
}

#[test]
fn a_name_that_matches_nothing_gets_a_suggestion() {
    let dir = TestFolder::new();
    dir.run("-p harnes-durable")
        .exits(2)
        .says("did you mean `harness-durable`?");
    dir.run("-p harness-core --filter smallest-package")
        .exits(2)
        .says("did you mean '**/smallest-package'?");
    dir.run("-p harness-core --filter '**/charge-survives-a-crash'")
        .exits(2)
        .says("--profile harness-d");
    dir.run(&format!(
        "-p harness-core --filter {EASY} --skip 'harness/pakage/**'"
    ))
    .exits(0)
    .says("did you mean 'harness/package/**'?");
}

#[test]
fn bash_completes_a_profile() {
    let dir = TestFolder::new();
    dir.write("completions", dir.run("completions bash").exits(0).said);
    let script = ". ./completions; COMP_WORDS=(harnesscheck --profile loop-d); COMP_CWORD=2; _harnesscheck \
        harnesscheck loop-d --profile; echo $COMPREPLY";
    Ran::of(
        std::process::Command::new("bash")
            .args(["-c", script])
            .current_dir(dir.path("")),
    )
    .says("loop-deep");
}

#[test]
fn trials_fail_a_faulty_implementation_and_ignore_advice() {
    let dir = TestFolder::new();
    let conclude = |command: &[&str]| {
        let logfile = Some(dir.path("log").display().to_string());
        let arguments = Arguments {
            filter: Some("loop/acp/connection/".into()),
            logfile,
            ..Arguments::default()
        };
        let it = run(
            &arguments,
            harnesscheck::trials("loop-acp", Some(1), command).unwrap(),
        );
        (it.num_passed, it.num_failed, it.num_ignored)
    };
    assert_eq!(conclude(&[BINARY, "serve"]), (6, 0, 2));
    assert_eq!(
        conclude(&[BINARY, "serve", "--fault", "loop-no-variables"]),
        (5, 1, 2)
    );
    assert!(harnesscheck::trials("loop-acp", Some(99), &[BINARY, "serve"]).is_err());
}
