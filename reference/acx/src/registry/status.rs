//! The advisory status ledger (§17.5).

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::Coordinate;
use crate::exchange::discovery::{ARTIFACT_TYPE, HTTPS, ID, PUBLISHER, VERSION};
use crate::finding::Findings;
use crate::json::{self, Json};
use crate::rule::Rule;
use crate::shape::Shape::{self, Closed, List, OneOf, Sized};
use crate::shape::{OID, TIME};

const FILE: &str = "status.json";

const LEDGER: Shape = Closed(&[
    ("schemaVersion", OneOf(&["acx.registry-status/1"])),
    ("updatedAt", TIME),
    ("entries", List(0, &ENTRY)),
]);

const ENTRY: Shape = Closed(&[
    ("artifact", IDENTITY),
    ("status", OneOf(&["deprecated", "withdrawn", "superseded"])),
    ("reason", Sized(10, 1000)),
    ("recordedAt", TIME),
    ("successor?", IDENTITY),
    ("advisory?", HTTPS),
]);

const IDENTITY: Shape = Closed(&[
    ("artifactType", ARTIFACT_TYPE),
    ("publisherId", PUBLISHER),
    ("id", ID),
    ("version", VERSION),
    ("digest", OID),
]);

/// A registry with no such file has an empty one.
#[derive(Default)]
pub(super) struct Ledger {
    pub(super) updated_at: Option<String>,
    entries: BTreeMap<Coordinate, Value>,
}

impl Ledger {
    pub(super) fn read(folder: &Path, findings: &mut Findings) -> Self {
        let (path, mut ledger) = (folder.join(FILE), Self::default());
        let unreadable =
            |cause| findings.report(Rule::Ledger, FILE, format!("it cannot be read: {cause}"));
        let bytes = path
            .symlink_metadata()
            .ok()
            .and_then(|_| json::read_file(&path).map_err(unreadable).ok());
        let Some(json) = bytes
            .as_ref()
            .and_then(|bytes| Json::read(bytes, FILE, findings))
        else {
            return ledger;
        };
        LEDGER.check(&json, Rule::Ledger, FILE, findings);
        ledger.updated_at = json["updatedAt"].text().map(String::from);
        for (place, entry) in json["entries"].items().iter().enumerate() {
            if entry["status"].is("superseded") && entry.get("successor").is_none() {
                findings.report(
                    Rule::Ledger,
                    FILE,
                    format!("entries[{place}] is superseded, so it needs a successor"),
                );
            }
            let artifact = &entry["artifact"];
            let coordinate = Coordinate::read(
                artifact["artifactType"].text().unwrap_or_default(),
                artifact,
            );
            if ENTRY.fits(entry)
                && ledger
                    .entries
                    .insert(coordinate, entry.to_value())
                    .is_some()
            {
                findings.report(
                    Rule::LedgerRepeat,
                    FILE,
                    format!("entries[{place}] is about the same artifact as an earlier one"),
                );
            }
        }
        ledger
    }

    /// As the index has it.
    pub(super) fn status_of(&self, coordinate: &Coordinate) -> Value {
        let entry = self.entries.get(coordinate).unwrap_or(&Value::Null);
        json!({
            "status": entry["status"].as_str().unwrap_or("active"),
            "reason": entry["reason"], "recordedAt": entry["recordedAt"], "successor": entry["successor"], "advisory": entry["advisory"],
        })
    }
}
