//! Seeded faults in verifying a cartridge and installing its skills, other than the waiver of a rule.

use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::read::{DeflateDecoder, ZlibDecoder};
use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use harnesscheck_reference_common::sha256;
use serde_json::{Value, json};

use super::change::Change::{self, Each, Unchecked};
use super::change::{after, before, edit_file, use_a_copy};
use super::database::{execute, has_a_row, meta, select, select_all, statement_of};
use crate::container::USER_VERSION;
use crate::container::meta::CARTRIDGE_ID;
use crate::forms::instant;
use crate::json::canonical;
use crate::rule::Rule;
use crate::waiver::Waiver;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("pins-the-minor-version", &["acx/3.1/minor-is-additive"],
        after::<Verify>(|verify, result| result.accepted &= has_our_version(&verify.cartridge, 0xffff_0000))),
    ("pins-the-vector-format", &["acx/3.1/foreign-vector-format"],
        after::<Verify>(|verify, result| result.accepted &= has_our_version(&verify.cartridge, 0xff00_ff00))),
    ("reads-only-raw-deflate", &["acx/3.2/size-and-deflate"],
        before::<Verify>(|verify| inflate_with(verify, |data| Box::new(DeflateDecoder::new(data))))),
    ("reads-only-zlib", &["acx/3.2/size-and-deflate"],
        before::<Verify>(|verify| inflate_with(verify, |data| Box::new(ZlibDecoder::new(data))))),
    ("counts-characters-for-bytes", &["acx/3.3/manifest"],
        after::<Verify>(|verify, result| compare(result, &manifest(&verify.cartridge, "coalesce(
            (SELECT length(value) FROM cartridge WHERE source_ref = 'cartridge:' || key), sz)", "zone = 'rom'")))),
    ("lists-the-compressed-size", &["acx/3.3/independent-of-layout"],
        after::<Verify>(|verify, result| compare(result, &manifest(&verify.cartridge,
            "coalesce((SELECT length(data) FROM sqlar WHERE name = source_ref), objects.sz)", "zone = 'rom'")))),
    ("sorts-by-utf-16", &["acx/3.3/code-point-order"],
        after::<Verify>(|verify, result| {
            let mut entries = manifest(&verify.cartridge, "sz", "zone = 'rom'");
            entries.sort_by_key(|(kind, source_ref, ..)| (kind.clone(), Vec::from_iter(source_ref.encode_utf16())));
            compare(result, &entries);
        })),
    ("verifies-the-save-zone", &["acx/4.1/save-is-unsigned"],
        after::<Verify>(|verify, result| compare(result, &manifest(&verify.cartridge, "sz", "true")))),
    ("takes-unlisted-capabilities", &["acx/6.1/covered-by-the-manifest"],
        Unchecked(Waiver::At(&[Rule::Listed], "capability:"))),

    ("reads-only-standard-base64", &["acx/4.2/either-base64"],
        // Many a decoder skips the characters that are not in its alphabet.
        before::<Verify>(|verify| misread(verify, "UPDATE signatures SET envelope =
            json_set(envelope, '$.payload', replace(replace(envelope ->> 'payload', '-', ''), '_', ''))"))),
    ("depends-on-the-keyid", &["acx/4.2/keyid-is-a-hint"],
        before::<Verify>(|verify| misread(verify, "UPDATE signatures SET envelope = json_set(envelope, '$.signatures',
            json((SELECT json_group_array(json(value)) FROM json_each(envelope, '$.signatures')
                WHERE value ->> 'keyid' = keyid)))"))),
    ("matches-subjects-by-name", &["acx/4.2/subjects-match-by-digest"],
        after::<Verify>(|verify, result| if let Some(statement) = statement_of(&verify.cartridge) {
            let name = statement.pointer("/subject/0/name").and_then(Value::as_str);
            result.accepted &= name == meta(&verify.cartridge, CARTRIDGE_ID).as_deref();
        })),
    ("trusts-nothing-without-a-provenance", &["acx/4.2/provenance-is-not-trust"],
        after::<Verify>(|verify, result| if !claim(verify, "provenanceInstanceId").is_string() {
            result.detail.trust = result.detail.trust.min(Some(Trust::Portable));
        })),
    ("takes-any-other-status-for-active", &["acx/4.4/entry-fields"],
        before::<Verify>(|verify| edit_keys(verify, |key| if key["status"] != "revoked" && key["status"] != "expired" {
            key["status"] = json!("active");
        }))),
    ("retires-a-key-at-its-rotation", &["acx/4.4/rotation"],
        before::<Verify>(|verify| edit_keys(verify, |key| if key["rotatedTo"].is_string() {
            key["status"] = json!("expired");
        }))),
    ("judges-expiry-as-of-signing", &["acx/4.4/expiry"],
        before::<Verify>(|verify| if let Value::String(time) = claim(verify, "signedAt") && instant(&time).is_some() {
            verify.now = time;
        })),
    ("prefers-the-signature-file", &["acx/4.5/legacy"],
        before::<Verify>(|verify| misread(verify,
            "DELETE FROM signatures WHERE EXISTS (SELECT 1 FROM sqlar WHERE name GLOB '*/signature.json')"))),
    ("ignores-the-registry", &["acx/4.5/trusted"], before::<Verify>(|verify| verify.registry = None)),
    ("ignores-the-local-key", &["acx/4.5/local"], before::<Verify>(|verify| verify.local_keyid = None)),
    ("puts-local-first", &["acx/4.5/tampered-comes-first"],
        after::<Verify>(|verify, result| {
            let signer = select::<String>(&verify.cartridge, "SELECT keyid FROM signatures");
            if signer.is_some() && signer == verify.local_keyid {
                (result.accepted, result.detail.trust) = (true, Some(Trust::Local));
            }
        })),

    ("believes-the-skill-index", &["acx/5.3/re-derive"],
        Each(vec![
            Unchecked(Waiver::Rules(&[Rule::IndexAgrees, Rule::IndexComplete])),
            after::<InstallSkills>(|install, result| if let Some(skills) = &mut result.detail.skills {
                let rows = select_all(&install.cartridge, "SELECT name, description FROM acx_skill").into_iter();
                *skills = rows.map(|(name, description)| Skill { name, description }).collect();
            }),
        ])),
    ("installs-skills-from-save", &["acx/5.1/skills-live-in-rom"],
        Each(vec![Change::Waive(Rule::SkillsInRom), after::<InstallSkills>(install_from_save)])),
    ("installs-no-references", &["acx/5.1/byte-identical"],
        after::<InstallSkills>(|install, _| {
            for skill in fs::read_dir(&install.into).into_iter().flatten().flatten() {
                let _ = fs::remove_dir_all(skill.path().join("references"));
            }
        })),
    ("refuses-unknown-namespaces", &["acx/5.4/ignore-unknown-namespaces"],
        after::<Verify>(|verify, result| {
            let foreign = "SELECT 1 FROM acx_skill, json_each(ext) WHERE key NOT GLOB 'dev.acx.*'";
            result.accepted &= !has_a_row(&verify.cartridge, foreign);
        })),
    ("takes-only-the-prefix-of-the-example", &["acx/6.2/namespaced-task-types"],
        after::<Verify>(|verify, result| {
            let types = select_all::<(String,)>(&verify.cartridge, "SELECT json ->> 'taskType' FROM capabilities");
            result.accepted &= types.iter().all(|(name,)| !name.contains(':') || name.starts_with("dev.acx."));
        })),
    ("hashes-the-stack-unsorted", &["acx/6.2/stack-order"],
        after::<Verify>(|verify, result| {
            let sql = "SELECT id, concat_ws('|', json ->> 'taskType',
                coalesce((SELECT group_concat(value) FROM json_each(capabilities.json, '$.stack')), ''),
                json ->> 'domain') FROM capabilities";
            let claims = select_all::<(String, String)>(&verify.cartridge, sql);
            result.accepted &= claims.iter().all(|(id, text)| *id == format!("cap-{:.16}", &sha256(text)[7..]));
        })),
] }

/// Whether the bits `mask` of its `user_version` are those that this tool writes.
fn has_our_version(cartridge: &Path, mask: u32) -> bool {
    let version = select::<u32>(cartridge, "PRAGMA user_version");
    version.is_some_and(|version| version & mask == USER_VERSION & mask)
}

/// Has the tool see the cartridge as it is after `sql`.
fn misread(verify: &mut Verify, sql: &str) {
    use_a_copy(&mut verify.cartridge);
    execute(&verify.cartridge, sql, []);
}

/// Has the tool see each compressed file as far as one decoder gets with it.
fn inflate_with(verify: &mut Verify, decoder: fn(&[u8]) -> Box<dyn Read + '_>) {
    use_a_copy(&mut verify.cartridge);
    let compressed = "SELECT name, sz, data FROM sqlar WHERE sz != length(data)";
    for (name, size, data) in select_all::<(String, u32, Vec<u8>)>(&verify.cartridge, compressed) {
        let mut bytes = Vec::new();
        let _ = (decoder(&data).take(u64::from(size) + 1)).read_to_end(&mut bytes);
        let sql = "UPDATE sqlar SET data = ? WHERE name = ?";
        execute(&verify.cartridge, sql, (bytes, name));
    }
}

/// An object's `kind`, `source_ref`, `oid`, `canon` and `sz`.
type Entry = (String, String, String, String, i64);

/// The objects for which `filter` holds, in the order of §3.3, each with `size` as its `sz`.
fn manifest(cartridge: &Path, size: &str, filter: &str) -> Vec<Entry> {
    let columns = format!("kind, source_ref, oid, canon, {size}");
    let sql = format!("SELECT {columns} FROM objects WHERE {filter} ORDER BY 1, 2");
    select_all(cartridge, &sql)
}

/// Takes a cartridge for tampered unless `entries` hash to the digest that was signed.
fn compare(result: &mut Decision<Verified>, entries: &[Entry]) {
    let listed = entries.iter().map(|(_, source_ref, oid, canon, size)| {
        json!({"sourceRef": source_ref, "oid": oid, "canon": canon, "sz": size})
    });
    let rom_digest = Some(sha256(canonical(&listed.collect())));
    if result.accepted && rom_digest != result.detail.rom_digest {
        result.accepted = false;
        (result.detail.trust, result.detail.rom_digest) = (Some(Trust::Tampered), rom_digest);
    }
}

/// One field of the signed predicate, or null.
fn claim(verify: &Verify, field: &str) -> Value {
    statement_of(&verify.cartridge).unwrap_or_default()["predicate"][field].clone()
}

fn edit_keys(verify: &Verify, edit: fn(&mut Value)) {
    if let Some(file) = &verify.registry {
        edit_file(file, |registry| items(&mut registry["keys"]).for_each(edit));
    }
}

fn install_from_save(install: &InstallSkills, result: &mut Decision<Installed>) {
    let sql = "SELECT substr(name, length('save/skills/') + 1), data FROM sqlar WHERE name GLOB 'save/skills/*'";
    let files = select_all::<(String, Vec<u8>)>(&install.cartridge, sql);
    for (name, data) in files.iter().filter(|_| result.accepted) {
        let file = install.into.join(name);
        let _ = fs::create_dir_all(file.parent().unwrap_or(&install.into));
        let _ = fs::write(file, data);
    }
}
