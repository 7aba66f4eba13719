//! The known-failures file.

use crate::test_folder::{BINARY, EASY, Ran, TestFolder};

const FAILING: &str = "harness/package/single-file/two-minds";

fn run(known: &str) -> (TestFolder, Ran) {
    let dir = TestFolder::new();
    dir.write("known", known);
    let adapter = format!("--adapter '{BINARY} serve --fault allows-mind-count'");
    let ran = dir.run(&format!(
        "-p harness-core --filter '**/single-file/*' --known-failures known {adapter}"
    ));
    (dir, ran)
}

#[test]
fn it_changes_the_exit_code_and_not_the_verdict() {
    run("# nothing yet").1.exits(1).says(FAILING);
    let (dir, ran) = run(&format!(
        "\u{feff}format: 1\r\n\r\n  {FAILING}  # to do\r\nharness/recovery/**\r\n"
    ));
    ran.exits(0);
    assert_eq!(dir.report("harness-core")["verdict"], "not-conformant");
}

#[test]
fn a_stale_entry_fails_the_run() {
    run(&format!("{FAILING}\n{EASY}"))
        .1
        .exits(1)
        .says(&format!("known:2: {EASY} is listed"));
    run(&format!("{FAILING}\n**/renamed"))
        .1
        .exits(1)
        .says("known:2: **/renamed matches no case");
}

#[test]
fn a_malformed_one_is_refused_with_its_line() {
    run("# a glob\nharness/[").1.exits(2).says("known:2");
    run("format: 2")
        .1
        .exits(2)
        .says("known:1: this version reads only format 1");
}

#[test]
fn a_refresh_keeps_comments_and_what_did_not_run() {
    let dir = TestFolder::new();
    let run = |fault: &str, more: &str| {
        let adapter = format!(
            "--adapter \"'{}' serve {fault}\"",
            crate::test_folder::BINARY
        );
        dir.run(&format!(
            "-p loop-acp --filter 'loop/acp/connection/*' {adapter} --known-failures known {more}"
        ))
    };
    run("--fault loop-no-variables", "--update-known-failures")
        .exits(0)
        .says("1 added");
    assert_eq!(
        dir.read("known"),
        "format: 1\n\nloop/acp/connection/listed-variable\n"
    );
    run("--fault loop-no-variables", "").exits(0);

    dir.write(
        "known",
        "\u{feff}# Ours\r\nloop/acp/connection/{listed-variable,nothing-is-offered} # soon\r\n\
        loop/acp/budget/*\r\ngone\r\n",
    );
    run("--fault loop-no-variables", "--update-known-failures").exits(0);
    let refreshed =
        "# Ours\r\nloop/acp/connection/listed-variable  # soon\r\nloop/acp/budget/*\r\n";
    assert_eq!(dir.read("known"), refreshed);
    dir.run("-p loop-acp --adapter false --known-failures known --update-known-failures")
        .exits(1);
    assert_eq!(dir.read("known"), refreshed);
}

#[test]
fn a_line_may_end_in_a_carriage_return_alone() {
    run(&format!("# ours\r{FAILING}\r")).1.exits(0);
    run("# a glob\rharness/[").1.exits(2).says("known:2");
}
