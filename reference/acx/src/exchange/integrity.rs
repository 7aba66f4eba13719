//! The signature that a document carries (§14.5, §16.8).

use harnesscheck_protocol::acx::Trust;
use serde_json::{Map, Value, json};

use super::kind::Kind;
use crate::Host;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::forms::instant;
use crate::json::Json;
use crate::rule::Rule;
use crate::schema::Schema::{self, Closed, List, OneOf, Text};
use crate::schema::{OID, PUBLISHER, TIME};
use crate::signing::keys;
use crate::signing::statement::{self, Claims, PAYLOAD_TYPE};

pub(super) const INTEGRITY: Schema = Closed(&[
    ("schemaVersion", Text),
    ("digest", OID),
    ("publisherId", PUBLISHER),
    ("keyid", Text),
    ("publicKeyPem", Text),
    ("signedAt", TIME),
    ("envelope", ENVELOPE),
]);

const ENVELOPE: Schema = Closed(&[
    ("payloadType", OneOf(&[PAYLOAD_TYPE])),
    ("payload", Text),
    ("signatures", List(1, &SIGNATURE)),
]);

const SIGNATURE: Schema = Closed(&[("keyid", Text), ("sig", Text)]);

/// Each count of a predicate, and the list that it counts.
const WORKFLOW_COUNTS: &[(&str, &str)] = &[("participants", "participants"), ("nodes", "nodes")];
const GRAPH_COUNTS: &[(&str, &str)] = &[
    ("actors", "actors"),
    ("knowledgeModules", "knowledge"),
    ("routes", "routes"),
    ("loops", "loops"),
    ("convergencePoints", "convergence"),
];

pub(super) fn schema_version(kind: Kind) -> String {
    format!("acx.{}-signature/1", kind.name())
}

/// The one Statement that is true of `document`. The predicate's field names are those of published documents.
pub(super) fn statement(
    kind: Kind,
    document: &Json<'_>,
    digest: Digest,
    publisher: &str,
    signed_at: &str,
) -> Value {
    let [id, version] = ["id", "version"].map(|key| document[key].text().unwrap_or_default());
    let (prefix, counts) = match kind {
        Kind::Workflow => ("workflow", WORKFLOW_COUNTS),
        Kind::Graph => ("agentGraph", GRAPH_COUNTS),
    };
    let schema_version = document["schemaVersion"].text();
    let mut predicate = Map::from_iter([
        ("acxSchemaVersion".into(), schema_version.into()),
        ("publisherId".into(), publisher.into()),
        ("signedAt".into(), signed_at.into()),
        (format!("{prefix}Id"), id.into()),
        (format!("{prefix}Version"), version.into()),
        (format!("{prefix}Digest"), digest.to_string().into()),
    ]);
    for &(name, list) in counts {
        predicate.insert(name.into(), document[list].items().len().into());
    }
    json!({
        "_type": statement::TYPE,
        "subject": [{"name": format!("urn:acx:{}:{id}@{version}", kind.name()), "digest": {"sha256": digest.hex()}}],
        "predicateType": format!("https://acx.dev/attestation/{}/v1", kind.name()),
        "predicate": predicate,
    })
}

/// Any mismatch is reported under a rule that makes it `tampered`.
pub(super) fn verify(
    kind: Kind,
    document: &Json<'_>,
    digest: Digest,
    host: &Host,
    findings: &mut Findings,
) -> Option<Trust> {
    let (integrity, place) = (&document["integrity"], "integrity");
    let envelope = &integrity["envelope"];
    let signatures = envelope["signatures"].items();
    INTEGRITY.check(integrity, Rule::IntegritySchema, place, findings);
    if !integrity["schemaVersion"].is(&schema_version(kind)) || signatures.len() > 1 {
        let message = format!("it must be an {}, with one signature", schema_version(kind));
        findings.report(Rule::IntegritySchema, place, message);
    }
    let said = integrity["digest"].text().and_then(Digest::from_oid)?;
    if said != digest {
        let message = format!("the document hashes to {digest}, and {said} was signed");
        findings.report(Rule::DocumentDigest, place, message);
    }
    let key = integrity["publicKeyPem"]
        .text()
        .and_then(keys::lone_public_key);
    let payload = envelope["payload"].text().and_then(keys::decode);
    let (Some(key), Some(payload), Some(signature)) = (key, payload, signatures.first()) else {
        let message = "it needs an Ed25519 key in SPKI PEM, and a payload in base64";
        findings.report(Rule::IntegritySchema, place, message);
        return None;
    };
    let keyid = keys::keyid(&key);
    if !integrity["keyid"].is(&keyid) || !signature["keyid"].is(&keyid) {
        let message = format!("the keyid of its key is {keyid}");
        findings.report(Rule::DocumentKeyId, place, message);
    }
    let (payload_type, sig) = (envelope["payloadType"].text()?, &signature["sig"]);
    if !keys::verifies(&key, &keys::pae(payload_type, &payload), sig) {
        let message = "its signature does not verify";
        findings.report(Rule::DocumentSignature, place, message);
    }

    let publisher = integrity["publisherId"].text()?;
    let signed_at = integrity["signedAt"].text()?;
    let expected = statement(kind, document, said, publisher, signed_at);
    let expected = Json::of(&expected);
    let signed = Json::parse(&payload).unwrap_or(Json::Null);
    let outer =
        ["_type", "subject", "predicateType"].map(|key| (key, &expected[key], &signed[key]));
    let fields = expected["predicate"].fields().iter();
    let inner = fields.map(|(key, value)| (&**key, value, &signed["predicate"][key]));
    for (key, expected, signed) in outer.into_iter().chain(inner) {
        if expected != signed {
            let message = format!("its Statement's {key} must be {expected}, and is {signed}");
            findings.report_field(Rule::DocumentStatement, place, key, message);
        }
    }
    let claims = Claims {
        publisher: publisher.to_owned(),
        signed_at: instant(signed_at)?,
    };
    Some(host.trust_in(&key, &claims, place, findings))
}
