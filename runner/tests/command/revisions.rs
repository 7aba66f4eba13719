//! Opening, closing and amending a revision, and its changelog.

use std::fs;

use serde_json::json;

use crate::released_formats::small_corpus;
use crate::test_folder::{BINARY, Ran, TestFolder};

const MINE: &str = "fixtures/harness/language/mine.yaml";
const CONTROL: &str = "fixtures/harness/language/control.yaml";
const CLOSED_CASE: &str = "harness/language/control/int-as-a-condition";
const CLAUSES: &str = "spec-text/loop/clauses/sample.yaml";
const RULINGS: &str = "spec-text/loop/rulings.yaml";
const ROUTE: &str = "fixtures/loop/basic/route.yaml";

/// A corpus whose open revision 2 has one case, which runs `body` and expects 2.
fn with_a_new_case(body: &str) -> TestFolder {
    let dir = small_corpus();
    dir.edit("profiles/sample-harness.yaml", "revision: 1", "revision: 2");
    let case = format!(
        "format: 2\ncases:\n  - case: new\n    clauses: [yao/7/if-needs-bool]\n    since: 2\n    \
         why: False takes the second branch.\n    package: {{base: minimal, body: '{body}'}}\n    \
         expect: {{value: 2}}\n"
    );
    dir.write(MINE, case);
    dir
}

#[test]
fn closing_runs_the_new_cases_and_a_disagreement_needs_its_name() {
    let (dir, id) = (
        with_a_new_case("(if false 1 2"),
        "harness/language/mine/new",
    );
    let lock = dir.read("corpus.lock");
    let close = |options: &str| dir.run(&format!("lint --update --close {options}"));
    close("")
        .exits(1)
        .says(&format!("FAIL {id}"))
        .says("passes 0 of the 1 new");
    close("--acknowledge '**'")
        .exits(2)
        .says("no case `**` is being closed");
    dir.edit(MINE, "1 2", "1 2)");
    close(&format!("--acknowledge {id}"))
        .exits(1)
        .says("do not acknowledge it");
    assert_eq!(dir.read("corpus.lock"), lock);

    dir.edit(MINE, "false 1", "true 1");
    close("--profile sample-loop").exits(0);
    assert!(
        dir.read("corpus.lock")
            .contains("closed sample-harness 1\n")
    );
    close(&format!("--acknowledge {id}"))
        .exits(0)
        .says("Closed revision 2 of sample-harness.");
    let mark = "the reference does not pass it";
    dir.run("list --changed-in 2").exits(0).says(mark);

    dir.edit(MINE, "true 1", "false 1");
    dir.run(&format!(
        "lint --update --amend '{id}=It took the wrong branch.'"
    ))
    .exits(0);
    assert!(!dir.run("list --changed-in 2").said.contains(mark));
}

#[test]
fn an_edit_to_a_closed_item_is_named_once_and_needs_a_reason() {
    let dir = small_corpus();
    let edits = [
        [CONTROL, "if 1", "if 2", "case", CLOSED_CASE],
        [
            CLAUSES,
            "must have a route",
            "may have a route",
            "clause",
            "loop/submit/route-needed",
        ],
        [
            RULINGS,
            "OpenAI chat completions",
            "Any wire",
            "ruling",
            "loop/ruling/wire",
        ],
    ];
    for [file, old, new, kind, id] in edits {
        dir.edit(file, old, new);
        let ran = dir
            .run("lint --update")
            .exits(1)
            .says(&format!("the {kind} {id} has"));
        assert!(
            ran.said.starts_with(file) && ran.said.lines().count() == 1,
            "{}",
            ran.said
        );
        for no_reason in [String::new(), id.into(), format!("'{id}= '")] {
            dir.run(&format!("lint --update --amend {no_reason}"))
                .exits(2)
                .says("ID=REASON");
        }
        dir.run("lint --update --amend 'loop/acp/runs-the-command=It is another item.'")
            .exits(1);
        let reason = format!("It had \"{old}\" # not {new}.");
        dir.run(&format!("lint --update --amend '{id}={reason}'"))
            .exits(0);
        dir.run("lint").exits(0);
        let changes = dir.run("list --changed-in 1 --format json").json()["changes"].take();
        let entry = json!({
            "kind": kind, "id": id, "change": "amended", "reason": reason, "reference_disagrees": false,
        });
        assert!(changes.as_array().unwrap().contains(&entry), "{changes}");
    }
    dir.run("lint --update --amend '**=Nothing is edited.'")
        .exits(2)
        .says("nothing that has been edited");
    dir.run("lint --update --amend 'loop/ruling/wir=A typo.'")
        .exits(2)
        .says("did you mean `loop/ruling/wire`");

    dir.edit(CLAUSES, "A route holds only", "A route\n    holds   only");
    dir.edit(CONTROL, "no truthiness", "no truth in a number");
    dir.run("lint").exits(0);
    dir.edit(CONTROL, "if 2", "if false");
    dir.run("lint --update --amend 'harness/**=The reference accepts this.'")
        .exits(1)
        .says(&format!("FAIL {CLOSED_CASE}"));
}

