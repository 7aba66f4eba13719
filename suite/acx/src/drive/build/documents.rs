//! Writing and signing workflows and Agent Graphs.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use harnesscheck_corpus::Values;
use serde_json::{Value, json};

use super::signing::{SIGNED_AT, attest};
use crate::drive::encoding::{amend, digest, serialise, sha256};
use crate::scenario::inputs::{Document, DocumentSigning};
use crate::scenario::keys;

fn is_graph(content: &Value) -> bool {
    content.get("routes").or(content.get("actors")).is_some()
}

pub(crate) fn file_name(document: &Document, stem: &str) -> String {
    match is_graph(&document.json) {
        true => format!("{stem}.agent-graph.json"),
        false => format!("{stem}.cal.json"),
    }
}

/// Writes it, and gives the digest that was signed.
pub(crate) fn document(document: &Document, path: &Path, values: &Values) -> Result<String> {
    let mut content = values.fill(&document.json);
    let digest = digest(serialise(&content)?);
    if let Some(signing) = &document.signing {
        content["integrity"] = integrity(&content, signing)?;
    }
    let mut text = match document.pretty {
        true => format!("{content:#}\n"),
        false => serialise(&content)?,
    };
    if let Some([old, new]) = &document.tamper {
        ensure!(text.contains(old), "tamper: {old:?} is not in {text}");
        text = text.replacen(old, new, 1);
    }
    fs::write(path, text)?;
    Ok(digest)
}

pub(crate) fn signed_by_the_publisher(document: &Document, signed_at: &str) -> Result<Value> {
    let signing = DocumentSigning {
        statement: Some(json!({"predicate": {"signedAt": signed_at}})),
        integrity: Some(json!({"signedAt": signed_at})),
        ..DocumentSigning::default()
    };
    let mut content = document.json.clone();
    content["integrity"] = integrity(&content, &signing)?;
    Ok(content)
}

fn integrity(content: &Value, signing: &DocumentSigning) -> Result<Value> {
    let key = signing.key.as_deref().unwrap_or(keys::PUBLISHER);
    let publisher = signing.publisher.as_deref().unwrap_or(keys::PUBLISHER_ID);
    let hex = sha256(serialise(content)?);
    let (id, version, digest) = (&content["id"], &content["version"], format!("sha256:{hex}"));
    let count = |list: &str| content[list].as_array().map_or(0, Vec::len);
    let (kind, mut predicate) = if is_graph(content) {
        let predicate = json!({
            "agentGraphId": id, "agentGraphVersion": version, "agentGraphDigest": digest,
            "actors": count("actors"), "knowledgeModules": count("knowledge"), "routes": count("routes"),
            "loops": count("loops"), "convergencePoints": count("convergence"),
        });
        ("agent-graph", predicate)
    } else {
        let predicate = json!({
            "workflowId": id, "workflowVersion": version, "workflowDigest": digest,
            "participants": count("participants"), "nodes": count("nodes"),
        });
        ("workflow", predicate)
    };
    predicate["acxSchemaVersion"] = content["schemaVersion"].clone();
    predicate["publisherId"] = publisher.into();
    predicate["signedAt"] = SIGNED_AT.into();
    let [id, version] = [id, version].map(|field| field.as_str().unwrap_or_default());
    let mut statement = json!({
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": format!("urn:acx:{kind}:{id}@{version}"), "digest": {"sha256": hex}}],
        "predicateType": format!("https://acx.dev/attestation/{kind}/v1"), "predicate": predicate,
    });
    amend(&mut statement, &signing.statement);
    let statement = Values::default().set("file_hex", hex).fill(&statement);
    let mut integrity = json!({
        "schemaVersion": format!("acx.{kind}-signature/1"), "digest": digest, "publisherId": publisher,
        "keyid": keys::id(key), "publicKeyPem": keys::public_pem(key), "signedAt": SIGNED_AT,
        "envelope": attest(&serialise(&statement)?, key),
    });
    amend(&mut integrity, &signing.integrity);
    Ok(integrity)
}
