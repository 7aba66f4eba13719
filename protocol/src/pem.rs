//! Ed25519 keys from PEM, as OpenSSL reads it: other text and other blocks may stand around the key.

use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey};
use ed25519_dalek::{SigningKey, VerifyingKey};

/// The key in the first `PRIVATE KEY` block, which is PKCS#8.
pub fn signing_key(text: &str) -> Option<SigningKey> {
    SigningKey::from_pkcs8_der(&block(text, "PRIVATE KEY")?).ok()
}

/// The key in the first `PUBLIC KEY` block, which is SPKI.
pub fn verifying_key(text: &str) -> Option<VerifyingKey> {
    VerifyingKey::from_public_key_der(&block(text, "PUBLIC KEY")?).ok()
}

fn block(text: &str, label: &str) -> Option<Vec<u8>> {
    let mut blocks = pem::parse_many(text).ok()?.into_iter();
    Some(blocks.find(|block| block.tag() == label)?.into_contents())
}
