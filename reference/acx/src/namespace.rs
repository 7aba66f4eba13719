//! Proving that a namespace is one's own (§4.3). What DNS and GitHub say is given; nothing here fetches it.

use ed25519_dalek::VerifyingKey;
use ed25519_dalek::pkcs8::DecodePublicKey;
use harnesscheck_protocol::acx::NamespaceProof;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RsaPublicKeyComponents};
use serde_json::Value;
use time::OffsetDateTime;

use crate::json::Json;
use crate::rule::Rule;
use crate::shape::is_reverse_dns;
use crate::signing::keys;
use crate::{Error, Tool};

pub(crate) const RECORD_PREFIX: &str = "_acx-challenge.";
pub(crate) const GITHUB: &str = "https://token.actions.githubusercontent.com";

fn labels(publisher: &str) -> Vec<&str> {
    publisher
        .split('/')
        .take(1)
        .filter(|name| is_reverse_dns(name))
        .flat_map(|name| name.split('.'))
        .collect()
}

/// A domain's owner has its subdomains too.
pub(crate) fn domain_grants(domain: &str, publisher: &str) -> bool {
    let domain = domain.to_ascii_lowercase();
    let proven = Vec::from_iter(domain.trim_end_matches('.').rsplit('.'));
    matches!(proven[..], ["com" | "org" | "net", _, ..]) && labels(publisher).starts_with(&proven)
}

pub(crate) fn subject_grants(subject: &str, publisher: &str) -> bool {
    let owner = subject
        .strip_prefix("repo:")
        .and_then(|it| it.split_once('/'));
    matches!((&labels(publisher)[..], owner), (["io", "github", own, ..], Some((owner, _))) if owner.eq_ignore_ascii_case(own))
}

impl Tool {
    pub fn prove_namespace(
        self,
        publisher: &str,
        proof: &NamespaceProof,
        now: OffsetDateTime,
    ) -> Result<(), Error> {
        let mut findings = self.findings();
        let checks = match proof {
            NamespaceProof::DnsTxt {
                domain,
                challenge,
                signature,
                records,
            } => {
                let name = format!("{RECORD_PREFIX}{domain}");
                let texts = records
                    .iter()
                    .filter(|(at, _)| at.eq_ignore_ascii_case(&name))
                    .flat_map(|(_, texts)| texts);
                let mut published = texts.filter_map(|text| {
                    VerifyingKey::from_public_key_der(&keys::decode(text)?).ok()
                });
                let is_signed = published.any(|key| {
                    keys::verifies(&key, challenge.as_bytes(), &Json::Text(signature.into()))
                });
                vec![
                    (
                        is_signed,
                        Rule::Challenge,
                        format!("no key at {name} has signed the challenge"),
                    ),
                    (
                        domain_grants(domain, publisher),
                        Rule::DomainGrant,
                        format!("{domain} does not grant {publisher}"),
                    ),
                ]
            }
            NamespaceProof::GithubOidc {
                token,
                audience,
                keys,
            } => {
                let claims = token.split('.').nth(1).and_then(decode).unwrap_or_default();
                let now = now.unix_timestamp() as f64;
                let is_current = claims["exp"].as_f64().is_some_and(|end| now < end)
                    && claims["nbf"].as_f64().is_none_or(|start| start <= now);
                let is_for_us = claims["aud"] == **audience
                    || claims["aud"]
                        .as_array()
                        .is_some_and(|all| all.iter().any(|it| it == audience));
                vec![
                    (
                        is_signed(token, keys).is_some(),
                        Rule::TokenSignature,
                        "no key of GitHub has signed the token with RS256".into(),
                    ),
                    (
                        claims["iss"] == GITHUB && is_for_us && is_current,
                        Rule::TokenClaims,
                        format!("it is no current token from {GITHUB} for {audience}"),
                    ),
                    (
                        subject_grants(claims["sub"].as_str().unwrap_or_default(), publisher),
                        Rule::SubjectGrant,
                        format!("its subject does not grant {publisher}"),
                    ),
                ]
            }
        };
        for (_, rule, message) in checks.into_iter().filter(|(holds, ..)| !holds) {
            findings.report(rule, "", message);
        }
        findings.or_refuse()
    }
}

fn decode(part: &str) -> Option<Value> {
    Json::parse(&keys::decode(part)?)
        .ok()
        .map(|json| json.to_value())
}

/// The token's own word on its algorithm is checked, and never followed.
fn is_signed(token: &str, key_set: &Value) -> Option<()> {
    let (message, signature) = token.rsplit_once('.')?;
    let header = decode(message.split_once('.')?.0).filter(|it| it["alg"] == "RS256")?;
    let key = key_set["keys"]
        .as_array()?
        .iter()
        .find(|key| key["kid"] == header["kid"])?;
    let [n, e] = ["n", "e"].map(|name| keys::decode(key[name].as_str()?));
    RsaPublicKeyComponents { n: n?, e: e? }
        .verify(
            &RSA_PKCS1_2048_8192_SHA256,
            message.as_bytes(),
            &keys::decode(signature)?,
        )
        .ok()
}
