//! Keys that are derived from a name, so that none is committed.

use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{EncodePrivateKey, EncodePublicKey};
use sha2::{Digest, Sha256};

/// The key that signs, unless a case names another.
pub(super) const PUBLISHER: &str = "publisher";

pub(super) fn named(name: &str) -> SigningKey {
    SigningKey::from_bytes(&Sha256::digest(format!("harnesscheck acx fixture {name}")).into())
}

pub(super) fn id(name: &str) -> String {
    let der = named(name)
        .verifying_key()
        .to_public_key_der()
        .expect("the key is valid");
    format!("ed25519:{}", sha256(der.as_bytes()))
}

pub(super) fn public_pem(name: &str) -> String {
    named(name)
        .verifying_key()
        .to_public_key_pem(LineEnding::LF)
        .expect("the key is valid")
}

pub(super) fn private_pem(name: &str) -> String {
    // Without the public half, since OpenSSL reads only that form.
    let key = ed25519_dalek::pkcs8::KeypairBytes {
        secret_key: named(name).to_bytes(),
        public_key: None,
    };
    key.to_pkcs8_pem(LineEnding::LF)
        .expect("the key is valid")
        .to_string()
}

/// In hex.
pub(super) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
