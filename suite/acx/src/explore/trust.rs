//! A generated trust registry, and the verdicts that §4.4 and §4.5 allow under it.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value, json};

/// Values of `notAfter`, each with whether it has passed at the default `now`, 2025-07-01T00:00:00Z.
const ENDS: &[(&str, bool)] = &[
    ("2026-01-01T00:00:00Z", false),
    ("2025-07-01T00:00:00Z", false),
    ("2025-07-01T00:00:00.001Z", false),
    ("2025-06-30T20:00:00-05:00", false),
    ("2025-06-30T23:59:59.500Z", true),
    ("2025-07-01T01:00:00+02:00", true),
];

/// Values of `revokedAt`, each with whether it is after the signing, at 2025-06-01T00:00:00Z.
const REVOCATIONS: &[(&str, bool)] = &[
    ("2025-05-01T00:00:00Z", false),
    ("2025-06-01T00:00:00Z", false),
    ("2025-06-01T01:00:00+02:00", false),
    ("2025-06-15T00:00:00Z", true),
];

#[derive(Debug, Clone)]
pub(super) struct Keys {
    /// The entries of other keys of the same publisher.
    others: Vec<Entry>,
    /// The signer's entry, and its place among those.
    signer: Option<(Entry, Index)>,
    /// Whether the signer's key has a successor.
    is_rotated: bool,
    local: Option<&'static str>,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    end: (&'static str, bool),
    is_marked_expired: bool,
    revocation: Option<(&'static str, bool)>,
}

pub(super) fn keys() -> impl Strategy<Value = Keys> {
    let entry = || {
        let revocation = option::weighted(0.2, select(REVOCATIONS));
        (select(ENDS), prop::bool::weighted(0.1), revocation).prop_map(
            |(end, is_marked_expired, revocation)| Entry {
                end,
                is_marked_expired,
                revocation,
            },
        )
    };
    let signer = option::weighted(0.85, (entry(), any::<Index>()));
    let local = select(&[None, Some("publisher"), Some("other-0")][..]);
    (vec(entry(), 0..5), signer, prop::bool::weighted(0.2), local).prop_map(
        |(others, signer, is_rotated, local)| Keys {
            others,
            signer,
            is_rotated,
            local,
        },
    )
}

impl Entry {
    fn write(self, key: &str) -> Value {
        let mut entry = json!({
            "base": "entry",
            "keyid": format!("{{{{ keyid('{key}') }}}}"),
            "publicKeyPem": format!("{{{{ public_key('{key}') }}}}"),
            "notAfter": self.end.0,
        });
        if let Some((time, _)) = self.revocation {
            entry["status"] = json!("revoked");
            (entry["revokedAt"], entry["revocationReason"]) = (json!(time), json!("retired"));
        } else if self.is_marked_expired {
            entry["status"] = json!("expired");
        }
        entry
    }
}

impl Keys {
    /// The label of the signer's entry, which sorts just before that of another.
    fn label(&self) -> Option<String> {
        let (_, place) = self.signer?;
        Some(place.index(self.others.len() + 1).to_string())
    }

    /// The keys `registry` and `local_key` of a case.
    pub(super) fn write(&self) -> Value {
        let mut list = Map::new();
        for (number, entry) in self.others.iter().enumerate() {
            list.insert(
                format!("{number}-other"),
                entry.write(&format!("other-{number}")),
            );
        }
        if let (Some((entry, _)), Some(label)) = (self.signer, self.label()) {
            let mut own = entry.write("publisher");
            if self.is_rotated {
                let next = Entry {
                    end: ENDS[0],
                    is_marked_expired: false,
                    revocation: None,
                };
                let mut next = next.write("next");
                (own["rotatedTo"], next["rotatedFrom"]) =
                    (next["keyid"].clone(), own["keyid"].clone());
                list.insert("next".into(), next);
            }
            list.insert(label, own);
        }
        let mut keys = json!({});
        if !list.is_empty() {
            keys["registry"] =
                json!({"schemaVersion": "acx.trust-registry/1", "keys": {"$list": list}});
        }
        self.local.inspect(|name| keys["local_key"] = json!(name));
        keys
    }

    /// The verdicts that a sound signature may get, and the clause that decides.
    pub(super) fn verdicts(&self) -> (Vec<&'static str>, &'static str) {
        let Some((entry, _)) = self.signer else {
            return (vec!["portable"], "acx/4.5/portable");
        };
        let (best, clause) = match self.local {
            Some("publisher") => ("local", "acx/4.5/local"),
            _ => ("trusted", "acx/4.5/trusted"),
        };
        let has_expired = entry.end.1 || (entry.is_marked_expired && entry.revocation.is_none());
        match entry.revocation {
            Some((_, false)) => (vec!["portable"], "acx/4.4/revocation"),
            _ if has_expired && !self.is_rotated => (vec!["portable"], "acx/4.4/expiry"),
            Some((_, true)) => (vec![best, "portable"], "acx/4.4/revocation"),
            None if has_expired => (vec![best, "portable"], "acx/4.4/rotation"),
            None if self.is_rotated => (vec![best], "acx/4.4/rotation"),
            None => (vec![best], clause),
        }
    }

    /// One edit of the signer's entry after which nothing may trust it, and the clause that says so.
    pub(super) fn doubt(&self, which: Index) -> Option<(Value, &'static str)> {
        let proof =
            |domain| json!({"namespaceProof": {"txtRecord": format!("_acx-challenge.{domain}")}});
        let of = |publisher: &str, domain| {
            let mut entry = proof(domain);
            entry["publisherId"] = json!(publisher);
            (entry, "acx/4.3/publisher-and-key")
        };
        let compromise = json!({
            "status": "revoked", "revokedAt": "2025-06-15T00:00:00Z", "revocationReason": "key-compromise",
        });
        let doubts = [
            (compromise, "acx/4.4/compromise"),
            of("com.exam", "exam.com"),
            of("com.examples", "examples.com"),
            of("com.example.team", "team.example.com"),
            of("org.example", "example.org"),
            (
                json!({"namespaceProof": "$absent"}),
                "acx/4.3/namespace-proof",
            ),
            (proof("ample.com"), "acx/4.3/namespace-proof"),
            (proof("team.example.com"), "acx/4.3/namespace-proof"),
            (proof("example.com.example.net"), "acx/4.3/namespace-proof"),
        ];
        let (entry, clause) = which.get(&doubts);
        Some((
            json!({"registry": {"keys": {"$list": {self.label()?: entry}}}}),
            clause,
        ))
    }
}