#[test]
#[rustfmt::skip]
fn an_amendment_does_not_move_an_item_out_of_a_closed_revision() {
    let edits = [
        [ROUTE, "    rulings:", "    since: 2\n    rulings:", "2 cases are no longer required in sample-loop"],
        [RULINGS, "cases: required", "cases: advisory", "2 cases are now advisory"],
        [ROUTE, "    rulings:", "    features: [extra]\n    rulings:", "2 cases now need other `features`"],
        [RULINGS, "  status:", "  since: 2\n  status:", "the ruling loop/ruling/wire is no longer in sample-loop"],
    ];
    let dir = small_corpus();
    dir.edit("profiles/sample-loop.yaml", "revision: 1", "revision: 2\nfeatures: {extra: One more}");
    let amended =
        ["loop/basic/route/unknown-target", "loop/ruling/wire", "loop/basic/route/*", "loop/deep/keeps-basic"];
    for ([file, old, new, complaint], amended) in edits.into_iter().zip(amended) {
        let text = dir.read(file);
        dir.edit(file, old, new);
        dir.run(&format!("lint --update --amend '{amended}=A try.'")).exits(1).says(complaint);
        dir.write(file, text);
        dir.run("lint").exits(0);
    }
    fs::remove_file(dir.path("fixtures/kapso/manifest/fields.yaml")).unwrap();
    dir.run("lint").exits(1).says("corpus.lock:").says("2 cases are gone").says("/smallest-harness");
}

#[test]
fn a_case_that_was_wrongly_required_is_made_advisory_by_name_and_for_good() {
    let dir = small_corpus();
    dir.edit(RULINGS, "cases: required", "cases: advisory");
    dir.edit(
        ROUTE,
        "route-offered]",
        "route-offered, loop/submit/route-needed, loop/submit/corrective-result]",
    );
    let amend = |ids: &[&str]| {
        let options = ids
            .iter()
            .map(|id| format!(" --amend '{id}=The page is silent.'"));
        dir.run(&format!("lint --update{}", String::from_iter(options)))
    };
    let case = "loop/basic/route/no-route";
    amend(&["loop/**"]).exits(1).says("now advisory");
    amend(&["loop/**", case, &format!("{case}-under-deep")]).exits(0);
    let changelog = dir.run("list --changed-in 1").exits(0);
    changelog.says("no-route-under-deep  (advisory)\n    The page is silent.");
    dir.edit(RULINGS, "cases: advisory", "cases: required");
    amend(&["loop/**", case])
        .exits(1)
        .says("2 cases are now required in sample-loop");
}

