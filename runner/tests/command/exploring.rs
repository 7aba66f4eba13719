//! `explore`.

use crate::desk::{BINARY, Desk};

#[test]
fn a_seed_gives_the_same_case_whatever_the_jobs() {
    let desk = Desk::new();
    let faulty =
        format!("explore --seed 7 --adapter \"'{BINARY}' serve --fault restarts-from-the-root\"");
    desk.run(&format!("{faulty} --out one.yaml --jobs 1"))
        .exits(1)
        .says("shrinks");
    desk.run(&format!("{faulty} --out two.yaml --jobs 3"))
        .exits(1);
    assert_eq!(desk.read("one.yaml"), desk.read("two.yaml"));
    desk.run(&format!("{faulty} --out one.yaml"))
        .exits(2)
        .says("already there");
}

#[test]
fn a_runtime_that_was_not_tried_does_not_pass() {
    let desk = Desk::new();
    desk.run(&format!("explore {}", desk.bad_adapter("skips_everything")))
        .exits(2)
        .says("was not tried");
    desk.run("explore --adapter false").exits(2);
    desk.run("explore --programs 0").exits(2);
}
