//! `check`, on the programs and the file names of `.hns` packages.

use crate::test_folder::TestFolder;

const MANIFEST: &str = "(manifest (id a) (version \"1\") (title \"A\") (entry \"main.yao\") \
    (capabilities (tools read)))";

/// Each finding about a package with this program, as `SEVERITY CODE`.
fn codes(dir: &TestFolder, program: &str) -> String {
    dir.write("p.hns", format!("{MANIFEST}\n(contract)\n{program}"));
    let checked = dir.run("check --format json p.hns").json();
    let findings = checked["findings"].as_array().unwrap().iter();
    let codes = findings
        .map(|finding| format!("{} {}", finding["severity"], finding["code"]).replace('"', ""));
    Vec::from_iter(codes).join(", ")
}

/// Functions up to `f{last}`, each with `body`, in which `@` applies the one before.
fn doubling(last: usize, body: &str) -> String {
    let functions = (1..=last).map(|index| {
        let body = body.replace('@', &format!("(f{})", index - 1));
        format!("(fn f{index} (params) (returns Int) (body {body}))\n")
    });
    format!(
        "(fn f0 (params) (returns Int) (body 1))\n{}",
        String::from_iter(functions)
    )
}

#[test]
fn the_linked_program_has_a_budget() {
    let dir = TestFolder::new();
    let of = |functions: String, body| {
        codes(
            &dir,
            &format!("{functions}(eval (requires (tools)) {body})"),
        )
    };
    // Linked, `f10` has 4,093 expressions.
    assert_eq!(of(doubling(10, "(add @ @)"), "(add (f10) 1)"), "");
    assert_eq!(
        of(doubling(10, "(add @ @)"), "(add (f10) 1 1)"),
        "fail linked-size-limit"
    );
    assert_eq!(
        of(doubling(10, "(add @ @)"), "(infer (add (f10) (f10)))"),
        "fail linked-size-limit"
    );
    assert_eq!(
        of(doubling(27, "(add @ @)"), "(f27)"),
        "fail linked-size-limit"
    );
    assert_eq!(
        of(doubling(27, "(if true @ @)"), "(f27)"),
        "fail linked-size-limit"
    );
    assert_eq!(of(doubling(27, "(add @ @)"), "1"), "fail linked-size-limit");
}

#[test]
fn declared_objects_bound_the_program() {
    let dir = TestFolder::new();
    let view = "(host.view runtime.context (returns Json))";
    let function = format!("(fn look (params) (returns Json) (body {view}))");
    let child = "(seq (bind p (infer (returns (Program Json (effects (host view.Context)))) \"Look.\")) (run p))";
    let proposal = "(context.propose (context-transaction (context runtime.context) (transaction (context-tx))))";
    for (functions, objects, body, expected) in [
        ("", "", view, ""),
        ("", "(objects Context Evidence)", view, ""),
        ("", "(objects Evidence)", view, "fail undeclared-object"),
        (&function, "(objects)", "1", "fail undeclared-object"),
        ("", "(objects)", child, "fail undeclared-object"),
        ("", "(objects)", proposal, "warn unlisted-object"),
        ("", "(objects context)", "1", "fail unknown-object-kind"),
        ("", "(objects (Context))", "1", "fail unknown-object-kind"),
    ] {
        let program = format!("{functions}(eval (requires (tools) {objects}) {body})");
        assert_eq!(codes(&dir, &program), expected, "{program}");
    }
}

#[test]
fn what_morphz_refuses_is_a_warning_and_its_remedy_is_not() {
    let dir = TestFolder::new();
    let matching =
        "(eval (types (union U (a (x Int)))) (match (variant U.a (x 1)) ((case U.a @) 1)))";
    let function = "(fn @ (params) (returns Int) (body 1)) (eval (requires (tools)) 1)";
    for (program, refused, accepted) in [
        (
            "(eval (seq (bind x 1) (infer @ x)))",
            "(returns Int) (captures x)",
            "(captures x) (returns Int)",
        ),
        (
            "(infer @ 1)",
            "(returns Int) (requires (tools))",
            "(requires (tools)) (returns Int)",
        ),
        ("(eval (seq (bind x 1) (infer (captures @) x)))", "x x", "x"),
        ("(eval (requires (tools @)) 1)", "read read", "read"),
        ("(eval (requires (tools @)) 1)", "\"read\"", "read"),
        ("(eval (requires (effects @)) 1)", "infer infer", "infer"),
        ("(eval (and @))", "true", "true true"),
        ("(eval (call read @))", "(path)", "(path (list))"),
        ("(eval (call read (@ 1)))", "\"path\"", "path"),
        ("(eval (types (record R (@ Int))) 1)", "a.b", "a-b"),
        ("(eval (types (union U @)) 1)", "", "(a)"),
        (matching, "", "(x y)"),
        (function, "types", "kinds"),
        (
            function,
            "f (description words)",
            "f (description \"words\")",
        ),
        (
            "(eval (types (record R (x (List Int)))) (record R (x @)))",
            "(list)",
            "(decode (List Int) (list))",
        ),
        (
            "(eval (types (record R)) (seq (bind x (call read)) (@ R x)))",
            "decode",
            "from-json",
        ),
        (
            "(eval (host.view runtime.context (returns @)))",
            "ContextView",
            "Json",
        ),
        (
            "(eval (host.view runtime.@ (returns Json)))",
            "objective",
            "context",
        ),
    ] {
        assert_eq!(
            codes(&dir, &program.replace('@', refused)),
            "warn portability",
            "{program}"
        );
        assert_eq!(
            codes(&dir, &program.replace('@', accepted)),
            "",
            "{program}"
        );
    }
}

#[test]
fn a_name_in_another_case_is_named_as_the_cause() {
    let dir = TestFolder::new();
    dir.write("P.HNS", format!("{MANIFEST}(contract)(eval 1)"));
    dir.run("check P.HNS")
        .exits(1)
        .says("in lower case; rename P.HNS to P.hns");
    for (file, text) in [
        ("manifest.yao", MANIFEST),
        ("contract.yao", "(contract)"),
        ("main.yao", "(eval 1)"),
    ] {
        dir.write(&format!("p.hns/{file}"), text);
    }
    dir.write("p.hns/Mind.yao", "(mind)");
    dir.write("p.hns/functions/f.YAO", "");
    dir.run("check p.hns")
        .exits(0)
        .says("rename it to mind.yao")
        .says("rename it to functions/f.yao");
    dir.write("folder/Manifest.yao", MANIFEST);
    dir.run("check folder")
        .exits(1)
        .says("rename it to manifest.yao");
}

#[test]
fn a_name_that_would_be_copied_to_every_use_is_bounded() {
    let (dir, name) = (TestFolder::new(), "R".repeat(257));
    assert_eq!(
        codes(&dir, &format!("(eval (types (record {name})) 1)")),
        "fail size-limit"
    );
}
