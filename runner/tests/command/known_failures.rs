//! The known-failures file.

use crate::desk::{BINARY, Desk, EASY, Ran};

const FAILING: &str = "harness/package/single-file/two-minds";

fn run(known: &str) -> (Desk, Ran) {
    let desk = Desk::new();
    desk.write("known", known);
    let adapter = format!("--adapter '{BINARY} serve --fault allows-mind-count'");
    let ran = desk.run(&format!(
        "-p harness-core --filter '**/single-file/*' --known-failures known {adapter}"
    ));
    (desk, ran)
}

#[test]
fn it_changes_the_exit_code_and_not_the_verdict() {
    run("# nothing yet").1.exits(1).says(FAILING);
    let (desk, ran) = run(&format!(
        "\u{feff}format: 1\r\n\r\n  {FAILING}  # to do\r\nharness/recovery/**\r\n"
    ));
    ran.exits(0);
    assert_eq!(desk.report("harness-core")["verdict"], "not-conformant");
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
