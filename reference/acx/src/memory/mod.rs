//! Memory records and their two tiers (§7.1).

pub(crate) mod embedding;
pub(crate) mod fingerprint;
mod flat;
pub(crate) mod merge;

use std::collections::HashSet;
use std::ops::Index;

use flat::FlatRecord;
use harnesscheck_protocol::acx::Record;
use serde_json::json;

use crate::batches;
use crate::container::Container;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::forms::is_codebase_fingerprint;
use crate::json::Json;
use crate::rom::Object;
use crate::rule::Rule;
use crate::schema::Schema::{self, Any, Bool, Closed, Nullable, Number, OneOf, Text};
use crate::schema::{FILLED, NUMBER, TEXTS, TIME};
use crate::scrub::{self, Scope};

/// The labels that replace a repository's own at the export boundary (§7.4).
pub(crate) const TRANSFERABLE_LABEL: &str = "portable-core";
pub(crate) const FIELD_LEARNED_LABEL: &str = "field-learned";

const RECORD: Schema = Closed(FIELDS);
const FIELDS: &[(&str, Schema)] = &[
    ("id", FILLED),
    ("title", Text),
    ("summary", Text),
    ("sourceType", Text),
    ("portable?", Any),
    ("codebaseFingerprint", Nullable(&Text)),
    ("repoId", Nullable(&Text)),
    ("repoLabel", Text),
    ("projectLabel", Text),
    ("timestamp", TIME),
    ("impact", OneOf(&["positive", "negative", "neutral"])),
    ("xpAwarded", Number(0.0, f64::MAX)),
    ("tags", TEXTS),
    ("artifactFingerprint", Text),
    ("zone", OneOf(&["rom", "save"])),
    ("markdownPath?", Text),
    ("foreign?", Bool),
    ("embeddingEngine?", Nullable(&Text)),
    ("origin?", OneOf(&["native", "imported"])),
    ("importedFrom?", Nullable(&Text)),
    ("packageSlug?", Nullable(&Text)),
    ("similarity?", Nullable(&NUMBER)),
];

/// What is kept of the `memory` table once it has been read.
pub(crate) struct Memory {
    pub(crate) rom: Vec<Object>,
    pub(crate) save_count: usize,
    /// The artifact fingerprints that no transferable record has.
    pub(crate) only_in_save: HashSet<String>,
}

/// A record's values by their keys, as a tree or flat.
trait Fields<'a>: for<'k> Index<&'k str, Output = Json<'a>> {}
impl<'a> Fields<'a> for Json<'a> {}
impl<'a> Fields<'a> for FlatRecord<'a> {}

struct Row {
    id: String,
    is_rom: bool,
    artifact_fingerprint: String,
    codebase_fingerprint: Option<String>,
    payload: String,
    oid: Option<Digest>,
}

pub(crate) fn zone(record: &Record) -> &'static str {
    match record.portable {
        Some(true) => "rom",
        _ => "save",
    }
}

/// A record as it is stored, with the two fields that follow from the others.
pub(crate) fn with_derived_fields(mut record: Record) -> Record {
    let (fingerprint, zone) = (fingerprint::of_record(&record), zone(&record));
    record
        .other
        .insert("artifactFingerprint".into(), fingerprint.into());
    record.other.insert("zone".into(), zone.into());
    record
}

/// The `artifactFingerprint` of a record that has its derived fields.
pub(crate) fn stored_fingerprint(record: &Record) -> Option<&str> {
    record.other.get("artifactFingerprint")?.as_str()
}

/// Every record of a cartridge that has been admitted.
pub(crate) fn records(db: &rusqlite::Connection) -> Result<Vec<Record>, crate::Error> {
    let mut statement = db.prepare("SELECT payload FROM memory")?;
    let payloads = statement.query_map([], |row| row.get::<_, String>(0))?;
    payloads
        .map(|payload| Ok(serde_json::from_str(&payload?)?))
        .collect()
}

pub(crate) fn read(container: &Container, findings: &mut Findings) -> Memory {
    let columns = "id, zone, artifact_fingerprint, codebase_fingerprint, payload, oid";
    let read = |findings: &mut Findings, push: &mut dyn FnMut(Row, usize)| {
        container.scan("memory", columns, findings, |row, _| {
            let row = Row {
                id: row.get(0)?,
                is_rom: row.get_ref(1)?.as_bytes()? != b"save",
                artifact_fingerprint: row.get(2)?,
                codebase_fingerprint: row.get(3)?,
                payload: row.get(4)?,
                oid: Digest::from_oid(row.get_ref(5)?.as_str()?),
            };
            let weight = row.payload.len();
            push(row, weight);
            Ok(())
        });
    };
    let examined = batches::examine(findings, read, |row, findings| {
        let object = row.examine(findings);
        (row.is_rom.then_some(object), row.artifact_fingerprint)
    });

    let in_save = examined.iter().filter(|(object, _)| object.is_none());
    let mut only_in_save = HashSet::from_iter(in_save.map(|(_, fingerprint)| fingerprint.clone()));
    let (total, mut rom) = (examined.len(), Vec::with_capacity(examined.len()));
    for (object, fingerprint) in examined {
        if object.is_some() && !only_in_save.is_empty() {
            only_in_save.remove(&fingerprint);
        }
        rom.extend(object);
    }
    Memory {
        save_count: total - rom.len(),
        rom,
        only_in_save,
    }
}

