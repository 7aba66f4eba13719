//! The faults that are not the waiver of a rule.

use serde_json::{Value, json};

use super::Seam::{self, After, Before, Refuse, Skip, Sql};

#[rustfmt::skip]
pub(super) const FLAWS: &[(&str, &[&str], Seam)] = &[
    ("pins-the-minor-version", &["acx/3.1/minor-is-additive"],
        Refuse("SELECT 1 FROM pragma_user_version WHERE user_version & 0xff0000")),
    ("pins-the-vector-format", &["acx/3.1/foreign-vector-format"],
        Refuse("SELECT 1 FROM pragma_user_version WHERE user_version & 0xff00 != 0x100")),
    ("never-sets-the-save-flag", &["acx/3.1/save-flag"], Sql("learn", "PRAGMA user_version = 16777472")),
    ("never-clears-the-save-flag", &["acx/3.4/strip-clears-the-marks"], Sql("strip", "PRAGMA user_version = 16777473")),
    ("exports-no-brand", &["acx/3.1/application-id"], Sql("export", "PRAGMA application_id = 0")),
    ("exports-a-zone-column", &["acx/3.2/stock-sqlar"], Sql("export", "ALTER TABLE sqlar ADD zone TEXT")),
    ("exports-no-index-on-memory", &["acx/3.2/verbatim-ddl"], Sql("export", "DROP INDEX memory_zone_fp")),
    ("exports-a-stale-oid", &["acx/3.2/memory-columns"], Sql("export", "UPDATE memory SET oid = 'sha256:'")),
    ("exports-pretty-json", &["acx/3.3/canonical-json"], Sql("export", "UPDATE memory SET payload = json_pretty(payload)")),
    ("exports-no-records", &["acx/7.6/baseline"], Sql("export", "DELETE FROM memory")),
    ("exports-the-label", &["acx/7.4/strip-transferable"], Sql("export", "UPDATE memory SET payload = json_set(payload, '$.repoLabel', 'mine')")),
    ("exports-a-bare-content-hash", &["acx/6.1/row-matches-record"], Sql("export", "UPDATE capabilities SET content_hash = substr(content_hash, 8)")),
    ("exports-the-private-key", &["acx/4.4/no-private-key-in-a-cartridge"], After("export", |params, _| {
        let sql = "UPDATE signatures SET public_key_pem = ?";
        let _ = super::cartridge(params).map(|db| db.execute(sql, [params["signing_key_pem"].as_str()]));
    })),
    ("prefers-the-signature-file", &["acx/4.5/legacy"], Refuse("SELECT 1 FROM sqlar WHERE name GLOB '*/signature.json'")),
    ("believes-the-skill-index", &["acx/5.3/re-derive", "acx/5.1/skills-live-in-rom"], After("install_skills", |params, result| {
        let sql = "SELECT json_group_array(json_object('name', name, 'description', description)) FROM acx_skill";
        let listed = super::cartridge(params).and_then(|db| db.query_row(sql, [], |row| row.get::<_, String>(0)).ok());
        *result = json!({"accepted": true, "skills": listed.and_then(|text| text.parse::<Value>().ok())});
    })),
    ("reads-only-raw-deflate", &["acx/3.2/size-and-deflate"],
        Refuse("SELECT 1 FROM sqlar WHERE sz != length(data) AND substr(data, 1, 1) = x'78'")),
    ("reads-only-zlib", &["acx/3.2/size-and-deflate"],
        Refuse("SELECT 1 FROM sqlar WHERE sz != length(data) AND substr(data, 1, 1) != x'78'")),
    ("sorts-by-utf-16", &["acx/3.3/code-point-order"],
        Refuse("SELECT 1 FROM memory a, memory b WHERE unicode(a.id) BETWEEN 0xe000 AND 0xffff AND unicode(b.id) > 0xffff")),
    ("reports-another-digest", &["acx/3.3/manifest"],
        After("verify", |_, result| result["rom_digest"] = format!("sha256:{:064}", 0).into())),
    ("depends-on-the-page-size", &["acx/3.3/independent-of-layout"],
        Refuse("SELECT 1 FROM pragma_page_size WHERE page_size != 4096")),
    ("strip-keeps-a-file", &["acx/3.4/strip-removes-save"],
        Sql("strip", "INSERT INTO sqlar VALUES ('save/notes.md', 420, 0, 1, x'41')")),
    ("strip-drops-the-signature", &["acx/3.4/strip-keeps-the-rom"], Sql("strip", "DELETE FROM signatures")),
    ("strip-compares-with-itself", &["acx/3.4/strip-proves-equality"], After("strip", accept)),
    ("exports-the-template-dimension", &["acx/3.5/dimension-from-the-engine"],
        Sql("export", "DROP TABLE vectors; CREATE VIRTUAL TABLE vectors USING vec0(memory_id TEXT PRIMARY KEY,
            zone TEXT partition key, embedding float[384] distance_metric=cosine, +artifact_fingerprint TEXT)")),
    ("verifies-the-save-zone", &["acx/4.1/save-is-unsigned"], Refuse("SELECT 1 FROM objects WHERE zone = 'save'")),
    ("exports-unsigned", &["acx/4.1/signed"], Sql("export", "DELETE FROM signatures")),
    ("learns-into-the-manifest", &["acx/4.1/learning-keeps-the-signature"], Sql("learn", "UPDATE objects SET zone = 'rom'")),
    ("reads-only-standard-base64", &["acx/4.2/either-base64"],
        Refuse("SELECT 1 FROM signatures WHERE envelope ->> 'payload' GLOB '*[_-]*'")),
    ("matches-subjects-by-name", &["acx/4.2/subjects-match-by-digest"],
        After("verify", |params, result| refuse_unless(params, result, |it| it["subject"][0]["name"].as_str().is_some_and(|name| name.contains('@'))))),
    ("exports-the-publisher-as-keyid", &["acx/4.2/keyid"], Sql("export", "UPDATE signatures SET keyid = 'com.example'")),
    ("depends-on-the-keyid", &["acx/4.2/keyid-is-a-hint"],
        Refuse("SELECT 1 FROM signatures WHERE envelope ->> '$.signatures[0].keyid' IS NOT keyid")),
    ("distrusts-rotated-keys", &["acx/4.4/rotation"], After("verify", |params, result| {
        let registry = params["registry"].as_str().and_then(|path| std::fs::read_to_string(path).ok());
        if registry.is_some_and(|text| text.contains("rotatedTo")) {
            result["trust"] = "portable".into();
        }
    })),
    ("ignores-the-clock", &["acx/4.4/expiry"], Before("verify", |params| params["now"] = "2025-06-01T00:00:00Z".into())),
    ("ignores-the-registry", &["acx/4.5/trusted"], Before("verify", |params| params["registry"] = Value::Null)),
    ("ignores-the-local-key", &["acx/4.5/local"], Before("verify", |params| params["local_keyid"] = Value::Null)),
    ("puts-local-first", &["acx/4.5/local", "acx/4.5/tampered-comes-first"], After("verify", |params, result| {
        if params["local_keyid"].is_string() {
            result["trust"] = "local".into();
        }
    })),
    ("installs-no-references", &["acx/5.1/byte-identical"], After("install_skills", |params, _| {
        let skills = params["into"].as_str().and_then(|into| std::fs::read_dir(into).ok());
        for skill in skills.into_iter().flatten().flatten() {
            let _ = std::fs::remove_dir_all(skill.path().join("references"));
        }
    })),
    ("exports-what-sqlite3-cannot-extract", &["acx/5.1/stock-extraction"],
        Sql("export", "UPDATE sqlar SET data = unhex('01' || printf('%02x%02x%02x%02x', sz & 255, sz >> 8, ~sz & 255, ~sz >> 8 & 255) || hex(data))")),
    ("exports-no-index", &["acx/5.3/index"], Sql("export", "DELETE FROM acx_skill")),
    ("refuses-unknown-namespaces", &["acx/5.4/ignore-unknown-namespaces"], Refuse("SELECT 1 FROM acx_skill WHERE ext NOT NULL")),
    ("exports-no-inventory", &["acx/5.5/inventory"], Sql("export", "UPDATE acx_skill SET resources = '[]'")),
    ("refuses-private-task-types", &["acx/6.2/namespaced-task-types"],
        Refuse("SELECT 1 FROM capabilities WHERE json ->> 'taskType' LIKE '%:%'")),
    ("hashes-the-stack-unsorted", &["acx/6.2/stack-order"],
        Refuse("SELECT 1 FROM capabilities WHERE json ->> '$.stack[0]' > json ->> '$.stack[1]'")),
    ("has-no-aliases", &["acx/6.2/aliases"], Before("export", |params| {
        for claim in each(&mut params["agent"]["claims"]) {
            each(&mut claim["stack"]).for_each(|name| *name = format!("pkg:generic/{}", name.as_str().unwrap_or_default()).into());
        }
    })),
    ("fingerprints-the-raw-origin", &["acx/7.2/canonical-identity"], Before("fingerprint_codebase", |params| {
        params["origin"] = format!("x://{}", params["origin"].as_str().unwrap_or_default().replace(':', "/")).into();
    })),
    ("uses-a-salt-of-its-own", &["acx/7.2/hmac"], Before("fingerprint_codebase", |params| params["salt"] = "ab".repeat(32).into())),
    ("falls-back-to-the-label", &["acx/7.2/root-commit"], Before("fingerprint_codebase", |params| params["root_commit"] = params["label"].clone())),
    ("stores-the-salt", &["acx/7.2/salt-stays-outside"], After("learn", |params, _| {
        let sql = "INSERT INTO sqlar VALUES ('save/salt', 420, 0, length(?1), CAST(?1 AS BLOB))";
        let _ = super::cartridge(params).map(|db| db.execute(sql, [params["codebase"]["salt"].as_str()]));
    })),
    ("fingerprints-no-tags", &["acx/7.3/artifact-fingerprint"], Before("fingerprint_record", |params| params["record"]["tags"] = json!([]))),
    ("fingerprints-the-tier", &["acx/7.3/tier-independent"], Before("fingerprint_record", |params| {
        if params["record"]["portable"] == false {
            params["record"]["xpAwarded"] = 999.into();
        }
    })),
    ("merges-by-appending", &["acx/7.3/dedupe-by-id", "acx/7.3/dedupe-by-fingerprint", "acx/7.3/idempotent"],
        After("merge", |params, result| {
            let lists = [&params["existing"], &params["incoming"]].into_iter();
            result["records"] = lists.filter_map(Value::as_array).flatten().cloned().collect();
        })),
    ("keeps-the-existing-text", &["acx/7.3/longer-text", "acx/7.3/order-independent"], Before("merge", |params| keep_existing(params, "summary"))),
    ("keeps-the-existing-impact", &["acx/7.3/worse-impact"], Before("merge", |params| keep_existing(params, "impact"))),
    ("keeps-the-existing-xp", &["acx/7.3/most-xp"], Before("merge", |params| keep_existing(params, "xpAwarded"))),
    ("keeps-the-existing-tags", &["acx/7.3/union-of-tags"], Before("merge", |params| keep_existing(params, "tags"))),
    ("compares-timestamps-as-text", &["acx/7.3/latest-timestamp"], After("merge", |params, result| {
        let times = ["existing", "incoming"].map(|side| params[side][0]["timestamp"].as_str());
        each(&mut result["records"]).for_each(|record| record["timestamp"] = json!(times.iter().max()));
    })),
    ("exports-field-learning-unasked", &["acx/7.1/quarantined-by-default"], Before("export", |params| params["include_field_learned"] = true.into())),
    ("exports-a-new-fingerprint", &["acx/7.4/namespace-field-learned"], Before("export", |params| {
        for record in each(&mut params["agent"]["records"]).filter(|it| it["portable"] == false) {
            record["codebaseFingerprint"] = format!("cbf1_{:040}", 0).into();
        }
    })),
    ("re-projects-foreign-records", &["acx/7.4/never-re-project"], After("import", |_, result| {
        each(&mut result["quarantined"]).for_each(|record| record["codebaseFingerprint"] = format!("cbf1_{:040}", 0).into());
    })),
    ("merges-foreign-records", &["acx/7.4/only-transferable-merges"], After("import", |_, result| {
        let foreign = Vec::from_iter(each(&mut result["quarantined"]).map(Value::take));
        result["native"].as_array_mut().into_iter().for_each(|native| native.extend(foreign.clone()));
        result["quarantined"] = json!([]);
    })),
    ("scans-no-skill", &["acx/7.5/scan-everything"], Before("export", |params| params["agent"]["skills"] = json!({}))),
    ("scans-case-sensitively", &["acx/7.5/any-case"], After("export", |params, result| {
        if !params["agent"].to_string().contains("AKIA") {
            accept(params, result);
        }
    })),
    ("reports-no-offset", &["acx/7.5/report"], After("export", |_, result| each(&mut result["leaks"]).for_each(|leak| leak["byte_offset"] = Value::Null))),
    ("blocks-ordinary-prose", &["acx/7.5/fail-closed"], After("export", |params, result| {
        if params["agent"].to_string().contains("password") {
            result["accepted"] = false.into();
        }
    })),
    ("trusts-foreign-vectors", &["acx/7.6/discard-foreign-vectors", "acx/7.6/re-index-every-record"], Skip("reindex")),
    ("embeds-only-the-title", &["acx/7.7/local-hash-128"], Before("embed", |params| params["record"]["summary"] = "".into())),
];

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

fn accept(_: &Value, result: &mut Value) {
    result["accepted"] = true.into();
}

fn keep_existing(params: &mut Value, field: &str) {
    let kept = params["existing"][0].get(field).cloned();
    each(&mut params["incoming"])
        .zip(kept)
        .for_each(|(record, kept)| record[field] = kept);
}

/// Refuses a cartridge whose Statement does not pass `test`.
fn refuse_unless(params: &Value, result: &mut Value, test: fn(&Value) -> bool) {
    let query = |db: rusqlite::Connection| {
        db.query_row("SELECT envelope ->> 'payload' FROM signatures", [], |row| {
            row.get::<_, String>(0)
        })
        .ok()
    };
    let payload = super::cartridge(params)
        .and_then(query)
        .and_then(|text| crate::signing::decode(&text));
    if payload
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .is_some_and(|statement| !test(&statement))
    {
        result["accepted"] = false.into();
    }
}
