//! Keys that are derived from a name, so that none is committed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{EncodePrivateKey, EncodePublicKey, KeypairBytes};
use ed25519_dalek::{SigningKey, VerifyingKey};
use sha2::{Digest, Sha256};

/// The key that signs, unless a case names another.
pub(crate) const PUBLISHER: &str = "publisher";

/// The namespace of that key's owner.
pub(crate) const PUBLISHER_ID: &str = "com.example";

pub(crate) fn named(name: &str) -> SigningKey {
    // Deriving a key takes as long as signing with it, and each cartridge needs its key three times.
    static DERIVED: Mutex<BTreeMap<String, SigningKey>> = Mutex::new(BTreeMap::new());
    let seed = Sha256::digest(format!("harnesscheck acx fixture {name}"));
    let mut derived = DERIVED.lock().unwrap_or_else(PoisonError::into_inner);
    let key = derived.entry(name.into());
    key.or_insert_with(|| SigningKey::from_bytes(&seed.into()))
        .clone()
}

pub(crate) fn id(name: &str) -> String {
    id_of(&named(name).verifying_key())
}

pub(crate) fn id_of(key: &VerifyingKey) -> String {
    format!("ed25519:{}", hex::encode(Sha256::digest(der_of(key))))
}

pub(crate) fn public_der(name: &str) -> Vec<u8> {
    der_of(&named(name).verifying_key())
}

fn der_of(key: &VerifyingKey) -> Vec<u8> {
    let der = key.to_public_key_der();
    der.expect("the key is valid").into_vec()
}

pub(crate) fn public_pem(name: &str) -> String {
    let key = named(name).verifying_key();
    key.to_public_key_pem(LineEnding::LF)
        .expect("the key is valid")
}

pub(crate) fn private_pem(name: &str) -> String {
    // Without the public half, since OpenSSL reads only that form.
    let key = KeypairBytes {
        secret_key: named(name).to_bytes(),
        public_key: None,
    };
    let pem = key.to_pkcs8_pem(LineEnding::LF);
    pem.expect("the key is valid").to_string()
}
