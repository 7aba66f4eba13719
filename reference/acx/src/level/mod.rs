//! Whether a level credential proves its level (§10).

pub(crate) mod attestation;
mod evidence;

use std::io::Read;

use ed25519_dalek::{Signature, VerifyingKey};
use flate2::read::GzDecoder;
use sha2::{Digest as _, Sha256};

use crate::Host;
use crate::finding::Findings;
use crate::forms::instant;
use crate::json::Json;
use crate::rule::Rule;
use crate::signing::keys;

/// Each spans five levels.
pub(crate) const TIERS: [&str; 8] = [
    "intern",
    "junior",
    "mid",
    "senior",
    "staff",
    "principal",
    "distinguished",
    "legend",
];

const MAX_SIGMA: f64 = 1.5;
const MIN_GAMES: f64 = 30.0;

/// The most of a status list that is inflated.
const MAX_LIST_BYTES: u64 = 16 << 20;

/// A proven level.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    pub(crate) number: u64,
    /// What a capability may call its credential: the row's id, and its own.
    pub(crate) names: Vec<String>,
}

pub(crate) fn tier_of(level: u64) -> &'static str {
    TIERS[(level / 5).min(7) as usize]
}

/// Reports each reason to doubt the credential, and gives what it claims.
pub(crate) fn prove(
    row: &str,
    credential: &Json<'_>,
    host: &Host,
    place: &str,
    findings: &mut Findings,
) -> Option<Level> {
    let mut doubt = |rule: Rule, why: &str| {
        let verdict = if rule.fails() { "invalid" } else { "unproven" };
        findings.report(rule, place, format!("the level is {verdict}, since {why}"))
    };
    let mut results = credential["credentialSubject"]["result"].items().iter();
    let Some(result) = results.find(|result| result.get("acx:acxLevel").is_some()) else {
        doubt(Rule::Rating, "no result has an acx:acxLevel");
        return None;
    };
    let figure = |key: &str| {
        result[key]
            .number()
            .or_else(|| result[key].text()?.parse().ok())
    };
    let (mu, sigma) = (figure("acx:ratingMu"), figure("acx:ratingSigma"));
    let (games, level) = (figure("acx:gamesPlayed"), figure("acx:acxLevel"));
    if !sigma.is_some_and(|sigma| (0.0..MAX_SIGMA).contains(&sigma)) {
        doubt(Rule::Sigma, &format!("its sigma is not below {MAX_SIGMA}"));
    }
    if !games.is_some_and(|games| games >= MIN_GAMES) {
        let why = format!("it rests on fewer than {MIN_GAMES} games");
        doubt(Rule::Games, &why);
    }
    // The text leaves open whether a rating is rounded up or down.
    let rating = mu.zip(sigma).map(|(mu, sigma)| mu - 3.0 * sigma);
    if !matches!((rating, level), (Some(rating), Some(level)) if (rating - level).abs() < 1.0) {
        doubt(Rule::Rating, "it does not follow from mu - 3 sigma");
    }
    let number = level.unwrap_or_default() as u64;
    if !result["acx:careerTier"].is(tier_of(number)) {
        let why = format!("the tier of level {number} is {}", tier_of(number));
        doubt(Rule::Tier, &why);
    }
    for (index, item) in credential["evidence"].items().iter().enumerate() {
        if let Some((rule, problem)) = evidence::problem_in(item) {
            doubt(rule, &format!("evidence[{index}] {problem}"));
        }
    }
    let time = |key| credential[key].text().and_then(instant);
    if time("validFrom").is_some_and(|start| host.now < start)
        || time("validUntil").is_some_and(|end| host.now > end)
    {
        let why = "this is outside the time for which it is valid";
        doubt(Rule::LevelValidity, why);
    }

    let (proof, known_keys) = (&credential["proof"], &host.issuers.keys);
    let method = proof["verificationMethod"].text().unwrap_or_default();
    let issuer = credential["issuer"]["id"].text().unwrap_or_default();
    let is_the_issuers = |method: &str| method.split('#').next() == Some(issuer);
    let key = known_keys.get(method).and_then(|pem| keys::public_key(pem));
    // Otherwise a forger would only have to name a key that nobody has.
    let is_issuer_known = known_keys.keys().any(|known| is_the_issuers(known));
    match key.filter(|_| is_the_issuers(method)) {
        None if is_issuer_known || key.is_some() => doubt(
            Rule::ForeignKey,
            &format!(
                "its proof names {method:?}, which is not among the keys of its issuer, {issuer}"
            ),
        ),
        None => doubt(
            Rule::Issuer,
            &format!("no key of its issuer, {issuer}, is known"),
        ),
        Some(key) => {
            if !proof["cryptosuite"].is("eddsa-jcs-2022") {
                let why = "only eddsa-jcs-2022 can be verified without fetching JSON-LD contexts";
                doubt(Rule::Cryptosuite, why);
            } else if verify_proof(credential, &key).is_none() {
                doubt(Rule::LevelProof, "its proof does not verify");
            }
            match is_revoked(&credential["credentialStatus"], host) {
                Some(false) => {}
                Some(true) => doubt(Rule::Revoked, "it is revoked"),
                None if credential.get("credentialStatus").is_none() => {}
                None => doubt(
                    Rule::StatusUnknown,
                    "no status list that is known has its entry",
                ),
            }
        }
    }
    let names = [row].into_iter().chain(credential["id"].text());
    let names = names.map(String::from).collect();
    Some(Level { number, names })
}