#[test]
fn a_new_revision_turns_no_pinned_run_red_and_has_a_changelog() {
    let dir = small_corpus();
    let run = format!("-p sample-harness --corpus . --adapter \"'{BINARY}' serve\"");
    dir.run(&format!("{run} --out old")).exits(0);

    let (clauses, rulings) = (
        "spec-text/harness/clauses/sample.yaml",
        "spec-text/harness/rulings.yaml",
    );
    dir.run("new clause yao/7/my-rule -p sample-harness")
        .exits(0)
        .says("now have revision 2");
    dir.run("lint")
        .exits(1)
        .says("still to be written")
        .says("yao/7/my-rule is a MUST with no required case");
    dir.run("new ruling harness/ruling/mine --clause yao/7/my-rul")
        .exits(2)
        .says("did you mean `yao/7/my-rule`");
    dir.run("new ruling harness/ruling/mine --clause yao/7/my-rule")
        .exits(0);
    let new = format!(
        "new case harness/language/mine/stricter --clause yao/7/my-rule --like {CLOSED_CASE}"
    );
    dir.run(&new).exits(0);
    dir.run(&new).exits(2).says("nothing was written");
    dir.run("lint")
        .exits(1)
        .says("does and expects the same as");
    for path in [MINE, clauses, rulings] {
        dir.write(path, dir.read(path).replace("TODO: ", ""));
    }
    dir.edit(MINE, "if 1", "if false");
    dir.edit(
        clauses,
        "if-needs-bool,",
        "if-needs-bool, retired: 2, retired_because: The text dropped it.,",
    );
    dir.run("lint")
        .exits(1)
        .says("it cites yao/7/if-needs-bool, so it needs `retired: 2`");
    dir.edit(CONTROL, "why:", "retired: 2\n    why:");
    dir.run("lint")
        .exits(1)
        .says("control.yaml:5: `retired` needs a `retired_because`");
    dir.edit(
        CONTROL,
        "why:",
        "retired_because: Its clause is retired.\n    why:",
    );
    dir.run("lint --update --amend 'harness/13/source-is-bounded=It was judged wrongly.'")
        .exits(0);

    dir.run(&format!("{run} --revision 1 --out pinned"))
        .exits(0);
    dir.run("diff old pinned")
        .exits(0)
        .says("Cases that differ: 0");
    dir.run(&format!("{run} --out new"))
        .exits(1)
        .says("FAIL harness/language/mine/stricter");
    let has = |out: &str, id: &str| {
        dir.read(&format!("{out}/sample-harness/report.json"))
            .contains(id)
    };
    assert!(has("pinned", "if-needs-bool") && !has("pinned", "my-rule"));
    assert!(!has("new", "if-needs-bool") && has("new", "my-rule"));
    dir.run(&format!("{run} --revision 3"))
        .exits(2)
        .says("only to revision 2");
    dir.run(&format!("{run} --filter {CLOSED_CASE}"))
        .exits(2)
        .says("was retired in 2");
    dir.run("verify old/sample-harness --any-signer --corpus .")
        .exits(0);
    Ran::of(
        dir.command("explain stricter")
            .current_dir(dir.path("fixtures")),
    )
    .exits(0);

    insta::assert_snapshot!(dir.run("list --changed-in 2").exits(0).said);
    dir.run("list --changed-in 1 -p sample-harness")
        .says("It was judged wrongly.");
    dir.run("list --changed-in 2 -p sample-loop")
        .exits(2)
        .says("no revision 2");
    let cases = dir.run("list --changed-in 2 --format json").json()["cases"].take();
    assert_eq!([&cases[0]["since"], &cases[1]["retired"]], [2, 2]);
    dir.edit(MINE, "since: 2", "since: 1");
    dir.run("lint")
        .exits(1)
        .says("it cites yao/7/my-rule, so it needs `since: 2`");
}

#[test]
fn a_closed_revision_gains_no_transform_and_no_invariant() {
    let dir = with_a_new_case("(if false 1 2)");
    let write = |kind: &str, since: u32, title: &str| {
        let item = format!(
            "{{{kind}: titled, since: {since}, clauses: [yao/7/if-needs-bool], why: A title changes nothing., \
             from: [{CLOSED_CASE}], steps: [{{at: [package, title], set: {title}}}]}}"
        );
        dir.write(
            "fixtures/harness/transforms.yaml",
            format!("format: 2\n{kind}s: [{item}]\n"),
        );
    };
    for kind in ["transform", "invariant"] {
        write(kind, 1, "One");
        dir.run("lint").exits(1).says("needs a later `since`");
    }
    write("invariant", 2, "One");
    dir.run("lint --update --close").exits(0);
    write("invariant", 2, "Two");
    dir.run("lint")
        .exits(1)
        .says("the invariant harness/invariant/titled has other steps");
}
