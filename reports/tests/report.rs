//! A report's verdict, views and signature, through the crate's public face.

use std::fs;
use std::path::Path;

use harnesscheck_protocol::Implementation;
use harnesscheck_reports::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

fn result(name: &str, outcome: Outcome, required: bool) -> CaseResult {
    let mismatch = Mismatch::new("host_charge once", "host_charge twice");
    CaseResult {
        id: format!("family/topic/{name}"),
        outcome,
        required,
        clauses: vec!["doc/7/once".into()],
        duration_ms: 12,
        file: "fixtures/family/topic.yaml".into(),
        line: 3,
        why: "Starting again would charge twice.".into(),
        kills: 1,
        mismatches: Vec::from_iter((outcome == Outcome::Failed).then_some(mismatch)),
        message: (outcome == Outcome::Errored).then(|| "the adapter exited".into()),
        ..CaseResult::default()
    }
}

fn report(results: Vec<CaseResult>) -> Report {
    let claim = Claim {
        profile: "example".into(),
        revision: 1,
        artifact: None,
        shard: None,
        subject: Subject::Reference,
        implementation: Implementation {
            name: "mine".into(),
            version: "1.2.3".into(),
            revision: None,
        },
        features: ["par".into()].into(),
        limits: [("tool_effects".into(), 128)].into(),
        delivery: None,
        environment: [("adapter".into(), "./mine".into())].into(),
        specification: Specification {
            name: "Example v1".into(),
            pins: vec![],
        },
        suite: Suite {
            version: "0.1.0".into(),
            corpus_digest: "sha256:00".into(),
            released_corpus: true,
            steward: None,
        },
        started_at: junit_report::datetime!(2026-01-02 03:04:05 UTC),
        problem: None,
    };
    let clause = Clause {
        id: "doc/7/once".into(),
        level: Level::Must,
        source: "§7".into(),
        group: None,
        rule: "An effect happens once.".into(),
        self_reported: false,
        untestable: None,
    };
    Report::new(claim, results, vec![clause], vec![])
}

fn mixed() -> Report {
    report(vec![
        result("passes", Outcome::Passed, true),
        result("fails", Outcome::Failed, true),
        result("errors", Outcome::Errored, true),
        result("advises", Outcome::Failed, false),
        result("skips", Outcome::Skipped, true),
        result("waits", Outcome::NotRun, true),
    ])
}

fn written(report: &Report) -> (TempDir, PublicKey) {
    let (folder, key) = (TempDir::new().unwrap(), SigningKey::generate().unwrap());
    write(report, folder.path(), &key).unwrap();
    (folder, key.public())
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn only_required_cases_decide_the_verdict() {
    use {Outcome::*, Verdict::*};
    let table: [(&[(Outcome, bool)], Verdict); 7] = [
        (
            &[(Passed, true), (Failed, false), (Skipped, false)],
            Conformant,
        ),
        (&[(Passed, true), (Skipped, true)], Incomplete),
        (&[(Passed, true), (NotRun, true)], Incomplete),
        (&[(Failed, true), (NotRun, true)], NotConformant),
        (&[(Passed, true), (Errored, true)], NotConformant),
        (&[(Passed, false)], Incomplete),
        (&[], Incomplete),
    ];
    for (outcomes, verdict) in table {
        let results = outcomes
            .iter()
            .map(|&(outcome, required)| result("a", outcome, required));
        assert_eq!(report(results.collect()).verdict, verdict, "{outcomes:?}");
    }
}

#[test]
fn views() {
    let (folder, _) = written(&mixed());
    insta::assert_snapshot!("report.json", text(&folder, "report.json"));
    insta::assert_snapshot!("junit.xml", text(&folder, "junit.xml"));
}

#[test]
fn the_committed_schema_is_current() {
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Report)).unwrap() + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/report-v1.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, &schema).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == schema,
        "run with UPDATE_SCHEMAS=1"
    );
}

#[test]
fn only_the_signers_key_verifies() {
    let (folder, key) = written(&mixed());
    fs::write(folder.path().join("badge.png"), "").unwrap();
    let verified = verify(folder.path(), Signer::Key(key.into())).unwrap();
    assert_eq!(verified.report, mixed());
    assert_eq!(verified.unsigned, ["badge.png"]);

    let other = SigningKey::generate().unwrap().public();
    let refusal = verify(folder.path(), Signer::Key(other.into()));
    assert!(matches!(refusal, Err(VerifyError::Signature(_))));
}

#[test]
fn a_changed_byte_or_a_missing_file_is_refused() {
    let (folder, _) = written(&report(vec![result("passes", Outcome::Passed, true)]));
    for name in ["report.json", "junit.xml", "signer.pub", "report.dsse.json"] {
        let path = folder.path().join(name);
        let original = fs::read(&path).unwrap();
        let ends = (0..8).chain(original.len() - 8..original.len());
        for at in (0..original.len()).step_by(23).chain(ends) {
            let mut changed = original.clone();
            // One blank for another is the change that a JSON parser does not see. The envelope's own are not signed.
            changed[at] = if changed[at].is_ascii_whitespace() && name != "report.dsse.json" {
                b'\t'
            } else {
                changed[at] ^ 1
            };
            fs::write(&path, changed).unwrap();
            assert!(
                verify(folder.path(), Signer::Any).is_err(),
                "{name} byte {at}"
            );
        }
        fs::remove_file(&path).unwrap();
        assert!(verify(folder.path(), Signer::Any).is_err(), "no {name}");
        fs::write(&path, original).unwrap();
        verify(folder.path(), Signer::Any).unwrap();
    }
}

#[test]
fn a_signed_verdict_that_the_results_deny_is_refused() {
    let mut report = mixed();
    report.verdict = Verdict::Conformant;
    let refusal = verify(written(&report).0.path(), Signer::Any);
    assert!(matches!(refusal, Err(VerifyError::DoesNotAddUp)));
}

#[test]
fn terminal_escapes_are_spelt_out() {
    assert_eq!(
        printable("é\x1b[2J\r\u{9b}\u{202e}\n"),
        "é\\u{1b}[2J\\r\\u{9b}\\u{202e}\n"
    );
}

fn hostile_text() -> impl Strategy<Value = String> {
    let known = [
        "]]>",
        "]",
        "<![CDATA[",
        "<a>",
        "&",
        "\"",
        "\0",
        "\x1b",
        "\u{ffff}",
        "\u{fffe}",
    ];
    let piece = prop_oneof![
        proptest::sample::select(known.to_vec()).prop_map(String::from),
        any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn junit_is_well_formed_and_keeps_any_text(hostile in hostile_text()) {
        let mut report = mixed();
        report.claim.profile = hostile.clone();
        report.claim.implementation.name = hostile.clone();
        for result in &mut report.results {
            result.id += &hostile;
            result.file = hostile.clone();
            result.mismatches = vec![Mismatch::new(&hostile, &hostile)];
            result.message = Some(hostile.clone());
            result.stderr = Some(hostile.clone());
        }
        let xml = text(&written(&report).0, "junit.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
        prop_assert_eq!(named("testcase").count(), report.results.len());
        let out = named("system-out").next().unwrap().text().unwrap();
        prop_assert!(out.contains(&printable(&hostile)));
    }
}
