//! Badges, shards, demands on a report, and the other views of one.

use harnesscheck_reports::{self as reports, Outcome, Report, SigningKey};
use serde_json::{Value, json};

use crate::released_formats::with_samples;
use crate::test_folder::{BINARY, EASY, Ran, TestFolder};

const FOLDER: &str = "conformance-reports/loop-acp";

/// The reference under another name, as someone's implementation.
fn adapter(dir: &TestFolder, fault: &str) -> String {
    dir.bad_adapter(&format!("renamed {fault}"))
}

fn json_of(dir: &TestFolder, path: &str) -> Value {
    dir.read(path).parse().unwrap()
}

/// Signs a changed copy of a report, as a dishonest signer could.
fn forge(dir: &TestFolder, from: &str, change: impl FnOnce(&mut Report)) {
    let mut it = reports::read(&dir.path(from)).unwrap();
    change(&mut it);
    let forged = Report::new(it.claim, it.results, it.clauses, it.rulings);
    reports::write(
        &forged,
        &dir.path("forged"),
        &SigningKey::generate().unwrap(),
    )
    .unwrap();
}

#[test]
fn only_a_conformant_adapter_on_the_released_corpus_is_green() {
    let dir = TestFolder::new();
    dir.copy_corpus(|text| text + "# edited\n");
    let runs = [
        (adapter(&dir, ""), "conformant", "brightgreen"),
        (String::new(), "conformant (self-test)", "lightgrey"),
        (
            format!("--adapter \"'{BINARY}' serve\""),
            "conformant (self-test)",
            "lightgrey",
        ),
        (
            adapter(&dir, "") + " --corpus corpus",
            "conformant (changed corpus)",
            "lightgrey",
        ),
        (adapter(&dir, "") + " --shard 1/9", "incomplete", "orange"),
        ("--adapter false".into(), "not-conformant", "red"),
    ];
    for (options, message, color) in runs {
        dir.run(&format!("-p loop-acp --revision 1 {options}"));
        let tested = dir.report("loop-acp")["implementation"].take();
        let [name, version] = ["name", "version"].map(|key| tested[key].as_str().unwrap());
        let label = format!("{name} {version} · loop-acp r1");
        assert_eq!(
            json_of(&dir, &format!("{FOLDER}/badge.json")),
            json!({"schemaVersion": 1, "label": label, "message": message, "color": color})
        );
        let svg = dir.read(&format!("{FOLDER}/badge.svg"));
        roxmltree::Document::parse(&svg).unwrap();
        assert!(
            svg.contains(&format!("{label}: {message}"))
                && svg.contains("#4c1") == (color == "brightgreen"),
            "{svg}"
        );
        dir.run(&format!(
            "verify {FOLDER} --any-signer --require conformant"
        ))
        .exits((color != "brightgreen").into());
    }
}

#[test]
fn verify_holds_a_report_to_its_profile_and_to_each_demand() {
    let dir = TestFolder::new();
    dir.write("build", "abc");
    dir.run(&format!(
        "-p loop-acp --revision 1 {} --artifact build",
        adapter(&dir, "")
    ))
    .exits(0);
    let digest = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(
        dir.report("loop-acp")["artifact"],
        json!({"name": "build", "digest": digest})
    );
    let verify = |demands: &str| dir.run(&format!("verify {FOLDER} --any-signer {demands}"));
    verify(&format!(
        "-p loop-acp --revision 1 --artifact image@{digest} --require conformant"
    ))
    .exits(0);
    verify("-p loop-deep")
        .exits(1)
        .says("the profile loop-deep");
    verify("--revision 99").exits(1).says("revision 99");
    dir.write("build", "abd");
    verify("--artifact build").exits(1).says("the artifact");

    let refuses = |change: fn(&mut Report), why: &str| {
        forge(&dir, FOLDER, change);
        dir.run("verify forged --any-signer --require conformant")
            .exits(1)
            .says(why);
    };
    refuses(
        |it| it.results.retain(|it| !it.id.ends_with("/denied")),
        "lacks 1 of the required cases",
    );
    refuses(
        |it| (it.results[0].outcome, it.results[0].required) = (Outcome::Failed, false),
        "lacks 1",
    );
    refuses(|it| it.claim.profile = "loop-deep".into(), "lacks");
    refuses(|it| it.claim.revision = 99, "not known here");
    refuses(
        |it| it.claim.suite.corpus_digest += "0",
        "a corpus that this version knows",
    );
}

