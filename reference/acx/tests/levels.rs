//! What a level credential does to the check of its cartridge.

use std::io::Read;
use std::path::Path;

use ed25519_dalek::pkcs8::{EncodePrivateKey, EncodePublicKey};
use ed25519_dalek::{Signer, SigningKey};
use flate2::read::GzEncoder;
use harnesscheck_acx::{Host, Inspection, Tool};
use multibase::Base;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const METHOD: &str = "did:web:verifier.example.org#key-1";
const LIST: &str = "https://verifier.example.org/status/1";
const DIGEST: &str = "/evidence/1/acx:digestMultibase";

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn multihash(base: Base, bytes: &str) -> String {
    multibase::encode(base, [&[0x12, 0x20], &Sha256::digest(bytes)[..]].concat())
}

fn credential(rom: &str) -> Value {
    let evidence = json!({
        "id": "https://verifier.example.org/1", "type": ["Evidence"],
        "acx:digestMultibase": multihash(Base::Base58Btc, "{}"),
        "acx:dsseEnvelope": {"payload": "e30=", "signatures": [{"sig": "AAAA"}]},
    });
    json!({
        "@context": [
            "https://www.w3.org/ns/credentials/v2", "https://purl.imsglobal.org/spec/ob/v3p0/context-3.0.3.json",
            "https://acx.dev/ns/level/v1",
        ],
        "type": ["VerifiableCredential", "OpenBadgeCredential"], "issuer": {"id": "did:web:verifier.example.org"},
        "validFrom": "2025-01-01T00:00:00Z", "evidence": [evidence, evidence],
        "credentialSubject": {
            "id": "urn:example:a", "type": ["AchievementSubject"],
            "achievement": {
                "id": "urn:example:b", "type": ["Achievement"], "criteria": {"narrative": ""}, "resultDescription": [],
            },
            "result": [{
                "type": ["Result"], "acx:ratingMu": "21", "acx:ratingSigma": "1", "acx:gamesPlayed": 40,
                "acx:acxLevel": 18, "acx:careerTier": "senior", "acx:cartridgeRomDigest": rom,
            }],
        },
        "credentialStatus": {
            "id": LIST, "type": "BitstringStatusListEntry", "statusPurpose": "revocation", "statusListIndex": "0",
            "statusListCredential": LIST,
        },
        "proof": {
            "type": "DataIntegrityProof", "cryptosuite": "eddsa-jcs-2022", "created": "2025-01-01T00:00:00Z",
            "verificationMethod": METHOD, "proofPurpose": "assertionMethod",
        },
    })
}

fn sign(credential: &mut Value, key: &SigningKey) {
    let mut proof = credential.as_object_mut().unwrap().remove("proof").unwrap();
    let hashes = [&proof, &*credential]
        .map(|part| Sha256::digest(serde_json_canonicalizer::to_vec(part).unwrap()));
    proof["proofValue"] =
        multibase::encode(Base::Base58Btc, key.sign(&hashes.concat()).to_bytes()).into();
    credential["proof"] = proof;
}

/// Knows the issuer, who has revoked the credential at index 1.
fn host() -> Host {
    let (mut host, mut list) = (Host::default(), Vec::new());
    GzEncoder::new(&[0b0100_0000][..], Default::default())
        .read_to_end(&mut list)
        .unwrap();
    let pem = key()
        .verifying_key()
        .to_public_key_pem(Default::default())
        .unwrap();
    host.issuers.keys.insert(METHOD.into(), pem);
    host.issuers
        .status_lists
        .insert(LIST.into(), multibase::encode(Base::Base64Url, list));
    host
}

/// Checks a cartridge whose credential has `value` at `pointer`, and was then signed by `signer`.
fn inspect(pointer: &str, value: Value, signer: &SigningKey, host: &Host) -> Inspection {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.acx");
    write_cartridge(&path, pointer, value, signer);
    Tool::default().inspect(&path, host)
}

fn write_cartridge(path: &Path, pointer: &str, value: Value, signer: &SigningKey) {
    let tool = Tool::default();
    let export = json!({
        "agent": {"publisher_id": "com.example", "artifact_id": "a", "artifact_version": "1.0.0"},
        "signing_key_pem": *key().to_pkcs8_pem(Default::default()).unwrap(),
        "signed_at": "2025-01-01T00:00:00Z", "include_field_learned": false, "out": path,
    });
    tool.export(&serde_json::from_value(export).unwrap())
        .unwrap();
    let mut credential = credential(&tool.inspect(path, &Host::default()).digest.unwrap());
    *credential.pointer_mut(pointer).unwrap() = value;
    sign(&mut credential, signer);
    let sql =
        "INSERT INTO attestations VALUES ('level', 'vc-2.0', NULL, 'application/vc', ?, NULL, '')";
    rusqlite::Connection::open(path)
        .unwrap()
        .execute(sql, [credential.to_string()])
        .unwrap();
}

