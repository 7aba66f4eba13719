//! `--corpus`, and the commands that describe a corpus.

use crate::test_folder::{EASY, TestFolder};

const HEAD: &str =
    "format: 1\ncases:\n  - case: mine\n    clauses: [yao/7/seq-in-order]\n    why: To try it.\n";

fn with_a_case(text: &str) -> TestFolder {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| text);
    dir.write("corpus/fixtures/harness/mine.yaml", format!("{HEAD}{text}"));
    dir
}

#[test]
fn every_must_has_a_case_or_a_reason_and_few_have_a_reason() {
    let dir = TestFolder::new();
    for profile in dir.run("list --format json").json()["profiles"]
        .as_array()
        .unwrap()
    {
        let coverage = dir
            .run(&format!(
                "coverage --format json --profile {}",
                profile["name"]
            ))
            .exits(0)
            .json();
        let musts = Vec::from_iter(
            coverage["clauses"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|it| it["level"] == "must"),
        );
        let untestable = musts
            .iter()
            .filter(|it| it["untestable"].is_string())
            .count();
        assert!(untestable * 10 < musts.len(), "{}", profile["name"]);
    }
}

#[test]
fn a_gap_shows_in_coverage_and_in_mutants() {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| {
        text.replace("[hns/13.1/no-coa]", "[hns/11/suffix]")
            .replace("[hns/6.2/id-not-empty]", "[hns/11/suffix]")
    });
    dir.run("coverage --corpus corpus --profile harness-core")
        .exits(1)
        .says("2 with neither");
    dir.run("mutants --corpus corpus --fault allows-empty-id")
        .exits(1)
        .says("SURVIVED allows-empty-id");
    let mutants = dir
        .run("mutants --fault allows-empty-id --format json")
        .exits(0)
        .json();
    assert_eq!(
        mutants["mutants"][0]["killed_by"][0],
        "harness/package/manifest/empty-id"
    );
}

#[test]
fn a_corpus_saved_on_windows_is_the_released_one() {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    dir.run(&format!("-p harness-core --corpus corpus --filter {EASY}"))
        .exits(0);
    assert_eq!(dir.report("harness-core")["suite"]["released_corpus"], true);
}

#[test]
fn a_new_case_is_yaml_only_and_shows_in_the_report() {
    let dir =
        with_a_case("    package: {base: minimal, body: (seq 1 2)}\n    expect: {value: 1}\n");
    let ran = dir
        .run("-p harness-core --corpus corpus --filter '**/mine'")
        .exits(1);
    ran.says("fixtures/harness/mine.yaml:3")
        .says("completed with 2")
        .says("not the released corpus");
}

#[test]
fn a_case_that_cannot_mean_what_it_says_is_refused_with_its_place() {
    let mistakes = [
        ("package: {base: minimal}\n    expect: {valeu: 1}", "valeu"),
        (
            "package: {base: minimul}\n    expect: {}",
            "there is no base minimul",
        ),
        (
            "package: {base: minimal}\n    expect: {never: [host_typo]}",
            "there is no tool or marker host_typo",
        ),
        (
            "package: {base: minimal}\n    expect: {base: invalid-package}",
            "needs a control",
        ),
        (
            "package: {base: minimal}\n    edit: {replace: [absent, x]}\n    expect: {}",
            "must occur once",
        ),
        (
            "package: {base: asking}\n    crash: everywhere\n    expect: {}",
            "outside harness-core",
        ),
        (
            "package: {base: folder, files: {../../x: a}}\n    expect: {}",
            "outside the folder",
        ),
        ("rulings: [none]\n    expect: {}", "there is no ruling none"),
        ("why: twice\n    expect: {}", "duplicate"),
    ];
    let dir = with_a_case("");
    for (text, cause) in mistakes {
        dir.write(
            "corpus/fixtures/harness/mine.yaml",
            format!("{HEAD}    {text}\n"),
        );
        dir.run("list --corpus corpus")
            .exits(2)
            .says("fixtures/harness/mine.yaml:")
            .says(cause);
    }
}
