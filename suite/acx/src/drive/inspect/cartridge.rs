//! Reading a cartridge.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use ed25519_dalek::VerifyingKey;
use flate2::read::{DeflateDecoder, ZlibDecoder};
use harnesscheck_protocol::dsse::{self, Envelope};
use rusqlite::{Connection, OpenFlags, params};
use serde::Deserialize;
use serde_json::Value;

use super::files::readable;
use crate::drive::database::{self, Manifest, rows, select};
use crate::drive::encoding::{artifact_fingerprint, canonical, digest, meta_bytes, sha256};
use crate::observed::cartridge::{Cartridge, Columns, File, MemoryRow, Readable, Rom, Signature};
use crate::scenario::keys;

/// No case has an implementation write more.
const MAX_FILE_BYTES: u64 = 16 << 20;

fn open(path: &Path) -> Result<Connection> {
    database::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

pub(crate) fn has_a_signature(path: &Path) -> bool {
    let found = open(path).and_then(|db| Ok(db.prepare("SELECT 1 FROM signatures")?.exists([])?));
    found.unwrap_or(false)
}

/// The rows of every table that has a SAVE zone, as JSON text.
pub(crate) fn changeable_rows(path: &Path) -> Option<String> {
    let db = open(path).ok()?;
    let tables = ["memory", "sqlar", "vectors", "objects", "cartridge"];
    let rows = tables.map(|table| select(&db, &format!("SELECT * FROM {table} ORDER BY 1")).ok());
    Some(Option::<Value>::from_iter(rows)?.to_string())
}

/// `signer` is the key that should have signed it.
pub(crate) fn cartridge(
    path: &Path,
    signer: &VerifyingKey,
    given_digest: Option<String>,
    queries: &[String],
) -> Readable<Cartridge> {
    let db = readable(open(path))?;
    let files = readable(read_files(&db))?;
    readable(fill_statements(&db))?;
    let run = |sql: &String| (sql.clone(), readable(select(&db, sql)));
    Ok(Cartridge {
        given_digest,
        raw: std::fs::read(path).map_err(|cause| cause.to_string())?,
        rom: readable(read_rom(&db, &files)),
        signature: readable(read_signature(&db, signer)),
        signer_keyid: keys::id_of(signer),
        keyids: readable(read_keyids(&db)),
        memory: readable(read_memory(&db)),
        selected: queries.iter().map(run).collect(),
        files,
    })
}

/// Also fills the temporary table `files`, in which a case's queries find them inflated.
pub(super) fn read_files(db: &Connection) -> Result<BTreeMap<String, File>> {
    db.execute_batch(
        "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE files (name, text, bytes, sha256)",
    )?;
    let mut files = BTreeMap::new();
    let sql = "SELECT name, sz, CAST(coalesce(data, '') AS BLOB) FROM sqlar";
    for (name, size, data) in rows::<(String, i64, Vec<u8>)>(db, sql)? {
        let file =
            inflate(&data, size).context(format!("{name} does not inflate to {size} bytes"))?;
        files.insert(name, file);
    }
    for (name, File { bytes, .. }) in &files {
        let text = String::from_utf8_lossy(bytes);
        let row = params![name, text, bytes.len() as i64, sha256(bytes)];
        db.execute("INSERT INTO temp.files VALUES (?, ?, ?, ?)", row)?;
    }
    Ok(files)
}

fn inflate(data: &[u8], size: i64) -> Option<File> {
    let decode = |decoder: &mut dyn Read, is_raw_deflate| {
        let mut bytes = Vec::new();
        let length = decoder.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        (length as i64 == size).then_some(File {
            bytes,
            is_raw_deflate,
        })
    };
    decode(&mut &*data, false)
        .or_else(|| decode(&mut ZlibDecoder::new(data), false))
        .or_else(|| decode(&mut DeflateDecoder::new(data), true))
}

fn read_rom(db: &Connection, files: &BTreeMap<String, File>) -> Result<Rom> {
    let pairs = |sql| rows::<(String, String)>(db, sql);
    let mut texts = pairs("SELECT 'memory:' || id, payload FROM memory WHERE zone = 'rom'")?;
    if db.table_exists(None, "capabilities")? {
        texts.extend(pairs("SELECT 'capability:' || id, json FROM capabilities")?);
    }
    for (key, value) in pairs("SELECT key, value FROM cartridge")? {
        texts.push((format!("cartridge:{key}"), meta_bytes(&key, &value)?));
    }
    let mut live = BTreeMap::from_iter(texts.into_iter().map(|(name, text)| (name, digest(text))));
    for (name, file) in files.iter().filter(|(name, _)| name.starts_with("rom/")) {
        live.insert(name.clone(), digest(&file.bytes));
    }
    let manifest = Manifest::read(db)?;
    let (hex, entries) = (manifest.hex()?, manifest.0.into_iter());
    let listed = entries.map(|entry| (entry.source_ref, entry.oid)).collect();
    Ok(Rom { hex, listed, live })
}

/// The column `keyid` and the envelope of the last signature.
fn read_envelope(db: &Connection) -> Result<(String, Envelope)> {
    let mut all = rows::<(String, String)>(db, "SELECT keyid, envelope FROM signatures")?;
    let (keyid, text) = all.pop().context("it has no signature")?;
    Ok((keyid, serde_json::from_str(&text)?))
}

/// Fills the temporary table `statements`, which stays empty if no Statement can be read.
fn fill_statements(db: &Connection) -> Result<()> {
    db.execute_batch("CREATE TEMP TABLE statements (text, is_canonical)")?;
    if let Ok((_, envelope)) = read_envelope(db)
        && let Some(payload) = dsse::decode(&envelope.payload)
        && let Ok(statement) = serde_json::from_slice::<Value>(&payload)
    {
        let text = canonical(&statement)?;
        let row = params![text, text.as_bytes() == payload];
        db.execute("INSERT INTO temp.statements VALUES (?, ?)", row)?;
    }
    Ok(())
}

fn read_keyids(db: &Connection) -> Result<Vec<String>> {
    let (column, Envelope { signatures, .. }) = read_envelope(db)?;
    let keyids = signatures.into_iter().map(|signature| signature.keyid);
    Ok(keyids.chain([column]).collect())
}

fn read_signature(db: &Connection, signer: &VerifyingKey) -> Result<Signature> {
    let (_, envelope) = read_envelope(db)?;
    let payload = dsse::decode(&envelope.payload).context("its payload is not base64")?;
    let hashes = rows(db, "SELECT DISTINCT manifest_hash FROM signatures")?;
    Ok(Signature {
        is_by_the_publisher: envelope.open(signer).is_ok(),
        payload_type: envelope.payload_type,
        statement: serde_json::from_slice(&payload).context("its payload is no Statement")?,
        manifest_hashes: hashes.into_iter().map(|(hash,)| hash).collect(),
    })
}

/// The fields of a record that its row repeats.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RepeatedFields {
    id: Option<String>,
    zone: Option<String>,
    codebase_fingerprint: Option<String>,
    artifact_fingerprint: Option<String>,
}

fn read_memory(db: &Connection) -> Result<Vec<MemoryRow>> {
    let sql =
        "SELECT id, zone, codebase_fingerprint, oid, payload, artifact_fingerprint FROM memory";
    let mut memory = Vec::new();
    for (id, zone, codebase_fingerprint, oid, payload, fingerprint) in rows(db, sql)? {
        let stored = Columns {
            id,
            zone,
            codebase_fingerprint,
            oid,
            payload,
        };
        let record: Value = serde_json::from_str(&stored.payload)?;
        let (fields, payload) = (RepeatedFields::deserialize(&record)?, canonical(&record)?);
        memory.push(MemoryRow {
            stored,
            derived: Columns {
                id: fields.id,
                zone: fields.zone,
                codebase_fingerprint: fields.codebase_fingerprint,
                oid: Some(digest(&payload)),
                payload,
            },
            stored_fingerprints: [fingerprint, fields.artifact_fingerprint],
            derived_fingerprint: artifact_fingerprint(&record)?,
        });
    }
    Ok(memory)
}