/// The level that is proven, and the codes of the failures.
fn verdict(inspection: &Inspection) -> (Option<u64>, Vec<&'static str>) {
    let findings = inspection.findings.iter();
    let failures = findings.filter(|finding| finding.is_failure());
    let codes = failures.map(|finding| finding.code).collect();
    (inspection.level(), codes)
}

#[test]
fn evidence_is_addressed_in_any_multibase_and_as_published() {
    let bases = [
        Base::Base58Btc,
        Base::Base64Url,
        Base::Base64Pad,
        Base::Base32Lower,
        Base::Base16Upper,
    ];
    let forms = |bytes| {
        let published = format!("sha256:{}", hex::encode(Sha256::digest(bytes)));
        bases
            .map(|base| multihash(base, bytes))
            .into_iter()
            .chain([published])
    };
    for right in forms("{}") {
        let inspection = inspect(DIGEST, json!(right), &key(), &host());
        assert_eq!(verdict(&inspection), (Some(18), vec![]), "{right}");
    }
    let bare = multibase::encode(Base::Base58Btc, Sha256::digest("{}"));
    for wrong in forms("[]").chain([bare, String::new(), "banana".into(), "sha256:zz".into()]) {
        let inspection = inspect(DIGEST, json!(wrong), &key(), &host());
        assert_eq!(
            verdict(&inspection),
            (None, vec!["unaddressed-evidence"]),
            "{wrong}"
        );
    }
}

#[test]
fn a_false_level_fails_the_check_and_a_host_may_use_the_rest() {
    let stranger = SigningKey::from_bytes(&[8; 32]);
    let fails = |pointer: &str, value, signer: &SigningKey, code| {
        let inspection = inspect(pointer, value, signer, &host());
        assert_eq!(verdict(&inspection), (None, vec![code]));
        assert!(inspection.is_acceptable(), "{code}");
    };
    let misnamed = "level-in-another-name";
    for (method, code) in [
        (METHOD, "bad-level-proof"),
        ("did:web:verifier.example.org#key-2", misnamed),
        ("did:web:forger.example.org#key-1", misnamed),
    ] {
        fails("/proof/verificationMethod", json!(method), &stranger, code);
    }
    for (pointer, text, code) in [
        ("/issuer/id", "did:web:famous.example.org", misnamed),
        ("/credentialStatus/statusListIndex", "1", "revoked-level"),
    ] {
        fails(pointer, json!(text), &key(), code);
    }
    for (field, value, code) in [
        ("gamesPlayed", json!(29), "few-games"),
        ("acxLevel", json!(19), "unearned-level"),
        ("careerTier", json!("legend"), "wrong-tier"),
    ] {
        let pointer = format!("/credentialSubject/result/0/acx:{field}");
        fails(&pointer, value, &key(), code);
    }
}

#[test]
fn without_its_issuer_a_level_is_unproven_and_fails_only_by_what_it_shows() {
    let games = |count: u32| {
        let pointer = "/credentialSubject/result/0/acx:gamesPlayed";
        verdict(&inspect(pointer, json!(count), &key(), &Host::default()))
    };
    assert_eq!(games(30), (None, vec![]));
    assert_eq!(games(29), (None, vec!["few-games"]));
}

#[test]
fn a_level_that_is_attached_to_an_image_is_judged_too() {
    let (folder, tool) = (tempfile::tempdir().unwrap(), Tool::default());
    let [path, image] = ["a.acx", "image"].map(|name| folder.path().join(name));
    let stranger = SigningKey::from_bytes(&[8; 32]);
    write_cartridge(&path, "/proof/verificationMethod", json!(METHOD), &stranger);
    tool.write_image(&path, "v1", &image, &Host::default())
        .unwrap();
    let inspection = tool.inspect_image(&image, &host());
    // Once inside the cartridge, and once as its referrer.
    assert_eq!(verdict(&inspection), (None, vec!["bad-level-proof"; 2]));
    let mut findings = inspection.findings.iter();
    assert!(findings.all(|finding| finding.code != "unverified-claim"));
}
