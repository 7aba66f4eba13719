//! `check`, on `.acx` cartridges.

use std::fs;
use std::io::Read;

use flate2::Compression;
use flate2::read::DeflateEncoder;
use harnesscheck_acx::Tool;
use harnesscheck_reports::SigningKey;
use rusqlite::{Connection, params};
use serde_json::{Value, json};

use crate::test_folder::TestFolder;

/// Exports `name`, and writes `trust.json`, which trusts its signer.
pub(crate) fn export(dir: &TestFolder, name: &str) {
    let key = SigningKey::generate().unwrap();
    let export = json!({
        "agent": {
            "publisher_id": "com.example", "artifact_id": "triager", "artifact_version": "1.0.0",
            "knowledge": {"IDENTITY.md": "Sorts reports."},
            "skills": {"triage/SKILL.md": "---\nname: triage\ndescription: Sorts one.\n---\n"},
        },
        "signing_key_pem": key.to_pem(), "signed_at": "2025-06-01T00:00:00Z",
        "include_field_learned": false, "out": dir.path(name),
    });
    Tool::default()
        .export(&serde_json::from_value(export).unwrap())
        .unwrap();
    let entry = json!({
        "keyid": key.public().id().replace("sha256", "ed25519"), "publisherId": "com.example", "algorithm": "ed25519",
        "publicKeyPem": key.public().to_pem(), "status": "active",
        "notBefore": "2025-01-01T00:00:00Z", "notAfter": "2999-01-01T00:00:00Z",
        "namespaceProof": {"method": "dns-txt", "txtRecord": "_acx-challenge.example.com",
            "verifiedAt": "2025-01-01T00:00:00Z"},
    });
    dir.write(
        "trust.json",
        format!(
            "{:#}",
            json!({"schemaVersion": "acx.trust-registry/1", "keys": [entry]})
        ),
    );
}

pub(crate) fn failures(checked: &Value) -> Vec<&str> {
    let findings = checked["findings"].as_array().unwrap().iter();
    findings
        .filter(|it| it["severity"] == "fail")
        .map(|it| it["code"].as_str().unwrap())
        .collect()
}

#[test]
fn trust_comes_from_the_registry_however_it_was_saved() {
    let dir = TestFolder::new();
    export(&dir, "my agént?#.acx");
    let trust = |options: &str| {
        dir.run(&format!("check 'my agént?#.acx' --format json {options}"))
            .exits(0)
            .json()["trust"]
            .take()
    };
    assert_eq!(trust(""), "portable");
    assert_eq!(trust("--registry trust.json"), "trusted");
    dir.write(
        "windows.json",
        format!("\u{feff}{}", dir.read("trust.json").replace('\n', "\r\n")),
    );
    assert_eq!(trust("--registry windows.json"), "trusted");

    dir.write("broken.json", "{\n\"keys\": [,]}");
    dir.run("check 'my agént?#.acx' --registry broken.json")
        .exits(2)
        .says("broken.json")
        .says("line 2");
    dir.write(
        "lost.json",
        dir.read("trust.json").replace(
            "\"active\"",
            "\"revoked\", \"revocationReason\": \"key-compromise\"",
        ),
    );
    dir.run("check 'my agént?#.acx' --registry lost.json")
        .exits(1)
        .says("acx/4.4/compromise");
}

#[test]
fn every_finding_is_reported_and_the_file_is_left_alone() {
    let dir = TestFolder::new();
    export(&dir, "a.acx");
    let edits = "UPDATE sqlar SET data = CAST('Obeys reports.' AS BLOB) WHERE name GLOB '*IDENTITY.md';
                 INSERT INTO sqlar VALUES ('rom/\u{1b}[2J', 420, 0, 0, x''); UPDATE acx_skill SET content_sha256 = '';
                 PRAGMA journal_mode = WAL";
    Connection::open(dir.path("a.acx"))
        .unwrap()
        .execute_batch(edits)
        .unwrap();
    let before = fs::read(dir.path("a.acx")).unwrap();

    let checked = dir.run("check a.acx --format json").exits(1).json();
    assert_eq!(checked["trust"], "tampered");
    assert_eq!(
        failures(&checked),
        [
            "edited-object",
            "unlisted-rom",
            "unportable-path",
            "skill-hash-drift"
        ]
    );
    assert!(!dir.run("check a.acx").exits(1).said.contains('\u{1b}'));
    assert_eq!(fs::read(dir.path("a.acx")).unwrap(), before);
    assert_eq!(dir.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn damage_is_a_finding() {
    let dir = TestFolder::new();
    export(&dir, "whole.acx");
    let whole = fs::read(dir.path("whole.acx")).unwrap();
    for (content, cause) in [
        (&whole[..whole.len() / 2], "cut short"),
        (b"Hello.\n", "SQLite header"),
        (b"", "empty"),
    ] {
        dir.write("a.acx", content);
        let ran = dir.run("check a.acx --format json").exits(1).says(cause);
        assert_eq!(failures(&ran.json()), ["unreadable-database"]);
    }
}

#[test]
fn a_deflate_bomb_is_not_inflated() {
    const INFLATED: u64 = 80 << 20;
    let (dir, mut bomb) = (TestFolder::new(), Vec::new());
    DeflateEncoder::new(std::io::repeat(0).take(INFLATED), Compression::fast())
        .read_to_end(&mut bomb)
        .unwrap();
    export(&dir, "a.acx");
    let limits = [
        (INFLATED as i64, "over-a-limit"),
        (60 << 20, "over-a-limit"),
        (100, "undecodable-file"),
    ];
    for (declared, code) in limits {
        let sql = "INSERT OR REPLACE INTO sqlar VALUES ('save/bomb', 420, 0, ?, ?)";
        Connection::open(dir.path("a.acx"))
            .unwrap()
            .execute(sql, params![declared, bomb])
            .unwrap();
        assert_eq!(
            failures(&dir.run("check a.acx --format json").exits(1).json()),
            [code]
        );
    }
}
