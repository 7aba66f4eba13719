//! The engine `local-hash-128` (§7.7).

use harnesscheck_protocol::acx::Record;
use sha1::{Digest, Sha1};

pub(crate) const ENGINE: &str = "local-hash-128";
pub(crate) const DIMENSION: usize = 128;

/// A record with no token gives all zeros, which have no direction to normalise.
pub(crate) fn embed(record: &Record) -> [f32; DIMENSION] {
    let text = format!("{}\n\n{}", record.title, record.summary).to_lowercase();
    let mut sums = [0.0_f64; DIMENSION];
    let tokens = text.split(|c: char| !c.is_ascii_alphanumeric());
    for token in tokens.filter(|token| !token.is_empty()) {
        let hash = Sha1::digest(token);
        let word = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        sums[word as usize % DIMENSION] += if hash[4] & 1 == 1 { 1.0 } else { -1.0 };
    }
    let squares: f64 = sums.iter().map(|sum| sum * sum).sum();
    let norm = squares.sqrt().max(1.0);
    sums.map(|sum| (sum / norm) as f32)
}