impl Row {
    fn examine(&self, findings: &mut Findings) -> Object {
        let object = Object::record(&self.id, &self.payload);
        let place = &object.source_ref;
        let scope = match self.is_rom {
            true => Scope::Gated,
            false => Scope::Other,
        };
        if let Some(record) = FlatRecord::read(&self.payload) {
            scrub::check_record(place, &self.payload, record.entries(), scope, findings);
            check_tier(&record, self.is_rom, place, findings);
            self.check_derived(&record, &object, findings);
        } else if let Some(record) = Json::read_canonical(&self.payload, place, findings) {
            scrub::check_record(place, &self.payload, record.entries(), scope, findings);
            let is_whole = RECORD.check(&record, Rule::RecordSchema, place, findings);
            check_tier(&record, self.is_rom, place, findings);
            if is_whole {
                self.check_derived(&record, &object, findings);
            }
        }
        object
    }

    /// Checks the fingerprint and the columns, which follow from the payload.
    fn check_derived<'a>(
        &self,
        record: &impl Fields<'a>,
        object: &Object,
        findings: &mut Findings,
    ) {
        let place = &object.source_ref;
        let fingerprint = fingerprint::of_json(record);
        let said = &record["artifactFingerprint"];
        if !said.is(&fingerprint) {
            let message = format!("its artifactFingerprint must be {fingerprint}");
            findings.report(Rule::ArtifactFingerprint, place, message);
        }
        // Only the payload is signed, and a host queries by the columns.
        let codebase = self.codebase_fingerprint.as_deref();
        let has_the_codebase = record["codebaseFingerprint"].text() == codebase;
        let agreement = [
            ("id", record["id"].is(&self.id)),
            ("oid", self.oid == Some(object.oid)),
            ("artifact_fingerprint", said.is(&self.artifact_fingerprint)),
            ("codebase_fingerprint", has_the_codebase),
        ];
        for (column, _) in agreement.iter().filter(|(_, agrees)| !agrees) {
            let message = format!("its column {column} does not follow from its payload");
            findings.report(Rule::MemoryColumns, place, message);
        }
    }
}

fn check_tier<'a>(record: &impl Fields<'a>, is_in_rom: bool, place: &str, findings: &mut Findings) {
    let Json::Bool(is_portable) = record["portable"] else {
        return findings.report(Rule::Portable, place, "portable must be true or false");
    };
    let zone = if is_portable { "rom" } else { "save" };
    if is_in_rom != is_portable || record["zone"].text().is_some_and(|said| said != zone) {
        let message = format!("with portable: {is_portable}, it belongs in the zone {zone}");
        findings.report(Rule::Zone, place, message);
    }
    if is_portable {
        for field in ["codebaseFingerprint", "repoId"] {
            if record[field] != Json::Null {
                let message = format!("it is portable, so {field} must be null");
                findings.report(Rule::Transferable, place, message);
            }
        }
        for field in ["repoLabel", "projectLabel"] {
            let label = record[field].text();
            if label.is_some_and(|label| label != TRANSFERABLE_LABEL) {
                let message = format!("it is portable, so {field} must be {TRANSFERABLE_LABEL}");
                findings.report(Rule::Labels, place, message);
            }
        }
        return;
    }
    match record["codebaseFingerprint"].text() {
        None => {
            let message = "it is not portable, so it needs a codebaseFingerprint";
            findings.report(Rule::FieldLearned, place, message);
        }
        Some(fingerprint) if is_codebase_fingerprint(fingerprint.as_bytes()) => {}
        Some(_) => {
            let message = "codebaseFingerprint must be cbf1_ and 40 hex digits";
            findings.report(Rule::CodebaseForm, place, message);
        }
    }
}

/// Checks a record that is about to be stored.
pub(crate) fn check_new(record: &Record, findings: &mut Findings) {
    let text = crate::json::canonical(&json!(with_derived_fields(record.clone())));
    let place = &format!("memory:{}", record.id);
    scrub::check_received(place, text.as_bytes(), Scope::Other, findings);
    if let Some(json) = Json::read(text.as_bytes(), place, findings) {
        RECORD.check(&json, Rule::RecordSchema, place, findings);
    }
}
