//! The package spec and the Lance descriptor (§7.7).

use serde_json::{Value, json};

use crate::container::meta::{self, Meta};
use crate::finding::Findings;
use crate::json::Json;
use crate::paths::{self, HARNESS, LANCE, PACKAGE_SPEC, POLICY};
use crate::rule::Rule;
use crate::schema::Schema::{self, Any, Bool, Closed, Integer, List, OneOf, Open, Text};
use crate::schema::{ENGINE, FILLED};
use crate::skills;

const SPEC: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.package-spec/1"])),
    ("cartridgeId", FILLED),
    ("specVersion", FILLED),
    ("embeddingEngine", ENGINE),
    ("artifacts", List(0, &Any)),
]);

const DESCRIPTOR: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.lance-memory/1"])),
    ("format", OneOf(&["lancedb"])),
    ("table", OneOf(&["memories"])),
    ("partitionBy?", OneOf(&["zone"])),
    ("distanceMetric", OneOf(&["cosine"])),
    ("textTemplate?", Text),
    ("embeddingEngine", ENGINE),
    ("columns", List(0, &COLUMN)),
]);

const COLUMN: Schema = Open(&[("name", Text), ("type", Text), ("nullable", Bool)]);

const COLUMNS: &str = "id zone portable artifact_fingerprint codebase_fingerprint title summary \
    source_type tags impact xp_awarded timestamp text vector";

/// How many of each thing a cartridge has.
pub(crate) struct Counts {
    pub(crate) records: usize,
    pub(crate) save_records: usize,
    pub(crate) skills: usize,
    pub(crate) capabilities: usize,
}

/// The eight entries, as they must be but for their counts.
fn roles(counts: &Counts) -> [Value; 8] {
    [
        json!({"role": "identity", "kind": "meta", "schema": "acx.cartridge-meta/1", "required": true}),
        json!({"role": "memory-baseline", "kind": "table", "table": "memory", "mediaType": "application/json",
            "schema": "acx.memory-record.v1", "required": true, "count": counts.records}),
        json!({"role": "memory-vectors", "kind": "lance", "path": "vectors/memories.lance",
            "schema": "acx.lance-memory/1", "required": false, "signed": false,
            "reindexOnImport": true, "descriptor": LANCE}),
        json!({"role": "skills", "kind": "sqlar", "path": paths::SKILLS,
            "schema": skills::SCHEMA_VERSION, "required": false, "count": counts.skills}),
        json!({"role": "capabilities", "kind": "table", "table": "capabilities",
            "schema": "acx.capability/1", "required": false, "count": counts.capabilities}),
        json!({"role": "harness", "kind": "sqlar", "path": HARNESS, "schema": "acx.harness.v1", "required": true}),
        json!({"role": "loop-context", "kind": "sqlar", "path": POLICY,
            "schema": "acx.loop-context-policy/1.1", "required": true}),
        json!({"role": "level", "kind": "attestation", "schema": "acx.level-credential.v1",
            "required": false, "count": 0}),
    ]
}

pub(crate) fn spec(
    cartridge_id: &str,
    spec_version: &str,
    engine: &Value,
    counts: &Counts,
) -> Value {
    json!({
        "schemaVersion": "acx.package-spec/1",
        "cartridgeId": cartridge_id,
        "specVersion": spec_version,
        "embeddingEngine": engine,
        "artifacts": roles(counts),
    })
}

pub(crate) fn lance(engine: &Value, dimension: usize) -> Value {
    let columns = COLUMNS.split(' ').map(|name| {
        let kind = match name {
            "portable" => "bool".into(),
            "tags" => "list<utf8>".into(),
            "xp_awarded" => "int32".into(),
            "vector" => format!("fixed_size_list<float32, {dimension}>"),
            _ => "utf8".into(),
        };
        json!({"name": name, "type": kind, "nullable": name == "codebase_fingerprint"})
    });
    json!({
        "schemaVersion": "acx.lance-memory/1",
        "format": "lancedb",
        "table": "memories",
        "partitionBy": "zone",
        "distanceMetric": "cosine",
        "embeddingEngine": engine,
        "columns": Vec::from_iter(columns),
    })
}

