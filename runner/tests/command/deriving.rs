//! Transforms and invariants, in a small corpus of the test's own.

use crate::test_folder::{BINARY, TestFolder};

const CASES: &str = "format: 2
cases:
  - case: number-as-a-condition
    clauses: [yao/7/if-needs-bool]
    why: The condition is an Int, so the program must be refused.
    package: {base: probed, body: (if true 1 2)}
    edit: {replace: [if true, if 1]}
    expect: {base: invalid-program}
  - case: plain
    clauses: [yao/7/if-takes-one-branch]
    why: The condition is true, so the value is that of the first branch.
    package: {base: probed, body: (if true 1 2)}
    expect: {value: 1}
";

const TRANSFORMS: &str = "format: 2
transforms:
  - transform: nested
    since: 2
    why: Here the expression is the last step of a `seq`.
    from: [harness/own/*]
    only: negative
    steps:
      - {at: [package, body], set: (seq nil $value)}
invariants:
  - invariant: makes-no-call
    since: 2
    clauses: [yao/7/if-takes-one-branch]
    why: No program calls a tool.
    from: [harness/**]
    when: expect.value
    steps:
      - {at: [expect], lay: {effects: []}}
";

const FILE: &str = "corpus/fixtures/harness/transforms.yaml";
const SOURCE: &str = "harness/own/number-as-a-condition";
const RUN: &str = "--corpus corpus -p harness-core";

fn corpus() -> TestFolder {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| text);
    let bases = dir.read("corpus/fixtures/harness/bases.yaml");
    std::fs::remove_dir_all(dir.path("corpus/fixtures")).unwrap();
    dir.write("corpus/fixtures/harness/bases.yaml", bases);
    dir.write("corpus/fixtures/harness/own.yaml", CASES);
    dir.write(FILE, TRANSFORMS);
    dir
}

#[test]
fn a_derived_case_names_its_source_and_is_counted_apart() {
    let dir = corpus();
    let listed = dir.run(&format!("list {RUN} --format json")).json();
    assert_eq!(listed["cases"][1]["id"], format!("{SOURCE}+nested"));
    assert_eq!(listed["cases"][1]["derived_from"], SOURCE);
    assert_eq!(listed["cases"][1]["since"], 2);
    dir.run("list --corpus corpus")
        .says("2 written and   1 derived");
    dir.run(&format!("explain --corpus corpus {SOURCE}+nested"))
        .says("(seq nil (if 1 1 2))");
}

#[test]
fn an_invariant_is_no_part_of_an_earlier_revision() {
    let dir = corpus();
    // The base calls `host_probe`, so this invariant is wrong, and fails wherever it is run.
    dir.run(RUN).exits(1).says("harness/own/plain");
    dir.run(&format!("{RUN} --revision 1"))
        .exits(0)
        .says("2 of 2 passed");
}

#[test]
fn a_known_failure_stands_for_its_derived_cases() {
    let dir = corpus();
    let faulty = format!(
        "{RUN} --filter '**/number-*' --adapter \"'{BINARY}' serve --fault allows-condition-type\" --known-failures known"
    );
    dir.run(&format!("{faulty} --update-known-failures"))
        .exits(0);
    assert_eq!(dir.read("known"), format!("format: 1\n\n{SOURCE}\n"));
    dir.write("known", format!("{SOURCE}+nested"));
    dir.run(&faulty).exits(1);
}

#[test]
fn a_transform_that_would_do_nothing_is_refused_at_its_line() {
    let dir = corpus();
    for (old, new, complaint) in [
        (
            "[package, body]",
            "[package, bdy]",
            "finds nothing to change",
        ),
        ("[harness/own/*]", "[harness/onw/*]", "gives no case"),
        ("expect.value", "expcet.value", "`expcet` is not one of"),
        ("(seq nil $value)", "nil", "undo the case's edit"),
        (
            "only: negative",
            "except: {harness/own/other: No.}",
            "leaves out no case",
        ),
        ("set: (seq nil $value)", "set: 1, lay: 1", "exactly one of"),
    ] {
        dir.write(FILE, TRANSFORMS);
        dir.edit(FILE, old, new);
        dir.run(&format!("list {RUN}"))
            .exits(2)
            .says("fixtures/harness/transforms.yaml:")
            .says(complaint);
    }
}
