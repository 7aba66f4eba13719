//! The rows of `attestations`, and the shape of a level credential (§10.1). No proof is verified here.

use crate::container::Container;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::Json;
use crate::rom::Manifest;
use crate::rule::Rule;
use crate::scrub;
use crate::shape::Shape::{self, Form, Including, Integer, List, OneOf, Open, Text, Variant};
use crate::shape::{FILLED, NUMBER, OID, TEXTS, TIME};

const CONTEXTS: [&str; 3] = [
    "https://www.w3.org/ns/credentials/v2",
    "https://purl.imsglobal.org/spec/ob/v3p0/context-3.0.3.json",
    "https://acx.dev/ns/level/v1",
];

const CREDENTIAL: Shape = Open(&[
    ("@context", TEXTS),
    (
        "type",
        Including(&["VerifiableCredential", "OpenBadgeCredential"]),
    ),
    (
        "issuer",
        Open(&[("id", Form("a did:web", |it| it.starts_with("did:web:")))]),
    ),
    ("validFrom", TIME),
    ("validUntil?", TIME),
    ("credentialSubject", SUBJECT),
    ("evidence", List(1, &EVIDENCE)),
    ("credentialStatus", STATUS),
    ("proof", PROOF),
]);

const SUBJECT: Shape = Open(&[
    ("id", FILLED),
    ("type", Including(&["AchievementSubject"])),
    ("achievement", ACHIEVEMENT),
    ("result", List(1, &RESULT)),
]);

const ACHIEVEMENT: Shape = Open(&[
    ("id", FILLED),
    ("type", Including(&["Achievement"])),
    ("criteria", Open(&[("narrative", Text)])),
    (
        "resultDescription",
        List(0, &Open(&[("id", Text), ("resultType", Text)])),
    ),
]);

const RESULT: Shape = Open(&[
    ("type", Including(&["Result"])),
    ("acx:ratingMu?", Variant(&Text, &NUMBER)),
    ("acx:ratingSigma?", Variant(&Text, &NUMBER)),
    ("acx:gamesPlayed?", Integer(30)),
    ("acx:acxLevel?", Integer(1)),
    (
        "acx:careerTier?",
        OneOf(&[
            "intern",
            "junior",
            "mid",
            "senior",
            "staff",
            "principal",
            "distinguished",
            "legend",
        ]),
    ),
    ("acx:cartridgeRomDigest?", OID),
    ("acx:benchmarkDigest?", OID),
    ("acx:heldOutSliceDigest?", OID),
]);

const EVIDENCE: Shape = Open(&[
    ("id", FILLED),
    ("type", Including(&["Evidence"])),
    ("acx:digestMultibase?", Text),
    ("acx:dsseEnvelope?", Variant(&Text, &Open(&[]))),
]);

const STATUS: Shape = Open(&[
    ("id", FILLED),
    ("type", OneOf(&["BitstringStatusListEntry"])),
    ("statusPurpose", OneOf(&["revocation"])),
    (
        "statusListIndex",
        Form("digits", |it| {
            !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit())
        }),
    ),
    ("statusListCredential", FILLED),
]);

const PROOF: Shape = Open(&[
    ("type", OneOf(&["DataIntegrityProof"])),
    ("cryptosuite", OneOf(&["eddsa-rdfc-2022", "eddsa-jcs-2022"])),
    ("created", TIME),
    ("verificationMethod", FILLED),
    ("proofPurpose", OneOf(&["assertionMethod"])),
    ("proofValue", Form("z and base58-btc", is_multibase)),
]);

fn is_multibase(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_alphanumeric() && !"0OIl".contains(c);
    text.strip_prefix('z')
        .is_some_and(|digits| !digits.is_empty() && digits.chars().all(is_digit))
}

pub(crate) fn check(container: &Container, manifest: &Manifest, findings: &mut Findings) {
    container.scan(
        "attestations",
        "att_id, type, document",
        findings,
        |row, findings| {
            let (id, kind, text): (String, String, String) = row.try_into()?;
            let place = &format!("attestations:{id}");
            scrub::check_received(place, text.as_bytes(), false, findings);
            match (&*kind, Json::read(text.as_bytes(), place, findings)) {
                ("vc-2.0" | "openbadge-3.0", Some(document)) => {
                    check_credential(&document, manifest.hash, place, findings)
                }
                ("vc-2.0" | "openbadge-3.0" | "in-toto-provenance", _) => {}
                _ => findings.report(
                    Rule::Attestation,
                    place,
                    format!("there is no attestation type {kind:?}"),
                ),
            }
            Ok(())
        },
    );
}

fn check_credential(credential: &Json<'_>, rom: Digest, place: &str, findings: &mut Findings) {
    let (subject, contexts) = (
        &credential["credentialSubject"],
        credential["@context"].items(),
    );
    let bound = Vec::from_iter(
        subject["result"]
            .items()
            .iter()
            .filter_map(|it| it["acx:cartridgeRomDigest"].text()),
    );
    // Some other credential may travel with a cartridge; only a level has a prescribed shape.
    if bound.is_empty() && !contexts.iter().any(|it| it.is(CONTEXTS[2])) {
        Open(&[("type", Including(&["VerifiableCredential"]))]).check(
            credential,
            Rule::Attestation,
            place,
            findings,
        );
        return;
    }
    CREDENTIAL.check_tolerating(
        credential,
        [Rule::Attestation, Rule::AttestationVariant],
        place,
        findings,
    );
    if !contexts
        .iter()
        .map(Json::text)
        .take(3)
        .eq(CONTEXTS.map(Some))
    {
        findings.report(
            Rule::Attestation,
            place,
            format!("@context must start with {}", CONTEXTS.join(", ")),
        );
    }
    if bound.is_empty()
        || bound
            .iter()
            .any(|digest| Digest::from_oid(digest) != Some(rom))
    {
        findings.report(
            Rule::Attestation,
            place,
            format!("its acx:cartridgeRomDigest must be this ROM's, {rom}"),
        );
    }
    if credential["issuer"]["id"]
        .text()
        .is_some_and(|issuer| subject["id"].is(issuer))
    {
        findings.report(Rule::Attestation, place, "its subject issued it");
    }
    findings.report(
        Rule::Unproven,
        place,
        "the level is unproven, since its issuer's key is not known",
    );
}
