//! `explore`.

use crate::test_folder::{BINARY, TestFolder};

#[test]
fn a_seed_gives_the_same_case_whatever_the_jobs() {
    let dir = TestFolder::new();
    let faulty = format!(
        "explore --model programs --seed 7 --adapter \"'{BINARY}' serve --fault restarts-from-the-root\""
    );
    dir.run(&format!("{faulty} --out one.yaml --jobs 1"))
        .exits(1)
        .says("shrinks");
    dir.run(&format!("{faulty} --out two.yaml --jobs 3"))
        .exits(1);
    assert_eq!(dir.read("one.yaml"), dir.read("two.yaml"));
    dir.run(&format!("{faulty} --out one.yaml"))
        .exits(2)
        .says("already there");
}

#[test]
fn a_runtime_that_was_not_tried_does_not_pass() {
    let dir = TestFolder::new();
    dir.run(&format!("explore {}", dir.bad_adapter("skips_everything")))
        .exits(2)
        .says("was not tried");
    dir.run("explore --adapter false").exits(2);
    dir.run("explore --programs 0").exits(2);
}

/// The reference passes a few cases of `model`, and one of them finds `fault` and shrinks to `size`.
fn finds(profile: &str, model: &str, fault: &str, size: &str) {
    let dir = TestFolder::new();
    let explore = format!("explore --profile {profile} --model {model} --seed 1");
    dir.run(&format!("{explore} --cases 8"))
        .exits(0)
        .says(&format!("8 {model} passed"));
    dir.run(&format!(
        "{explore} --adapter \"'{BINARY}' serve --fault {fault}\""
    ))
    .exits(1)
    .says(size);
}

#[test]
fn a_generated_cartridge_finds_a_fault_and_shrinks() {
    finds(
        "acx-core",
        "cartridges",
        "acx-allows-edited-object",
        "(items: 1)",
    );
}

#[test]
fn a_generated_document_finds_a_fault_and_shrinks() {
    finds(
        "acx-exchange",
        "documents",
        "acx-allows-dangling-graph-reference",
        "(nodes or routes: 1)",
    );
}

#[test]
fn a_generated_harness_finds_a_fault_and_shrinks() {
    finds(
        "kapso-check",
        "trees",
        "kapso-needs-of-every-module",
        "(attachments and changes: 1)",
    );
}

#[test]
fn a_history_shrinks_to_the_few_steps_around_a_restart() {
    finds(
        "harness-durable",
        "histories",
        "forgets-defaults",
        "(actions: 3)",
    );
}

#[test]
fn an_expression_shrinks_to_one_subtraction() {
    // The others are the `fallback`, the `some` and the `none` around every expression.
    let size = "(forms: 4)";
    finds("harness-core", "expressions", "subtracts-backwards", size);
}
