//! The JSON documents that a cartridge carries as files, and its attestations.

mod attestation;
mod harness;
pub(crate) mod package;
mod policy;

use std::collections::HashSet;

use serde_json::value::RawValue;

use crate::container::archive::Files;
use crate::container::meta::Meta;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::Json;
use crate::rom::Object;
use crate::rule::Rule;
pub(crate) use attestation::check as check_attestations;

pub(crate) const PACKAGE_SPEC: &str = "rom/package-spec.json";
pub(crate) const LANCE: &str = "rom/schema/lance-memory.json";
pub(crate) const HARNESS: &str = "rom/manifest/harness-requirements.json";
pub(crate) const POLICY: &str = "rom/policy/loop-context-policy.json";
pub(crate) const BASELINE: &str = "rom/memory-records.json";
pub(crate) const LEGACY_SIGNATURE: &str = "save/signature.json";

/// How many of each thing a cartridge has.
pub(crate) struct Counts {
    pub(crate) records: usize,
    pub(crate) save_records: usize,
    pub(crate) skills: usize,
    pub(crate) capabilities: usize,
}

pub(crate) fn is_document(name: &str) -> bool {
    [
        PACKAGE_SPEC,
        LANCE,
        HARNESS,
        POLICY,
        BASELINE,
        LEGACY_SIGNATURE,
    ]
    .contains(&name)
}

pub(crate) fn check(
    files: &Files,
    meta: &Meta,
    counts: &Counts,
    records: &[Object],
    findings: &mut Findings,
) {
    let mut with = |name: &str, if_missing: Rule, check: &dyn Fn(&Json<'_>, &mut Findings)| {
        let Some(file) = files.get(name) else {
            return findings.report(if_missing, name, "the file is missing");
        };
        if let Some(json) = file
            .document
            .as_ref()
            .and_then(|bytes| Json::read(bytes, name, findings))
        {
            check(&json, findings);
        }
    };
    with(PACKAGE_SPEC, Rule::SpecPresent, &|json, findings| {
        package::check(json, meta, counts, findings)
    });
    with(LANCE, Rule::Lance, &|json, findings| {
        package::check_lance(json, meta, findings)
    });
    with(HARNESS, Rule::ArtifactPresent, &harness::check);
    with(POLICY, Rule::ArtifactPresent, &policy::check);
    match files.get(BASELINE) {
        Some(file) => file
            .document
            .iter()
            .for_each(|bytes| check_baseline(bytes, records, findings)),
        None => findings.report(Rule::NoBaselineFile, BASELINE, "the file is missing"),
    }
}

/// §7.6 makes the file the source of truth, and hosts read the table, so the two must agree.
///
/// The file may be as large as the table, so no tree is built of it. An item that is written as its
/// row is has the row's digest, and only the others are parsed.
fn check_baseline(bytes: &[u8], records: &[Object], findings: &mut Findings) {
    let mut unseen: HashSet<Digest> = records.iter().map(|record| record.oid).collect();
    let mut is_a_record = |item: &&RawValue| {
        let canonical = || Json::parse(item.get().as_bytes()).map(|it| Digest::of(it.to_string()));
        unseen.remove(&Digest::of(item.get())) || canonical().is_ok_and(|it| unseen.remove(&it))
    };
    let items = serde_json::from_slice::<Vec<&RawValue>>(bytes);
    if !items.is_ok_and(|items| items.iter().all(&mut is_a_record)) || !unseen.is_empty() {
        findings.report(
            Rule::Baseline,
            BASELINE,
            "it is not a JSON list of exactly the ROM records of `memory`",
        );
    }
}