pub(super) fn check(spec: &Json<'_>, meta: &Meta, counts: &Counts, findings: &mut Findings) {
    SPEC.check(spec, Rule::SpecClosed, PACKAGE_SPEC, findings);
    let text = |key| meta.get(key).map(|value| Json::Text(value.into()));
    let signed = [
        ("cartridgeId", text(meta::CARTRIDGE_ID)),
        ("specVersion", text(meta::SPEC_VERSION)),
        ("embeddingEngine", meta.engine()),
    ];
    for (field, signed) in &signed {
        if let (Some(found), Some(signed)) = (spec.get(field), signed)
            && found != signed
        {
            let message = format!("{field} is {found}, but the metadata has {signed}");
            findings.report(Rule::SpecMatches, PACKAGE_SPEC, message);
        }
    }

    let (entries, roles) = (spec["artifacts"].items(), roles(counts));
    let roles = roles.each_ref().map(Json::of);
    for entry in entries {
        if roles.iter().all(|role| role["role"] != entry["role"]) {
            let message = format!("there is no role {}", entry["role"]);
            findings.report(Rule::EightRoles, PACKAGE_SPEC, message);
        }
    }
    for profile in &roles {
        let has_the_role = |entry: &&Json<'_>| entry["role"] == profile["role"];
        let found = Vec::from_iter(entries.iter().filter(has_the_role));
        if found.len() != 1 {
            let message = format!("the role {} occurs {} times", profile["role"], found.len());
            findings.report(Rule::EightRoles, PACKAGE_SPEC, message);
        }
        found
            .into_iter()
            .for_each(|entry| check_role(entry, profile, counts, findings));
    }
}

fn check_role(entry: &Json<'_>, profile: &Json<'_>, counts: &Counts, findings: &mut Findings) {
    let role = profile["role"].text().unwrap_or_default();
    let mut report = |rule, problem: String| {
        findings.report(rule, PACKAGE_SPEC, format!("in the role {role}, {problem}"))
    };
    for (key, _) in entry.fields() {
        if profile.get(key).is_none() {
            report(Rule::RoleProfile, format!("{key} is not a known field"));
        }
    }
    for (key, value) in profile.fields() {
        let found = &entry[key];
        if found == value {
            continue;
        } else if key != "count" {
            report(Rule::RoleProfile, format!("{key} must be {value}"));
        } else if !Integer(0).fits(found) {
            let problem = "count must be an integer of at least 0";
            report(Rule::RoleProfile, problem.into());
        } else {
            // Attestations come after the signing, and SAVE records come and go.
            let may_include_save = role == "memory-baseline"
                && found.number() > Some(counts.records as f64)
                && counts.save_records > 0;
            if role != "level" && !may_include_save {
                let problem = format!("count is {found}, but there are {value}");
                report(Rule::Counts, problem);
            }
        }
    }
}

pub(super) fn check_lance(descriptor: &Json<'_>, meta: &Meta, findings: &mut Findings) {
    if !DESCRIPTOR.check(descriptor, Rule::Lance, LANCE, findings) {
        return;
    }
    let columns = descriptor["columns"].items();
    let column = |name| columns.iter().find(|column| column["name"].is(name));
    if columns.len() != COLUMNS.split(' ').count()
        || !COLUMNS.split(' ').all(|name| column(name).is_some())
    {
        let message = format!("the columns must be exactly: {COLUMNS}");
        findings.report(Rule::Lance, LANCE, message);
    }
    let engine = &descriptor["embeddingEngine"];
    if let Some(signed) = meta.engine().filter(|signed| signed != engine) {
        let message = format!("embeddingEngine is {engine}, but the metadata has {signed}");
        findings.report(Rule::Lance, LANCE, message);
    }
    let vector = format!("fixed_size_list<float32,{}>", engine["dim"]);
    for (name, kind) in [("tags", "list<utf8>"), ("vector", &vector)] {
        let found = column(name).and_then(|column| column["type"].text());
        if found.is_some_and(|found| found.replace(' ', "") != kind) {
            let message = format!("the column {name} must have the type {kind}");
            findings.report(Rule::Lance, LANCE, message);
        }
    }
}
