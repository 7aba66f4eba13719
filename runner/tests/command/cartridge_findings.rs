//! What fails a cartridge whose signature is good, what is a warning, and what is neither.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use harnesscheck_acx::{Host, Tool};
use harnesscheck_reports::SigningKey;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::cartridges::{export, failures};
use crate::test_folder::TestFolder;

const HOOKS: &str =
    r#"UPDATE acx_skill SET ext = '{"com.example.host": {"hooks": [{"run": "x"}]}}'"#;

/// In two parts, so that no scanner takes this file for a leak.
const AWS_KEY: &str = concat!("AK", "IAIOSFODNN7EXAMPLE");

/// Has `a.acx`, with `sql` run on it after it was signed.
fn edited(sql: &str) -> TestFolder {
    let dir = TestFolder::new();
    export(&dir, "a.acx");
    Connection::open(dir.path("a.acx"))
        .unwrap()
        .execute_batch(sql)
        .unwrap();
    dir
}

/// `SEVERITY CODE` of each finding about `a.acx`.
fn findings(dir: &TestFolder) -> Vec<String> {
    let checked = dir
        .run("check a.acx --registry trust.json --format json")
        .json();
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let findings = checked["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| format!("{} {}", text(finding, "severity"), text(finding, "code")))
        .collect()
}

fn add_file(name: &str, text: &str) -> String {
    format!(
        "INSERT INTO sqlar VALUES ('{name}', 420, 0, {}, CAST('{text}' AS BLOB));",
        text.len()
    )
}

#[test]
fn what_no_signature_covers_is_named() {
    let dir = edited(HOOKS);
    assert_eq!(findings(&dir), ["warn unsigned-extension"]);
    dir.run("check a.acx")
        .exits(0)
        .says("the skill triage, ext is outside the signature")
        .says("hooks");
    dir.run("check a.acx --registry trust.json --require trusted")
        .exits(1)
        .says("error[unsigned-extension]");

    let provenance =
        "INSERT INTO attestations VALUES ('p', 'in-toto-provenance', NULL, '', '{}', NULL, '')";
    let overlay = add_file("save/policy/rule-overlay.json", r#"{"rules": []}"#)
        + "PRAGMA user_version = 16777473";
    for (sql, finding) in [
        (provenance, "warn unverified-claim"),
        (
            "INSERT INTO signatures VALUES ('s', 'other', '', '', '', NULL, '', '')",
            "warn unverified-claim",
        ),
        (
            "CREATE TABLE vectors_hooks (command TEXT)",
            "warn unknown-table",
        ),
        (&overlay, "warn unsigned-rules"),
    ] {
        assert_eq!(findings(&edited(sql)), [finding]);
    }
}

#[test]
fn a_must_that_published_cartridges_keep_is_a_failure() {
    let skill = format!(
        "---\nname: long\ndescription: Long.\n---\n{}",
        "word ".repeat(5001)
    );
    let vectors = "PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = replace(sql, '[128]', '[384]') WHERE name = 'vectors'";
    for (sql, code) in [
        (
            &*add_file("rom/cal/skillset.json", "{}"),
            "broken-skill-set-pointer",
        ),
        (
            "INSERT INTO cartridge VALUES ('acx.cal_skillset', 'rom/cal/skillset.json')",
            "broken-skill-set-pointer",
        ),
        (
            "DELETE FROM cartridge WHERE key = 'acx.lance_schema'",
            "broken-lance-pointer",
        ),
        ("UPDATE signatures SET keyid = 'com.example'", "wrong-keyid"),
        ("PRAGMA user_version = 16777473", "stale-save-flag"),
        (vectors, "vector-dimension-drift"),
        (
            &add_file("rom/skills/long/SKILL.md", &skill),
            "skill-over-budget",
        ),
    ] {
        let found = findings(&edited(sql));
        assert!(found.contains(&format!("fail {code}")), "{code}: {found:?}");
    }
}

#[test]
fn a_secret_that_an_exporter_let_through_fails_its_cartridge() {
    let dir = TestFolder::new();
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "acx/export", "params": {
        "agent": {
            "publisher_id": "com.example", "artifact_id": "a", "artifact_version": "1.0.0",
            "knowledge": {"DEPLOY.md": format!("Deploy.\nUse {AWS_KEY}.")},
        },
        "signing_key_pem": SigningKey::generate().unwrap().to_pem(), "signed_at": "2025-06-01T00:00:00Z",
        "include_field_learned": false, "out": dir.path("a.acx"),
    }});
    let mut exporter = dir.command("serve --fault acx-allows-cloud-key");
    let mut exporter = exporter
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    writeln!(exporter.stdin.take().unwrap(), "{request}").unwrap();
    exporter.wait().unwrap();

    let ran = dir.run("check a.acx --format json").exits(1);
    assert_eq!(
        (failures(&ran.json()), &ran.json()["trust"]),
        (vec!["cloud-key"], &json!("portable"))
    );
    assert!(!ran.said.contains(AWS_KEY));
}

