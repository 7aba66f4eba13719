//! `anchor`, and the files that it writes.

use std::collections::BTreeSet;
use std::path::Path;

use harnesscheck_corpus::{Corpus, Files};

use crate::families;
use crate::kettle::{self, ANCHORS, edit};

const ANCHOR: &str = "anchor --text kettle.md";

#[test]
fn a_phrase_becomes_an_anchor_that_has_none_of_its_words() {
    let dir = kettle::unanchored();
    dir.run("coverage --text kettle.md")
        .exits(1)
        .says("7 unanchored");
    dir.run(&format!("{ANCHOR} --clause kettle/2.2/stops 'STOP when'"))
        .exits(0)
        .says("[2.2] A kettle MUST stop when the water boils.  => kettle/2.2/stops")
        .says(ANCHORS);
    let file = dir.read(ANCHORS);
    assert!(
        file.contains(r#"{section: "2.2", "#) && !file.contains("boils"),
        "{file}"
    );
    dir.run("coverage --text kettle.md")
        .exits(1)
        .says("1 covered")
        .says("6 unanchored");
    dir.run("explain stops").exits(2).says("several ids");
    dir.run("explain 2.2/stops")
        .exits(0)
        .says("ANCHORS\n  kettle §2.2 ");
}

#[test]
fn a_batch_is_written_whole_or_not_at_all() {
    let dir = kettle::anchored();
    let before = dir.read(ANCHORS);
    dir.run(&format!("{ANCHOR} --batch batch.txt")).exits(0);
    assert_eq!(dir.read(ANCHORS), before);

    let mistakes = [
        ("kettle/2.1/lid | the water", "3 sentences have “the water”"),
        ("kettle/2.1/lid | descale", "no sentence has “descale”"),
        (
            "kettle/2.1/lit | open the lid",
            "the family loop has no clause `kettle/2.1/lit`; did you mean",
        ),
        (
            "informative: | ring a bell",
            "a sentence with no clause needs a reason",
        ),
        (
            "untestable: It is hard. | open the lid",
            "this sentence is anchored to kettle/2.1/lid",
        ),
        ("informative: No. | *", "`*` needs a section"),
        (
            "remove: kettle/2.1/level | open the lid",
            "that sentence is not anchored to kettle/2.1/level",
        ),
        ("replaces: 12 | open the lid", "`12` is no digest"),
        ("open the lid", "expected `CLAUSE… | PHRASE`"),
    ];
    let lines = mistakes.map(|(line, _)| line).join("\r\n");
    dir.write(
        "batch.txt",
        format!("\u{feff}kettle/2.1/lid | stop when\r\n{lines}"),
    );
    let mut ran = dir.run(&format!("{ANCHOR} --batch batch.txt")).exits(2);
    for (number, (_, cause)) in (2..).zip(mistakes) {
        ran = ran.says(&format!("batch.txt:{number}: {cause}"));
    }
    assert_eq!(dir.read(ANCHORS), before);
}

#[test]
fn a_clause_is_added_to_an_anchor_and_removed_again() {
    let dir = kettle::anchored();
    let before = dir.read(ANCHORS);
    dir.run(&format!(
        "{ANCHOR} --clause kettle/2.1/lid --section 2.2 'the water'"
    ))
    .exits(0);
    assert!(
        dir.read(ANCHORS)
            .contains(r#"["kettle/2.1/lid", "kettle/2.2/stops"]"#)
    );
    dir.run(&format!("{ANCHOR} --remove --clause kettle/2.1/lid boils"))
        .exits(0);
    assert_eq!(dir.read(ANCHORS), before);
}

#[test]
fn a_renumbered_section_is_no_error_and_can_be_recorded() {
    let dir = kettle::anchored();
    edit(&dir, "kettle.md", "2.2 Stopping", "2.3 Stopping");
    dir.run("coverage --text kettle.md")
        .exits(0)
        .says("2 unchanged from §2.2 to §2.3");
    dir.run(&format!("{ANCHOR} --moved")).exits(0);
    dir.run("coverage --text kettle.md")
        .exits(0)
        .says("0 moved");
}

#[test]
fn lint_refuses_an_anchor_that_names_no_clause() {
    let dir = kettle::anchored();
    dir.run("lint --update").exits(0);
    let good = dir.read(ANCHORS);
    let mistakes = [
        (
            "\"kettle/2.1/lid\"",
            "kettle/2.1/cap",
            "8: the family loop has no clause kettle/2.1/cap",
        ),
        ("\"kettle/2.1/lid\"", "", "8: this anchor names no clause"),
        (
            "It only permits.",
            " ",
            "10: an anchor with no clause needs a reason",
        ),
        (
            "informative:",
            "clauses: [kettle/2.1/lid], informative:",
            "10: an anchor has only one of",
        ),
    ];
    for (old, new, cause) in mistakes {
        dir.write(ANCHORS, good.replace(old, new));
        dir.run("lint").exits(1).says(&format!("{ANCHORS}:{cause}"));
        dir.run("coverage --text kettle.md").exits(2).says(cause);
    }
    dir.write(ANCHORS, good.replace("2.1/lid", "2.1/cap"));
    dir.run(&format!(
        "{ANCHOR} --remove --clause kettle/2.1/cap 'the lid'"
    ))
    .exits(0);
    dir.run("lint").exits(0);
    dir.write("spec-text/loop/anchors/urn.yaml", good);
    dir.run("lint")
        .exits(1)
        .says("urn.yaml:1: a file of anchors is named after");
}

#[test]
fn every_clause_of_the_checkout_has_an_anchor() {
    let files = Files::read(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
    let corpus =
        Corpus::load_cases_of(&files, families::formats(), &files, None, |_| false).unwrap();
    let mut bare = BTreeSet::from_iter(corpus.clauses().map(|clause| &clause.id));
    assert!(!bare.is_empty());
    for document in corpus.documents() {
        for id in corpus.anchors_of(document).unwrap().clauses() {
            bare.remove(id);
        }
    }
    assert!(bare.is_empty(), "run `harnesscheck anchor` for {bare:?}");
}
