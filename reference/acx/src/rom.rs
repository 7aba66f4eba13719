//! The ROM integrity manifest (§3.3), and its comparison with what the tables really hold.

use std::fmt::Write;

use foldhash::HashMap;
use serde_json::json;
use sha2::{Digest as _, Sha256};

use crate::container::Container;
use crate::container::meta::{self, UNSIGNED};
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json;
use crate::rule::Rule;

/// The values of `objects.kind`, in the order in which they sort.
const KINDS: [&str; 5] = ["attestation", "cartridge", "memory", "skill", "sqlar"];
const RAW: &str = "raw";
const JCS: &str = "jcs-rfc8785";

/// One unit of the ROM zone. Rust orders strings by code point, as §3.3 does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Object {
    pub(crate) kind: &'static str,
    pub(crate) source_ref: String,
    pub(crate) oid: Digest,
    pub(crate) canon: &'static str,
    pub(crate) size: usize,
}

impl Object {
    pub(crate) fn file(name: &str, (oid, size): (Digest, usize)) -> Self {
        Self {
            kind: "sqlar",
            source_ref: name.to_owned(),
            oid,
            canon: RAW,
            size,
        }
    }

    pub(crate) fn record(id: &str, payload: &str) -> Self {
        Self::json("memory", ["memory:", id].concat(), payload)
    }

    pub(crate) fn capability(id: &str, json: &str) -> Self {
        Self::json("cartridge", format!("capability:{id}"), json)
    }

    /// The key is hashed with its value, and the size is that of the value alone.
    pub(crate) fn meta(key: &str, value: &str) -> Self {
        let hashed = json::canonical(&json!({"key": key, "value": value}));
        Self {
            size: value.len(),
            ..Self::json("cartridge", meta::place(key), &hashed)
        }
    }

    fn json(kind: &'static str, source_ref: String, text: &str) -> Self {
        Self {
            kind,
            source_ref,
            oid: Digest::of(text),
            canon: JCS,
            size: text.len(),
        }
    }
}

pub(crate) struct Manifest {
    pub(crate) objects: Vec<Object>,
    pub(crate) hash: Digest,
    /// The predicate's `checksumHash`.
    pub(crate) checksum: Digest,
}

impl Manifest {
    pub(crate) fn new(mut objects: Vec<Object>) -> Self {
        let mut line = String::new();
        objects.sort_unstable_by(|one, other| {
            (one.oid, &one.source_ref).cmp(&(other.oid, &other.source_ref))
        });
        let mut checksum = Sha256::new();
        for (index, object) in objects.iter().enumerate() {
            line.clear();
            line.push_str(if index == 0 { "sha256:" } else { "\nsha256:" });
            object.oid.write_hex(&mut line);
            line.extend(["  ", &object.source_ref]);
            checksum.update(&line);
        }

        // The first two letters tell the kinds apart, and are much quicker to compare than the words.
        let rank = |object: &Object| object.kind.as_bytes().first_chunk::<2>().copied();
        objects.sort_unstable_by(|one, other| {
            let place = || one.source_ref.cmp(&other.source_ref);
            rank(one)
                .cmp(&rank(other))
                .then_with(place)
                .then_with(|| one.cmp(other))
        });
        let mut hash = Sha256::new_with_prefix("[");
        for (index, object) in objects.iter().enumerate() {
            line.clear();
            line.extend((index > 0).then_some(','));
            line.extend([r#"{"canon":""#, object.canon, r#"","oid":"sha256:"#]);
            object.oid.write_hex(&mut line);
            line.push_str(r#"","sourceRef":"#);
            json::write_text(&object.source_ref, &mut line);
            write!(line, r#","sz":{}}}"#, object.size).expect("a string takes any text");
            hash.update(&line);
        }
        Self {
            objects,
            hash: hash.chain_update("]").into(),
            checksum: checksum.into(),
        }
    }

    /// The manifest as the `objects` table has it.
    pub(crate) fn read(container: &Container, findings: &mut Findings) -> Self {
        let mut objects = Vec::new();
        let columns = "zone, kind, source_ref, oid, canon, sz";
        container.scan("objects", columns, findings, |row, findings| {
            let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
            let (zone, kind, source_ref, canon) = (text(0)?, text(1)?, text(2)?, text(4)?);
            let parts = (
                KINDS.into_iter().find(|known| *known == kind),
                Digest::from_oid(text(3)?),
                [RAW, JCS].into_iter().find(|known| *known == canon),
                usize::try_from(row.get::<_, i64>(5)?),
            );
            match (zone, parts) {
                ("save", _) => {}
                ("rom", (Some(kind), Some(oid), Some(canon), Ok(size))) => objects.push(Object {
                    kind,
                    source_ref: source_ref.to_owned(),
                    oid,
                    canon,
                    size,
                }),
                _ => {
                    let message = "its row of `objects` is malformed";
                    findings.report(Rule::ObjectRow, source_ref, message);
                }
            }
            Ok(())
        });
        Self::new(objects)
    }

    /// Compares it with the ROM zone as it is, and gives the hash of that.
    pub(crate) fn compare(&self, mut live: Vec<Object>, findings: &mut Findings) -> Digest {
        let positions = self.objects.iter().enumerate();
        let mut unseen: HashMap<&str, usize> = positions
            .map(|(at, object)| (&*object.source_ref, at))
            .collect();
        if unseen.len() < self.objects.len() {
            findings.report(Rule::ObjectRow, "objects", "it lists one object twice");
        }
        let (mut is_same, mut unsigned) = (true, Vec::new());
        live.retain_mut(|object| {
            let place = &*object.source_ref;
            let Some(listed) = unseen.remove(place).map(|at| &self.objects[at]) else {
                let key = place.strip_prefix("cartridge:");
                let known = UNSIGNED.iter().find(|(known, _)| key == Some(known));
                unsigned.extend(known.map(|(key, _)| *key));
                // The hash cannot be among what it hashes, and the other key is of the SAVE zone.
                let is_outside = known.is_some()
                    || matches!(key, Some(meta::MANIFEST_HASH | meta::SAVE_FINGERPRINT));
                if !is_outside {
                    is_same = false;
                    let message = "it is in the ROM zone, but the manifest does not list it";
                    findings.report(Rule::Listed, place, message);
                }
                return !is_outside;
            };
            if (object.kind, listed.kind) == ("sqlar", "skill") {
                object.kind = listed.kind;
            }
            is_same &= object == listed;
            if object.oid != listed.oid {
                let message = format!(
                    "it hashes to {}, but the manifest has {}",
                    object.oid, listed.oid
                );
                findings.report(Rule::LiveBytes, place, message);
            } else if object != listed {
                let (kind, canon, size) = (object.kind, object.canon, object.size);
                let message = format!(
                    "its row of `objects` must have the kind {kind}, canon {canon} and sz {size}"
                );
                findings.report(Rule::ObjectRow, &listed.source_ref, message);
            }
            true
        });
        let is_missing =
            |object: &&Object| !unseen.is_empty() && unseen.contains_key(&*object.source_ref);
        for missing in self.objects.iter().filter(is_missing) {
            is_same = false;
            let message = "it is in the manifest, but is not in the ROM zone or cannot be read";
            findings.report(Rule::ObjectExists, &missing.source_ref, message);
        }
        if !unsigned.is_empty() {
            let message = format!("these keys are not signed: {}", unsigned.join(", "));
            findings.report(Rule::UnsignedKeys, "cartridge", message);
        }
        if is_same {
            self.hash
        } else {
            Self::new(live).hash
        }
    }
}
