//! `explore`, with the models of the agent loop.

use crate::test_folder::{BINARY, TestFolder};

#[test]
fn the_reference_passes_some_cases_of_each_model() {
    let dir = TestFolder::new();
    dir.run("explore -p loop-deep --seed 1 --cases 4")
        .exits(0)
        .says("4 conversations passed")
        .says("4 delegations passed");
    dir.run("explore -p loop-acp --seed 1 --cases 4")
        .exits(0)
        .says("4 acp-turns passed");
}

#[test]
fn results_that_change_places_are_found_and_shrunk_to_two_replies() {
    let adapter = format!("--adapter \"'{BINARY}' serve --fault loop-results-change-places\"");
    TestFolder::new()
        .run(&format!("explore -p loop-basic --seed 1 {adapter}"))
        .exits(1)
        .says("replies: 2)");
}
