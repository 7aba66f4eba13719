//! Opens a cartridge that the implementation wrote, and judges it by what is really there.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{DeflateDecoder, ZlibDecoder};
use harnesscheck_protocol::dsse::Envelope;
use harnesscheck_protocol::json::same;
use harnesscheck_reports::show;
use rusqlite::{Connection, OpenFlags, params};
use serde_json::{Value, json};

use super::database::{Manifest, Result, select};
use super::expect::{Judge, Property, Select};
use super::keys::sha256;
use super::{builder, database, keys};

/// No case has an implementation write more.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// The meta keys that need not be listed; see the ruling `acx/unsigned-keys`.
const UNSIGNED: [&str; 6] = [
    "rom_manifest_hash",
    "vec0_format",
    "package_spec",
    "lance_schema",
    "cal_skillset",
    "save_codebase_fingerprint",
];

struct Written {
    db: Connection,
    /// Each file inflated, and whether stock `sqlite3 -A` could have done that.
    files: BTreeMap<String, (Vec<u8>, bool)>,
}

pub(super) fn is_signed(path: &Path) -> bool {
    let rows = database::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|db| select(&db, "SELECT 1 FROM signatures"));
    rows.is_ok_and(|rows| !rows.is_empty())
}

/// `given` is the ROM digest of the cartridge that this one was made from.
pub(super) fn judge(judge: &mut Judge<'_>, path: &Path, given: Option<&str>) {
    let expect = judge.expect;
    let judged = Written::open(path).and_then(|written| {
        for property in &expect.holds {
            match property {
                Property::Signed => written.judge_signature(judge).map(drop)?,
                Property::SameRom => {
                    let digest = written.judge_signature(judge)?;
                    judge.require(
                        Some(&*digest) == given,
                        format!("the ROM digest {}", show(&given)),
                        digest,
                    );
                }
                Property::Keyid => written.judge_keyid(judge)?,
                Property::Fingerprints => written.judge_fingerprints(judge)?,
                Property::CanonicalRows => written.judge_rows(judge)?,
                Property::StockExtraction => {
                    let others = Vec::from_iter(
                        written
                            .files
                            .iter()
                            .filter(|(_, it)| !it.1)
                            .map(|(name, _)| name),
                    );
                    judge.require(
                        others.is_empty(),
                        "every file stored, or in the zlib format",
                        format!("raw Deflate in {}", show(&others)),
                    );
                }
            }
        }
        for Select { sql, rows } in &expect.selects {
            let seen = json!(select(&written.db, sql)?);
            judge.require(
                same(rows, &seen),
                format!("{} from {}", show(rows), sql.trim()),
                show(&seen),
            );
        }
        // The raw bytes too, since a deleted row stays in its page until a VACUUM.
        let raw = std::fs::read(path)?;
        for text in &expect.nowhere {
            let has_it = |bytes: &Vec<u8>| {
                bytes
                    .windows(text.len().max(1))
                    .any(|window| window == text.as_bytes())
            };
            let is_found = written
                .files
                .values()
                .map(|(bytes, _)| bytes)
                .chain([&raw])
                .any(has_it);
            judge.require(
                !is_found,
                format!("{text:?} nowhere in the file"),
                "it is there",
            );
        }
        Ok(())
    });
    if let Err(cause) = judged {
        judge.require(false, "a cartridge that can be read", cause.to_string());
    }
}

impl Written {
    /// A case's queries find the inflated files in the table `files (name, text, bytes, sha256)`.
    fn open(path: &Path) -> Result<Self> {
        let db = database::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        db.execute_batch(
            "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE files (name, text, bytes, sha256)",
        )?;
        let mut files = BTreeMap::new();
        for row in db
            .prepare("SELECT name, sz, CAST(coalesce(data, '') AS BLOB) FROM sqlar")?
            .query_map([], |row| row.try_into())?
        {
            let (name, size, data): (String, i64, Vec<u8>) = row?;
            let decoders: [(Box<dyn Read>, bool); 3] = [
                (Box::new(&data[..]), true),
                (Box::new(ZlibDecoder::new(&data[..])), true),
                (Box::new(DeflateDecoder::new(&data[..])), false),
            ];
            let file = decoders.into_iter().find_map(|(decoder, is_stock)| {
                let mut bytes = Vec::new();
                (decoder.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()? as i64 == size)
                    .then_some((bytes, is_stock))
            });
            files.insert(
                name.clone(),
                file.ok_or(format!("{name} does not inflate to {size} bytes"))?,
            );
        }
        for (name, (bytes, _)) in &files {
            let row = params![
                name,
                String::from_utf8_lossy(bytes),
                bytes.len() as i64,
                sha256(bytes)
            ];
            db.execute("INSERT INTO temp.files VALUES (?, ?, ?, ?)", row)?;
        }
        Ok(Self { db, files })
    }