#[test]
fn four_shards_merge_to_the_results_of_one_run() {
    let dir = TestFolder::new();
    let run = format!(
        "-p loop-acp --revision 1 {}",
        adapter(&dir, "--fault loop-deny-allows")
    );
    dir.run("keygen --out team.key").exits(0);
    dir.run(&format!("{run} --out whole")).exits(1);
    (1..=4).for_each(|index| {
        drop(dir.run(&format!(
            "{run} --shard {index}/4 --out {index} --key team.key"
        )))
    });
    let merge = |folders: &str| {
        dir.run(&format!(
            "merge {folders} --public-key team.pub --key team.key --out merged"
        ))
    };
    merge("1 2 4").exits(1).says("shard 3/4 is missing");
    merge("1 2 3 4 2").exits(1).says("shard 2/4 is there twice");
    merge("1 2 3 whole").exits(1).says("REFUSED whole");
    assert!(!dir.path("merged").exists());
    merge("4 1 3/loop-acp 2")
        .exits(1)
        .says("loop-acp: not-conformant");
    dir.run("verify merged/loop-acp --public-key team.pub")
        .exits(0);

    let [whole, merged] = ["whole", "merged"].map(|name| {
        let mut report = reports::read(&dir.path(name).join("loop-acp")).unwrap();
        report.claim.started_at = time::OffsetDateTime::UNIX_EPOCH;
        report
            .results
            .iter_mut()
            .for_each(|it| (it.duration_ms, it.timeline) = (0, Vec::new()));
        report
    });
    assert!(whole.summary.failed > 0 && whole.summary.not_run == 0);
    assert_eq!(whole, merged);

    let refuses = |change: fn(&mut Report), why: &str| {
        forge(&dir, "4/loop-acp", change);
        dir.run("merge 1 2 3 forged --any-signer")
            .exits(1)
            .says(why);
    };
    refuses(
        |it| it.claim.suite.corpus_digest += "0",
        "differ in their corpus",
    );
    refuses(
        |it| it.claim.implementation.version += "1",
        "differ in their implementation",
    );
    refuses(
        |it| {
            it.results
                .iter_mut()
                .for_each(|it| it.outcome = Outcome::Passed)
        },
        "belongs to another",
    );
}

#[test]
fn diff_and_matrix_show_where_two_runs_differ() {
    let dir = TestFolder::new();
    let exam = "-p loop-acp --revision 1";
    dir.run(&format!("{exam} {} --out good", adapter(&dir, "")));
    dir.run(&format!(
        "{exam} {} --out bad",
        adapter(&dir, "--fault loop-no-variables")
    ));
    dir.run("diff good bad/loop-acp/report.json")
        .exits(1)
        .says("BROKE   loop/acp/connection/listed-variable  (passed → failed)");
    let mended = json!([{"change": "mended", "id": "loop/acp/connection/listed-variable", "required": true,
        "old": "failed", "new": "passed"}]);
    assert_eq!(
        dir.run("diff bad good --format json").exits(0).json()["changes"],
        mended
    );
    dir.run("matrix good bad")
        .exits(0)
        .says("| Verdict | **conformant** | **not-conformant** |")
        .says("| ` loop/acp ` | all 18 | **17 of 18** |");
    let failure = "loop/acp/connection/listed-variable";
    let page = |folders: &str| {
        let page = dir
            .run(&format!("matrix --format html {folders}"))
            .exits(0)
            .said;
        page.replace("&#x2f;", "/")
    };
    let whole = page("bad --ours good");
    let (cell, _) = whole.split_once("\">17 of 18</a>").unwrap();
    let (_, detail) = whole
        .split_once(&format!("id=\"{}\"", cell.rsplit('#').next().unwrap()))
        .unwrap();
    assert!(detail.split("</section>").next().unwrap().contains(failure));
    assert!(whole.contains("<small>ours") && !whole.contains("not verified"));
    let withheld = page("good bad --totals-only ./bad/loop-acp");
    assert!(
        withheld.contains("1 failed")
            && !withheld.contains(failure)
            && !withheld.contains("17 of 18")
    );
    dir.run("matrix good --totals-only bad")
        .says("| all 18 | withheld |");
    dir.write("bad/loop-acp/badge.svg", "");
    assert!(page("bad").contains("not verified<small>badge.svg was changed"));

    dir.run("verify good --any-signer")
        .exits(2)
        .says("such as good/loop-acp");
    dir.run(&format!("-p harness-core --filter {EASY} --out other"));
    dir.run("diff good other")
        .exits(2)
        .says("the other of harness-core");
    dir.run("summary bad")
        .exits(0)
        .says("FAIL loop/acp/connection/listed-variable");
}

