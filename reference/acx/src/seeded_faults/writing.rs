//! Seeded faults in writing a cartridge: exporting, scrubbing, learning and stripping.

use std::fs;
use std::os::unix::fs::FileExt;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_protocol::dsse::Envelope;
use harnesscheck_protocol::rpc::Request;
use harnesscheck_reference_common::seeded_faults::Row;
use harnesscheck_reference_common::sha256;
use regex::bytes::Regex;
use serde_json::{Value, json};

use super::change::Change::{self, Sql, Unchecked, When};
use super::change::{after, before, during};
use super::database::{execute, select, select_all, statement_of};
use crate::json::canonical;
use crate::rule::Rule;
use crate::scrub::credentials_in;
use crate::signing::keys;
use crate::signing::statement::PAYLOAD_TYPE;
use crate::waiver::Waiver;

/// The rules of the scrub gate whose patterns have letters.
const LETTERED: [Rule; 4] = [
    Rule::PrivateKey,
    Rule::CloudKey,
    Rule::AccessToken,
    Rule::Assignment,
];

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("exports-no-brand", &["acx/3.1/application-id"], Sql(Export::NAME, "PRAGMA application_id = 0")),
    ("exports-with-an-old-sqlite", &["acx/3.1/sqlite-version"],
        after::<Export>(|export, _| {
            let file = fs::File::options().write(true).open(&export.out);
            let _ = file.and_then(|file| file.write_all_at(&3_031_001_u32.to_be_bytes(), 96));
        })),
    ("lists-knowledge-as-save", &["acx/3.2/zone-is-mirrored"],
        Sql(Export::NAME, "UPDATE objects SET zone = 'save' WHERE source_ref GLOB 'rom/knowledge/*'")),
    ("exports-a-zone-column", &["acx/3.2/stock-sqlar"], Sql(Export::NAME, "ALTER TABLE sqlar ADD zone TEXT")),
    ("exports-no-index-on-memory", &["acx/3.2/verbatim-ddl"], Sql(Export::NAME, "DROP INDEX memory_zone_fp")),
    ("exports-a-bare-oid", &["acx/3.2/memory-columns"], Sql(Export::NAME, "UPDATE memory SET oid = substr(oid, 8)")),
    ("exports-pretty-json", &["acx/3.3/canonical-json"],
        Sql(Export::NAME, "UPDATE memory SET payload = json_pretty(payload)")),
    ("exports-the-template-dimension", &["acx/3.5/dimension-from-the-engine"],
        Sql(Export::NAME, "DROP TABLE vectors; CREATE VIRTUAL TABLE vectors USING vec0(memory_id TEXT PRIMARY KEY,
            zone TEXT partition key, embedding float[384] distance_metric=cosine, +artifact_fingerprint TEXT)")),

    ("exports-unsigned", &["acx/4.1/signed"], Sql(Export::NAME, "DELETE FROM signatures")),
    ("signs-the-file-too", &["acx/4.1/never-the-file"],
        after::<Export>(|export, _| _ = sign_again(export, |mut statement| {
            let digest = sha256(fs::read(&export.out).unwrap_or_default());
            let file = json!({"name": "cartridge.acx", "digest": {"sha256": digest.strip_prefix("sha256:")}});
            statement["subject"] = json!([statement["subject"][0], file]);
            canonical(&statement)
        }))),
    ("signs-an-indented-statement", &["acx/4.2/canonical-statement"],
        after::<Export>(|export, _| _ = sign_again(export, |statement| format!("{statement:#}")))),
    ("signs-no-file-count", &["acx/4.2/predicate-is-complete"],
        after::<Export>(|export, _| _ = sign_again(export, |mut statement| {
            statement["predicate"].as_object_mut().map(|predicate| predicate.remove("fileCount"));
            canonical(&statement)
        }))),
    ("exports-the-publisher-as-keyid", &["acx/4.2/keyid"],
        after::<Export>(|export, _| {
            execute(&export.out, "UPDATE signatures SET keyid = ?", [&export.agent.publisher_id]);
        })),
    ("exports-the-private-key", &["acx/4.4/no-private-key-in-a-cartridge"],
        after::<Export>(|export, _| {
            execute(&export.out, "UPDATE signatures SET public_key_pem = ?", [&export.signing_key_pem]);
        })),

    ("exports-what-sqlite3-cannot-extract", &["acx/5.1/stock-extraction"],
        Sql(Export::NAME, "UPDATE sqlar SET data =
            unhex('01' || printf('%02x%02x%02x%02x', sz & 255, sz >> 8, ~sz & 255, ~sz >> 8 & 255) || hex(data))")),
    ("exports-no-index", &["acx/5.3/index"], Sql(Export::NAME, "DELETE FROM acx_skill")),
    ("exports-unversioned-rows", &["acx/5.3/row-version"],
        Sql(Export::NAME, "UPDATE acx_skill SET schema_version = coalesce(skill_version, '')")),
    ("exports-no-inventory", &["acx/5.5/inventory"], Sql(Export::NAME, "UPDATE acx_skill SET resources = '[]'")),
    ("exports-a-bare-content-hash", &["acx/6.1/row-matches-record"],
        Sql(Export::NAME, "UPDATE capabilities SET content_hash = substr(content_hash, 8)")),
    ("has-no-aliases", &["acx/6.2/aliases"],
        before::<Export>(|export| {
            let names = export.agent.claims.iter_mut().flat_map(|claim| &mut claim.stack);
            names.filter(|name| !name.starts_with("pkg:")).for_each(|name| name.insert_str(0, "pkg:generic/"));
        })),

    ("scans-no-skill", &["acx/7.5/scan-everything"], during::<Export>(Unchecked(Waiver::At(&LETTERED, "rom/skills/")))),
    ("scans-case-sensitively", &["acx/7.5/any-case"],
        When(has_no_secret_as_printed, Unchecked(Waiver::Rules(&LETTERED)).into())),
    ("redacts-in-silence", &["acx/7.5/fail-closed"],
        before::<Export>(|export| for text in export.agent.knowledge.values_mut() {
            *text = text.split_inclusive('\n').filter(|line| credentials_in(line).next().is_none()).collect();
        })),
    ("takes-a-keyword-for-an-assignment", &["acx/7.5/fail-closed"],
        after::<Export>(|export, result| {
            let text = String::from_iter(export.agent.knowledge.values().map(|text| text.to_uppercase()));
            if result.accepted && ["SECRET", "TOKEN", "PASSWORD", "API_KEY"].iter().any(|word| text.contains(word)) {
                result.accepted = fs::remove_file(&export.out).is_err();
            }
        })),
    ("reports-no-offset", &["acx/7.5/report"],
        after::<Export>(|_, result| result.detail.leaks.iter_mut().flatten().for_each(|leak| leak.byte_offset = None))),

    ("never-sets-the-save-flag", &["acx/3.1/save-flag"], Sql(Learn::NAME, "PRAGMA user_version = 16777472")),
    ("learns-into-the-manifest", &["acx/4.1/learning-keeps-the-signature"],
        Sql(Learn::NAME, "UPDATE objects SET zone = 'rom'")),
    ("never-clears-the-save-flag", &["acx/3.4/strip-clears-the-marks"],
        after::<Strip>(|strip, _| if let Some(version) = select::<u32>(&strip.cartridge, "PRAGMA user_version") {
            execute(&strip.out, &format!("PRAGMA user_version = {version}"), []);
        })),
    ("strip-keeps-the-files", &["acx/3.4/strip-removes-save"],
        after::<Strip>(|strip, _| {
            let sql = "SELECT * FROM sqlar WHERE name GLOB 'save/*'";
            for file in select_all::<(String, i64, i64, i64, Vec<u8>)>(&strip.cartridge, sql) {
                execute(&strip.out, "INSERT INTO sqlar VALUES (?, ?, ?, ?, ?)", file);
            }
        })),
    ("strip-drops-the-signature", &["acx/3.4/strip-keeps-the-rom"], Sql(Strip::NAME, "DELETE FROM signatures")),
    ("strip-believes-the-recorded-digest", &["acx/3.4/strip-proves-equality"],
        during::<Strip>(Unchecked(Waiver::Rules(&[Rule::Subject, Rule::PredicateAgrees])))),
] }

/// Signs the exported Statement as `serialise` writes it.
fn sign_again(export: &Export, serialise: impl FnOnce(Value) -> String) -> Option<()> {
    let payload = serialise(statement_of(&export.out)?);
    let key = keys::private_key(&export.signing_key_pem).ok()?;
    let keyid = keys::keyid(&key.verifying_key());
    let envelope = Envelope::sign(PAYLOAD_TYPE, payload.as_bytes(), &key, keyid);
    let sql = "UPDATE signatures SET envelope = ?";
    execute(&export.out, sql, [json!(envelope).to_string()]);
    Some(())
}

/// Whether it exports an agent that no pattern matches in the letter case that §7.5 prints.
fn has_no_secret_as_printed(request: &Request) -> bool {
    let patterns =
        r"(?-u)-----BEGIN [A-Z0-9 ]*PRIVATE KEY|AKIA[0-9A-Z]{16}|AIza[\w-]{35}|gh[pousr]_\w{36}";
    let more = r"xox[baprs]-|eyJ[\w-]+\.[\w-]+\.|(SECRET|TOKEN|PASSWORD|API_KEY)\w* *=";
    let printed = Regex::new(&format!("{patterns}|{more}")).expect("the patterns are valid");
    request.method == Export::NAME
        && !printed.is_match(request.params["agent"].to_string().as_bytes())
}
