//! Whether the evidence of a level credential is content-addressed and signed (§10.2).

use crate::digest::Digest;
use crate::json::Json;
use crate::rule::Rule;
use crate::signing::keys;

/// The multihash code of sha2-256, and the length of its digest.
const SHA2_256: [u8; 2] = [0x12, 0x20];

/// Some bases decode in quadratic time. In base 2, the longest, a SHA-256 has 273 characters.
const MAX_DIGEST_BYTES: usize = 300;

/// The rule that an item of `evidence` breaks, and how.
pub(crate) fn problem_in(evidence: &Json<'_>) -> Option<(Rule, &'static str)> {
    let Some(digest) = evidence["acx:digestMultibase"].text().and_then(read_digest) else {
        let problem = "has no acx:digestMultibase that is a SHA-256 multihash";
        return Some((Rule::EvidenceDigest, problem));
    };
    match &evidence["acx:dsseEnvelope"] {
        Json::Null => Some((Rule::NoEnvelope, "has no acx:dsseEnvelope")),
        // A link is not fetched. The issuer's proof covers it, with its digest.
        Json::Text(_) => None,
        // The text does not say whose key signs a trajectory, so the signature cannot be verified.
        envelope if envelope["signatures"].items().is_empty() => {
            Some((Rule::EvidenceDigest, "has an envelope with no signature"))
        }
        envelope => {
            let trajectory = envelope["payload"].text().and_then(keys::decode);
            let problem =
                "has an acx:digestMultibase that is not the digest of its envelope's payload";
            (trajectory.map(Digest::of) != Some(digest)).then_some((Rule::EvidenceDigest, problem))
        }
    }
}

/// A multihash in any multibase, as the text has it, or `sha256:HEX`, as published credentials do.
fn read_digest(text: &str) -> Option<Digest> {
    Digest::from_oid(text).or_else(|| {
        let text = Some(text).filter(|text| text.len() <= MAX_DIGEST_BYTES)?;
        let (_, multihash) = multibase::decode(text).ok()?;
        Digest::from_bytes(multihash.strip_prefix(&SHA2_256)?)
    })
}