#[test]
fn a_match_fails_where_the_gate_scans_and_a_key_fails_in_all_of_the_rom() {
    let record = |payload: Value| {
        format!("INSERT INTO memory VALUES ('m', 'rom', '', NULL, '{payload}', '', '')")
    };
    let token = format!("gh{}_{}", "p", "a1B2".repeat(9));
    for (sql, expected) in [
        (
            add_file("rom/a.md", "API_KEY=hunter2"),
            "fail secret-assignment",
        ),
        (
            add_file("rom/a.md", "See https://me:hunter2@example.com"),
            "fail uri-credentials",
        ),
        (
            add_file("rom/a.md", "See /home/ada/notes"),
            "fail home-path",
        ),
        (
            add_file("rom/a.md", "Use q7Zp2LxV9rTb4KmW8sYd3HfN"),
            "fail high-entropy",
        ),
        (
            add_file("rom/a.md", "See docs/v2/Quick-Start_Guide/b7"),
            "warn possible-secret",
        ),
        (
            add_file("rom/a.sh", &format!("login {token}")),
            "fail access-token",
        ),
        (add_file("rom/a.sh", "TOKEN=$1"), "warn possible-secret"),
        (
            add_file("rom/a.svg", &format!("base64,x{AWS_KEY}y")),
            "warn possible-secret",
        ),
        (add_file("save/a.md", AWS_KEY), "warn possible-secret"),
        (add_file("save/a.md", "See /home/ada/notes"), ""),
        (
            format!("INSERT INTO cartridge VALUES ('acx.description', 'Use {AWS_KEY}')"),
            "fail cloud-key",
        ),
        (
            HOOKS.replace("\"x\"", &format!("\"a\\n{AWS_KEY}\"")),
            "fail cloud-key",
        ),
        (
            record(json!({"summary": "See\n/home/ada"})),
            "fail home-path",
        ),
        (
            record(json!({"summary": "On http://localhost:80", "tags": ["@ada"]})),
            "",
        ),
    ] {
        let others = ["rom", "record", "drift", "extension"];
        let mut found = findings(&edited(&sql));
        found.retain(|finding| !others.iter().any(|ending| finding.ends_with(ending)));
        assert_eq!(found.join(", "), expected, "{sql}");
    }
}

#[test]
fn trust_can_be_demanded_of_every_kind_of_artifact() {
    let (dir, tool, host) = (edited(""), Tool::default(), Host::default());
    let listed = "registry/cartridges/com.example/triager/1.0.0/cartridge.acx";
    dir.write(listed, fs::read(dir.path("a.acx")).unwrap());
    tool.build_index(&dir.path("registry"), &host).unwrap();
    tool.write_image(&dir.path("a.acx"), "v1", &dir.path("image"), &host)
        .unwrap();
    dir.write(
        "expired.json",
        dir.read("trust.json").replace("\"active\"", "\"expired\""),
    );
    for path in ["a.acx", "registry", "image"] {
        dir.run(&format!(
            "check {path} --require trusted --registry trust.json"
        ))
        .exits(0);
        dir.run(&format!("check {path} --require trusted"))
            .exits(1)
            .says("is portable")
            .says("--registry");
        let ran = dir.run(&format!(
            "check {path} --require trusted --registry expired.json --format json"
        ));
        assert_eq!(failures(&ran.exits(1).json()), ["not-trusted"]);
    }
    dir.write(
        "a.hns",
        "(manifest (id a) (version \"1\") (title \"A\") (entry \"main\"))(contract)(eval 1)",
    );
    dir.run("check a.hns --require trusted --registry trust.json")
        .exits(1)
        .says("has no signature");

    Connection::open(dir.path(listed))
        .unwrap()
        .execute_batch(HOOKS)
        .unwrap();
    dir.run("check registry")
        .exits(0)
        .says("warning[unsigned-extension]");
}

#[test]
fn the_common_departures_are_one_note_and_a_real_warning_stands_out() {
    let dir = edited(
        "DELETE FROM cartridge WHERE key = 'acx.save_codebase_fingerprint'; DROP TABLE capabilities;
         CREATE TABLE capabilities (id TEXT PRIMARY KEY NOT NULL, json TEXT NOT NULL, content_hash TEXT NOT NULL);
         CREATE TABLE extra (a)",
    );
    let ran = dir.run("check a.acx --registry trust.json").exits(0);
    let ran = ran
        .says("no-save-key, table-variant")
        .says("warning[unknown-table]")
        .says("valid, 1 warning,");
    assert_eq!(
        [
            ran.said.matches("note:").count(),
            ran.said.matches("warning[").count()
        ],
        [1, 1]
    );
    assert_eq!(
        findings(&dir),
        [
            "warn unknown-table",
            "warn table-variant",
            "warn no-save-key"
        ]
    );
    dir.run("check a.acx --registry trust.json --strict")
        .exits(1)
        .says("error[no-save-key]: the meta key acx.save_codebase_fingerprint is missing");
}

