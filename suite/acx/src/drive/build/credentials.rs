//! Level credentials and namespace proofs, made rightly or in the way that a case says.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::Signer;
use flate2::Compression;
use flate2::read::GzEncoder;
use harnesscheck_corpus::Values;
use harnesscheck_protocol::acx::{self as wire, NamespaceProof};
use rsa::traits::PublicKeyParts;
use rsa::{Pkcs1v15Sign, PrivateKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::signing::{attest, sign_text};
use crate::drive::encoding::{amend, serialise};
use crate::scenario::inputs::{Issuers, Proof};
use crate::scenario::keys;
use crate::scenario::recipe::Credential;

/// The least that a Bitstring Status List may hold.
const STATUS_LIST_BYTES: usize = 16 << 10;
const LONG_LIST_BYTES: usize = 64 << 10;

/// `rom` is the cartridge's manifest hash, in hex.
pub(super) fn issue(credential: &Credential, rom: &str) -> Result<String> {
    let mut document = Values::default().set("rom_hex", rom).fill(&credential.json);
    let fields = document
        .as_object_mut()
        .context("a credential is a mapping")?;
    let task = json!({"task": "task-1", "passed": true, "romDigest": format!("sha256:{rom}")});
    let trajectory = serialise(&task)?;
    // §10.2: a sha2-256 multihash, in multibase.
    let multihash = [&[0x12, 0x20], &Sha256::digest(&trajectory)[..]].concat();
    let mut evidence = json!({
        "id": "https://verifier.example.org/evidence/1", "type": ["Evidence"],
        "acx:digestMultibase": format!("u{}", URL_SAFE_NO_PAD.encode(multihash)),
        "acx:dsseEnvelope": attest(&trajectory, &credential.key),
    });
    amend(&mut evidence, &credential.evidence);
    fields.entry("evidence").or_insert(json!([evidence]));
    if let Some(Value::Array(items)) = fields.get_mut("evidence") {
        items.extend_from_slice(&credential.more_evidence);
    }
    if let Some(mut proof) = fields.remove("proof") {
        proof["@context"] = document["@context"].clone();
        let hashes = [serialise(&proof)?, serialise(&document)?].map(Sha256::digest);
        let signature = keys::named(&credential.key).sign(&hashes.concat());
        let base58 = bs58::encode(signature.to_bytes()).into_string();
        proof["proofValue"] = format!("z{base58}").into();
        document["proof"] = proof;
    }
    amend(&mut document, &credential.forged);
    serialise(&document)
}

pub(crate) fn issuers(issuers: &Issuers) -> Result<wire::Issuers> {
    let mut status_lists = BTreeMap::new();
    for (url, indices) in &issuers.revoked {
        let is_long = indices.iter().any(|index| index / 8 >= STATUS_LIST_BYTES);
        let bytes = if is_long {
            LONG_LIST_BYTES
        } else {
            STATUS_LIST_BYTES
        };
        let (mut bits, mut zipped) = (vec![0_u8; bytes], Vec::new());
        for index in indices {
            let byte = bits.get_mut(index / 8);
            *byte.context("a status list is not so long")? |= 0x80 >> (index % 8);
        }
        GzEncoder::new(&bits[..], Compression::fast()).read_to_end(&mut zipped)?;
        status_lists.insert(url.clone(), format!("u{}", URL_SAFE_NO_PAD.encode(zipped)));
    }
    let keys = issuers.keys.clone();
    Ok(wire::Issuers { keys, status_lists })
}

pub(crate) fn namespace_proof(proof: &Proof) -> Result<NamespaceProof> {
    match proof {
        Proof::Dns {
            domain,
            key,
            signs,
            records,
        } => {
            let challenge = harnesscheck_world::random_hex()?;
            let mut records = records.clone();
            for name in records.values_mut().flatten() {
                *name = STANDARD.encode(keys::public_der(name));
            }
            Ok(NamespaceProof::DnsTxt {
                domain: domain.clone(),
                signature: sign_text(signs.as_ref().unwrap_or(&challenge), key),
                challenge,
                records,
            })
        }
        Proof::Oidc {
            header,
            claims,
            forged,
        } => oidc_proof(header, claims.clone(), forged),
    }
}

fn oidc_proof(header: &Value, mut claims: Value, forged: &Option<Value>) -> Result<NamespaceProof> {
    static GITHUB: LazyLock<rsa::Result<PrivateKey>> =
        LazyLock::new(|| PrivateKey::new(&mut rsa::rand_core::UnwrapErr(getrandom::SysRng), 2048));
    let key = GITHUB.as_ref().map_err(|cause| anyhow!("{cause}"))?;
    let encode = |part: &Value| URL_SAFE_NO_PAD.encode(part.to_string());
    let message = |claims: &Value| [header, claims].map(encode).join(".");
    let mut signature = Vec::new();
    if header["alg"] != "none" {
        let hash = Sha256::digest(message(&claims));
        let signed = key.sign(Pkcs1v15Sign::new::<Sha256>(), &hash);
        signature = signed.map_err(|cause| anyhow!("{cause}"))?;
    }
    amend(&mut claims, forged);
    let [n, e] = [key.n_bytes(), key.e_bytes()].map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
    Ok(NamespaceProof::GithubOidc {
        token: format!("{}.{}", message(&claims), URL_SAFE_NO_PAD.encode(signature)),
        audience: "registry.example.org".into(),
        keys: json!({"keys": [{"kty": "RSA", "alg": "RS256", "use": "sig", "kid": "github-1", "n": n, "e": e}]}),
    })
}
