//! Ed25519 keys and signatures, as §4.2 writes them.

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePublicKey};
use ed25519_dalek::{Signature, SigningKey, VerifyingKey};

use crate::digest::Digest;
use crate::json::Json;

pub(crate) fn keyid(key: &VerifyingKey) -> String {
    let der = key
        .to_public_key_der()
        .expect("an Ed25519 key has one encoding");
    format!("ed25519:{}", Digest::of(der.as_bytes()).hex())
}

pub(crate) fn public_key(pem: &str) -> Option<VerifyingKey> {
    VerifyingKey::from_public_key_pem(pem.trim()).ok()
}

/// Either alphabet, padded or not.
pub(crate) fn decode(text: &str) -> Option<Vec<u8>> {
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let alphabet = if text.contains(['-', '_']) {
        URL_SAFE
    } else {
        STANDARD
    };
    GeneralPurpose::new(&alphabet, config).decode(text).ok()
}

/// DSSE's pre-authentication encoding.
pub(crate) fn pae(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    let lengths = (payload_type.len(), payload.len());
    let mut message = format!("DSSEv1 {} {payload_type} {} ", lengths.0, lengths.1).into_bytes();
    message.extend(payload);
    message
}

pub(crate) fn verifies(key: &VerifyingKey, message: &[u8], base64: &Json<'_>) -> bool {
    let signature = base64
        .text()
        .and_then(decode)
        .and_then(|bytes| Signature::from_slice(&bytes).ok());
    signature.is_some_and(|signature| key.verify_strict(message, &signature).is_ok())
}

pub(crate) fn private_key(pem: &str) -> std::io::Result<SigningKey> {
    SigningKey::from_pkcs8_pem(pem.trim())
        .map_err(|_| std::io::Error::other("the signing key is no Ed25519 key in PKCS#8 PEM"))
}
