//! The JSON documents that a cartridge carries as files.

pub(crate) mod baseline;
mod harness;
pub(crate) mod package;
pub(crate) mod policy;
pub(crate) mod skill_set;

use crate::container::archive::Files;
use crate::container::meta::{self, Meta};
use crate::finding::Findings;
use crate::json::Json;
use crate::paths::{HARNESS, LANCE, OVERLAY, PACKAGE_SPEC, POLICY, SKILL_SET};
use crate::rule::Rule;
use package::Counts;

pub(crate) fn check(files: &Files, meta: &Meta, counts: &Counts, findings: &mut Findings) {
    let mut with = |name: &str, if_missing: Rule, check: &dyn Fn(&Json<'_>, &mut Findings)| {
        let Some(file) = files.get(name) else {
            return findings.report(if_missing, name, "it is missing");
        };
        if let Some(bytes) = &file.document
            && let Some(json) = Json::read(bytes, name, findings)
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
    for (name, schema, rule) in [
        (SKILL_SET, &skill_set::SCHEMA, Rule::SkillSet),
        (OVERLAY, &policy::OVERLAY, Rule::Overlay),
    ] {
        if files.contains_key(name) {
            with(name, rule, &|json, findings| {
                _ = schema.check(json, rule, name, findings)
            });
        }
    }
    if files.contains_key(OVERLAY) {
        let message = "it is not signed, and a host adds its rules to the loop policy";
        findings.report(Rule::UnsignedRules, OVERLAY, message);
    }
    check_pointers(files, meta, findings);
}

/// A host finds these files through keys that need not be signed, so removing a key hides its file.
fn check_pointers(files: &Files, meta: &Meta, findings: &mut Findings) {
    for (key, path, rule) in [
        ("acx.cal_skillset", SKILL_SET, Rule::SkillSetPointer),
        ("acx.lance_schema", LANCE, Rule::LancePointer),
        ("acx.package_spec", PACKAGE_SPEC, Rule::SpecPointer),
    ] {
        let message = match (meta.get(key), files.contains_key(path)) {
            (None, true) => format!("it is missing, so nothing points to {path}"),
            (Some(value), false) if value == path => {
                format!("it points to {path}, which is missing")
            }
            _ => continue,
        };
        findings.report(rule, &meta::place(key), message);
    }
}
