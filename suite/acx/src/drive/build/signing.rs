//! Signing a cartridge that is being built, rightly or in the way that its recipe says.

use std::path::Path;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use ed25519_dalek::Signer;
use harnesscheck_corpus::Values;
use harnesscheck_protocol::dsse::Envelope;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::drive::database::{Manifest, ManifestEntry};
use crate::drive::encoding::{amend, serialise, sha256};
use crate::scenario::keys;
use crate::scenario::recipe::{Signing, SigningStyle};

pub(crate) const SIGNED_AT: &str = "2025-06-01T00:00:00Z";

/// An in-toto envelope, signed by the key of that name.
pub(super) fn attest(statement: &str, key: &str) -> Envelope {
    let (kind, payload) = ("application/vnd.in-toto+json", statement.as_bytes());
    Envelope::sign(kind, payload, &keys::named(key), keys::id(key))
}

/// A bare signature in base64, by the key of that name.
pub(super) fn sign_text(text: &str, key: &str) -> String {
    STANDARD.encode(keys::named(key).sign(text.as_bytes()).to_bytes())
}

/// Gives the manifest hash that was signed, in hex.
pub(super) fn sign(db: &Connection, signing: &Signing, path: &Path) -> Result<String> {
    let mut manifest = Manifest::read(db)?;
    if signing.style == Some(SigningStyle::Utf16Order) {
        // The kinds sort as the references of their objects do, so this moves only what is not ASCII.
        let units = |entry: &ManifestEntry| Vec::from_iter(entry.source_ref.encode_utf16());
        manifest.0.sort_by_key(units);
    }
    let (hex, key) = (manifest.hex()?, &signing.key);
    let public_key = signing.public_key.clone().unwrap_or(keys::public_pem(key));
    if signing.style == Some(SigningStyle::Legacy) {
        let document = json!({
            "schemaVersion": "1.0", "algorithm": "ed25519", "packageHash": hex,
            "publicKeyPem": public_key, "signature": sign_text(&hex, key),
        });
        let sql = "INSERT INTO sqlar VALUES ('save/signature.json', 33188, 0, length(?1), ?1)";
        db.execute(sql, [document.to_string().as_bytes()])?;
        return Ok(hex);
    }

    let mut values = Values::default();
    values.set("rom_hex", &*hex);
    values.set("rom_checksum", manifest.checksum());
    values.set("rom_count", manifest.0.len());
    values.set("file_hex", sha256(std::fs::read(path)?));
    let keyid = signing.keyid.clone().unwrap_or(keys::id(key));
    let envelope = envelope(signing, values.fill(&signing.statement), &keyid)?;
    db.execute(
        "INSERT INTO signatures (sig_id, manifest_hash, envelope, keyid, created_at)
         VALUES ('rom', 'sha256:' || ?, ?, ?, ?)",
        [&hex, &envelope.to_string(), &keyid, SIGNED_AT],
    )?;
    if db.column_exists(None, "signatures", "public_key_pem")? {
        db.execute("UPDATE signatures SET public_key_pem = ?", [public_key])?;
    }
    Ok(hex)
}

fn envelope(signing: &Signing, mut statement: Value, keyid: &str) -> Result<Value> {
    let (kind, payload) = (&signing.payload_type, serialise(&statement)?);
    let sign = |key, keyid| Envelope::sign(kind, payload.as_bytes(), &keys::named(key), keyid);
    let mut envelope = sign(&signing.key, keyid.into());
    if let Some(cosigner) = &signing.cosigner {
        let other = sign(cosigner, keys::id(cosigner));
        envelope.signatures.splice(..0, other.signatures);
    }
    amend(&mut statement, &signing.forged);
    envelope.payload = STANDARD.encode(serialise(&statement)?);
    let first = &mut envelope.signatures[0].sig;
    match signing.style {
        Some(SigningStyle::WithoutPae) => *first = sign_text(&payload, &signing.key),
        Some(SigningStyle::UrlSafe) => {
            for text in [&mut envelope.payload, first] {
                *text = URL_SAFE.encode(STANDARD.decode(&text)?);
            }
        }
        _ => {}
    }
    let mut written = json!(envelope);
    if signing.style == Some(SigningStyle::WithoutKeyid) {
        written["signatures"][0] = json!({"sig": envelope.signatures[0].sig});
    }
    amend(&mut written, &signing.envelope);
    Ok(written)
}
