//! The skills' folders and their index (§5.1, §5.3, §5.4).

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::acx::Skill;
use serde_json::{Value, json};

use crate::container::Container;
use crate::container::archive::Files;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::forms::is_reverse_dns;
use crate::frontmatter::folder_of;
use crate::json::{self, Json};
use crate::paths::SKILLS;
use crate::rule::Rule;
use crate::scrub::{self, Scope};

pub(crate) const SCHEMA_VERSION: &str = "acx.skill/1";

/// The level-3 inventory (§5.5) of the skill at `path`, from the files that follow its folder.
pub(crate) fn resources<'a>(
    path: &str,
    files: impl Iterator<Item = (&'a String, (Digest, usize))>,
) -> Vec<Value> {
    let folder = path.trim_end_matches("SKILL.md");
    let inside = files.take_while(|(name, _)| name.starts_with(folder));
    let listed = inside.filter_map(|(name, (digest, bytes))| {
        let (kind, _) = name[folder.len()..].split_once('/')?;
        let is_resource = matches!(kind, "references" | "scripts" | "assets");
        is_resource.then(|| json!({"path": name, "bytes": bytes, "sha256": digest.hex()}))
    });
    listed.collect()
}

/// Checks the folders and `acx_skill`, and gives the index as derived from the files.
pub(crate) fn check(container: &Container, files: &Files, findings: &mut Findings) -> Vec<Skill> {
    let folders = files
        .keys()
        .filter_map(|name| name.strip_prefix(SKILLS)?.split('/').next());
    let mut unindexed = BTreeMap::new();
    for folder in BTreeSet::from_iter(folders) {
        let path = format!("{SKILLS}{folder}/SKILL.md");
        match files.get(&path).map(|file| &file.frontmatter) {
            Some(Some(frontmatter)) => _ = unindexed.insert(path, frontmatter),
            Some(None) => {}
            None => {
                let place = format!("{SKILLS}{folder}");
                findings.report(Rule::SkillFile, &place, "it has no SKILL.md");
            }
        }
    }
    for name in files.keys() {
        if name.starts_with("save/skills/") && name.ends_with("/SKILL.md") {
            let message = "it is a skill in the SAVE zone, which is not signed";
            findings.report(Rule::SkillsInRom, name, message);
        }
    }
    let skills = Vec::from_iter(unindexed.values().map(|skill| Skill {
        name: skill.name.clone(),
        description: skill.description.clone(),
    }));

    let columns = "sqlar_path, content_sha256, name, description, license, compatibility, skill_version, \
        schema_version, resources, ext";
    container.scan("acx_skill", columns, findings, |row, findings| {
        let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str_or_null()?);
        let path = text(0)?.unwrap_or_default();
        let place = &format!("acx_skill:{}", text(2)?.unwrap_or_default());
        text(9)?
            .into_iter()
            .for_each(|ext| check_extension(ext, place, findings));
        if path.starts_with("save/") {
            let message = format!("it points into the SAVE zone, to {path}");
            findings.report(Rule::SkillsInRom, place, message);
            return Ok(());
        }
        let file = folder_of(path).and_then(|_| files.get(path));
        let hash = file.and_then(|file| Some(file.content?.0.hex()));
        if hash.as_deref() != Some(text(1)?.unwrap_or_default()) {
            let message = format!("content_sha256 is not the hash of a skill at {path}");
            findings.report(Rule::IndexHash, place, message);
        }
        let Some(derived) = file.and_then(|file| file.frontmatter.as_ref()) else {
            return Ok(());
        };
        let may_be = |column, value: &Option<String>| {
            text(column).map(|stored| stored.is_none() || stored == value.as_deref())
        };
        let (name, description) = (derived.name.as_str(), derived.description.trim());
        let agreement = [
            ("sqlar_path", unindexed.remove(path).is_some()),
            ("name", name.is_empty() || text(2)? == Some(name)),
            ("description", text(3)?.map(str::trim) == Some(description)),
            ("license", may_be(4, &derived.license)?),
            ("compatibility", may_be(5, &derived.compatibility)?),
            ("skill_version", may_be(6, &derived.version)?),
            ("schema_version", text(7)? == Some(SCHEMA_VERSION)),
            (
                "resources",
                lists_resources(text(8)?.unwrap_or_default(), path, files),
            ),
        ];
        for (column, _) in agreement.iter().filter(|(_, agrees)| !agrees) {
            let message = format!("its {column} does not follow from {path}");
            findings.report(Rule::IndexAgrees, place, message);
        }
        Ok(())
    });
    for path in unindexed.keys() {
        findings.report(Rule::IndexComplete, path, "it has no row in acx_skill");
    }
    skills
}

/// In any order, and with paths from the archive's root, from `skills/` or from the skill's folder.
fn lists_resources(inventory: &str, path: &str, files: &Files) -> bool {
    let folder = path.trim_end_matches("SKILL.md");
    let following = files
        .range(folder.to_owned()..)
        .filter_map(|(name, file)| Some((name, file.content?)));
    let derived = BTreeSet::from_iter(resources(path, following).iter().map(json::canonical));
    let Ok(Json::List(entries)) = Json::parse(inventory.as_bytes()) else {
        return false;
    };
    let mut unlisted = derived.clone();
    let is_derived = |entry: &Json<'_>| {
        let path = entry["path"].text().unwrap_or_default();
        let root = match path {
            _ if path.starts_with(SKILLS) => "",
            _ if path.starts_with("skills/") => "rom/",
            _ => folder,
        };
        let entry = entry.canonical_with("path", Some(&Json::Text([root, path].concat().into())));
        unlisted.remove(&entry);
        derived.contains(&entry)
    };
    entries.iter().all(is_derived) && unlisted.is_empty()
}

fn check_extension(ext: &str, place: &str, findings: &mut Findings) {
    let is_entry = |(key, value): &(Cow<'_, str>, Json<'_>)| {
        is_reverse_dns(key) && matches!(value, Json::Object(_))
    };
    let json = Json::parse(ext.as_bytes()).unwrap_or(Json::Null);
    scrub::check_record(place, ext, json.entries(), Scope::Rom, findings);
    if !matches!(json, Json::Object(_)) || !json.fields().iter().all(is_entry) {
        let message = "ext must be a JSON object that maps reverse-DNS names to objects";
        return findings.report(Rule::Extension, place, message);
    }
    // §5.3 signs a row only through its SKILL.md, and ext is in no SKILL.md.
    let namespaces = json.fields().iter();
    for (namespace, settings) in namespaces.filter(|(_, settings)| !settings.fields().is_empty()) {
        let keys =
            Vec::from_iter(settings.fields().iter().take(20).map(|(key, _)| &**key)).join(", ");
        let message = format!(
            "ext is outside the signature, so anyone may have written what it sets for {namespace}: {keys}"
        );
        findings.report(Rule::UnsignedExtension, place, message);
    }
}
