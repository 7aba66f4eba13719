//! Each kind of expectation can fail, and so can each check that is always made.

use std::collections::BTreeMap;

use harnesscheck_protocol::acx::{Record, Trust, Verified};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::facts::judge;
use crate::observed::cartridge::{Cartridge, Columns, File, MemoryRow, Rom, Signature};
use crate::observed::{Answer, Facts, Handshake, Installation, Observed, SignedDocument, summary};

fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// The `expected` of each mismatch, one a line.
fn failures(expect: Value, accepted: bool, facts: Facts) -> String {
    let answers = vec![Answer {
        method: "acx/any",
        accepted,
        reasons: None,
    }];
    let observed = Observed {
        answers,
        facts,
        read_back: Vec::new(),
        values: Default::default(),
    };
    let mismatches = judge(&parse(expect), &observed).into_iter();
    String::from_iter(mismatches.map(|mismatch| mismatch.expected + "\n"))
}

#[track_caller]
fn assert_has(failures: &str, expected: &[&str]) {
    for text in expected {
        assert!(failures.contains(text), "no {text} in:\n{failures}");
    }
}

#[test]
fn an_outcome() {
    let judged = |outcome: &str| {
        [true, false].map(|answer| failures(json!({"outcome": outcome}), answer, Facts::Nothing))
    };
    assert_eq!(judged("accepted"), ["", "it is accepted\n"]);
    assert_eq!(judged("refused"), ["a refusal\n", ""]);
    assert_eq!(judged("either"), ["", ""]);
}

#[test]
fn a_verdict_and_a_digest() {
    let judged = |trust, digest: &str| {
        let answer = Verified {
            trust: Some(trust),
            rom_digest: Some(digest.into()),
        };
        let facts = Facts::Verification {
            answer,
            signed_digest: "a".into(),
        };
        failures(json!({"trust": ["local"], "rom_digest": true}), true, facts)
    };
    assert_eq!(judged(Trust::Local, "a"), "");
    let expected = ["ROM digest", "other than tampered", "a verdict among"];
    assert_has(&judged(Trust::Tampered, "b"), &expected);
}

#[test]
fn a_pattern_is_skipped_only_after_a_refusal_that_is_allowed() {
    let expect = |outcome: &str| json!({"outcome": outcome, "sees": {"level": 2}});
    let level = |level: u64| Facts::Level(parse(json!({"level": level})));
    assert_eq!(failures(expect("accepted"), true, level(2)), "");
    assert_has(&failures(expect("either"), false, level(3)), &["level: 2"]);
    assert_eq!(failures(expect("either"), false, Facts::Nothing), "");
    assert_ne!(failures(expect("refused"), false, Facts::Nothing), "");
}

#[test]
fn installed_skills() {
    let judged = |accepted| {
        let given = [("a/SKILL.md".into(), vec![1])].into();
        let found = [("/outside".into(), None)].into();
        let facts = Facts::Installation(Installation {
            listed: Vec::new(),
            given,
            found,
        });
        let skills = json!([{"name": "a", "description": "b"}]);
        failures(json!({"skills": skills}), accepted, facts)
    };
    let expected = ["a/SKILL.md as", "outside", "list of skills"];
    assert_has(&judged(true), &expected);
    assert_has(&judged(false), &["nothing is extracted"]);
}

#[test]
fn a_refused_export() {
    let leaks = parse(json!([{"file": "a.md", "byte_offset": 2, "rule_id": "key"}]));
    let facts = Facts::RefusedExport {
        leaks,
        left_a_signature: true,
    };
    let expect = json!({"outcome": "refused", "leak": {"file": "a.md", "byte_offset": 3}});
    assert_has(&failures(expect, false, facts), &["is signed", "byte 3"]);
}

#[test]
fn a_report_at_any_place() {
    let judged = |leak: Value, leaks: Value| {
        let facts = Facts::RefusedExport {
            leaks: parse(leaks),
            left_a_signature: false,
        };
        failures(json!({"outcome": "refused", "leak": leak}), false, facts)
    };
    let report = json!([{"file": "rom/a.md", "rule_id": "key"}]);
    assert_eq!(judged(json!({}), report.clone()), "");
    assert_eq!(judged(json!({"file": "a.md"}), report.clone()), "");
    assert_has(&judged(json!({"file": "b.md"}), report), &["in b.md"]);
    for leaks in [json!([]), json!([{"file": "", "rule_id": "key"}])] {
        assert_has(&judged(json!({}), leaks), &["a file that it names"]);
    }
}

#[test]
fn what_a_refused_build_leaves() {
    let judged = |outcome: &str| {
        let site = summary::Site {
            copied: vec!["flow".into()],
            ..Default::default()
        };
        let expect = json!({"outcome": outcome, "sees": {"copied": []}});
        failures(expect, false, Facts::RefusedSite(site))
    };
    assert_has(&judged("refused"), &["copied"]);
    assert_eq!(judged("either"), "");
}

