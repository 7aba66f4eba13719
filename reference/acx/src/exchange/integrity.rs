//! The signature that a document carries (§14.5, §16.8).

use std::path::Path;

use ed25519_dalek::pkcs8::EncodePublicKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use harnesscheck_protocol::acx::Trust;
use harnesscheck_protocol::dsse::Envelope;
use serde::Deserialize;
use serde_json::{Value, json};

use super::discovery::PUBLISHER;
use super::{Document, Kind, Standard};
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::{Json, canonical};
use crate::rule::Rule;
use crate::shape::Shape::{self, Closed, List, OneOf, Text};
use crate::shape::{OID, TIME, instant};
use crate::signing::statement::{self, Claims};
use crate::signing::{PAYLOAD_TYPE, keys};
use crate::{Error, Host, Tool};

const INTEGRITY: Shape = Closed(&[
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

fn schema_version(kind: Kind) -> String {
    format!("acx.{}-signature/1", kind.name())
}

/// The one Statement that is true of `document`. The predicate's field names are those of published documents.
fn statement(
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
    let mut predicate = json!({
        "acxSchemaVersion": document["schemaVersion"].text(), "publisherId": publisher, "signedAt": signed_at,
        format!("{prefix}Id"): id, format!("{prefix}Version"): version, format!("{prefix}Digest"): digest.to_string(),
    });
    for (name, list) in counts {
        predicate[name] = document[*list].items().len().into();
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
    INTEGRITY.check(integrity, Rule::IntegrityShape, place, findings);
    if !integrity["schemaVersion"].is(&schema_version(kind)) || signatures.len() > 1 {
        findings.report(
            Rule::IntegrityShape,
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
            Rule::IntegrityShape,
            place,
            "it needs an Ed25519 key in SPKI PEM, and a payload in base64",
        );
        return None;
    };
    if ![&integrity["keyid"], &signature["keyid"]]
        .iter()
        .all(|it| it.is(&keys::keyid(&key)))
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
    let expected = Json::deserialize(&expected).ok()?;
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

impl Tool {
    /// The document with its `integrity`, if it is fit to be published.
    pub fn sign_document(
        self,
        path: &Path,
        publisher: &str,
        signing_key_pem: &str,
        signed_at: &str,
    ) -> Result<Value, Error> {
        let Document {
            kind,
            mut content,
            digest,
            ..
        } = self.admit_document(path, Standard::Signable, &Host::default())?;
        let key = keys::private_key(signing_key_pem)?;
        let (public, keyid) = (key.verifying_key(), keys::keyid(&key.verifying_key()));
        let payload = canonical(&statement(
            kind,
            &Json::deserialize(&content)?,
            digest,
            publisher,
            signed_at,
        ));
        content["integrity"] = json!({
            "schemaVersion": schema_version(kind), "digest": digest.to_string(), "publisherId": publisher, "keyid": keyid, "signedAt": signed_at,
            "publicKeyPem": public.to_public_key_pem(LineEnding::LF).map_err(std::io::Error::other)?,
            "envelope": Envelope::sign(PAYLOAD_TYPE, payload.as_bytes(), &key, keyid.clone()),
        });
        // Only now does it have a publisher, which may be malformed, or make it its own parent.
        let (signed, mut findings) = (Json::deserialize(&content)?, self.findings());
        INTEGRITY.check(
            &signed["integrity"],
            Rule::IntegrityShape,
            "integrity",
            &mut findings,
        );
        super::discovery::check(kind, &signed, true, &mut findings);
        findings.or_refuse().map(|()| content.clone())
    }
}