    fn pairs(&self, sql: &str) -> Result<Vec<(String, String)>> {
        Ok(self
            .db
            .prepare(sql)?
            .query_map([], |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// The digest of each object of the ROM zone, by its reference.
    fn live_objects(&self) -> Result<BTreeMap<String, String>> {
        let files = self
            .files
            .iter()
            .filter(|(name, _)| name.starts_with("rom/"));
        let mut live =
            BTreeMap::from_iter(files.map(|(name, (bytes, _))| (name.clone(), sha256(bytes))));
        for (key, value) in self.pairs("SELECT key, value FROM cartridge")? {
            live.insert(
                format!("cartridge:{key}"),
                sha256(database::meta_bytes(&key, &value)?),
            );
        }
        let mut rows =
            self.pairs("SELECT 'memory:' || id, payload FROM memory WHERE zone = 'rom'")?;
        if self.db.table_exists(None, "capabilities")? {
            rows.extend(self.pairs("SELECT 'capability:' || id, json FROM capabilities")?);
        }
        live.extend(rows.into_iter().map(|(name, text)| (name, sha256(text))));
        Ok(live)
    }

    fn envelope(&self) -> Result<(String, Envelope)> {
        let (keyid, text) = self
            .pairs("SELECT keyid, envelope FROM signatures")?
            .pop()
            .ok_or("it has no signature")?;
        Ok((keyid, serde_json::from_str(&text)?))
    }

    /// Verifies as §3.3 and §4.2 say, and gives the ROM digest.
    fn judge_signature(&self, judge: &mut Judge<'_>) -> Result<String> {
        let (manifest, mut live) = (Manifest::read(&self.db)?, self.live_objects()?);
        for entry in &manifest.0 {
            let oid = json!(
                live.remove(entry["sourceRef"].as_str().unwrap_or_default())
                    .map(|hex| format!("sha256:{hex}"))
            );
            judge.require(
                entry["oid"] == oid,
                format!("{} is listed with the oid {oid}", entry["sourceRef"]),
                show(&entry["oid"]),
            );
        }
        live.retain(|name, _| {
            !name
                .strip_prefix("cartridge:acx.")
                .is_some_and(|key| UNSIGNED.contains(&key))
        });
        judge.require(
            live.is_empty(),
            "all of the ROM zone is listed",
            format!("unlisted: {}", show(&Vec::from_iter(live.keys()))),
        );

        let (_, mut envelope) = self.envelope()?;
        for text in envelope
            .signatures
            .iter_mut()
            .map(|it| &mut it.sig)
            .chain([&mut envelope.payload])
        {
            // Into the standard alphabet, with padding.
            *text = text.replace('-', "+").replace('_', "/")
                + &"=".repeat(text.len().next_multiple_of(4) - text.len());
        }
        let opened = envelope.open(&keys::named(keys::PUBLISHER).verifying_key());
        judge.require(
            opened.is_ok(),
            "a signature over the PAE by the key that was given",
            "none",
        );
        let statement: Value = serde_json::from_slice(&STANDARD.decode(&envelope.payload)?)?;
        let (hex, recorded) = (
            manifest.hex()?,
            select(&self.db, "SELECT DISTINCT manifest_hash FROM signatures")?,
        );
        let digest = format!("sha256:{hex}");
        let fields = [
            (
                "payloadType",
                json!(envelope.payload_type),
                json!("application/vnd.in-toto+json"),
            ),
            (
                "_type",
                statement["_type"].clone(),
                json!("https://in-toto.io/Statement/v1"),
            ),
            (
                "predicateType",
                statement["predicateType"].clone(),
                json!("https://acx.dev/attestation/cartridge/v1"),
            ),
            (
                "the subject's digest",
                statement["subject"][0]["digest"]["sha256"].clone(),
                json!(hex),
            ),
            (
                "romDigest",
                statement["predicate"]["romDigest"].clone(),
                json!(digest),
            ),
            (
                "publisherId",
                statement["predicate"]["publisherId"].clone(),
                json!("com.example"),
            ),
            (
                "signatures.manifest_hash",
                json!(recorded),
                json!([[digest]]),
            ),
        ];
        for (name, seen, expected) in fields {
            judge.require(
                seen == expected,
                format!("{name} is {expected}"),
                show(&seen),
            );
        }
        for name in [
            "acxSchemaVersion",
            "manifestHash",
            "checksumHash",
            "signedAt",
        ] {
            judge.require(
                statement["predicate"][name].is_string(),
                format!("the predicate has {name}"),
                show(&statement["predicate"]),
            );
        }
        Ok(digest)
    }

    fn judge_keyid(&self, judge: &mut Judge<'_>) -> Result<()> {
        let ((column, envelope), expected) = (self.envelope()?, keys::id(keys::PUBLISHER));
        for keyid in envelope
            .signatures
            .into_iter()
            .map(|it| it.keyid)
            .chain([column])
        {
            judge.require(keyid == expected, format!("the keyid {expected}"), keyid);
        }
        Ok(())
    }

    fn judge_rows(&self, judge: &mut Judge<'_>) -> Result<()> {
        for row in select(
            &self.db,
            "SELECT payload, oid, id, zone, codebase_fingerprint FROM memory",
        )? {
            let record: Value = serde_json::from_str(row[0].as_str().unwrap_or_default())?;
            let payload = super::macros::serialise(&record)?;
            let expected = json!([
                payload,
                format!("sha256:{}", sha256(&payload)),
                record["id"],
                record["zone"],
                record["codebaseFingerprint"]
            ]);
            judge.require(
                json!(row) == expected,
                format!("the row {}", show(&expected)),
                show(&row),
            );
        }
        Ok(())
    }

    fn judge_fingerprints(&self, judge: &mut Judge<'_>) -> Result<()> {
        for (column, payload) in self.pairs("SELECT artifact_fingerprint, payload FROM memory")? {
            let record: Value = serde_json::from_str(&payload)?;
            let (expected, seen) = (
                builder::artifact_fingerprint(&record)?,
                json!([column, record["artifactFingerprint"]]),
            );
            judge.require(
                seen == json!([expected, expected]),
                format!("{} has the fingerprint {expected}", record["id"]),
                show(&seen),
            );
        }
        Ok(())
    }
}