fn records(tags: &[&str]) -> Vec<Record> {
    parse(json!([{
        "id": "one", "title": "", "summary": "", "sourceType": "", "repoLabel": "", "projectLabel": "",
        "timestamp": "", "impact": "neutral", "xpAwarded": 1, "tags": tags,
    }]))
}

#[test]
fn merged_and_imported_records() {
    let expected = json!([{"xpAwarded": 1, "tags": ["a", "b"]}]);
    let merged = |first, second| {
        let expect = json!({"records": expected, "again": "reversed"});
        let second = Some(second);
        failures(expect, true, Facts::Merge { first, second })
    };
    assert_eq!(merged(records(&["b", "a"]), records(&["a", "b"])), "");
    let repeated = merged(records(&["a", "b", "b"]), records(&["a", "b"]));
    assert_has(&repeated, &["records: ", "swapped"]);

    let facts = Facts::Import(parse(json!({"native": records(&[])})));
    let expect = json!({"records": [], "quarantined": expected});
    assert_has(&failures(expect, true, facts), &["native", "quarantined"]);
}

#[test]
fn a_fingerprint_and_a_vector() {
    let facts = Facts::Fingerprint(Default::default());
    assert_ne!(failures(json!({"fingerprint": "a"}), true, facts), "");
    for (length, first, passes) in [(128, 0.0, true), (127, 0.0, false), (128, 0.5, false)] {
        let facts = Facts::Embedding(parse(json!({"vector": vec![0.0; length]})));
        let failures = failures(json!({"vector": {"0": first}}), true, facts);
        assert_eq!(failures.is_empty(), passes);
    }
}

fn wrong_cartridge() -> Facts {
    let file = File {
        bytes: b"inflated".into(),
        is_raw_deflate: true,
    };
    let row = MemoryRow {
        stored: Columns::default(),
        derived: Columns {
            id: Some("one".into()),
            ..Columns::default()
        },
        stored_fingerprints: [Some("a".into()), None],
        derived_fingerprint: "a".into(),
    };
    Facts::Cartridge(Ok(Cartridge {
        given_digest: None,
        raw: b"deleted".into(),
        files: [("rom/a".into(), file)].into(),
        rom: Ok(Rom {
            hex: "00".into(),
            listed: vec![("rom/gone".into(), "sha256:01".into())],
            live: [("rom/a".into(), "sha256:02".into())].into(),
        }),
        signature: Ok(Signature::default()),
        signer_keyid: "the-publishers".into(),
        keyids: Ok(vec!["another".into()]),
        memory: Ok(vec![row]),
        selected: BTreeMap::from([("SELECT 1".into(), Ok(json!([[1]])))]),
    }))
}

#[test]
fn a_written_cartridge() {
    let judged = |expect| failures(expect, true, wrong_cartridge());
    assert_eq!(judged(json!({"nowhere": ["other"]})), "");
    let signed = "rom/gone unlisted PAE payloadType _type predicateType subject romDigest publisherId signedAt";
    for (property, words) in [
        ("signed", signed),
        ("same-rom", "PAE manifest_hash ROM"),
        ("keyid", "keyid"),
        ("stock-extraction", "zlib"),
        ("fingerprints", "fingerprint"),
        ("canonical-rows", "`memory`"),
    ] {
        let words = Vec::from_iter(words.split(' '));
        assert_has(&judged(json!({"holds": [property]})), &words);
    }
    let selects = json!([{"sql": "SELECT 1", "rows": [[2]]}]);
    let expect = json!({"selects": selects, "nowhere": ["flat", "delete"]});
    assert_has(&judged(expect), &["[[2]] from SELECT 1", "flat", "delete"]);
}

#[test]
fn what_no_case_needs_to_ask_for() {
    let fails = |facts, expected| assert_has(&failures(json!({}), true, facts), expected);
    fails(Facts::Cartridge(Err("no file".into())), &["can be read"]);
    fails(Facts::Image(Err("no file".into())), &["an OCI image"]);
    fails(Facts::Draft(Value::Null), &["a draft"]);
    fails(Facts::EndlessRun(200), &["a loop that ends"]);
    fails(Facts::RefusedIndex(None), &["an index"]);
    fails(Facts::Site(summary::Site::default()), &["artifacts"]);
    let index = Facts::Index {
        summary: summary::Index::default(),
        changed_other_files: true,
    };
    fails(index, &["as they were"]);

    let shaken = |handshake| Facts::Handshake(handshake, Default::default());
    let accepted = Handshake::Accepted {
        sent_initialize: false,
    };
    fails(shaken(accepted), &["initialize"]);
    let refused = Handshake::Refused {
        changed_the_cartridge: true,
        first_call: Some("shell".into()),
    };
    fails(shaken(refused), &["unchanged", "no tool call"]);

    let signed = |content, integrity| Facts::SignedDocument {
        written: SignedDocument::default(),
        by_the_suite: SignedDocument {
            content,
            integrity: parse(integrity),
        },
    };
    fails(signed(json!({}), json!({})), &["the document"]);
    let other_keyid = signed(Value::Null, json!({"keyid": 1}));
    fails(other_keyid, &["integrity.keyid"]);
}
