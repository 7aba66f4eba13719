//! Level credentials and namespace proofs, made rightly or in the way that a case says.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::Signer;
use ed25519_dalek::pkcs8::EncodePublicKey;
use flate2::Compression;
use flate2::read::GzEncoder;
use harnesscheck_corpus::lay_over;
use harnesscheck_protocol::acx::{self as wire, NamespaceProof};
use harnesscheck_protocol::dsse::Envelope;
use rsa::traits::PublicKeyParts;
use rsa::{Pkcs1v15Sign, PrivateKey};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::database::Result;
use super::{keys, macros};

/// The least that a Bitstring Status List may hold.
const STATUS_LIST_BYTES: usize = 16 << 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Credential {
    /// With its `proof`, but for the value. Without `evidence`, it gets one signed trajectory.
    json: Value,
    key: String,
    /// Laid over it once it is signed.
    forged: Option<Value>,
}

impl Credential {
    pub(super) fn issue(&self, rom: &str) -> Result<String> {
        let (mut document, key) = (
            macros::fill(&self.json, &[("rom:hex", rom.into())]),
            keys::named(&self.key),
        );
        let fields = document
            .as_object_mut()
            .ok_or("a credential is a mapping")?;
        let trajectory = macros::serialise(
            &json!({"task": "task-1", "passed": true, "romDigest": format!("sha256:{rom}")}),
        )?;
        // §10.2: a sha2-256 multihash, in multibase.
        let multihash = [&[0x12, 0x20], &Sha256::digest(&trajectory)[..]].concat();
        fields.entry("evidence").or_insert(json!([{
            "id": "https://verifier.example.org/evidence/1", "type": ["Evidence"],
            "acx:digestMultibase": format!("u{}", URL_SAFE_NO_PAD.encode(multihash)),
            "acx:dsseEnvelope": Envelope::sign("application/vnd.in-toto+json", trajectory.as_bytes(), &key, keys::id(&self.key)),
        }]));
        if let Some(mut proof) = fields.remove("proof") {
            proof["@context"] = document["@context"].clone();
            let hashes = [
                Sha256::digest(macros::serialise(&proof)?),
                Sha256::digest(macros::serialise(&document)?),
            ];
            proof["proofValue"] = format!(
                "z{}",
                bs58::encode(key.sign(&hashes.concat()).to_bytes()).into_string()
            )
            .into();
            document["proof"] = proof;
        }
        self.forged
            .iter()
            .for_each(|top| lay_over(&mut document, top.clone()));
        Ok(macros::serialise(&document)?)
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Issuers {
    keys: BTreeMap<String, String>,
    /// The indices that are set in each list, by its URL.
    revoked: BTreeMap<String, Vec<usize>>,
}

impl Issuers {
    pub(super) fn resolve(&self) -> Result<wire::Issuers> {
        let mut status_lists = BTreeMap::new();
        for (url, indices) in &self.revoked {
            let (mut bits, mut zipped) = (vec![0_u8; STATUS_LIST_BYTES], Vec::new());
            for index in indices {
                *bits
                    .get_mut(index / 8)
                    .ok_or("a status list is not so long")? |= 0x80 >> (index % 8);
            }
            GzEncoder::new(&bits[..], Compression::fast()).read_to_end(&mut zipped)?;
            status_lists.insert(url.clone(), format!("u{}", URL_SAFE_NO_PAD.encode(zipped)));
        }
        Ok(wire::Issuers {
            keys: self.keys.clone(),
            status_lists,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Proof {
    Dns {
        domain: String,
        /// The key that signs, and what it signs if that is not the challenge.
        key: String,
        signs: Option<String>,
        /// The names of the keys that are published at each name.
        records: BTreeMap<String, Vec<String>>,
    },
    Oidc {
        header: Value,
        claims: Value,
        /// Laid over the claims once they are signed.
        forged: Option<Value>,
    },
}

impl Proof {
    pub(super) fn make(&self) -> Result<NamespaceProof> {
        Ok(match self {
            Self::Dns {
                domain,
                key,
                signs,
                records,
            } => {
                let challenge = harnesscheck_world::random_hex()?;
                let published = |name: &String| {
                    keys::named(name)
                        .verifying_key()
                        .to_public_key_der()
                        .map(|der| STANDARD.encode(der.as_bytes()))
                };
                let records = records.iter().map(|(at, names)| {
                    Ok((
                        at.clone(),
                        names
                            .iter()
                            .map(published)
                            .collect::<std::result::Result<_, _>>()?,
                    ))
                });
                NamespaceProof::DnsTxt {
                    signature: STANDARD.encode(
                        keys::named(key)
                            .sign(signs.as_ref().unwrap_or(&challenge).as_bytes())
                            .to_bytes(),
                    ),
                    records: records.collect::<Result<_>>()?,
                    domain: domain.clone(),
                    challenge,
                }
            }
            Self::Oidc {
                header,
                claims,
                forged,
            } => {
                static GITHUB: LazyLock<rsa::Result<PrivateKey>> = LazyLock::new(|| {
                    PrivateKey::new(&mut rsa::rand_core::UnwrapErr(getrandom::SysRng), 2048)
                });
                let key = GITHUB.as_ref().map_err(ToString::to_string)?;
                let message = |claims: &Value| {
                    [header, claims]
                        .map(|part| URL_SAFE_NO_PAD.encode(part.to_string()))
                        .join(".")
                };
                let signature = match header["alg"] == "none" {
                    true => Vec::new(),
                    false => key
                        .sign(
                            Pkcs1v15Sign::new::<Sha256>(),
                            &Sha256::digest(message(claims)),
                        )
                        .map_err(|cause| cause.to_string())?,
                };
                let mut claims = claims.clone();
                forged
                    .iter()
                    .for_each(|top| lay_over(&mut claims, top.clone()));
                let [n, e] =
                    [key.n_bytes(), key.e_bytes()].map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
                NamespaceProof::GithubOidc {
                    token: format!("{}.{}", message(&claims), URL_SAFE_NO_PAD.encode(signature)),
                    audience: "registry.example.org".into(),
                    keys: json!({"keys": [{"kty": "RSA", "alg": "RS256", "use": "sig", "kid": "github-1", "n": n, "e": e}]}),
                }
            }
        })
    }
}

/// Whether the publisher's key made the card's first JWS. A2A leaves out fields at their default; either form will do.
pub(super) fn is_signed_card(card: &Value) -> Option<()> {
    fn drop_defaults(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, it| {
                    !(key == "required" && *it == false || key == "examples" && *it == json!([]))
                });
                fields
                    .iter_mut()
                    .filter(|(key, _)| *key != "params")
                    .for_each(|(_, it)| drop_defaults(it));
            }
            Value::Array(items) => items.iter_mut().for_each(drop_defaults),
            _ => {}
        }
    }
    let mut whole = card.clone();
    let jws = whole.as_object_mut()?.remove("signatures")?;
    let signature = ed25519_dalek::Signature::from_slice(
        &URL_SAFE_NO_PAD.decode(jws[0]["signature"].as_str()?).ok()?,
    )
    .ok()?;
    let mut lean = whole.clone();
    drop_defaults(&mut lean);
    [whole, lean].iter().find_map(|payload| {
        let message = format!(
            "{}.{}",
            jws[0]["protected"].as_str()?,
            URL_SAFE_NO_PAD.encode(serde_json_canonicalizer::to_vec(payload).ok()?)
        );
        keys::named(keys::PUBLISHER)
            .verifying_key()
            .verify_strict(message.as_bytes(), &signature)
            .ok()
    })
}
