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
    (
        "envelope",
        Closed(&[
            ("payloadType", OneOf(&[PAYLOAD_TYPE])),
            ("payload", Text),
            (
                "signatures",
                List(1, &Closed(&[("keyid", Text), ("sig", Text)])),
            ),
        ]),
    ),
]);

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
    let (prefix, counts): (_, &[_]) = match kind {
        Kind::Workflow => (
            "workflow",
            &[("participants", "participants"), ("nodes", "nodes")],
        ),
        Kind::Graph => (
            "agentGraph",
            &[
                ("actors", "actors"),
                ("knowledgeModules", "knowledge"),
                ("routes", "routes"),
                ("loops", "loops"),
                ("convergencePoints", "convergence"),
            ],
        ),
    };
    let mut predicate = Map::from_iter([
        (
            "acxSchemaVersion".into(),
            document["schemaVersion"].text().into(),
        ),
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
    let (envelope, signatures) = (
        &integrity["envelope"],
        integrity["envelope"]["signatures"].items(),
    );
    INTEGRITY.check(integrity, Rule::IntegritySchema, place, findings);
    if !integrity["schemaVersion"].is(&schema_version(kind)) || signatures.len() > 1 {
        findings.report(
            Rule::IntegritySchema,
            place,
            format!("it must be an {}, with one signature", schema_version(kind)),
        );
    }
    let said = integrity["digest"].text().and_then(Digest::from_oid)?;
    if said != digest {
        findings.report(
            Rule::DocumentDigest,
            place,
            format!("the document hashes to {digest}, and {said} was signed"),
        );
    }
    let (key, payload) = (
        integrity["publicKeyPem"]
            .text()
            .and_then(keys::lone_public_key),
        envelope["payload"].text().and_then(keys::decode),
    );
    let (Some(key), Some(payload), Some(signature)) = (key, payload, signatures.first()) else {
        findings.report(
            Rule::IntegritySchema,
            place,
            "it needs an Ed25519 key in SPKI PEM, and a payload in base64",
        );
        return None;
    };
    if ![&integrity["keyid"], &signature["keyid"]]
        .iter()
        .all(|keyid| keyid.is(&keys::keyid(&key)))
    {
        findings.report(
            Rule::DocumentKeyId,
            place,
            format!("the keyid of its key is {}", keys::keyid(&key)),
        );
    }
    if !keys::verifies(
        &key,
        &keys::pae(envelope["payloadType"].text()?, &payload),
        &signature["sig"],
    ) {
        findings.report(
            Rule::DocumentSignature,
            place,
            "its signature does not verify",
        );
    }

    let (publisher, signed_at) = (
        integrity["publisherId"].text()?,
        integrity["signedAt"].text()?,
    );
    let expected = statement(kind, document, said, publisher, signed_at);
    let expected = Json::of(&expected);
    let signed = Json::parse(&payload).unwrap_or(Json::Null);
    let outer =
        ["_type", "subject", "predicateType"].map(|key| (key, &expected[key], &signed[key]));
    let inner = expected["predicate"]
        .fields()
        .iter()
        .map(|(key, value)| (&**key, value, &signed["predicate"][key]));
    for (key, expected, signed) in outer
        .into_iter()
        .chain(inner)
        .filter(|(_, expected, signed)| expected != signed)
    {
        findings.report(
            Rule::DocumentStatement,
            place,
            format!("its Statement's {key} must be {expected}, and is {signed}"),
        );
    }
    Some(host.trust_in(
        &key,
        &Claims {
            publisher: publisher.to_owned(),
            signed_at: instant(signed_at)?,
        },
        place,
        findings,
    ))
}
