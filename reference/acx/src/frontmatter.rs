//! The frontmatter and the body of a `SKILL.md` (§5.2, §5.5).

use serde_yaml::Value as Yaml;

use crate::finding::Findings;
use crate::forms::is_token;
use crate::paths::SKILLS;
use crate::rule::Rule;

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
pub(crate) fn folder_of(path: &str) -> Option<&str> {
    path.strip_prefix(SKILLS)?
        .strip_suffix("/SKILL.md")
        .filter(|folder| !folder.contains('/'))
}

/// Checks the file at `path` if it is a skill's `SKILL.md`.
pub(crate) fn read(path: &str, bytes: &[u8], findings: &mut Findings) -> Option<Frontmatter> {
    let folder = folder_of(path)?;
    let report = |(line, why)| findings.report_at(Rule::Frontmatter, path, Some(line), why);
    let (keys, text) = parse(bytes).map_err(report).ok()?;
    let mut frontmatter = Frontmatter::default();
    let mut report = |rule, key: &str, message: &str| {
        let index = text.lines().position(|line| line.starts_with(key));
        let line = index.unwrap_or(0) + 1;
        findings.report_at(rule, path, Some(line), format!("`{key}` {message}"));
    };
    let has_length = |text: &str, most| (1..=most).contains(&text.chars().count());
    for (key, value) in &keys {
        let key = key.as_str().unwrap_or("?");
        let text = value.as_str().map(String::from);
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
                let mapping = value.as_mapping();
                if !mapping.is_some_and(|map| map.iter().all(is_text)) {
                    report(Rule::SkillOptions, key, "must map strings to strings");
                }
                frontmatter.version = value["version"].as_str().map(String::from);
            }
            _ => {
                let message = "is not one of the six keys; a host's own go in acx_skill.ext";
                report(Rule::SixKeys, key, message);
            }
        }
    }
    if !has_length(&frontmatter.name, 64) || !is_token(&frontmatter.name) {
        let message = "must be lower-case words joined by hyphens, in 1 to 64 characters";
        report(Rule::SkillName, "name", message);
    } else if frontmatter.name != folder {
        let message = format!("must be that of its folder, {folder}");
        report(Rule::SkillFolder, "name", &message);
    }
    if !has_length(&frontmatter.description, 1024) {
        let message = "must have 1 to 1024 characters";
        report(Rule::SkillDescription, "description", message);
    }
    let body = &bytes[text.len()..];
    let lines = memchr::memchr_iter(b'\n', body).count() - usize::from(bytes.ends_with(b"\n"));
    let words = body
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty());
    // The first word is the line that ends the frontmatter.
    if words.skip(1).nth(MAX_BODY_TOKENS).is_some() {
        let message =
            format!("its body has more than {MAX_BODY_TOKENS} words; move detail into references/");
        findings.report(Rule::SkillBudget, path, message);
    } else if lines >= 500 {
        let message = format!("its body has {lines} lines; move detail into references/");
        findings.report(Rule::LongSkill, path, message);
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
    let inside = lines.take_while(|line| !is_fence(line));
    let length = first.len() + inside.map(str::len).sum::<usize>();
    if length == text.len() || length > MAX_FRONTMATTER_BYTES {
        let why = "no line of --- ends its frontmatter within 16 KiB";
        return Err((1, why.into()));
    }
    let keys = serde_yaml::from_str(&text[..length]).map_err(|cause| {
        let why = format!("its frontmatter is not a YAML mapping: {cause}");
        (cause.location().map_or(1, |at| at.line()), why)
    })?;
    Ok((keys, &text[..length]))
}