#[test]
fn our_own_export_passes_strict_unless_the_registry_lacks_its_signer() {
    let dir = edited("");
    dir.run("check a.acx --strict --registry trust.json")
        .exits(0);
    dir.run("check a.acx --strict")
        .exits(0)
        .says("warning[unregistered-signer]");
    dir.write(
        "empty.json",
        r#"{"schemaVersion": "acx.trust-registry/1", "keys": []}"#,
    );
    dir.run("check a.acx --strict --registry empty.json")
        .exits(1)
        .says("error[unregistered-signer]");
}

#[test]
fn every_message_names_its_subject() {
    let dir = edited(
        "DELETE FROM cartridge WHERE key = 'acx.created_at'; DELETE FROM sqlar WHERE name GLOB '*lance*';
         UPDATE acx_skill SET description = ''; UPDATE signatures SET manifest_hash = ''; DROP TABLE attestations;
         INSERT INTO memory VALUES ('clock', 'rom', '', NULL, '[]', '', '')",
    );
    let checked = dir.run("check a.acx --format json").exits(1).json();
    let findings = checked["findings"].as_array().unwrap();
    assert!(findings.len() > 8);
    for finding in findings {
        let (place, message) = (
            finding["file"].as_str().unwrap(),
            finding["message"].as_str().unwrap(),
        );
        assert!(
            message.contains(place.rsplit(':').next().unwrap()),
            "{finding}"
        );
    }
    dir.write("a.cal.json", "{");
    dir.run("check a.cal.json")
        .exits(1)
        .says("the document is not valid JSON");
}

#[test]
fn a_journal_fails_only_while_it_holds_changes() {
    let dir = edited("PRAGMA journal_mode = PERSIST; UPDATE signatures SET created_at = ''");
    assert!(dir.path("a.acx-journal").metadata().unwrap().len() > 0);
    dir.run("check a.acx").exits(0);

    let writer = Connection::open(dir.path("a.acx")).unwrap();
    writer
        .execute_batch("BEGIN; UPDATE signatures SET created_at = 'now'")
        .unwrap();
    writer.cache_flush().unwrap();
    dir.run("check a.acx").exits(1).says("-journal file");
    writer
        .execute_batch("ROLLBACK; PRAGMA journal_mode = WAL")
        .unwrap();

    writer
        .execute_batch(&format!("{HOOKS}; UPDATE acx_skill SET ext = '{{}}'"))
        .unwrap();
    dir.run("check a.acx").exits(1).says("-wal file");
    writer.execute_batch("PRAGMA wal_checkpoint(FULL)").unwrap();
    assert!(dir.path("a.acx-wal").metadata().unwrap().len() > 0);
    dir.run("check a.acx").exits(0);
}

#[test]
fn a_key_is_read_as_openssl_reads_it_and_a_bad_one_is_not_passed_over() {
    let loosened = |pem: &str| {
        format!(
            "Bag Attributes\n{}ED25519 Key:\npub:\n    00:01\n",
            pem.replace('\n', " \r\n")
        )
    };
    let (dir, key) = (edited(""), SigningKey::generate().unwrap());
    let mut registry: Value = serde_json::from_str(&dir.read("trust.json")).unwrap();
    let pem = loosened(registry["keys"][0]["publicKeyPem"].as_str().unwrap());
    registry["keys"][0]["publicKeyPem"] = json!(pem);
    dir.write("trust.json", registry.to_string());
    for (name, key) in [("good.json", &*pem), ("bad.json", "a key")] {
        dir.write(
            name,
            json!({"format": 1, "keys": {"did:web:a#1": key}, "status_lists": {}}).to_string(),
        );
    }
    dir.run("check a.acx --registry trust.json --require trusted --issuers good.json")
        .exits(0);
    dir.run("check a.acx --issuers bad.json")
        .exits(2)
        .says("did:web:a#1");

    let export = json!({
        "agent": {"publisher_id": "com.example", "artifact_id": "a", "artifact_version": "1.0.0"},
        "signing_key_pem": loosened(&key.to_pem()), "signed_at": "2025-06-01T00:00:00Z",
        "include_field_learned": false, "out": dir.path("b.acx"),
    });
    Tool::default()
        .export(&serde_json::from_value(export).unwrap())
        .unwrap();
    let sql = "UPDATE signatures SET public_key_pem = ?";
    Connection::open(dir.path("b.acx"))
        .unwrap()
        .execute(sql, [loosened(&key.public().to_pem())])
        .unwrap();
    dir.run("check b.acx").exits(0);
}
