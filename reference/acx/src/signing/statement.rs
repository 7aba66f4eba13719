//! The in-toto Statement that a cartridge's envelope carries (§4.2).

use serde_json::{Value, json};
use time::OffsetDateTime;

use crate::container::archive::Files;
use crate::container::meta::{self, Meta};
use crate::finding::Findings;
use crate::forms::{instant, is_reverse_dns};
use crate::json::Json;
use crate::rom::Manifest;
use crate::rule::Rule;
use crate::schema::Schema::{
    self, Any, Closed, Integer, List, Nullable, OneOf, Open, Text, Variant,
};
use crate::schema::{ENGINE, HEX_DIGEST, OID, TIME};
use crate::scrub::{self, Scope};

pub(crate) const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
pub(crate) const TYPE: &str = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE: &str = "https://acx.dev/attestation/cartridge/v1";

const STATEMENT: Schema = Closed(&[
    ("_type", OneOf(&[TYPE])),
    (
        "subject",
        List(1, &Open(&[("name", Text), ("digest", Open(&[]))])),
    ),
    ("predicateType?", Any),
    ("predicate", Open(&[])),
]);

const PREDICATE: Schema = Open(&[
    (
        "acxSchemaVersion",
        Variant(&OneOf(&["1.0"]), &OneOf(&["0.1"])),
    ),
    ("publisherId", Text),
    ("romDigest", OID),
    ("manifestHash", Variant(&HEX_DIGEST, &OID)),
    ("checksumHash", Variant(&HEX_DIGEST, &OID)),
    ("fileCount?", Integer(0)),
    ("embeddingEngine?", Variant(&Text, &ENGINE)),
    ("signedAt", TIME),
    ("provenanceInstanceId?", Nullable(&Text)),
]);

/// What a signature is about.
pub(crate) struct Rom<'a> {
    pub(crate) manifest: &'a Manifest,
    pub(crate) meta: &'a Meta,
    pub(crate) files: &'a Files,
}

/// What trust in a signer depends on.
pub(crate) struct Claims {
    pub(crate) publisher: String,
    pub(crate) signed_at: OffsetDateTime,
}

pub(crate) fn new(
    manifest: &Manifest,
    cartridge_id: &str,
    publisher: &str,
    engine: &str,
    signed_at: &str,
) -> Value {
    json!({
        "_type": TYPE,
        "subject": [{"name": cartridge_id, "digest": {"sha256": manifest.hash.hex()}}],
        "predicateType": PREDICATE_TYPE,
        "predicate": {
            "acxSchemaVersion": "1.0",
            "publisherId": publisher,
            "romDigest": manifest.hash.to_string(),
            "manifestHash": manifest.hash.hex(),
            "checksumHash": manifest.checksum.hex(),
            "fileCount": manifest.objects.len(),
            "embeddingEngine": engine,
            "signedAt": signed_at,
            "provenanceInstanceId": null,
        },
    })
}

pub(super) fn check(
    payload: &[u8],
    rom: &Rom<'_>,
    place: &str,
    findings: &mut Findings,
) -> Option<Claims> {
    scrub::check_received(place, payload, Scope::Other, findings);
    let statement = Json::read(payload, place, findings)?;
    if statement.to_string().as_bytes() != payload {
        findings.report(
            Rule::StatementForm,
            place,
            "the Statement is not in the form of RFC 8785",
        );
    }
    STATEMENT.check(&statement, Rule::Statement, place, findings);
    let hash = rom.manifest.hash;
    let subject = statement["subject"].items().first();
    if !subject.is_some_and(|subject| subject["digest"]["sha256"].is(&hash.hex())) {
        findings.report(
            Rule::Subject,
            place,
            format!("the first subject is not the ROM manifest, {}", hash.hex()),
        );
    }
    if !statement["predicateType"].is(PREDICATE_TYPE) {
        findings.report(
            Rule::PredicateType,
            place,
            format!("predicateType must be {PREDICATE_TYPE}"),
        );
    }
    let predicate = &statement["predicate"];
    PREDICATE.check_tolerating(
        predicate,
        [Rule::Predicate, Rule::StatementVariant],
        place,
        findings,
    );
    check_agreement(predicate, rom, place, findings);

    let publisher = predicate["publisherId"].text()?;
    if !is_reverse_dns(publisher) {
        findings.report(
            Rule::PublisherId,
            place,
            format!("{publisher:?} is not a reverse-DNS name"),
        );
    }
    Some(Claims {
        publisher: publisher.to_owned(),
        signed_at: instant(predicate["signedAt"].text()?)?,
    })
}

/// A consumer may read any of these fields instead of the cartridge, so each must be true of it.
fn check_agreement(predicate: &Json<'_>, rom: &Rom<'_>, place: &str, findings: &mut Findings) {
    let mut expect = |field: &str, holds: bool, truth: &dyn std::fmt::Display| {
        if predicate.get(field).is_some() && !holds {
            let message = format!(
                "the predicate's {field} is {}, but the cartridge's is {truth}",
                predicate[field]
            );
            findings.report(Rule::PredicateAgrees, place, message);
        }
    };
    let Manifest {
        objects,
        hash,
        checksum,
    } = rom.manifest;
    for (field, digest) in [
        ("romDigest", hash),
        ("manifestHash", hash),
        ("checksumHash", checksum),
    ] {
        expect(
            field,
            predicate[field].is(&digest.hex()) || predicate[field].is(&digest.to_string()),
            digest,
        );
    }
    expect(
        "fileCount",
        predicate["fileCount"].number() == Some(objects.len() as f64),
        &objects.len(),
    );
    if let Some(engine) = rom.meta.engine() {
        expect(
            "embeddingEngine",
            [&engine, &engine["id"]].contains(&&predicate["embeddingEngine"]),
            &engine,
        );
    }
    if let Some(publisher) = rom.meta.get(meta::PUBLISHER_ID) {
        expect(
            "publisherId",
            predicate["publisherId"].is(publisher),
            &publisher,
        );
    }
}
