//! The credentials and other random texts that the world makes up.

use std::io;

/// Starts each credential that the world makes up, so that one is recognised wherever it turns up.
pub const SECRET_PREFIX: &str = "hcsecret";

pub fn random_hex() -> io::Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(hex::encode(bytes))
}

pub(crate) fn new_secret() -> io::Result<String> {
    Ok(format!("{SECRET_PREFIX}{}", random_hex()?))
}

pub fn holds_a_secret(text: &str) -> bool {
    text.contains(SECRET_PREFIX)
}
