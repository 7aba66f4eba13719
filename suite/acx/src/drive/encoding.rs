//! The canonical forms and the hashes that both the builders and the readers need.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use sha1::Sha1;
use sha2::{Digest, Sha256};

/// In hex.
pub(super) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// As `sha256:<hex>`.
pub(super) fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", sha256(bytes))
}

/// RFC 8785.
pub(super) fn canonical(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json_canonicalizer::to_string(value)?)
}

/// The canonical form of a case's document, edited by its own `$replace: [OLD, NEW]` to give what no value has.
pub(super) fn serialise(document: &Value) -> Result<String> {
    let mut document = document.clone();
    let fields = document.as_object_mut();
    let replace = fields.and_then(|fields| fields.remove("$replace"));
    let text = canonical(&document)?;
    let Some(replace) = replace else {
        return Ok(text);
    };
    let edit = harnesscheck_corpus::parse("$replace", replace);
    let [old, new]: [String; 2] = edit.map_err(anyhow::Error::msg)?;
    match text.matches(&old).count() {
        1 => Ok(text.replace(&old, &new)),
        times => bail!("$replace: {old:?} occurs {times} times in {text}"),
    }
}

/// Lays a case's changes, if it has any, over a document that is right.
pub(super) fn amend(document: &mut Value, changes: &Option<Value>) {
    if let Some(changes) = changes {
        harnesscheck_corpus::lay_over(document, changes.clone());
    }
}

/// The texts in a list. A record may be wrong on purpose, so anything else is passed over.
pub(super) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Value::as_str)
}

/// The bytes that are hashed for a key of the `cartridge` table.
pub(super) fn meta_bytes(key: &str, value: &str) -> Result<String> {
    canonical(&json!({"key": key, "value": value}))
}

/// §7.3, in the form of the ruling `acx/fingerprint-input`.
pub(super) fn artifact_fingerprint(record: &Value) -> Result<String> {
    let mut tags = Vec::from_iter(texts(&record["tags"]).map(str::to_lowercase));
    tags.sort();
    let mut input = json!({"tags": tags});
    for key in ["repoId", "timestamp", "impact", "xpAwarded"] {
        input[key] = record[key].clone();
    }
    for key in ["title", "summary", "sourceType", "projectLabel"] {
        let text = record[key].as_str().unwrap_or_default();
        input[key] = text.trim().to_lowercase().into();
    }
    let hex = hex::encode(Sha1::digest(canonical(&input)?));
    Ok(format!("{hex:.10}"))
}
