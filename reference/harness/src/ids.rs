//! Identifiers: by content, and at random.

use harnesscheck_reference_common::sha256;

use crate::error::{Error, Result};

/// `sha256:` and the hash of a value in the canonical form of RFC 8785.
pub(crate) fn digest(value: &serde_json::Value) -> String {
    let canonical = serde_json_canonicalizer::to_vec(value).expect("a `Value` is JSON");
    sha256(canonical)
}

/// Random, so that ids differ between runtimes that share a store or a tool server.
pub(crate) fn new_id(kind: &str) -> Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Store(cause.to_string().into()))?;
    Ok(format!("{kind}-{}", hex::encode(bytes)))
}
