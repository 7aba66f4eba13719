//! The index must say just what the YAML says.

use std::path::Path;

use harnesscheck_corpus::{Case, Corpus, Files, Index};

use crate::families;

const INDEX: &str = include_str!("../../../corpus.index");

fn load(files: &Files, index: Option<Index>) -> Corpus {
    Corpus::load_cases_of(files, families::formats(), files, index, |_| true).unwrap()
}

fn checkout() -> Files {
    Files::read(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_index_is_current_and_gives_the_same_cases_at_each_revision() {
    let files = checkout();
    let (mut read, mut indexed) = (load(&files, None), load(&files, Some(Index(INDEX))));
    assert!(
        Index::text_of(&read) == INDEX,
        "corpus.index is stale: run `cargo run -- lint --update`"
    );
    assert!(Index::text_of(&indexed) == INDEX);
    let what_is_run = |case: &Case| format!("{} {:?}", case.id, case.expanded());
    for revision in [2, 1] {
        read.pin(revision);
        indexed.pin(revision);
        // A sample, which differs from one revision to the next, so that some cases are first read when pinned.
        let pairs = read.cases().iter().zip(indexed.cases());
        for (read, indexed) in pairs.skip(revision as usize).step_by(7) {
            assert_eq!(what_is_run(read), what_is_run(indexed));
        }
    }
}

#[test]
fn an_edited_corpus_is_read_from_its_files() {
    let files = checkout();
    let edited = Vec::from_iter(files.iter().map(|(path, text)| {
        (
            path,
            text.replace(
                "  - case: below-the-minimum\n    ",
                "  - case: below-the-minimum\n    since: 2\n    ",
            ),
        )
    }));
    let edited = Files::new(edited.iter().map(|(path, text)| (*path, &**text)));
    let is_loop = |profile: &harnesscheck_corpus::Profile| profile.family == "loop";
    let index = Some(Index(INDEX));
    let corpus =
        Corpus::load_cases_of(&edited, families::formats(), &files, index, is_loop).unwrap();
    let mut cases = corpus.cases().iter();
    let case = cases.find(|case| case.id == "loop/basic/submit/below-the-minimum");
    assert_eq!(case.unwrap().since, 2);
}
