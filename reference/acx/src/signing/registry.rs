//! The trust registry (§4.4), and what it says of a signer (§4.3).

use std::collections::BTreeMap;
use std::path::Path;

use ed25519_dalek::VerifyingKey;
use time::OffsetDateTime;

use super::statement::Claims;
use super::{keys, namespace};
use crate::finding::{Error, Findings};
use crate::forms::instant;
use crate::json::Json;
use crate::rule::Rule;
use crate::schema::Schema::{self, Closed, Form, List, Nullable, OneOf, Open, Text};
use crate::schema::{PUBLISHER, TIME};
use crate::{Tool, files, scrub};

const REGISTRY: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.trust-registry/1"])),
    ("registryId?", Text),
    ("updatedAt?", TIME),
    ("keys", List(0, &ENTRY)),
]);

const ENTRY: Schema = Closed(&[
    ("keyid", Text),
    ("publisherId", PUBLISHER),
    ("algorithm", OneOf(&["ed25519"])),
    ("publicKeyPem", PUBLIC_KEY),
    ("status", OneOf(&["active", "revoked", "expired"])),
    ("notBefore", TIME),
    ("notAfter", TIME),
    // A key whose proof is missing or unsound is still a key: it is `portable` (§4.5).
    ("namespaceProof?", Nullable(&Open(&[]))),
    ("rotatedFrom?", Nullable(&Text)),
    ("rotatedTo?", Nullable(&Text)),
    ("revokedAt?", Nullable(&TIME)),
    ("revocationReason?", Nullable(&REASON)),
]);

const PUBLIC_KEY: Schema = Form("an Ed25519 key in SPKI PEM", |text| {
    keys::public_key(text).is_some()
});
const REASON: Schema = OneOf(&["key-compromise", "superseded", "retired"]);

/// Public keys, by `keyid`.
#[derive(Debug, Default)]
pub struct Registry(BTreeMap<String, Entry>);

#[derive(Debug)]
struct Entry {
    key: VerifyingKey,
    publisher: String,
    not_before: OffsetDateTime,
    not_after: OffsetDateTime,
    is_marked_expired: bool,
    is_revoked: bool,
    is_compromised: bool,
    is_proven: bool,
}

impl Tool {
    pub fn read_registry(self, path: &Path) -> Result<Registry, Error> {
        let bytes = &files::read_json(path)?;
        let (mut findings, mut entries) =
            (self.findings_about("the trust registry"), BTreeMap::new());
        if let Some(json) = Json::read(bytes, "", &mut findings) {
            if scrub::has_private_key(json.to_string().as_bytes()) {
                findings.report(Rule::RegistryPrivateKey, "", "it holds a private key");
            }
            REGISTRY.check(&json, Rule::RegistrySchema, "", &mut findings);
            for (index, written) in json["keys"].items().iter().enumerate() {
                let Some(entry) = Entry::read(written) else {
                    continue;
                };
                let keyid = keys::keyid(&entry.key);
                if !written["keyid"].is(&keyid) {
                    let message = format!("keys[{index}].keyid must be {keyid}");
                    findings.report(Rule::RegistrySchema, "", message);
                }
                if entries.insert(keyid, entry).is_some() {
                    let message = format!("keys[{index}] repeats an earlier key");
                    findings.report(Rule::RegistrySchema, "", message);
                }
            }
        }
        findings.or_refuse().map(|()| Registry(entries))
    }
}

impl Entry {
    fn read(json: &Json<'_>) -> Option<Self> {
        let publisher = json["publisherId"].text()?;
        let is_compromised = json["revocationReason"].is("key-compromise");
        let has_revocation =
            json["revokedAt"] != Json::Null || json["revocationReason"] != Json::Null;
        Some(Self {
            key: keys::public_key(json["publicKeyPem"].text()?)?,
            publisher: publisher.to_owned(),
            not_before: instant(json["notBefore"].text()?)?,
            not_after: instant(json["notAfter"].text()?)?,
            is_marked_expired: json["status"].is("expired"),
            is_revoked: !is_compromised && (json["status"].is("revoked") || has_revocation),
            is_compromised,
            is_proven: proves(&json["namespaceProof"], publisher).unwrap_or(false),
        })
    }
}

/// Whether a recorded proof is one for this publisher's namespace (§4.3).
fn proves(proof: &Json<'_>, publisher: &str) -> Option<bool> {
    instant(proof["verifiedAt"].text()?)?;
    match proof["method"].text()? {
        "dns-txt" => {
            let record = proof["txtRecord"].text()?;
            let domain = record.strip_prefix(namespace::RECORD_PREFIX)?;
            Some(namespace::domain_grants(domain, publisher))
        }
        "github-oidc" => Some(
            proof["oidcIssuer"].is(namespace::GITHUB)
                && namespace::subject_grants(proof["oidcSubject"].text()?, publisher),
        ),
        _ => None,
    }
}

impl Registry {
    pub(super) fn key(&self, keyid: &str) -> Option<VerifyingKey> {
        self.0.get(keyid).map(|entry| entry.key)
    }

    /// Reports every reason not to trust the key that made `claims`.
    pub(super) fn check_signer(
        &self,
        keyid: &str,
        claims: &Claims,
        now: OffsetDateTime,
        place: &str,
        findings: &mut Findings,
    ) {
        let Some(entry) = self.0.get(keyid) else {
            let message = format!(
                "the signer {keyid} is in no trust registry, so nothing shows that it is {}",
                claims.publisher
            );
            return findings.report(Rule::Registered, place, message);
        };
        let is_valid = (entry.not_before..=entry.not_after).contains(&claims.signed_at)
            && now >= entry.not_before;
        let mut report = |rule, reason| {
            let message = format!("the key {keyid} of {} {reason}", entry.publisher);
            findings.report(rule, place, message);
        };
        if entry.publisher != claims.publisher {
            let reason = "is registered for another publisher than the signed one";
            report(Rule::Binding, reason);
        }
        if !entry.is_proven {
            report(Rule::Proof, "has no proof of its publisher's namespace");
        }
        if entry.is_marked_expired || now > entry.not_after {
            report(Rule::Expiry, "has expired");
        }
        if entry.is_revoked {
            report(Rule::Revocation, "is revoked");
        }
        if entry.is_compromised {
            report(Rule::Compromise, "can never be trusted again");
            let reason = "is compromised, so anyone may have made this signature";
            report(Rule::CompromisedKey, reason);
        }
        if !is_valid {
            let reason = "was used outside the time for which it is valid";
            report(Rule::Validity, reason);
        }
    }
}
