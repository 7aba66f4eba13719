//! Where a cartridge keeps its skills and its JSON documents.

pub(crate) const SKILLS: &str = "rom/skills/";
pub(crate) const PACKAGE_SPEC: &str = "rom/package-spec.json";
pub(crate) const LANCE: &str = "rom/schema/lance-memory.json";
pub(crate) const HARNESS: &str = "rom/manifest/harness-requirements.json";
pub(crate) const POLICY: &str = "rom/policy/loop-context-policy.json";
pub(crate) const BASELINE: &str = "rom/memory-records.json";
pub(crate) const SKILL_SET: &str = "rom/cal/skillset.json";
pub(crate) const OVERLAY: &str = "save/policy/rule-overlay.json";
pub(crate) const LEGACY_SIGNATURE: &str = "save/signature.json";

pub(crate) fn is_document(name: &str) -> bool {
    [
        PACKAGE_SPEC,
        LANCE,
        HARNESS,
        POLICY,
        BASELINE,
        SKILL_SET,
        OVERLAY,
        LEGACY_SIGNATURE,
    ]
    .contains(&name)
}
