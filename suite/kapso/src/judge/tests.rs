use harnesscheck_protocol::kapso::Check;

use super::*;
use crate::observed::{Answer, Run, Verb};

/// A `check` that passed with one warning, and one fact of each other kind.
fn point() -> Point {
    let report = "{exit_code: 0, summary: check ok (demo), findings: [{severity: warn, file: a.md, message: long}]}";
    let file = File {
        text: Some("one".into()),
        ..File::default()
    };
    Point {
        step: 2,
        answer: Answer {
            verb: Verb::of::<Check>(),
            result: VerbResult::Report(serde_yaml::from_str(report).unwrap()),
            sessions: Some(Sessions([("setup".into(), vec![Run::default()])].into())),
            ..Answer::default()
        },
        files: [("a.md".into(), vec![file]), ("b.md".into(), vec![])].into(),
        change: Some(("harness".into(), "harness/a.md".into())),
        decisions: vec![Decision::default()],
        ..Point::default()
    }
}

fn expected_of(written: &[&str], stop: Option<(usize, Stop)>) -> String {
    let parse = |text: &&str| serde_yaml::from_str(&format!("{{{text}}}")).unwrap();
    let points = written.iter().map(|_| point()).collect();
    let wrong = judge(
        &Vec::from_iter(written.iter().map(parse)),
        &Observed {
            points,
            stop,
            ..Observed::default()
        },
    );
    wrong.into_iter().map(|wrong| wrong.expected).collect()
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let met = "warn: [about: long], result: {exit_code: 0}, files: {a.md: {text: one}, b.md: null}";
    assert_eq!(expected_of(&[met], None), "");
    for (written, expected) in [
        ("fail: [file: a.md]", "a failure like"),
        ("warn: [line: 3]", "a warning like"),
        ("warn: []", "no such warning"),
        ("needs: [about: gpu]", "a need like"),
        ("unparsable: a.md", "a ParseError"),
        ("rejected: true", "a failure or an error"),
        ("error: {line: 3}", "to raise an error, at line 3"),
        ("result: {exit_code: 1}", "result.exit_code: 1"),
        ("sessions: {setup: null}", "sessions.setup: null"),
        ("files: {a.md: {text: two}}", "a.md.text"),
        ("files: {a.md: null}", "no a.md"),
        ("files: {b.md: {}}", "a file b.md"),
        ("files: {'{{ bundle }}/a': null}", "says where"),
        ("ignored: {a.md: true}", "a.md ignored by git"),
        ("unchanged: true", "harness as it was"),
        ("timeout_shrinks: setup", "a shorter timeout"),
        (
            "tool_calls: [{hooks: h, tool: T, input: 1, gives: {denied: true}}]",
            "denied: true",
        ),
    ] {
        assert!(
            expected_of(&[written], None).contains(expected),
            "{written}"
        );
    }
}

#[test]
fn the_first_step_that_went_wrong_is_the_one_reported() {
    let damaged = || Some((3, Stop::Damaged("git: not a repository".into())));
    let refused = Some((3, Stop::Refused(Box::new(point().answer))));
    assert_eq!(
        expected_of(&["warn: []", "unchanged: true"], damaged()),
        "at step 2, no such warning"
    );
    assert!(expected_of(&[""], damaged()).contains("left usable"));
    assert!(expected_of(&[""], refused).contains("to succeed, before step 3"));
}
