//! Signs a cartridge that is being built, rightly or in the way that its recipe says.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use ed25519_dalek::Signer;
use harnesscheck_corpus::lay_over;
use harnesscheck_protocol::dsse::Envelope;
use rusqlite::{Connection, params};
use serde_json::json;

use super::database::{Manifest, Result};
use super::recipe::{Signing, Style};
use super::{keys, macros};

/// Gives the manifest hash that was signed, in hex.
pub(super) fn sign(db: &Connection, signing: &Signing, path: &Path) -> Result<String> {
    let mut manifest = Manifest::read(db)?;
    if signing.style == Some(Style::Utf16Order) {
        let units = |entry: &serde_json::Value| {
            Vec::from_iter(
                entry["sourceRef"]
                    .as_str()
                    .unwrap_or_default()
                    .encode_utf16(),
            )
        };
        // The kinds sort as the references of their objects do, so this moves only what is not ASCII.
        manifest.0.sort_by_key(units);
    }
    let (hex, key) = (manifest.hex()?, keys::named(&signing.key));
    let public_key = signing
        .public_key
        .clone()
        .unwrap_or_else(|| keys::public_pem(&signing.key));
    if signing.style == Some(Style::Legacy) {
        let signature = STANDARD.encode(key.sign(hex.as_bytes()).to_bytes());
        let document = json!({
            "schemaVersion": "1.0", "algorithm": "ed25519", "packageHash": hex,
            "publicKeyPem": public_key, "signature": signature,
        });
        let sql = "INSERT INTO sqlar VALUES ('save/signature.json', 33188, 0, length(?1), ?1)";
        db.execute(sql, [document.to_string().as_bytes()])?;
        return Ok(hex);
    }

    let variables = [
        ("rom:hex", hex.clone().into()),
        ("rom:checksum", manifest.checksum().into()),
        ("rom:count", manifest.0.len().into()),
        ("file:hex", keys::sha256(std::fs::read(path)?).into()),
    ];
    let keyid = signing
        .keyid
        .clone()
        .unwrap_or_else(|| keys::id(&signing.key));
    let mut statement = macros::fill(&signing.statement, &variables);
    let payload = macros::serialise(&statement)?;
    let mut envelope = Envelope::sign(
        &signing.payload_type,
        payload.as_bytes(),
        &key,
        keyid.clone(),
    );
    if let Some(name) = &signing.cosigner {
        let other = Envelope::sign(
            &signing.payload_type,
            payload.as_bytes(),
            &keys::named(name),
            keys::id(name),
        );
        envelope.signatures.splice(..0, other.signatures);
    }
    if let Some(forged) = &signing.forged {
        lay_over(&mut statement, forged.clone());
        envelope.payload = STANDARD.encode(macros::serialise(&statement)?);
    }
    match signing.style {
        Some(Style::WithoutPae) => {
            envelope.signatures[0].sig = STANDARD.encode(key.sign(payload.as_bytes()).to_bytes())
        }
        Some(Style::UrlSafe) => {
            for text in [&mut envelope.payload, &mut envelope.signatures[0].sig] {
                *text = URL_SAFE.encode(STANDARD.decode(&text)?);
            }
        }
        _ => {}
    }
    let mut envelope = serde_json::to_value(envelope)?;
    if signing.style == Some(Style::WithoutKeyid) {
        envelope["signatures"][0] = json!({"sig": envelope["signatures"][0]["sig"]});
    }
    signing
        .envelope
        .iter()
        .for_each(|top| lay_over(&mut envelope, top.clone()));

    db.execute(
        "INSERT INTO signatures (sig_id, manifest_hash, envelope, keyid, created_at)
         VALUES ('rom', 'sha256:' || ?, ?, ?, '2025-06-01T00:00:00Z')",
        params![hex, envelope.to_string(), keyid],
    )?;
    if db.column_exists(None, "signatures", "public_key_pem")? {
        db.execute("UPDATE signatures SET public_key_pem = ?", [public_key])?;
    }
    Ok(hex)
}
