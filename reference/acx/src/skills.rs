//! Skills and their index (§5).

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::acx::Skill;
use serde_json::{Value, json};
use serde_yaml::Value as Yaml;

use crate::container::Container;
use crate::container::archive::Files;
use crate::digest::Digest;
use crate::finding::Findings;
use crate::json::{self, Json};
use crate::rule::Rule;
use crate::scrub::{self, Scope};
use crate::shape::{is_reverse_dns, is_token};

pub(crate) const ROOT: &str = "rom/skills/";
pub(crate) const SCHEMA_VERSION: &str = "acx.skill/1";

/// Ten times what the bounded keys can fill, and little enough for any YAML to parse quickly.
const MAX_FRONTMATTER_BYTES: usize = 16 << 10;

/// The budget of a body (§5.5). No tokenizer makes fewer tokens of a text than it has words.
const MAX_BODY_TOKENS: usize = 5000;

#[derive(Default)]
pub(crate) struct Frontmatter {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) license: Option<String>,
    pub(crate) compatibility: Option<String>,
    pub(crate) version: Option<String>,
}

/// The folder of the skill whose `SKILL.md` is at `path`.
fn folder_of(path: &str) -> Option<&str> {
    path.strip_prefix(ROOT)?
        .strip_suffix("/SKILL.md")
        .filter(|it| !it.contains('/'))
}

/// Checks the file at `path` if it is a skill's `SKILL.md`.
pub(crate) fn frontmatter_of(
    path: &str,
    bytes: &[u8],
    findings: &mut Findings,
) -> Option<Frontmatter> {
    let folder = folder_of(path)?;
    let report = |(line, why)| findings.report_at(Rule::Frontmatter, path, Some(line), why);
    let (keys, text) = parse(bytes).map_err(report).ok()?;
    let mut frontmatter = Frontmatter::default();
    let mut report = |rule, key: &str, message: &str| {
        let line = text
            .lines()
            .position(|line| line.starts_with(key))
            .unwrap_or(0)
            + 1;
        findings.report_at(rule, path, Some(line), format!("`{key}` {message}"));
    };
    let has_length = |text: &str, most| (1..=most).contains(&text.chars().count());
    for (key, value) in &keys {
        let (key, text) = (
            key.as_str().unwrap_or("?"),
            value.as_str().map(String::from),
        );
        match (key, text) {
            ("name", text) => frontmatter.name = text.unwrap_or_default(),
            ("description", text) => frontmatter.description = text.unwrap_or_default(),
            ("license", Some(text)) => frontmatter.license = Some(text),
            ("allowed-tools", Some(_)) => {}
            ("license" | "allowed-tools", None) => {
                report(Rule::SkillOptions, key, "must be a string")
            }
            ("compatibility", Some(text)) if has_length(&text, 500) => {
                frontmatter.compatibility = Some(text)
            }
            ("compatibility", _) => {
                report(Rule::SkillOptions, key, "must have 1 to 500 characters")
            }
            ("metadata", _) => {
                let is_text = |(key, value): (&Yaml, &Yaml)| key.is_string() && value.is_string();
                if !value
                    .as_mapping()
                    .is_some_and(|map| map.iter().all(is_text))
                {
                    report(Rule::SkillOptions, key, "must map strings to strings");
                }
                frontmatter.version = value["version"].as_str().map(String::from);
            }
            _ => report(
                Rule::SixKeys,
                key,
                "is not one of the six keys; a host's own go in acx_skill.ext",
            ),
        }
    }
    if !has_length(&frontmatter.name, 64) || !is_token(&frontmatter.name) {
        report(
            Rule::SkillName,
            "name",
            "must be lower-case words joined by hyphens, in 1 to 64 characters",
        );
    } else if frontmatter.name != folder {
        report(
            Rule::SkillFolder,
            "name",
            &format!("must be that of its folder, {folder}"),
        );
    }
    if !has_length(&frontmatter.description, 1024) {
        report(
            Rule::SkillDescription,
            "description",
            "must have 1 to 1024 characters",
        );
    }
    let lines = bytes[text.len()..]
        .iter()
        .filter(|byte| **byte == b'\n')
        .count()
        - usize::from(bytes.ends_with(b"\n"));
    let words = bytes[text.len()..]
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    // The first word is the line that ends the frontmatter.
    if words.skip(1).nth(MAX_BODY_TOKENS).is_some() {
        let message =
            format!("its body has more than {MAX_BODY_TOKENS} words; move detail into references/");
        findings.report(Rule::SkillBudget, path, message);
    } else if lines >= 500 {
        findings.report(
            Rule::LongSkill,
            path,
            format!("its body has {lines} lines; move detail into references/"),
        );
    }
    Some(frontmatter)
}