#[test]
fn what_an_adapter_says_stays_text_in_every_view() {
    let (dir, text) = (
        TestFolder::new(),
        "<script>x</script> ]]> \u{1b}[31m ``` a|b\n# c",
    );
    let hello = json!({"id": 1, "result": {"protocol_version": 1,
        "implementation": {"name": text, "version": text}, "families": {"harness": {}}}});
    dir.write(
        "responses",
        format!(
            "{hello}\n{}\n",
            json!({"id": 2, "error": {"code": 1, "message": text}})
        ),
    );
    let folder = "conformance-reports/harness-core";
    let commands = [
        format!("-p harness-core --filter {EASY} --adapter 'cat responses -' --trace"),
        format!("verify {folder} --any-signer"),
        format!("diff {folder} {folder}"),
        "smoke --adapter 'cat responses -'".into(),
        format!("summary {folder}"),
        format!("matrix {folder}"),
    ];
    let said = commands.map(|it| dir.run(&it).says("]]>").said);
    let [xml, html] =
        ["junit.xml", "report.html"].map(|name| dir.read(&format!("{folder}/{name}")));
    assert!(
        said.iter()
            .chain([&xml, &html])
            .all(|it| !it.contains('\u{1b}'))
    );
    assert!(said.iter().all(|it| !it.contains("\n# c")), "{said:?}");
    assert!(
        !roxmltree::Document::parse(&xml)
            .unwrap()
            .descendants()
            .any(|it| it.has_tag_name("script"))
    );
    assert_eq!(html.matches("<script").count(), 1);
    let results = dir
        .run(&format!("matrix --format html {folder}"))
        .says("&lt;script")
        .said;
    assert!(!results.contains("<script") && !results.contains('\u{1b}'));
    let badge = dir.read(&format!("{folder}/badge.svg"));
    assert!(
        !roxmltree::Document::parse(&badge)
            .unwrap()
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    for markdown in &said[4..] {
        let options = pulldown_cmark::Options::ENABLE_TABLES;
        let mut events = pulldown_cmark::Parser::new_ext(markdown, options);
        assert!(
            !events.any(|it| matches!(
                it,
                pulldown_cmark::Event::Html(_) | pulldown_cmark::Event::InlineHtml(_)
            )),
            "{markdown}"
        );
    }
}

#[test]
fn sarif_has_each_finding_at_its_place() {
    let dir = TestFolder::new();
    dir.write("my é/harness.yaml", "name: a\nversion: 1\ncolour: red\n");
    dir.write("a.hns", "\n(manifest");
    let log = dir
        .run("check './my é' a.hns absent.hns --format sarif")
        .exits(2)
        .json();
    let run = &log["runs"][0];
    assert_eq!(
        (
            &log["version"],
            &run["invocations"][0]["executionSuccessful"]
        ),
        (&json!("2.1.0"), &json!(false))
    );
    let places = Vec::from_iter(
        run["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["locations"][0]["physicalLocation"]),
    );
    assert_eq!(
        places[0]["artifactLocation"]["uri"],
        "my%20%C3%A9/harness.yaml"
    );
    assert_eq!(
        *places[places.len() - 1],
        json!({"artifactLocation": {"uri": "a.hns"},
            "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 2}})
    );
    dir.run(&format!("explain {}", run["results"][0]["ruleId"]))
        .exits(0);
}

#[test]
fn a_self_test_that_the_first_release_called_an_adapter_meets_no_demand() {
    with_samples()
        .run("verify report --public-key team.pub --require conformant")
        .exits(1)
        .says("self-test");
}

#[test]
fn a_key_of_ones_own_signs_no_shard_of_an_unknown_signer() {
    let dir = with_samples();
    dir.run("keygen --out own.key").exits(0);
    let merge = "merge shard-1 shard-2 --corpus corpus --any-signer";
    dir.run(&format!("{merge} --key own.key"))
        .exits(1)
        .says("--public-key");
    Ran::of(
        dir.command(merge)
            .env("HARNESSCHECK_SIGNING_KEY", "own.key"),
    )
    .exits(1)
    .says("REFUSED");
    assert!(!dir.path("conformance-reports").exists());
    dir.run(merge).says("one-off key");

    dir.run("--corpus corpus -p sample-loop --shard 1/1 --key own.key --out own")
        .exits(0);
    dir.run("merge own --corpus corpus --any-signer --key own.key")
        .exits(0);
}

#[test]
fn a_merge_after_a_skip_exits_as_one_run_does() {
    let dir = with_samples();
    dir.run("--corpus corpus -p sample-harness --skip '**/cancellation' --shard 1/1 --out part")
        .exits(0);
    dir.run("merge part --corpus corpus --any-signer")
        .exits(0)
        .says("incomplete");
}

#[test]
fn diff_counts_a_lost_case_and_not_one_that_was_left_out() {
    let dir = TestFolder::new();
    let run =
        |options: &str| dir.command(&format!("-p harness-core {} {options}", adapter(&dir, "")));
    let both = format!("--filter '**/parallel/**' --filter {EASY}");
    Ran::of(&mut run(&format!("{both} --out old"))).exits(0);
    Ran::of(run(&format!("{both} --out fewer")).env("CLAIMS", r#"s/"par",//"#)).exits(0);
    dir.run("diff old fewer")
        .exits(1)
        .says("the feature par is no longer claimed");

    Ran::of(&mut run(&format!("--filter {EASY} --out filtered"))).exits(0);
    let ran = dir
        .run("diff old filtered")
        .exits(0)
        .says("Cases that only one run tried");
    assert!(!ran.said.contains("BROKE"), "{}", ran.said);

    forge(&dir, "filtered/harness-core", |report| {
        report.claim.problem = Some("the run was interrupted".into())
    });
    dir.run("diff old forged").exits(1).says("interrupted");
    forge(&dir, "old/harness-core", |report| {
        report.results.retain(|result| result.id != EASY)
    });
    dir.run("diff old forged").exits(1).says("REMOVED");
}