/// W3C Data Integrity EdDSA Cryptosuites v1.0, §3.3.2.
fn verify_proof(credential: &Json<'_>, key: &VerifyingKey) -> Option<()> {
    let (proof, context) = (&credential["proof"], &credential["@context"]);
    if proof.get("@context").is_some_and(|own| own != context) {
        return None;
    }
    let options = proof.canonical_with("proofValue", None);
    let digits = proof["proofValue"].text()?.strip_prefix('z');
    let digits = digits.filter(|digits| digits.len() <= 88)?;
    let signature = Signature::from_slice(&bs58::decode(digits).into_vec().ok()?).ok()?;
    // Real credentials hash the document's contexts with the options, and then leave them out of the proof.
    let with_context = || {
        let options = Json::parse(options.as_bytes()).ok()?;
        Some(options.canonical_with("@context", Some(context)))
    };
    let hash = Sha256::digest(credential.canonical_with("proof", None));
    let is_signed = |options: &str| {
        key.verify_strict(&[Sha256::digest(options), hash].concat(), &signature)
            .is_ok()
    };
    (is_signed(&options) || is_signed(&with_context()?)).then_some(())
}

/// W3C Bitstring Status List v1.0: gzip in multibase, with index 0 the leftmost bit.
fn is_revoked(status: &Json<'_>, host: &Host) -> Option<bool> {
    let url = status["statusListCredential"].text()?;
    let encoded = host.issuers.status_lists.get(url)?;
    let (zipped, mut bits) = (keys::decode(encoded.strip_prefix('u')?)?, Vec::new());
    GzDecoder::new(&zipped[..])
        .take(MAX_LIST_BYTES)
        .read_to_end(&mut bits)
        .ok()?;
    let index: usize = status["statusListIndex"].text()?.parse().ok()?;
    Some(bits.get(index / 8)? & (0x80 >> (index % 8)) != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From W3C Data Integrity EdDSA Cryptosuites v1.0, appendix B.3.
    const VECTOR: &str = r#"{
        "@context": ["https://www.w3.org/ns/credentials/v2", "https://www.w3.org/ns/credentials/examples/v2"],
        "id": "urn:uuid:58172aac-d8ba-11ed-83dd-0b3aef56cc33", "type": ["VerifiableCredential", "AlumniCredential"],
        "name": "Alumni Credential", "description": "A minimum viable example of an Alumni Credential.",
        "issuer": "https://vc.example/issuers/5678", "validFrom": "2023-01-01T00:00:00Z",
        "credentialSubject": {"id": "did:example:abcdefgh", "alumniOf": "The School of Examples"},
        "proof": {
            "type": "DataIntegrityProof", "cryptosuite": "eddsa-jcs-2022", "created": "2023-02-24T23:36:38Z",
            "proofPurpose": "assertionMethod",
            "verificationMethod":
    "did:key:z6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2#z6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2",
            "@context": ["https://www.w3.org/ns/credentials/v2", "https://www.w3.org/ns/credentials/examples/v2"],
            "proofValue": "z2HnFSSPPBzR36zdDgK8PbEHeXbR56YF24jwMpt3R1eHXQzJDMWS93FCzpvJpwTWd3GAVFuUfjoJdcnTMuVor51aX"
        }}"#;

    #[test]
    fn the_w3c_vector_verifies_and_no_edit_of_it_does() {
        let multikey = bs58::decode("6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2")
            .into_vec()
            .unwrap();
        let key = VerifyingKey::try_from(&multikey[2..]).unwrap();
        let verifies =
            |text: &str| verify_proof(&Json::parse(text.as_bytes()).unwrap(), &key).is_some();
        assert!(verifies(VECTOR));
        assert!(!verifies(&VECTOR.replace("School", "College")));
        assert!(!verifies(&VECTOR.replace("02-24", "02-25")));
    }
}