/// The frontmatter's keys and its text, or a line and what is wrong there.
fn parse(bytes: &[u8]) -> Result<(serde_yaml::Mapping, &str), (usize, String)> {
    let text = str::from_utf8(bytes).map_err(|cause| (1, format!("it is not UTF-8: {cause}")))?;
    if text.starts_with('\u{feff}') {
        return Err((1, "a byte-order mark stands before its frontmatter".into()));
    }
    let mut lines = text.split_inclusive('\n');
    let is_fence = |line: &&str| line.trim_end() == "---";
    let first = lines
        .next()
        .filter(is_fence)
        .ok_or((1, "it must begin with a line of ---".into()))?;
    let length = first.len()
        + lines
            .take_while(|line| !is_fence(line))
            .map(str::len)
            .sum::<usize>();
    if length == text.len() || length > MAX_FRONTMATTER_BYTES {
        return Err((
            1,
            "no line of --- ends its frontmatter within 16 KiB".into(),
        ));
    }
    let keys = serde_yaml::from_str(&text[..length]).map_err(|cause| {
        let line = cause.location().map_or(1, |at| at.line());
        (
            line,
            format!("its frontmatter is not a YAML mapping: {cause}"),
        )
    })?;
    Ok((keys, &text[..length]))
}

/// The level-3 inventory (§5.5) of the skill at `path`, from the files that follow its folder.
pub(crate) fn resources<'a>(
    path: &str,
    files: impl Iterator<Item = (&'a String, (Digest, usize))>,
) -> Vec<Value> {
    let folder = path.trim_end_matches("SKILL.md");
    let inside = files.take_while(|(name, _)| name.starts_with(folder));
    let is_resource = |name: &str| {
        matches!(
            name[folder.len()..].split_once('/'),
            Some(("references" | "scripts" | "assets", _))
        )
    };
    let listed = inside.filter(|(name, _)| is_resource(name));
    listed
        .map(
            |(name, (digest, bytes))| json!({"path": name, "bytes": bytes, "sha256": digest.hex()}),
        )
        .collect()
}

/// Checks the folders and `acx_skill`, and gives the index as derived from the files.
pub(crate) fn check(container: &Container, files: &Files, findings: &mut Findings) -> Vec<Skill> {
    let folders = files
        .keys()
        .filter_map(|name| name.strip_prefix(ROOT)?.split('/').next());
    let mut unindexed = BTreeMap::new();
    for folder in BTreeSet::from_iter(folders) {
        let path = format!("{ROOT}{folder}/SKILL.md");
        match files.get(&path).map(|file| &file.frontmatter) {
            Some(frontmatter) => unindexed.extend(frontmatter.as_ref().map(|it| (path, it))),
            None => findings.report(
                Rule::SkillFile,
                &format!("{ROOT}{folder}"),
                "it has no SKILL.md",
            ),
        }
    }
    for name in files
        .keys()
        .filter(|it| it.starts_with("save/skills/") && it.ends_with("/SKILL.md"))
    {
        findings.report(
            Rule::SkillsInRom,
            name,
            "it is a skill in the SAVE zone, which is not signed",
        );
    }
    let skills = Vec::from_iter(unindexed.values().map(|it| Skill {
        name: it.name.clone(),
        description: it.description.clone(),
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
            findings.report(
                Rule::SkillsInRom,
                place,
                format!("it points into the SAVE zone, to {path}"),
            );
            return Ok(());
        }
        let file = folder_of(path).and_then(|_| files.get(path));
        if file
            .and_then(|it| it.content)
            .map(|(digest, _)| digest.hex())
            .as_deref()
            != Some(text(1)?.unwrap_or_default())
        {
            findings.report(
                Rule::IndexHash,
                place,
                format!("content_sha256 is not the hash of a skill at {path}"),
            );
        }
        let Some(derived) = file.and_then(|it| it.frontmatter.as_ref()) else {
            return Ok(());
        };
        let may_be = |column, value: &Option<String>| {
            text(column).map(|it| it.is_none() || it == value.as_deref())
        };
        let agreement = [
            ("sqlar_path", unindexed.remove(path).is_some()),
            (
                "name",
                derived.name.is_empty() || text(2)? == Some(&derived.name),
            ),
            (
                "description",
                text(3)?.map(str::trim) == Some(derived.description.trim()),
            ),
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
            findings.report(
                Rule::IndexAgrees,
                place,
                format!("its {column} does not follow from {path}"),
            );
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
            _ if path.starts_with(ROOT) => "",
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
    scrub::check_record(place, ext, &json, Scope::Rom, findings);
    if !matches!(json, Json::Object(_)) || !json.fields().iter().all(is_entry) {
        let message = "ext must be a JSON object that maps reverse-DNS names to objects";
        return findings.report(Rule::Extension, place, message);
    }
    // §5.3 signs a row only through its SKILL.md, and ext is in no SKILL.md.
    for (namespace, settings) in json
        .fields()
        .iter()
        .filter(|(_, settings)| !settings.fields().is_empty())
    {
        let keys =
            Vec::from_iter(settings.fields().iter().take(20).map(|(key, _)| &**key)).join(", ");
        let message = format!(
            "ext is outside the signature, so anyone may have written what it sets for {namespace}: {keys}"
        );
        findings.report(Rule::UnsignedExtension, place, message);
    }
}
