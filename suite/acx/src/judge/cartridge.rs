//! Judging a cartridge that the implementation wrote: the keys `holds`, `selects` and `nowhere`.

use harnesscheck_protocol::json::same;
use harnesscheck_reports::show;
use serde_json::Value;

use super::mismatches::Mismatches;
use crate::observed::cartridge::{Cartridge, Readable, Rom, Signature};
use crate::scenario::{Expect, Property, keys};

/// The meta keys that need not be listed; see the ruling `acx/unsigned-keys`.
const UNSIGNED: [&str; 6] = [
    "cartridge:acx.rom_manifest_hash",
    "cartridge:acx.vec0_format",
    "cartridge:acx.package_spec",
    "cartridge:acx.lance_schema",
    "cartridge:acx.cal_skillset",
    "cartridge:acx.save_codebase_fingerprint",
];

pub(super) fn judge(expect: &Expect, cartridge: &Readable<Cartridge>, wrong: &mut Mismatches) {
    if let Err(cause) = judge_contents(expect, cartridge, wrong) {
        wrong.add("a cartridge that can be read", cause);
    }
}

/// It stops at the first part that the case needs and that cannot be read.
fn judge_contents(
    expect: &Expect,
    cartridge: &Readable<Cartridge>,
    wrong: &mut Mismatches,
) -> Readable<()> {
    let cartridge = cartridge.as_ref()?;
    for property in &expect.holds {
        judge_property(*property, cartridge, wrong)?;
    }
    for select in &expect.selects {
        let rows = cartridge.selected.get(&select.sql);
        let rows = rows.ok_or("the query was not run")?.as_ref()?;
        // Rows that agree would fill the message, and cut the difference off.
        let [wanted, found] =
            [&select.rows, rows].map(|rows| rows.as_array().map_or(&[][..], Vec::as_slice));
        let agreeing = wanted
            .iter()
            .zip(found)
            .take_while(|(one, other)| same(one, other))
            .count();
        let rest = if agreeing > 0 {
            format!(", after {agreeing} rows that are right")
        } else {
            String::new()
        };
        let expected = format!(
            "{} from {}{rest}",
            show(&&wanted[agreeing..]),
            select.sql.trim()
        );
        wrong.require(
            same(&select.rows, rows),
            &expected,
            &show(&&found[agreeing..]),
        );
    }
    for text in &expect.nowhere {
        let files = cartridge.files.values().map(|file| &file.bytes);
        let contents = files.chain([&cartridge.raw]);
        let mut windows = contents.flat_map(|bytes| bytes.windows(text.len()));
        if windows.any(|window| window == text.as_bytes()) {
            wrong.add(format!("{text:?} nowhere in the file"), "it is there");
        }
    }
    Ok(())
}

fn judge_property(
    property: Property,
    cartridge: &Cartridge,
    wrong: &mut Mismatches,
) -> Readable<()> {
    match property {
        Property::Signed => {
            let rom = cartridge.rom.as_ref()?;
            judge_listing(rom, wrong);
            judge_signature(cartridge.signature.as_ref()?, &rom.hex, wrong);
        }
        Property::SameRom => {
            judge_property(Property::Signed, cartridge, wrong)?;
            let digest = format!("sha256:{}", cartridge.rom.as_ref()?.hex);
            wrong.require_equal("the ROM digest", &cartridge.given_digest, &Some(digest));
        }
        Property::Keyid => {
            for keyid in cartridge.keyids.as_ref()? {
                wrong.require_equal("the keyid", &cartridge.signer_keyid, keyid);
            }
        }
        Property::StockExtraction => {
            let files = cartridge.files.iter();
            let raw = files.filter(|(_, file)| file.is_raw_deflate);
            let expected = "every file stored or in the zlib format, and none in raw Deflate";
            wrong.require_none(expected, raw.map(|(name, _)| name));
        }
        Property::Fingerprints => {
            for row in cartridge.memory.as_ref()? {
                let name = format!("the fingerprint of the record {}", show(&row.derived.id));
                for stored in &row.stored_fingerprints {
                    wrong.require_equal(&name, Some(&row.derived_fingerprint), stored.as_ref());
                }
            }
        }
        Property::CanonicalRows => {
            for row in cartridge.memory.as_ref()? {
                wrong.require_equal("a row of `memory`", &row.derived, &row.stored);
            }
        }
        Property::RecentSqlite => {
            let header = cartridge.raw.get(96..).and_then(<[u8]>::first_chunk);
            let version = u32::from_be_bytes(*header.ok_or("it has no header")?);
            let expected =
                "a file written by SQLite 3.37 or later, with at least 3037000 at offset 96";
            wrong.require(version >= 3_037_000, expected, &version.to_string());
        }
    }
    Ok(())
}

/// §3.3: `objects` lists all of the ROM zone, as it now is.
fn judge_listing(rom: &Rom, wrong: &mut Mismatches) {
    let mut unlisted = rom.live.clone();
    for (reference, oid) in &rom.listed {
        let name = format!("the oid of {reference} in `objects`");
        wrong.require_equal(&name, unlisted.remove(reference).as_ref(), Some(oid));
    }
    unlisted.retain(|reference, _| !UNSIGNED.contains(&reference.as_str()));
    wrong.require_none("nothing in the ROM zone is unlisted", unlisted.keys());
}

/// §4.2. `hex` is the hash of the manifest.
fn judge_signature(signature: &Signature, hex: &str, wrong: &mut Mismatches) {
    let expected = "a signature over the PAE by the publisher's key";
    wrong.require(signature.is_by_the_publisher, expected, "none");

    let (statement, digest) = (&signature.statement, format!("sha256:{hex}"));
    let (predicate, subject) = (&statement.predicate, statement.subject.first());
    let subject_hex = subject.and_then(|subject| subject.digest.get("sha256").cloned());
    let payload_type = Some(signature.payload_type.clone());
    let predicate_type = "https://acx.dev/attestation/cartridge/v1";
    for (name, expected, saw) in [
        ("payloadType", "application/vnd.in-toto+json", &payload_type),
        ("_type", "https://in-toto.io/Statement/v1", &statement.kind),
        ("predicateType", predicate_type, &statement.predicate_type),
        ("the subject's digest", hex, &subject_hex),
        ("romDigest", &digest, &predicate.rom_digest),
        ("publisherId", keys::PUBLISHER_ID, &predicate.publisher_id),
    ] {
        wrong.require_equal(name, Some(expected), saw.as_deref());
    }
    let recorded = &signature.manifest_hashes;
    wrong.require_equal("signatures.manifest_hash", &vec![digest], recorded);
    for name in [
        "acxSchemaVersion",
        "manifestHash",
        "checksumHash",
        "signedAt",
    ] {
        if !predicate.other.get(name).is_some_and(Value::is_string) {
            wrong.add(format!("the predicate has {name}"), show(&predicate.other));
        }
    }
}
