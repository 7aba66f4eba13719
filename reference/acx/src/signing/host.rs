//! What a host knows, and how far it trusts a signer (§4.5).

use ed25519_dalek::VerifyingKey;
use harnesscheck_protocol::acx::{Issuers, Trust};
use time::OffsetDateTime;

use super::keys::keyid;
use super::registry::Registry;
use super::statement::Claims;
use crate::finding::Findings;
use crate::rule::{Category, Rule};

/// What trust depends on besides the cartridge.
#[derive(Debug)]
pub struct Host {
    pub registry: Registry,
    pub now: OffsetDateTime,
    /// The `keyid` of this instance's own key.
    pub local_keyid: Option<String>,
    /// Who may attest a level.
    pub issuers: Issuers,
}

impl Host {
    /// The verdict on a signature that verifies.
    pub(crate) fn trust_in(
        &self,
        signer: &VerifyingKey,
        claims: &Claims,
        place: &str,
        findings: &mut Findings,
    ) -> Trust {
        let (keyid, mut doubts) = (keyid(signer), findings.fork());
        self.registry
            .check_signer(&keyid, claims, self.now, place, &mut doubts);
        let trust = if doubts.any(Category::Downgrade) || doubts.has(Rule::Validity) {
            Trust::Portable
        } else if self.local_keyid.as_ref() == Some(&keyid) {
            Trust::Local
        } else {
            Trust::Trusted
        };
        findings.append(doubts);
        trust
    }
}

/// A host that knows nobody, at the present time.
impl Default for Host {
    fn default() -> Self {
        Self {
            registry: Registry::default(),
            now: OffsetDateTime::now_utc(),
            local_keyid: None,
            issuers: Issuers::default(),
        }
    }
}
